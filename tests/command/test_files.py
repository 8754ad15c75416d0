"""Reading particle files, good and bad."""

import json
import math

import pytest
from tipsy import tipsy

STAR = (1, 0, 0, 0)


@pytest.mark.parametrize("order", "<>")
def test_tipsy_in_either_byte_order(viaduct, order):
    contents = tipsy(order, gas=[(1, -1, 0, 2)], dark=[(2, 3, 4, 2)], stars=[(5, 1, -7, 2)])
    (viaduct.folder / "three").write_bytes(contents)
    found = viaduct.json("inspect", "three")
    assert (found["format"], found["count"], found["total_mass"]) == ("tipsy", 3, 8)
    assert (found["bbox_min"], found["bbox_max"]) == ([-1, -7, 2], [3, 4, 2])
    assert found["centroid"] == pytest.approx([1, -1, 2])


def test_the_galaxy_matches_its_true_figures(viaduct, data):
    truths = json.loads((data / "truth.json").read_text())
    (truth,) = (truth for truth in truths if truth["file"] == "galaxy_20K.bin")
    found = viaduct.json("inspect", data / "galaxy_20K.bin")
    for key in ("count", "bbox_min", "bbox_max", "centroid", "total_mass"):
        assert found[key] == pytest.approx(truth[key], rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("command", [["inspect"], ["particles", "--headless"]])
@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a"),
        (tipsy(stars=[STAR] * 9)[:-1], "truncated"),
        (tipsy(">", stars=[STAR], claimed=2**31 - 1), "truncated"),
        (tipsy(), "no particles"),
        (tipsy(stars=[(1, math.nan, 0, 0)]), "NaN"),
    ],
    ids=["missing", "empty", "foreign", "truncated", "boastful", "no particles", "only NaN"],
)
def test_a_bad_file_gets_one_line(viaduct, command, contents, words):
    if contents is not None:
        (viaduct.folder / "bad.bin").write_bytes(contents)
    line = viaduct.refuse(*command, "bad.bin")
    assert "'bad.bin'" in line and words in line


def test_a_folder_is_refused(viaduct):
    assert "directory" in viaduct.refuse("inspect", viaduct.folder)
