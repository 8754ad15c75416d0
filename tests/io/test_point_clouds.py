"""PLY, PCD and Tipsy."""

import gzip
import struct

import numpy as np
import pytest
from binary_files import patched, pcd, ply, random_records
from binary_reading import assert_same, read, refuse
from point_files import POINTS, SAMPLES
from tipsy import tipsy

PLY_ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"]
PCD_ENCODINGS = ["ascii", "binary", "binary_compressed"]
EVERY_TYPE = "x:f4 a:i1 y:f8 b0:u1 c:i2 z:f4 d:u2 e:i4 f:u4 h:i8 i:u8"
XYZ = random_records("x:f4 y:f4 z:f4", 50)
COLOURS = np.random.default_rng(2).integers(0, 256, (50, 3))


def with_fields(records, **fields):
    fields = {name: records[name] for name in records.dtype.names} | fields
    return np.rec.fromarrays(list(fields.values()), names=list(fields))


def assert_holds(data, records, is_text):
    for name in records.dtype.names:
        widened = is_text and records[name].dtype.kind == "f"
        assert_same(data[name], records[name].astype("f8") if widened else records[name])


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.startswith("text")])
def test_what_the_first_release_read(tmp_path, name):
    data = read(tmp_path, SAMPLES[name], ["each column"] if "transposed" in name else [])
    np.testing.assert_array_equal(data["position"], POINTS)
    assert ("colour" in data) == ("coloured" in name)


@pytest.mark.parametrize("encoding", PLY_ENCODINGS)
def test_every_property_keeps_its_name_and_type(tmp_path, encoding):
    records = random_records(EVERY_TYPE, 5000)
    records["i"][0], records["h"][0], records["a"][0] = 2**64 - 1, -(2**63) + 1, -128
    assert_holds(read(tmp_path, ply(records, encoding)), records, encoding == "ascii")


@pytest.mark.parametrize("encoding", PLY_ENCODINGS)
def test_a_gaussian_splat_has_colours(tmp_path, encoding):
    harmonics = ((COLOURS / 255 - 0.5) / 0.28209479).astype("f4")
    harmonics[0] = 9, -9, 0
    records = with_fields(XYZ, **{f"f_dc_{i}": harmonics[:, i] for i in range(3)})
    data = read(tmp_path, ply(records, encoding))
    np.testing.assert_allclose(data["colour"], [(1, 0, 0.5), *COLOURS[1:] / 255], atol=1e-6)


def test_a_float_colour_that_overshoots_is_clamped(tmp_path):
    colours = (COLOURS / 255).astype("f4")
    colours[7, 1] = 1.02
    records = with_fields(XYZ, red=colours[:, 0], green=colours[:, 1], blue=colours[:, 2])
    assert_same(read(tmp_path, ply(records))["colour"], colours.clip(0, 1))


def test_text_keeps_digits_that_its_header_denies(tmp_path):
    header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    header += "property list uchar int seen\nproperty uchar q\nend_header\n"
    contents = f"{header}5335000.004 1 2 8 9 7\n2 3 0 0.5\n4 5 1 6 300\n"
    for encoding in ("ascii", "utf-8-sig", "utf-16"):
        data = read(tmp_path, contents.encode(encoding), ["a list, 'seen'", "flat"])
        assert (data["x"][0], data["q"].tolist()) == (5335000.004, [7, 0.5, 300])


@pytest.mark.parametrize("write", [ply, lambda records, count: pcd(records, "binary", count)])
def test_a_low_count_of_binary_records(tmp_path, write):
    data = read(tmp_path, write(XYZ, count=20), ["holds 50 points, and its header counts 20"])
    assert_holds(data, XYZ, False)


@pytest.mark.parametrize("write", [ply, pcd])
def test_a_low_count_of_lines(tmp_path, write):
    data = read(tmp_path, write(XYZ, "ascii", 20), ["after the 20 points that its header counts"])
    assert_holds(data, XYZ[:20], True)


@pytest.mark.parametrize("encoding", PCD_ENCODINGS)
def test_every_field_of_pcd(tmp_path, encoding):
    records = random_records(EVERY_TYPE + " _:3u1 histogram:5f4", 5000)
    data = read(tmp_path, pcd(records, encoding))
    kept = [name for name in records.dtype.names if name != "_"]
    assert (data.format, data.attributes) == ("pcd", tuple(kept))
    assert_holds(data, records[kept], encoding == "ascii")


@pytest.mark.parametrize("encoding", PCD_ENCODINGS)
@pytest.mark.parametrize(("name", "kind"), [("rgb", "f4"), ("rgb", "u4"), ("rgba", "i4")])
def test_packed_colours(tmp_path, encoding, name, kind):
    packed = (COLOURS @ [2**16, 2**8, 1] + (name == "rgba") * 200 * 2**24).astype("u4")
    data = read(tmp_path, pcd(with_fields(XYZ, **{name: packed.view(kind)}), encoding))
    np.testing.assert_allclose(data["colour"], COLOURS / 255, atol=1e-6)
    assert name == "rgb" or set(data["alpha"]) == {200}


def test_an_organised_cloud_with_gaps_and_a_page_of_padding(tmp_path):
    records = XYZ.copy()
    records["x"][:10] = np.nan
    contents = pcd(records, "binary").replace(b"WIDTH 50\nHEIGHT 1", b"WIDTH 10\nHEIGHT 5")
    for each in (
        contents,
        contents.replace(b"POINTS 50\n", b""),
        contents[contents.index(b"VERS") :],
    ):
        assert_holds(read(tmp_path, each + bytes(4096), ["left out 10"]), XYZ[10:], False)


def test_damaged_pcd(tmp_path):
    packed = pcd(XYZ, "binary_compressed")
    sizes = packed.index(b"compressed\n") + len("compressed\n")
    refuse(tmp_path, packed[:-1], "is truncated")
    refuse(tmp_path, patched(packed, sizes + 4, "I", 12 * 2**28), "cannot give 3221225472")
    refuse(tmp_path, patched(packed, sizes + 8, "B", 255), "damaged LZF data")
    refuse(tmp_path, pcd(XYZ, "binary", 2**60), "claims 1152921504606846976 points")
    refuse(tmp_path, pcd(XYZ, "ascii", 51), "it ends at line 61")
    refuse(tmp_path, pcd(XYZ, "ascii")[:-1] + b"x", "line 61: '.*x' is not a number")
    refuse(tmp_path, packed.replace(b"SIZE 4 4 4", b"SIZE 4 4"), "line 4: .* one value for each")
    refuse(tmp_path, packed.replace(b"SIZE 4 4 4", b"SIZE 4 4 3"), "'z' is, with SIZE 3")
    refuse(tmp_path, packed.replace(b"_compressed", b"_other"), "line 11: .* not an encoding")


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("doubles", [(), range(1, 4), range(1, 7), range(12)])
@pytest.mark.parametrize("variant", [bytes, gzip.compress, lambda data: data[:28] + data[32:]])
def test_tipsy_in_any_precision(tmp_path, order, doubles, variant):
    gas, dark, star = np.arange(12) + 0.1, np.arange(9) + 20.1, np.arange(11) + 40.1
    contents = tipsy(order, [gas], [dark], [star], doubles=doubles)
    contents = struct.pack(order + "d", 2.5) + contents[8:]
    data = read(tmp_path, variant(contents), ["in double precision"] if doubles else [])

    assert (data.time, data["family"].tolist()) == (2.5, ["gas", "dark", "star"])
    for place, name in enumerate(["mass", "x", "y", "z", "vx", "vy", "vz"]):
        expected = [gas[place], dark[place], star[place]]
        assert_same(data[name], np.array(expected, "f8" if place in doubles else "f4"))
    others = {"eps": [9.1, 27.1, 49.1], "phi": [11.1, 28.1, 50.1], "rho": [7.1, np.nan, np.nan]}
    for name, expected in (others | {"metals": [10.1, np.nan, 47.1]}).items():
        np.testing.assert_allclose(data[name], expected, rtol=1e-6)


def test_tipsy_of_a_size_that_fits_no_precision(tmp_path):
    contents = tipsy(dark=[(1, 2, 3, 4)] * 9, doubles=range(1, 4))
    refuse(tmp_path, contents[:-1], "need 356 bytes in single precision, and it has 463")
