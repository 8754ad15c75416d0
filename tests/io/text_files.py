"""One small cloud, as the programs that people use write it in text."""

import gzip

import numpy as np

COUNT = 60
_random = np.random.default_rng(7)
POINTS = (_random.integers(0, 64, (COUNT, 3)) * 2 + 1) / 16  # exact in a few digits, never whole
COLOURS = _random.integers(0, 256, (COUNT, 3))
MASSES = _random.integers(1, 40, COUNT) / 8
NORMALS = np.round(np.column_stack([np.cos(POINTS[:, 0]), np.sin(POINTS[:, 0]), 0 * MASSES]), 4)
IDS = np.arange(COUNT)
TYPES = IDS % 2 + 1
SPECIES = np.array(["C", "H", "O"])[IDS % 3]


def rows(*parts, separator=" ", take=slice(None)):
    """Each part is a column, or several."""
    columns = [column for part in parts for column in np.asarray(part).reshape(COUNT, -1).T]
    return "".join(
        separator.join(map(str, row)) + "\n" for row in [*zip(*columns, strict=True)][take]
    )


def csv(header, *parts):
    return header + "\n" + rows(*parts, separator=",")


def dump(names, *parts, step=0, box="pp pp pp\n0 8\n0 8\n0 8", before=""):
    head = f"{before}ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{COUNT}\n"
    return f"{head}ITEM: BOX BOUNDS {box}\nITEM: ATOMS {names}\n" + rows(*parts)


def xyz(comment, *parts, count=COUNT):
    return f"{count}\n{comment}\n" + rows(*parts)


def colmap(count=COUNT):
    tracks = [" ".join(["4 7"] * (2 + n % 3)) for n in IDS]
    head = "# Points\n#   POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[] as (IMAGE_ID, POINT2D_IDX)\n"
    return f"{head}# Number of points: {count}, mean\n" + rows(IDS, POINTS, COLOURS, MASSES, tracks)


def pts(first=40, second=COUNT - 40):
    scans = [rows(POINTS, IDS * 9 - 99, COLOURS, take=s) for s in (slice(40), slice(40, None))]
    return f"{first}\n{scans[0]}{second}\n{scans[1]}"


def trajectory(kind, frames):
    """Frame n is moved by n, and has the time 100 n."""
    if kind == "lammps":
        return [dump("id x y z", IDS, POINTS + n, step=100 * n) for n in range(frames)]
    return [xyz(f"Atoms. Timestep: {100 * n}", SPECIES, POINTS + n) for n in range(frames)]


EXTENDED = 'Lattice="8 0 0 0 8 0 0 0 8" Properties=species:S:1:id:I:1:pos:R:3:forces:R:3 Time=2.5'
FACES = "vn 0 0 1\nvt 0 1\nf 1 2 3\nf 1//1 3//1 4//1\n"

# The first word of each name is its format.
FILES = {
    "text of yt": csv(
        "particle_mass," + ",".join(f"particle_position_{a}" for a in "xyz"), MASSES, POINTS
    ),
    "text of yt's tuples": csv(
        ",".join(f"\"('all', 'particle_position_{a}')\"" for a in "xyz"), POINTS
    ),
    "text of ParaView": csv('"Temp","Points:0","Points:1","Points:2"', MASSES, POINTS),
    "text of CloudCompare, coloured": "//X Y Z R G B\n" + f"{COUNT}\n" + rows(POINTS, COLOURS),
    "text of CloudCompare's floats, coloured": csv("//X,Y,Z,Rf,Gf,Bf", POINTS, COLOURS / 255),
    "text of pandas": csv(",0,1,2", IDS, POINTS),
    "text of pandas under a title": "sep=,\nRun,7\n" + csv(",0,1,2", IDS, POINTS),
    "text of pandas with names": csv(",x,y,z", IDS, POINTS),
    "text of R": csv('"","V1","V2","V3"', [f'"{n}"' for n in IDS], POINTS),
    "text of ArcGIS": csv("OBJECTID,POINT_X,POINT_Y,POINT_Z", IDS, POINTS),
    "text of a survey": csv("Code,Northing,Easting,Elev", SPECIES, POINTS[:, [1, 0, 2]]),
    "text with units in names": csv("t_s,x_kpc,y_kpc,z_kpc", MASSES, POINTS),
    "text with indices in names": csv("t,pos[0],pos[1],pos[2]", MASSES, POINTS),
    "text with units between blanks": "# t [s] x [m] y [m] z [m]\n" + rows(MASSES, POINTS),
    "text with a row of units": csv("t,x,y,z\ns,m,m,m", MASSES, POINTS),
    "text with a gap among its units": csv("n,x,y,z\n,mm,mm,mm", IDS, POINTS),
    "text with normals, coloured": rows(POINTS, NORMALS[:, [2, 0, 1]], COLOURS),
    "text of two scans, coloured": pts(),
    "xyz of LAMMPS": xyz(" Atoms. Timestep: 0", TYPES, POINTS),
    "xyz with no comment": xyz("", SPECIES, POINTS),
    "xyz with a number for a comment": xyz("-76.4", SPECIES, POINTS, MASSES),
    "xyz, extended": xyz(EXTENDED, SPECIES, IDS, POINTS, NORMALS),
    "lammps": dump("id type x y z", IDS, TYPES, POINTS),
    "lammps, unwrapped": dump(
        "id element xu yu zu", IDS, SPECIES, POINTS, before="ITEM: UNITS\nlj\n"
    ),
    "lammps, scaled": dump("id xs ys zs", IDS, (POINTS + 4) / 16, box="pp pp pp" + "\n-4 12" * 3),
    "lammps, tilted": dump(
        "xs ys zs",
        POINTS @ np.linalg.inv([[8, 0, 0], [2, 8, 0], [-1, 4, 8]]),
        box="xy xz yz pp pp pp\n-1 10 2\n0 12 -1\n0 8 4",
    ),
    "lammps, with a box of vectors": dump(
        "xs ys zs",
        (POINTS - 1) @ np.linalg.inv([[8, 2, 0], [0, 8, 0], [0, 4, 8]]),
        box="abc origin pp pp pp\n8 2 0 1\n0 8 0 1\n0 4 8 1",
    ),
    "colmap, coloured": colmap(),
    "obj": "# made\nmtllib a.mtl\no thing\n" + rows(["v"] * COUNT, POINTS) + FACES,
    "obj, coloured": rows(["v"] * COUNT, POINTS, COLOURS / 255) + FACES,
}

SAVED = {
    "plainly": str.encode,
    "on Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "with CR and no last ending": lambda text: text.replace("\n", "\r")[:-1].encode(),
    "in UTF-16": lambda text: text.encode("utf-16"),
    "in unmarked UTF-16": lambda text: text.encode("utf-16-be"),
    "gzipped": lambda text: gzip.compress(text.encode(), mtime=0),
    "gzipped in parts": lambda text: b"".join(
        gzip.compress(part.encode("utf-16-le"), mtime=0) for part in (text[:99], text[99:])
    ),
}
