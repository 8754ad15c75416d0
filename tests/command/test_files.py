"""Reading particle files, good and bad."""

import json
import math
import subprocess

import numpy as np
import pytest
from PIL import Image
from point_files import COLOUR, POINTS, SAMPLES, las, npy, ply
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


def test_the_sample_files_match_their_true_figures(viaduct, data):
    truths = json.loads((data / "truth.json").read_text())
    assert truths
    for truth in truths:
        found = viaduct.json("inspect", data / truth["file"])
        for key in truth.keys() & {"count", "bbox_min", "bbox_max", "centroid", "total_mass"}:
            assert found[key] == pytest.approx(truth[key], rel=1e-7, abs=1e-6), truth["file"]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_is_known_by_its_contents(viaduct, name):
    (viaduct.folder / "points.bin").write_bytes(SAMPLES[name])
    found = viaduct.json("inspect", "points.bin")
    assert (found["format"], found["count"]) == (name.split()[0], len(POINTS))
    assert found["bbox_min"] == pytest.approx(POINTS.min(axis=0))
    assert found["bbox_max"] == pytest.approx(POINTS.max(axis=0))
    assert found["centroid"] == pytest.approx(POINTS.mean(axis=0))

    with open(viaduct.folder / "points.bin", "rb") as file:
        pipe = subprocess.Popen(["cat"], stdin=file, stdout=subprocess.PIPE)
        with pipe:
            assert viaduct.json("inspect", "-", stdin=pipe.stdout) == found


@pytest.mark.parametrize("name", [name for name in SAMPLES if "coloured" in name])
def test_points_keep_their_own_colours(viaduct, name):
    (viaduct.folder / "points").write_bytes(SAMPLES[name])
    flags = ("--headless", "--blend", "depth", "--size", "96x96", "--output", "a.png")
    assert "energy_drift" not in viaduct.json("particles", "points", *flags)
    assert COLOUR in {
        rgb for _, rgb in Image.open(viaduct.folder / "a.png").convert("RGB").getcolors()
    }


def test_named_masses_start_a_simulation(viaduct):
    (viaduct.folder / "pair").write_text("Mass,x,y,z,vx,vy,vz\n1,1,0,0,0,.5,0\n1,-1,0,0,0,-.5,0\n")
    report = viaduct.json("particles", "pair", "--headless", "--size", "32x32", "--frames", 50)
    assert report["steps"] == 50 and report["energy_drift"] < 1e-3


def test_points_that_are_not_finite_are_counted(viaduct):
    (viaduct.folder / "holes").write_text("1 2 3\nnan 2 3\n1 -inf 3\n3 4 5\n")
    found = viaduct.json("inspect", "holes")
    assert (found["count"], found["invalid"], found["centroid"]) == (2, 2, [2, 3, 4])
    assert "left out 2" in viaduct.run("particles", "holes", "--headless", "--size", "32x32")[1]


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
        (ply("binary_big_endian")[:-300], "truncated"),
        (ply("ascii", claimed=10**15), "claims 1000000000000000"),
        (ply("ascii", claimed=0), "no particles"),
        (las(2, 3)[:-1], "truncated"),
        (las(4, 6, claimed=2**60), "truncated"),
        (las(2, 3, compressed=True), "LAZ"),
        (npy(POINTS)[:-1], "truncated"),
        (npy(np.zeros((0, 3))), "no particles"),
        (npy(np.zeros(9)), "N by 2 or more"),
        (b"x,y,z\n", "no row of numbers"),
        (b"x,y,X\n1,2,3\n", "ambiguous"),
        (b"1 2 3\n4 5 6\n7 8\n", "line 3"),
        (b"\x1f\x8b\x08", "gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(viaduct, command, contents, words):
    if contents is not None:
        (viaduct.folder / "bad.bin").write_bytes(contents)
    line = viaduct.refuse(*command, "bad.bin")
    assert "'bad.bin'" in line and words in line


def test_a_folder_is_refused(viaduct):
    assert "directory" in viaduct.refuse("inspect", viaduct.folder)
