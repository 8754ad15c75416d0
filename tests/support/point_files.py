"""The same points in every format and dialect that the readers take."""

import io
import struct

import numpy as np

POINTS = np.random.default_rng(1).integers(-400, 400, size=(40, 3)) / 4
COLOUR = (200, 100, 40)
LAS_RECORDS = {0: (20, None), 2: (26, 20), 3: (34, 28), 6: (30, None), 7: (36, 30)}


def ply(encoding, claimed=None):
    """The properties are of mixed types and out of order, and faces follow."""
    header = f"""ply
format {encoding} 1.0
comment made for a test
element vertex {len(POINTS) if claimed is None else claimed}
property uchar red
property double z
property short flags
property float x
property uchar green
property float y
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
"""
    red, green, blue = COLOUR
    rows = [("BdhfBfB", (red, z, -1, x, green, y, blue)) for x, y, z in POINTS]
    rows.append(("B3i", (3, 0, 1, 2)))
    if encoding == "ascii":
        return (header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    order = ">" if "big" in encoding else "<"
    return header.encode() + b"".join(struct.pack(order + kinds, *row) for kinds, row in rows)


def las(minor, point_format, claimed=None, compressed=False):
    size, colours = LAS_RECORDS[point_format]
    count = len(POINTS) if claimed is None else claimed
    header = bytearray(b"LASF".ljust(400, b"\0"))
    struct.pack_into("BB", header, 24, 1, minor)
    struct.pack_into("<I", header, 96, len(header))
    struct.pack_into("<BH", header, 104, point_format | compressed << 7, size)
    struct.pack_into("<6d", header, 131, *[0.25] * 3, *[1000] * 3)
    struct.pack_into("<Q" if minor == 4 else "<I", header, 247 if minor == 4 else 107, count)

    for point in POINTS:
        record = bytearray(size)
        struct.pack_into("<3i", record, 0, *((point - 1000) * 4).astype(int))
        if colours:
            struct.pack_into("<3H", record, colours, *(257 * part for part in COLOUR))
        header += record
    return bytes(header)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def table(separator, head="", tail=(), cell="{}", mark=".", end="\n"):
    rows = ([cell.format(value).replace(".", mark) for value in (*row, *tail)] for row in POINTS)
    return head + "".join(separator.join(row) + end for row in rows)


TABLES = {
    "xyz": table(" ", cell="{:9.3f}"),
    "coloured xyz": table("\t", tail=COLOUR),
    "coloured csv": table(",", "X,Y,Z,Red,Green,Blue\r\n", COLOUR, end="\r\n"),
    "quoted": table(",", '\ufeff"x","y","z"\n', cell='"{}"'),
    "titled": table(",", "A survey, 2nd day\n\nx (m),y (m),z (m)\n# checked\n", end="\n\n"),
    "decimal commas": table(";", "x;y;z\n", mark=","),
}

SAMPLES = {
    "ply coloured ascii": ply("ascii"),
    "ply coloured little": ply("binary_little_endian"),
    "ply coloured big": ply("binary_big_endian"),
    "las 1.2": las(2, 0),
    "las 1.2 coloured": las(2, 2),
    "las 1.3 coloured": las(3, 3),
    "las 1.4": las(4, 6),
    "las 1.4 coloured": las(4, 7),
    **{f"npy {kind}": npy(POINTS.astype(kind)) for kind in ("<f4", ">f4", "<f8", ">f8")},
    "npy by column": npy(np.asfortranarray(POINTS)),
    "npy transposed": npy(POINTS.T.copy()),
    "npy coloured": npy(np.hstack([POINTS, [COLOUR] * len(POINTS)])),
    **{f"text {name}": text.encode() for name, text in TABLES.items()},
    "text in UTF-16": table("\t", "x\ty\tz\r\n", end="\r\n").encode("utf-16"),
}
