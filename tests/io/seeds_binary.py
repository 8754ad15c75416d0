"""Seeds for the fuzzer, beside point_files.SAMPLES."""

import numpy as np
from binary_files import extra_field, las, las_records, laz, npz, pcd, ply, random_records, vlr
from point_files import POINTS, npy
from tipsy import tipsy

EXTRA = vlr("LASF_Spec", 4, extra_field("range", 3, scale=0.5) + extra_field("pair", 11))
WKT = vlr("LASF_Projection", 2112, b'GEOGCS["WGS 84"]', extended=True)
KEYS = vlr("LASF_Projection", 34735, np.array([1, 1, 0, 1, 1024, 0, 1, 2], "<u2").tobytes())
CLOUD = random_records("x:f4 y:f4 z:f8 _:2u1 rgb:u4 normal:3f4 ring:i2", 12)
SPLAT = random_records("x:f4 y:f4 z:f4 f_dc_0:f4 f_dc_1:f4 f_dc_2:f4", 12)
NESTED = [("pos", [("x", ">f4"), ("y", "f2")]), ("vel", "f8", 3), ("name", "U2"), ("on", "?")]
PAIR = [(1, 2, 3, 4), (5, 6, 7, 8)]

SEEDS = {
    "las with extra bytes": las(10, las_records(10, 9, " a:u2 b:2u1"), [EXTRA], [WKT]),
    "laz pointwise": laz(las(5, las_records(5, 20, " a:u2 b:2u1"), [EXTRA, KEYS]), 20, chunk=8),
    "laz layered": laz(las(10, las_records(10, 20, " a:u2 b:2u1"), [EXTRA]), 20, chunk=8),
    "ply splat": ply(SPLAT),
    **{f"pcd {kind}": pcd(CLOUD, kind) for kind in ("ascii", "binary", "binary_compressed")},
    "npy structured": npy(np.ones(5, NESTED)),
    "npy frames": npy(POINTS.reshape(4, 10, 3)),
    "npz": npz(pos=POINTS.T, mass=np.ones(40), name=np.full(40, "H"), time=2.0),
    "npz compressed": npz(np.savez_compressed, particles=np.ones(5, NESTED)),
    "tipsy with doubles": tipsy(">", gas=PAIR, dark=PAIR, stars=PAIR, doubles=range(1, 4)),
}
