"""--save and --save-every, and going on from a snapshot or after a lost device."""

import csv
import gzip
import os
import resource
import shutil
import signal
import time

import numpy as np
import pytest
from conftest import ROOT

h5py = pytest.importorskip("h5py")

pytestmark = pytest.mark.usefixtures("one_thread")

QUICK = ("particles", "--headless", "--size", "16x16", "--api", "none")
FIXTURE = ROOT / "tests" / "snapshots" / "format_1.hdf5"


def steps(count):
    return ("--frames", 1, "--steps", count)


def dataset(path, name):
    with h5py.File(path) as file:
        return np.concatenate([file[group][name][...] for group in file if "PartType" in group])


def write_bodies(path, header="x,y,z,vx,vy,vz,mass", count=200, offset=0.0):
    rows = np.random.default_rng(1).normal(size=(count, 7))
    rows[:, :3] += offset
    rows[:, 6] = 1 / 64
    np.savetxt(path, rows, delimiter=",", header=header, comments="")
    return rows


@pytest.mark.parametrize(
    ("compute", "method", "count"),
    [
        ("cpu", "direct", 300),
        ("cpu", "tree", 300),
        ("cuda", "direct", 40000),
        ("cuda", "tree", 40000),
    ],
)
def test_a_restart_changes_no_bit(request, viaduct, compute, method, count):
    if compute == "cuda":
        request.getfixturevalue("cuda")
    run = (*QUICK, "--compute", compute)
    scene = ("--count", count, "--gravity", method, "--G", "galactic")
    viaduct.run(*run, *scene, *steps(200), "--save", "whole.hdf5")
    viaduct.run(*run, *scene, *steps(100), "--save", "half.hdf5")
    viaduct.environment["OMP_NUM_THREADS"] = "2"
    report = viaduct.json(*run, "half.hdf5", *steps(100), "--save", "rest.hdf5")

    assert (report["steps"], report["total_steps"], report["gravity"]) == (100, 200, method)
    assert report["saved"] == "rest.hdf5" and report["warnings"] == []
    whole, half, rest = (viaduct.folder / f"{name}.hdf5" for name in ("whole", "half", "rest"))
    assert whole.read_bytes() == rest.read_bytes() != half.read_bytes()


def test_a_restart_far_from_the_origin_changes_no_bit(viaduct):
    """Here a double has too few digits for the origin and a float's offset together."""
    write_bodies(viaduct.folder / "far.csv", offset=1e11)
    viaduct.run(*QUICK, "far.csv", *steps(20), "--save", "whole.h5", "--save-every", 10)
    viaduct.run(*QUICK, "whole_00000010.h5", *steps(10), "--save", "rest.h5")
    assert (viaduct.folder / "whole.h5").read_bytes() == (viaduct.folder / "rest.h5").read_bytes()


@pytest.mark.parametrize("length", ["m", "km", "au", "pc", "kpc", "Mpc"])
def test_a_restart_keeps_the_units_to_the_last_bit(viaduct, length):
    header = f"x_{length},y_{length},z_{length},vx_kms,vy_kms,vz_kms,mass_Msun"
    (viaduct.folder / "two.csv").write_text(f"{header}\n1,0,0,0,.03,0,1\n-1,0,0,0,-.03,0,1\n")
    viaduct.run(*QUICK, "two.csv", *steps(20), "--save", "whole.h5", "--save-every", 10)
    viaduct.run(*QUICK, "whole_00000010.h5", *steps(10), "--save", "rest.h5")
    assert (viaduct.folder / "whole.h5").read_bytes() == (viaduct.folder / "rest.h5").read_bytes()


def test_a_snapshot_is_coloured_by_mass_under_that_name(viaduct):
    pictures = []
    for name in "mass", "Masses":
        viaduct.run(*QUICK, FIXTURE, "--frames", 1, "--colour-by", name, "--output", "a.png")
        pictures.append((viaduct.folder / "a.png").read_bytes())
    assert pictures[0] == pictures[1]


def test_the_snapshot_of_format_1_goes_on(viaduct):
    """Never write this file again: it stands for those that users have kept."""
    report = viaduct.json(*QUICK, FIXTURE, *steps(1), "--save", "next.hdf5")
    assert (report["count"], report["total_steps"], report["gravity"]) == (60, 11, "tree")
    assert (report["accuracy"], report["time_step"], report["softening"]) == (1e-5, 0.001, 0.36)
    assert report["time"] == pytest.approx(0.011) and report["warnings"] == []
    assert report["G"] == pytest.approx(4.30092e-6, rel=1e-5)

    at, velocity, mass = (dataset(FIXTURE, n) for n in ("Coordinates", "Velocities", "Masses"))
    apart = at[None] - at[:, None]
    weights = report["G"] * mass * ((apart**2).sum(axis=2) + 0.36**2) ** -1.5
    expected = at + 0.001 * velocity + 0.001**2 / 2 * np.einsum("ij,ijk->ik", weights, apart)
    assert dataset(viaduct.folder / "next.hdf5", "Coordinates") == pytest.approx(expected, abs=2e-5)
    for name in ("ParticleIDs", "Masses", "ViaductColour"):
        assert (dataset(viaduct.folder / "next.hdf5", name) == dataset(FIXTURE, name)).all()


def test_a_gzipped_snapshot_says_that_it_starts_anew(viaduct):
    (viaduct.folder / "a.hdf5.gz").write_bytes(gzip.compress(FIXTURE.read_bytes()))
    report = viaduct.json(*QUICK, "a.hdf5.gz", *steps(1))
    assert report["total_steps"] == 1 and "a new run" in " ".join(report["warnings"])


def write_gadget(path, **header):
    with h5py.File(path, "w") as file:
        units = {"UnitLength_in_cm": 3e21, "UnitMass_in_g": 2e43, "UnitVelocity_in_cm_per_s": 1e5}
        file.create_group("Header").attrs.update({"Time": 0.5, **units, **header})
        file["PartType1/Coordinates"] = np.random.default_rng(1).normal(size=(100, 3))
        file["PartType1/Masses"] = np.ones(100)


@pytest.mark.parametrize(
    ("name", "header", "words"),
    [("a.hdf5.gz", {}, "units are out of reach"), ("a.hdf5", {"Redshift": 1}, "is cosmological")],
)
def test_what_a_run_loses_of_a_snapshot_is_warned_of(viaduct, name, header, words):
    plain = viaduct.folder / "a.hdf5"
    write_gadget(plain, **header)
    (viaduct.folder / "a.hdf5.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (warning,) = viaduct.json(*QUICK, name, *steps(1))["warnings"]
    assert words in warning


def test_no_file_of_an_input_in_several_is_replaced(viaduct):
    for part in (0, 1):
        write_gadget(viaduct.folder / f"in.{part}.hdf5", NumFilesPerSnapshot=2)
    before = (viaduct.folder / "in.1.hdf5").read_bytes()
    assert "several files" in viaduct.refuse(*QUICK, "in.0.hdf5", *steps(1), "--save", "in.1.hdf5")
    assert (viaduct.folder / "in.1.hdf5").read_bytes() == before


@pytest.mark.parametrize(("name", "last"), [("s.h5", "s_00000004.h5"), ("s%02d.h5", "s04.h5")])
def test_an_earlier_series_of_the_same_name_is_noted(viaduct, name, last):
    series = ("--save", name, "--save-every", 2)
    assert "another run" not in viaduct.run(*QUICK, "--count", 50, *steps(4), *series)[1]
    assert "another run" not in viaduct.run(*QUICK, last, *steps(2), *series)[1]
    assert "another run (4)" in viaduct.run(*QUICK, "--count", 50, *steps(2), *series)[1]


def test_an_edited_snapshot_is_honoured(viaduct):
    path = shutil.copyfile(FIXTURE, viaduct.folder / "edited.hdf5")
    with h5py.File(path, "r+") as file:
        file["PartType1/Coordinates"][0] = [64, 0, 0]
    viaduct.run(*QUICK, path, "--sim", "none", "--save", "same.npy")
    assert np.load(viaduct.folder / "same.npy")["x"][0] == pytest.approx(64)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("FormatVersion", 2, "use a newer Viaduct"),
        ("TimeStep", np.nan, "TimeStep of /Viaduct"),
        ("Origin", [1, 2], "Origin of /Viaduct"),
        ("Method", "tree", "Method of /Viaduct"),
    ],
)
def test_a_newer_or_damaged_snapshot_is_refused(viaduct, name, value, words):
    path = shutil.copyfile(FIXTURE, viaduct.folder / "bad.hdf5")
    with h5py.File(path, "r+") as file:
        file["Viaduct"].attrs[name] = value
    assert words in viaduct.refuse(*QUICK, path)


def test_every_format_holds_the_same_bodies(viaduct):
    for ending in ("hdf5", "npy", "csv", "ply"):
        viaduct.run(*QUICK, "--count", 300, *steps(3), "--save", f"a.{ending}")
        assert viaduct.json("inspect", f"a.{ending}")["total_mass"] == pytest.approx(11.7)

    names = ("ParticleIDs", "Coordinates", "Velocities", "Masses")
    expected = np.column_stack([dataset(viaduct.folder / "a.hdf5", name) for name in names])
    assert (expected[:, 0] == np.arange(1, 301)).all()
    assert (np.array(np.load(viaduct.folder / "a.npy").tolist()) == expected).all()
    assert (np.loadtxt(viaduct.folder / "a.csv", delimiter=",", skiprows=1) == expected).all()
    body = (viaduct.folder / "a.ply").read_bytes().partition(b"end_header\n")[2]
    vertices = np.frombuffer(body, [("numbers", "<f8", 8), ("colour", "u1", 3)])
    assert (np.roll(vertices["numbers"], 1, axis=1) == expected).all()


def test_bodies_keep_their_types_ids_and_order(viaduct):
    random = np.random.default_rng(1)
    ids = {f"PartType{n}": random.integers(2**63, 2**64, 5000, np.uint64) for n in (0, 2, 5)}
    with h5py.File(viaduct.folder / "in.hdf5", "w") as file:
        file.create_group("Header").attrs.update(Time=2.5, MassTable=np.ones(6))
        for name, values in ids.items():
            file[f"{name}/Coordinates"] = random.normal(size=(5000, 3))
            file[f"{name}/ParticleIDs"] = values
    viaduct.run(*QUICK, "in.hdf5", *steps(1), "--time-step", 2**-20, "--save", "out.hdf5")

    with h5py.File(viaduct.folder / "out.hdf5") as file:
        assert file["Header"].attrs["Time"] == 2.5 + 2**-20
        assert list(file["Header"].attrs["NumPart_Total"]) == [5000, 0, 5000, 0, 0, 5000]
        assert all((file[name]["ParticleIDs"][...] == ids[name]).all() for name in ids)
    before, after = (dataset(viaduct.folder / n, "Coordinates") for n in ("in.hdf5", "out.hdf5"))
    assert abs(after - before).max() < 1e-5


def test_names_stay_text_in_a_spreadsheet(viaduct):
    names = {
        "Io": "Io",
        "=1+1": "'=1+1",
        "@SUM(A1)": "'@SUM(A1)",
        "-a": "'-a",
        "+b": "'+b",
        'c, "d"': 'c, "d"',
        "e;=f()": "e;'=f()",
    }
    with open(viaduct.folder / "in.csv", "w", newline="") as file:
        rows = [[name, 70 - i, i, i * i, 0, 1] for i, name in enumerate(names)]
        csv.writer(file).writerows([["=title", "id", "x", "y", "z", "mass"], *rows])
    viaduct.run(*QUICK, "in.csv", *steps(1), "--save", "out.csv")

    with open(viaduct.folder / "out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["'=title"] for row in rows] == list(names.values())
    assert [int(row["id"]) for row in rows] == list(range(70, 63, -1))


def test_a_series_is_numbered_by_the_step(viaduct):
    series = ("--save", "s%03d.hdf5", "--save-every", 4)
    viaduct.run(*QUICK, "--count", 100, "--frames", 3, "--steps", 3, *series)
    viaduct.run(*QUICK, "s009.hdf5", *steps(3), *series)
    numbers = (0, 4, 8, 9, 12)
    assert sorted(os.listdir(viaduct.folder)) == [f"s{number:03}.hdf5" for number in numbers]
    assert viaduct.json(*QUICK, "s000.hdf5", "s004.hdf5", "--frames", 2)["frame"] == 1
    for number in numbers:
        with h5py.File(viaduct.folder / f"s{number:03}.hdf5") as file:
            assert file["Viaduct"].attrs["Step"] == number
            assert file["Header"].attrs["Time"] == pytest.approx(0.05 * number)


def wait_for(path, process):
    deadline = time.monotonic() + 120
    while not path.exists():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_saves_first_and_a_kill_leaves_whole_files(viaduct, sent):
    flags = ("--count", 500, "--frames", 10**9, "--steps", 100000, "--save-every", 1)
    with viaduct.start(*QUICK, *flags, "--save", "a.hdf5") as process:
        try:
            wait_for(viaduct.folder / "a_00000003.hdf5", process)
            process.send_signal(sent)
            assert process.wait(timeout=120) == (-sent if sent == signal.SIGKILL else 0)
        finally:
            process.kill()

    files = sorted(viaduct.folder.iterdir())
    assert all(dataset(file, "Coordinates").shape == (500, 3) for file in files)
    assert (files[0].name == "a.hdf5") == (sent != signal.SIGKILL)
    assert sent == signal.SIGKILL or files[0].read_bytes() == files[-1].read_bytes()


@pytest.mark.parametrize("name", ["a.hdf5", "a.csv"])
def test_a_full_disk_leaves_the_last_good_file(viaduct, name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    (viaduct.folder / name).write_text("good")
    flags = ("--compute", "cpu", "--count", 500, "--save", name)
    assert f"'{name}'" in viaduct.refuse(*QUICK, *flags, *steps(1), preexec_fn=limit_files)
    series = ("--frames", 10**9, "--save-every", 10**8)
    assert "a_00000000" in viaduct.refuse(*QUICK, *flags, *series, preexec_fn=limit_files)
    assert os.listdir(viaduct.folder) == [name] and (viaduct.folder / name).read_text() == "good"


def test_a_picture_that_fails_does_not_cost_the_run(viaduct):
    flags = ("--count", 100, *steps(2), "--output", "/dev/full", "--save", "a.npy")
    assert "saved 'a.npy'" in viaduct.run(*QUICK, *flags, status=1)[1]
    assert len(np.load(viaduct.folder / "a.npy")) == 100


def test_what_cannot_be_saved_is_refused_at_once(viaduct):
    write_bodies(viaduct.folder / "in.csv")
    write_bodies(viaduct.folder / "points.csv", "x,y,z,a,c,d,e")
    endless = (*QUICK, "--frames", 10**9)
    assert "is the input" in viaduct.refuse(*endless, "in.csv", "--save", "./in.csv")
    assert "'no/a.npy'" in viaduct.refuse(*endless, "--save", "no/a.npy")
    assert "only shown" in viaduct.refuse(*endless, "points.csv", "--save", "a.npy")
    assert ".hdf5" in viaduct.refuse(*endless, "--save", "a.txt", status=2)
    assert "needs --save" in viaduct.refuse(*endless, "--save-every", 5, status=2)
    assert "flow" in viaduct.refuse(*endless, "--sim", "flow", "--save", "a.npy", status=2)


@pytest.mark.parametrize("lost", ["vulkan", "cuda"])
def test_a_lost_device_changes_no_bit(request, viaduct, lost):
    if lost == "cuda":
        request.getfixturevalue("cuda")
    flags = ("--api", "vulkan", "--headless", "--size", "16x16", "--count", 300, "--frames", 600)
    flags += ("--save-every", 7)
    viaduct.run("particles", *flags, "--save", "kept.npy")
    viaduct.environment.update(
        LD_PRELOAD=os.environ.get("VIADUCT_LOSE", ROOT / "build" / "liblose_device.so"),
        LOSE=lost,
        ASAN_OPTIONS="verify_asan_link_order=0",
    )
    _, errors = viaduct.run("particles", *flags, "--save", "lost.npy")
    assert "going on from the state of step" in errors and "of step 0," not in errors
    kept, lost = (
        [file.read_bytes() for file in sorted(viaduct.folder.glob(name))] for name in ("k*", "l*")
    )
    assert len(kept) == 87 and kept == lost
