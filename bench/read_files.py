"""Times viaduct.read beside h5py and laspy. Needs `pip install h5py "laspy[lazrs,laszip]"`.

The optional argument is the number of particles. The files are made in a temporary folder.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import laspy
import numpy as np
import viaduct

RUNS = 7
Arrays = dict[str, Any]


def write_snapshot(path: Path, count: int, **filters: Any) -> None:
    random = np.random.default_rng(1)
    datasets = {
        "Coordinates": random.random((count, 3)).cumsum(axis=0) % 100,
        "Velocities": random.standard_normal((count, 3), "f4"),
        "Masses": random.random(count, "f4"),
        "ParticleIDs": np.arange(count, dtype="u8"),
    }
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs["NumPart_ThisFile"] = [0, count, 0, 0, 0, 0]
        for name, values in datasets.items():
            file.create_dataset(f"PartType1/{name}", data=values, **filters)


def write_lidar(path: Path, count: int, point_format: int) -> None:
    """Scan lines over rough ground."""
    random = np.random.default_rng(1)
    data = laspy.create(point_format=point_format)
    order = np.arange(count)
    data.x = order % 2000 / 2 + random.random(count) / 10
    data.y = order // 2000 / 2 + random.random(count) / 10
    data.z = random.standard_normal(count).cumsum() / 20
    data.gps_time = order / 1e5
    data.classification = random.integers(1, 3, count)
    for name in "intensity", "red", "green", "blue":
        data[name] = random.integers(-3, 4, count).cumsum() % 256 * 257
    data.write(path)


def with_h5py(path: Path) -> Arrays:
    with h5py.File(path) as file:
        return {name: dataset[:] for name, dataset in file["PartType1"].items()}


def with_laspy(backend: Any, path: Path) -> Arrays:
    """laspy scales coordinates and unpacks bit fields only when they are asked for."""
    data = laspy.read(path, laz_backend=backend)
    names = [name.lower() for name in data.point_format.dimension_names]
    return {name: np.asarray(data[name]) for name in names}


def compare(title: str, path: Path, baseline: Callable[[Path], Arrays]) -> None:
    ours = viaduct.read(path)
    for name, values in baseline(path).items():
        if not np.allclose(ours[name], values, rtol=1e-14, atol=0):
            raise SystemExit(f"{title}: {name} differs")
    del ours, values

    times: list[list[float]] = [[], []]
    loads: list[Callable[[Path], object]] = [viaduct.read, baseline]
    for _ in range(RUNS):
        for load, taken in zip(loads, times, strict=True):
            start = time.perf_counter()
            load(path)
            taken.append(1000 * (time.perf_counter() - start))
    own, other = map(statistics.median, times)
    print(f"{title:44}{own:8.0f} ms{other:8.0f} ms{other / own:7.2f} times", flush=True)


def main(count: int, folder: Path) -> None:
    print(f"{f'{count:,} particles':44}{'viaduct':>11}{'baseline':>11}")
    path = folder / "snapshot.hdf5"
    write_snapshot(path, count)
    compare("HDF5, h5py", path, with_h5py)
    write_snapshot(path, count, compression="gzip", shuffle=True)
    compare("HDF5 with shuffle and gzip, h5py", path, with_h5py)

    path = folder / "scan.laz"
    for point_format in 3, 7:
        write_lidar(path, count, point_format)
        for backend in laspy.LazBackend.LazrsParallel, laspy.LazBackend.Laszip:
            title = f"LAZ format {point_format}, laspy with {backend.name}"
            compare(title, path, partial(with_laspy, backend))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 5_000_000, Path(scratch))
