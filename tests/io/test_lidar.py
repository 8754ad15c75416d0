"""LAS and LAZ."""

import gzip
import struct

import numpy as np
import pytest
from binary_files import LAS_START, extra_field, las, las_records, laz, patched, recounted, vlr
from binary_reading import assert_same, read, refuse

LEGACY_BITS = {
    "returns": "return_number:3 number_of_returns:3 scan_direction_flag:1 edge_of_flight_line:1",
    "classes": "classification:5 synthetic:1 key_point:1 withheld:1",
}
EXTENDED_BITS = {
    "returns": "return_number:4 number_of_returns:4",
    "flags": "synthetic:1 key_point:1 withheld:1 overlap:1 scanner_channel:2 "
    "scan_direction_flag:1 edge_of_flight_line:1",
}
GEOGRAPHIC = b'GEOGCS["WGS 84",UNIT["degree",0.0174532925199433]]'


def fields_of(records, point_format):
    fields = {name: records[name] for name in records.dtype.names}
    for axis in "XYZ":
        fields[axis.lower()] = fields.pop(axis) * 0.25 + 1000
    for byte, parts in (EXTENDED_BITS if point_format > 5 else LEGACY_BITS).items():
        rest = fields.pop(byte)
        for name, bits in (part.split(":") for part in parts.split()):
            fields[name], rest = rest & np.uint8(2 ** int(bits) - 1), rest >> np.uint8(bits)
    return fields


def assert_holds(data, records, point_format):
    fields = fields_of(records, point_format)
    assert set(data.attributes) == set(fields)
    for name, values in fields.items():
        assert_same(data[name], values)


def geokeys(*pairs):
    keys = [1, 1, 0, len(pairs), *(part for key, value in pairs for part in (key, 0, 1, value))]
    return vlr("LASF_Projection", 34735, np.array(keys, "<u2").tobytes())


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("point_format", range(11))
def test_every_field_of_every_point_format(tmp_path, point_format, compressed):
    records = las_records(point_format, 300)
    contents = las(point_format, records)
    data = read(tmp_path, laz(contents, 300, chunk=128) if compressed else contents)
    assert data.format == ("laz" if compressed else "las")
    assert_holds(data, records, point_format)


@pytest.mark.parametrize(("point_format", "chunk"), [(3, 9000), (7, 9000), (0, 2**30), (6, 2**30)])
def test_chunks_come_in_order_from_several_threads_or_one(tmp_path, point_format, chunk):
    records = las_records(point_format, 80000)
    contents = laz(las(point_format, records), len(records), chunk)
    assert_holds(read(tmp_path, contents), records, point_format)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("point_format", [1, 6])
def test_extra_bytes(tmp_path, point_format, compressed):
    records = las_records(point_format, 50, " tree:u8 range:i2 normal:3f4 raw:2u1 rest:u1")
    described = extra_field("tree", 7) + extra_field("range", 4, scale=0.5, origin=3)
    described += extra_field("normal", 29) + extra_field("raw", 0, size=2)
    contents = las(point_format, records, [vlr("LASF_Spec", 4, described)])

    data = read(tmp_path, laz(contents, 50) if compressed else contents, ["the last 1 bytes"])
    assert_same(data["range"], records["range"] * 0.5 + 3)
    for name in ("tree", "normal", "raw"):
        assert_same(data[name], records[name])


@pytest.mark.parametrize("claimed", [0, 100, 299])
@pytest.mark.parametrize("point_format", [2, 7])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda plain: laz(plain, 300, chunk=128)])
def test_a_low_count_is_reported_and_every_point_is_read(tmp_path, pack, point_format, claimed):
    records = las_records(point_format, 300)
    plain = las(point_format, records)
    contents = (
        pack(recounted(plain, claimed))
        if pack is gzip.compress
        else recounted(pack(plain), claimed)
    )
    data = read(tmp_path, contents, [f"holds 300 points, and its header counts {claimed};"])
    assert_holds(data, records, point_format)


def test_what_follows_the_points_is_not_taken_for_points(tmp_path):
    records = las_records(6, 40)
    plain = las(6, records)
    after = las(6, records, evlrs=[vlr("other", 1, b"a" * 240, extended=True)])
    assert_holds(read(tmp_path, after), records, 6)
    assert_holds(read(tmp_path, plain + bytes(300)), records, 6)
    assert_holds(read(tmp_path, plain + b"a" * 301, ["301 bytes after the 40"]), records, 6)
    assert_holds(read(tmp_path, recounted(after, 7), ["holds 40 points"]), records, 6)
    assert_holds(read(tmp_path, recounted(plain, 0)[:-1], ["holds 39 points"]), records[:39], 6)


@pytest.mark.parametrize(
    ("vlrs", "evlrs", "geographic"),
    [
        ([vlr("LASF_Projection", 2112, GEOGRAPHIC)], [], True),
        ([vlr("LASF_Projection", 2112, b'COMPD_CS["a",' + GEOGRAPHIC)], [], True),
        ([vlr("LASF_Projection", 2112, b'GEOGCRS["WGS 84",CS[ellipsoidal,2]]')], [], True),
        ([], [vlr("LASF_Projection", 2112, GEOGRAPHIC, extended=True)], True),
        ([geokeys((1024, 2), (2048, 4326))], [], True),
        ([geokeys((2048, 4326))], [], True),
        ([geokeys((2048, 4326), (3072, 32632))], [], False),
        ([vlr("LASF_Projection", 2112, b'PROJCS["UTM",' + GEOGRAPHIC)], [], False),
    ],
)
def test_the_coordinate_system_says_whether_it_is_in_degrees(tmp_path, vlrs, evlrs, geographic):
    contents = las(6, las_records(6, 9), vlrs, evlrs, (1e-7, 1e-7, 1e-3), (11, 48, 0))
    assert read(tmp_path, contents).geographic == geographic


def test_degrees_that_are_not_stated_or_not_possible_are_reported(tmp_path):
    records = las_records(0, 9)
    unstated = las(0, records, scales=(1e-7, 1e-7, 1e-3), origins=(11, 48, 0))
    assert read(tmp_path, unstated, ["taken as longitude and latitude"]).geographic
    assert not read(tmp_path, las(0, records, scales=(1e-7,) * 3, origins=(0, 0, 0))).geographic
    assert not read(tmp_path, las(0, records, [geokeys((1024, 2))]), ["too large"]).geographic


@pytest.mark.parametrize("point_format", [3, 7])
def test_laz_from_gzip_or_from_a_writer_that_could_not_seek(tmp_path, point_format):
    records = las_records(point_format, 300)
    contents = laz(las(point_format, records), 300, chunk=128)
    (start,) = struct.unpack_from("<I", contents, LAS_START)
    streamed = patched(contents, start, "q", -1) + contents[start : start + 8]
    assert_holds(read(tmp_path, streamed), records, point_format)
    assert_holds(read(tmp_path, gzip.compress(contents)), records, point_format)


@pytest.mark.parametrize("point_format", [3, 7])
def test_damaged_laz_is_refused_in_silence(tmp_path, capfd, point_format):
    records = las_records(point_format, 300)
    contents = laz(las(point_format, records), 300, chunk=128)
    (start,) = struct.unpack_from("<I", contents, LAS_START)
    (table,) = struct.unpack_from("<Q", contents, start)
    record = contents.index(b"laszip encoded") + 52

    refuse(tmp_path, contents[: len(contents) // 2], "is truncated LAZ")
    refuse(tmp_path, recounted(contents, 2**31), "claims 2147483648 points")
    refuse(tmp_path, recounted(contents, 301), "is truncated|is damaged")
    refuse(tmp_path, patched(contents, start, "Q", start), "no chunk table")
    refuse(tmp_path, patched(contents, table + 4, "I", 2**31), "does not start a chunk table")
    refuse(tmp_path, patched(contents, record + 36, "H", 999), "does not fit point format")
    refuse(tmp_path, patched(contents, record + 38, "H", 99), "LASzip refuses: .*version")
    refuse(tmp_path, patched(contents, record + 12, "I", 0), "size of 0")
    refuse(tmp_path, contents.replace(b"laszip encoded", b"something else"), "no record")
    refuse(tmp_path, patched(contents, start + 8 + records.itemsize + 4, "Q", 2**63 - 1), "damaged")
    assert capfd.readouterr() == ("", "")


def test_laz_that_would_unpack_to_a_hundred_gigabytes(tmp_path):
    contents = laz(las(3, las_records(3, 9)), 9, chunk=2**32 - 2)
    refuse(tmp_path, recounted(contents, 2**32 - 2), "the limit is 500 times")
