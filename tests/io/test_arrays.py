""".npy and .npz."""

import gzip
import io
import zipfile

import numpy as np
import pytest
from binary_files import npz, random_records
from binary_reading import assert_same, read, refuse
from point_files import npy

STATE = random_records("pos:3f4 vel:>3f8 mass:f4 id:u8", 9000)
POSITIONS = STATE["pos"].copy()
COLOURS = np.random.default_rng(2).integers(0, 256, (len(STATE), 3))


def archive(contents):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as opened:
        opened.writestr("pos.npy", contents)
    return file.getvalue()


def claiming(array, shape):
    """The header keeps its length."""
    old = f"{array.shape}, }}".ljust(40)
    return npy(array).replace(old.encode(), f"{shape}, }}".ljust(40).encode())


@pytest.mark.parametrize("write", [npy, lambda array: npz(particles=array)])
@pytest.mark.parametrize("align", [False, True])
def test_a_structured_array(tmp_path, write, align):
    fields = [("on", "?"), ("x", ">f8"), ("y", "f2"), ("z", "i2"), (("Mass", "mass"), "f4")]
    fields += [("shape", "u1", (2, 2)), ("kind", "S3"), ("name", ">U2"), ("when", "M8[s]")]
    row = True, 1.5, 2.5, -3, 4, [[1, 2], [3, 4]], b"gas", "α😀", 77, 1j  # noqa: RUF001
    array = np.array([row] * 5, np.dtype([*fields, ("wave", "c8")], align=align))

    data = read(tmp_path, write(array), ["'wave' in a type that cannot be read"])
    for name in ("on", "x", "y", "z", "mass"):
        assert_same(data[name], array[name])
    assert_same(data["shape"], array["shape"].reshape(5, 4))
    assert (data["kind"][4], data["name"][4], data["when"][4]) == ("gas", row[7], 77)
    assert data["position"][4].tolist() == [1.5, 2.5, -3]


def test_vectors_and_nested_fields(tmp_path):
    data = read(tmp_path, npy(STATE))
    assert_same(data["velocity"], STATE["vel"])
    axes = [(axis, "f4") for axis in "xyz"]
    nested = STATE.view(
        [("pos", axes), ("rest", [("v", ">3f8"), ("in", [("m", "f4")])]), ("id", "u8")]
    )
    data = read(tmp_path, npy(nested))
    assert data.attributes == ("pos.x", "pos.y", "pos.z", "rest.v", "rest.in.m", "id")
    assert_same(data["position"], POSITIONS)


@pytest.mark.parametrize(
    "write", [npy, lambda array: npz(arr_0=array), lambda array: npz(points=array)]
)
@pytest.mark.parametrize("order", "CF")
def test_a_colour_and_then_a_label(tmp_path, write, order):
    table = np.column_stack([POSITIONS, COLOURS, np.arange(len(STATE)) % 13]).astype("f4", order)
    data = read(tmp_path, write(table), ["columns 4 to 6 were taken for its colours"])
    assert_same(data["position"], POSITIONS)
    np.testing.assert_allclose(data["colour"], COLOURS / 255, atol=1e-6)
    assert_same(data["column7"], table[:, 6])


def test_four_columns_or_four_long_rows(tmp_path):
    table = np.column_stack([POSITIONS, STATE["mass"]])
    assert_same(read(tmp_path, npy(table), ["first three"])["column4"], STATE["mass"])
    assert_same(
        read(tmp_path, npy(table.T.copy()), ["each column", "first three"])["position"], POSITIONS
    )


def test_a_stack_of_arrays_is_frames(tmp_path):
    stack = POSITIONS.reshape(3, -1, 3)
    data = read(tmp_path, npy(stack), ["3 frames of 3000 points"], frame=2)
    assert data.frames == 3
    assert_same(data["position"], stack[2])


def test_more_than_the_header_counts(tmp_path):
    assert_same(read(tmp_path, npy(POSITIONS) * 2, ["several arrays"])["position"], POSITIONS)
    low = claiming(POSITIONS, (100, 3))
    assert_same(read(tmp_path, low, ["holds 9000 points"])["position"], POSITIONS)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("variant", [bytes, gzip.compress])
@pytest.mark.parametrize("turn", [np.copy, np.asfortranarray, np.transpose, lambda a: a.T.copy()])
def test_arrays_by_name(tmp_path, save, variant, turn):
    arrays = {name: turn(STATE[name]) for name in STATE.dtype.names}
    others = {
        "box": np.eye(3),
        "notes": np.array({"a": 1}),
        "time": 2.5,
        "grid": np.ones((2, 2, 2)),
    }
    kinds = np.array(["H", "He"] * 4500)
    contents = variant(npz(save, **others, **arrays, kind=kinds))

    data = read(tmp_path, contents, ["'box', so it was left out", "'notes', so", "'grid', so"])
    assert (data.format, data.time) == ("npz", 2.5)
    assert data["kind"].tolist() == kinds.tolist()
    for role, name in {"position": "pos", "velocity": "vel", "mass": "mass", "id": "id"}.items():
        assert_same(data[role], STATE[name])


def test_an_array_for_each_axis(tmp_path):
    contents = npz(
        z=POSITIONS[:, 2], x=POSITIONS[:, 0], y=POSITIONS[:, 1], rgb=COLOURS.astype("u1")
    )
    data = read(tmp_path, contents)
    assert_same(data["position"], POSITIONS)
    np.testing.assert_allclose(data["colour"], COLOURS / 255, atol=1e-6)


def test_names_that_are_not_known_are_listed(tmp_path):
    contents = npz(before=POSITIONS, after=POSITIONS + 1)
    refuse(tmp_path, contents, "'before', 'after'")
    assert_same(read(tmp_path, contents, columns="after")["position"], POSITIONS + 1)


def test_bad_arrays(tmp_path):
    refuse(tmp_path, npy(np.array([{}])), "pickled Python objects")
    refuse(tmp_path, npy(np.ones((4, 3), "c8")), "holds the type '<c8'")
    refuse(tmp_path, npy(np.ones((2, 2, 2, 3))), "has 4 dimensions")
    refuse(tmp_path, npy(STATE)[:-1], "claims 9000 points, and it has room for 8999")
    refuse(tmp_path, claiming(POSITIONS, (2**40, 9000, 3)), "claims 1099511627776 frames")


def test_bad_archives(tmp_path):
    whole = npz(pos=POSITIONS)
    refuse(tmp_path, whole[:-30], "is truncated or damaged")
    refuse(tmp_path, whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:], "'pos': CRC error")
    refuse(tmp_path, archive(claiming(POSITIONS, (2**40, 3))), "'pos' claims 1099511627776 rows")
    refuse(tmp_path, archive(b"this is some text"), "'pos' is not an array")
    refuse(tmp_path, npz(time=1), "it has no array")


def test_an_archive_that_would_unpack_to_terabytes(tmp_path):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as opened:
        with opened.open("pos.npy", "w", force_zip64=True) as member:
            member.write(claiming(POSITIONS, (2**40, 3)))
        opened.filelist[0].file_size = 12 * 2**40 + 128
    refuse(tmp_path, file.getvalue(), "to 1.32e.13; past 256 MiB, the limit is 500 times")
