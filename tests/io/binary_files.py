"""Writers of the binary formats, with every field filled in."""

import ctypes
import ctypes.util
import io
import struct
import tempfile
from pathlib import Path

import h5py
import numpy as np

LEGACY = "X:i4 Y:i4 Z:i4 intensity:u2 returns:u1 classes:u1 scan_angle_rank:i1 user_data:u1"
LEGACY += " point_source_id:u2"
EXTENDED = "X:i4 Y:i4 Z:i4 intensity:u2 returns:u1 flags:u1 classification:u1 user_data:u1"
EXTENDED += " scan_angle:i2 point_source_id:u2 gps_time:f8"
TIME, RGB, NIR = " gps_time:f8", " red:u2 green:u2 blue:u2", " nir:u2"
WAVE = " wavepacket_index:u1 wavepacket_offset:u8 wavepacket_size:u4"
WAVE += " return_point_wave_location:f4 x_t:f4 y_t:f4 z_t:f4"
LAS_FORMATS = [
    *(LEGACY + rest for rest in ("", TIME, RGB, TIME + RGB, TIME + WAVE, TIME + RGB + WAVE)),
    *(EXTENDED + rest for rest in ("", RGB, RGB + NIR, WAVE, RGB + NIR + WAVE)),
]
LAS_COUNT, LAS_LONG_COUNT, LAS_START = 107, 247, 96


def random_records(fields, count):
    """`fields` is a dtype, or "name:type" between spaces."""
    if isinstance(fields, str):
        fields = [tuple(field.split(":")) for field in fields.split()]
    records = np.zeros(count, fields)
    random = np.random.default_rng(count)
    for name in records.dtype.names:
        kind, shape = records[name].dtype, records[name].shape
        if kind.kind == "f":
            records[name] = random.integers(1, 4000, shape) / 8
        else:
            records[name] = random.integers(0, min(np.iinfo(kind).max, 60000), shape, endpoint=True)
    return records


def las_records(point_format, count, extra=""):
    records = random_records(LAS_FORMATS[point_format] + extra, count)
    if "wavepacket_index" in records.dtype.names and point_format > 5:
        records["flags"] &= 0xCF  # LASzip 3.4 mixes up the waveforms of different scanner channels
    return records


def vlr(user, number, content, extended=False):
    length = "Q" if extended else "H"
    return struct.pack(f"<2x16sH{length}32x", user.encode(), number, len(content)) + content


def extra_field(name, kind, scale=None, origin=None, size=0):
    options = size or (scale is not None) << 3 | (origin is not None) << 4
    head = struct.pack("<2xBB32s", kind, options, name.encode()).ljust(112, b"\0")
    return (head + struct.pack("<6d", *[scale or 0] * 3, *[origin or 0] * 3)).ljust(192, b"\0")


def las(point_format, records, vlrs=(), evlrs=(), scales=(0.25,) * 3, origins=(1000,) * 3):
    minor = 4 if point_format > 5 or evlrs else 3 if point_format > 3 else 2
    header = bytearray(b"LASF".ljust({2: 227, 3: 235, 4: 375}[minor], b"\0"))
    start = len(header) + sum(map(len, vlrs))
    struct.pack_into("BB", header, 24, 1, minor)
    sizes = len(header), start, len(vlrs), point_format, records.itemsize
    struct.pack_into("<HIIBHI", header, 94, *sizes, len(records) * (minor < 4))
    ends = [
        end(records[axis]) * scale + origin
        for axis, scale, origin in zip("XYZ", scales, origins, strict=True)
        for end in (np.max, np.min)
    ]
    struct.pack_into("<12d", header, 131, *scales, *origins, *ends)
    if minor == 4:
        after = (start + records.nbytes) * bool(evlrs)
        struct.pack_into("<QIQ", header, 235, after, len(evlrs), len(records))
    return b"".join([header, *vlrs, records.tobytes(), *evlrs])


def patched(contents, offset, kinds, *values):
    contents = bytearray(contents)
    struct.pack_into("<" + kinds, contents, offset, *values)
    return bytes(contents)


def recounted(contents, count):
    """A LAS or LAZ file whose header claims another count."""
    if contents[25] == 4:
        return patched(contents, LAS_LONG_COUNT, "Q", count)
    return patched(contents, LAS_COUNT, "I", count)


def laz(plain, count, chunk=50000):
    """Compresses a LAS file with LASzip."""
    library = ctypes.CDLL(ctypes.util.find_library("laszip"))
    reader, writer, header, point = (ctypes.c_void_p() for _ in range(4))

    def call(name, *arguments):
        assert getattr(library, "laszip_" + name)(*arguments) == 0, name

    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "a.las"), Path(folder, "a.laz")
        source.write_bytes(plain)
        call("create", ctypes.byref(reader))
        call("create", ctypes.byref(writer))
        call("open_reader", reader, bytes(source), ctypes.byref(ctypes.c_int()))
        call("get_header_pointer", reader, ctypes.byref(header))
        call("get_point_pointer", reader, ctypes.byref(point))
        call("set_header", writer, header)
        call("set_chunk_size", writer, chunk)
        call("request_native_extension", writer, 1)
        call("open_writer", writer, bytes(result), 1)
        for _ in range(count):
            call("read_point", reader)
            call("set_point", writer, point)
            call("write_point", writer)
        call("close_writer", writer)
        call("close_reader", reader)
        call("destroy", writer)
        call("destroy", reader)
        return result.read_bytes()


def ply(records, encoding="binary_little_endian", count=None):
    header = f"ply\nformat {encoding} 1.0\nelement vertex {count or len(records)}\n"
    header += "".join(
        f"property {records[name].dtype.name} {name}\n" for name in records.dtype.names
    )
    if encoding == "ascii":
        body = "".join(" ".join(map(str, row)) + "\n" for row in records.tolist()).encode()
    else:
        body = records.astype(
            records.dtype.newbyteorder(">" if "big" in encoding else "<")
        ).tobytes()
    return f"{header}end_header\n".encode() + body


def lzf(data):
    library = ctypes.CDLL(ctypes.util.find_library("lzf"))
    space = ctypes.create_string_buffer(2 * len(data) + 16)
    size = library.lzf_compress(data, len(data), space, len(space))
    return space.raw[:size]


def pcd(records, encoding, count=None):
    """A field whose name starts with "_" is padding."""
    names = records.dtype.names
    kinds = [records.dtype[name] for name in names]
    count = len(records) if count is None else count
    lines = {
        "VERSION": [0.7],
        "FIELDS": ["_" if name[0] == "_" else name for name in names],
        "SIZE": [kind.base.itemsize for kind in kinds],
        "TYPE": [kind.base.kind.upper() for kind in kinds],
        "COUNT": [kind.itemsize // kind.base.itemsize for kind in kinds],
        "WIDTH": [count],
        "HEIGHT": [1],
        "VIEWPOINT": [0, 0, 0, 1, 0, 0, 0],
        "POINTS": [count],
        "DATA": [encoding],
    }
    header = "".join(" ".join(map(str, [key, *values])) + "\n" for key, values in lines.items())
    body = records.tobytes()
    if encoding == "ascii":
        rows = ([str(part) for name in names for part in np.ravel(row[name])] for row in records)
        body = "".join(" ".join(row) + "\n" for row in rows).encode()
    if encoding == "binary_compressed":
        packed = lzf(b"".join(records[name].tobytes() for name in names))
        body = struct.pack("<II", len(packed), records.nbytes) + packed
    return f"# .PCD v0.7 - Point Cloud Data file format\n{header}".encode() + body


def npz(save=np.savez, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def snapshot(groups, header=None, change=None, **options):
    """`groups` has the datasets of each type. `change` is given the open file."""
    counts = [len(groups.get(type, {}).get("Coordinates", ())) for type in range(6)]
    attributes = {"NumPart_ThisFile": counts, "NumPart_Total": counts, "Time": 1.5}
    contents = io.BytesIO()
    with h5py.File(contents, "w") as file:
        file.create_group("Header").attrs.update(attributes | (header or {}))
        for type, datasets in groups.items():
            for name, values in datasets.items():
                file.create_dataset(f"PartType{type}/{name}", data=values, **options)
        if change:
            change(file)
    return contents.getvalue()
