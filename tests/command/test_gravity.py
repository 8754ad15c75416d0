"""Gravity's methods, units and generated scenes, as the command gives them."""

import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

pytestmark = pytest.mark.usefixtures("one_thread")

QUICK = ("particles", "--headless", "--size", "16x16", "--api", "none")
YEAR = 365.25 * 86400


@pytest.fixture
def optimised(viaduct):
    if b"libasan" in viaduct.program.read_bytes():
        pytest.skip("billions of pulls take minutes under the sanitizers")


def load(path):
    rows = np.load(path)
    at, velocity = (np.column_stack([rows[v + axis] for axis in "xyz"]) for v in ("", "v"))
    return at, velocity, rows["mass"]


@pytest.mark.parametrize(("count", "method"), [(2000, "direct"), (8192, "tree")])
def test_the_count_chooses_the_method(viaduct, count, method):
    flags = ("--compute", "cpu", "--count", count, "--frames", 2)
    assert (
        f"time: 0.1, time step: 0.05, softening: 0.12, gravity: {method}\n"
        in (viaduct.run(*QUICK, *flags)[0])
    )


@pytest.mark.usefixtures("optimised")
def test_tree_and_direct_runs_of_the_galaxy_agree(viaduct, data):
    flags = (data / "galaxy_20K.bin", "--frames", 1, "--save-every", 10, "--steps", 10)
    for method in ("tree", "direct"):
        report = viaduct.json(*QUICK, *flags, "--gravity", method, "--save", f"{method}.npy")
        assert report["gravity"] == method and report["energy_drift"] < 1e-3

    first, tree, direct = (
        load(viaduct.folder / f"{name}.npy")[1] for name in ("tree_00000000", "tree", "direct")
    )
    errors = np.linalg.norm(tree - direct, axis=1) / np.linalg.norm(direct - first, axis=1)
    assert 0 < np.median(errors) < 7e-4 and np.percentile(errors, 99) < 1e-2


@pytest.mark.usefixtures("optimised")
def test_a_plummer_sphere_keeps_its_energy_and_virial_ratio(viaduct):
    flags = ("--generate", "plummer", "--count", 2000, "--gravity", "tree", "--softening", 0.04)
    report = viaduct.json(*QUICK, *flags, "--until", 1.5, "--save", "%d.npy", "--save-every", 999)
    script = (sys.executable, ROOT / "bench" / "measure_snapshots.py", "--softening", "0.04")
    lines = subprocess.check_output([*script, "0.npy", report["saved"]], cwd=viaduct.folder)
    energy, ratio = np.loadtxt(lines.splitlines(), skiprows=1, usecols=(1, 2)).T

    assert energy[0] == pytest.approx(-0.25, rel=0.1) and ratio == pytest.approx(1, abs=0.08)
    assert energy[1] == pytest.approx(energy[0], rel=1e-3)
    assert report["energy_drift"] == pytest.approx(abs(energy[1] / energy[0] - 1), abs=2e-4)


@pytest.mark.usefixtures("optimised")
def test_a_galaxy_alone_keeps_its_shape(viaduct):
    flags = ("--generate", "galaxy", "--count", 20000, "--until", 3, "--time-step", 0.1)
    viaduct.run(*QUICK, *flags, "--save", "a.npy", "--save-every", 999)

    def sizes(name):
        at = load(viaduct.folder / name)[0]
        halo, bulge, disc = np.split(at - np.median(at[4400:6400], axis=0), [4400, 6400])
        radii = [np.median(np.linalg.norm(part, axis=1)) for part in (halo, bulge, disc)]
        return radii, np.median(abs(disc[:, 2]))

    (radii, height), (later_radii, later_height) = sizes("a_00000000.npy"), sizes("a.npy")
    assert later_radii == pytest.approx(radii, rel=0.08)
    assert later_height == pytest.approx(height, rel=0.2)


def test_the_merger_follows_its_flags(viaduct):
    flags = ("--mass-ratio", 3, "--pericentre", 5, "--inclinations", "30,120")
    viaduct.run(*QUICK, "--count", 40000, *flags, "--sim", "none", "--save", "a.npy")
    at, velocity, mass = load(viaduct.folder / "a.npy")
    parts = np.split(np.arange(40000), np.cumsum([6600, 2200, 3000, 1000, 20400]))
    first, second = (np.concatenate(parts[i::2]) for i in (0, 1))
    assert mass[first].sum() / mass[second].sum() == pytest.approx(3)

    apart, closing = (v[parts[4]].mean(axis=0) - v[parts[5]].mean(axis=0) for v in (at, velocity))
    orbit = np.cross(apart, closing)
    assert closing @ closing == pytest.approx(2 * mass.sum() / np.linalg.norm(apart), rel=0.05)
    assert orbit @ orbit / (2 * mass.sum()) == pytest.approx(5, rel=0.05)
    for disc, inclination in ((parts[4], 30), (parts[5], 120)):
        spin = np.cross(*(v[disc] - v[disc].mean(axis=0) for v in (at, velocity))).sum(axis=0)
        cosine = spin @ orbit / np.linalg.norm(spin) / np.linalg.norm(orbit)
        assert np.degrees(np.arccos(cosine)) == pytest.approx(inclination, abs=2)


@pytest.mark.parametrize(
    ("units", "flags", "sun", "radius", "speed", "half_year"),
    [
        (("m", "m/s", "kg"), (), 1.98841e30, 1.495979e11, 29784.7, YEAR / 2),
        (("AU", "km / s", "Msun"), (), 1, 1, 29.7847, YEAR / 2 / 1.495979e8),
        (None, ("--G", "si"), 1.98841e30, 1.495979e11, 29784.7, YEAR / 2),
        (None, ("--G", "solar"), 1, 1, 2 * np.pi, 0.5),
        (None, ("--G", "galactic"), 1, 4.848137e-9, 29.7847, YEAR / 2 / 3.085678e16),
        (None, ("--G", 4), 1, 1, 2, np.pi / 2),
    ],
)
def test_the_earth_goes_half_way_round(viaduct, units, flags, sun, radius, speed, half_year):
    header = "x [{0}],y [{0}],vx ({1}),vy ({1}),mass [{2}]".format(*units) if units else ""
    rows = f"0,0,0,0,{sun}\n{radius},0,0,{speed},0\n"
    (viaduct.folder / "in.csv").write_text(f"{header or 'x,y,vx,vy,mass'}\n{rows}")
    flags += ("--softening", radius / 1000, "--until", half_year, "--steps", 100)
    report = viaduct.json(*QUICK, "in.csv", *flags, "--save", "out.csv")
    assert report["time"] == pytest.approx(half_year) and report["warnings"] == []

    earth = np.loadtxt(viaduct.folder / "out.csv", delimiter=",", skiprows=1)[1]
    assert earth[1:4] / radius == pytest.approx([-1, 0, 0], abs=2e-3)
    if "units" in report:
        assert viaduct.json(*QUICK, "out.csv", "--frames", 1)["G"] == report["G"]


@pytest.mark.parametrize(
    ("header", "flags", "words", "constant"),
    [
        ("x,y,z,mass [kg]", (), "'mass [kg]' names a unit, but the positions", 1),
        ("x [m],y [m],z [km],mass [kg]", (), "the positions have no single unit", 1),
        ("x_kpc,y_kpc,z_kpc,mass (stone)", (), "the masses have no single unit", 1),
        ("x [m],y [m],z [m],mass [kg]", ("--G", 2), "--G replaces it with 2", 2),
        ("x [au],y [au],z [au],mass [kg]", ("--G", "si"), "taken as m, kg and m/s", 6.6743e-11),
    ],
)
def test_units_that_are_not_honoured_are_warned_of(viaduct, header, flags, words, constant):
    (viaduct.folder / "in.csv").write_text(f"{header}\n0,0,0,1\n1,2,3,1\n")
    report = viaduct.json(*QUICK, "in.csv", "--frames", 1, *flags)
    assert report["G"] == constant and words in " ".join(report["warnings"])


def test_each_of_a_few_bodies_is_in_the_picture(viaduct):
    (viaduct.folder / "in.csv").write_text("x,y,z,mass\n0,0,0,1\n1,0,0,0\n0,1.5,0,0\n-5.2,0,0,0\n")
    flags = ("--size", "200x200", "--frames", 1, "--blend", "depth", "--point-size", 1)
    viaduct.run("particles", "in.csv", "--headless", *flags, "--output", "a.png")
    picture = np.asarray(Image.open(viaduct.folder / "a.png").convert("RGB"))
    assert (picture != picture[0, 0]).any(axis=2).sum() == 4


def warnings_of(viaduct, rows, *flags, header="x,y,z,mass"):
    np.savetxt(viaduct.folder / "in.csv", rows, delimiter=",", header=header, comments="")
    return " ".join(viaduct.json(*QUICK, "in.csv", "--frames", 1, *flags)["warnings"])


def test_a_default_softening_that_spoils_orbits_is_warned_of(viaduct):
    planets = [(0, 0, 0, 1), (0.39, 0, 0, 2e-7), (0, 5.2, 0, 1e-3), (-30, 0, 0, 5e-5)]
    assert "0.39 apart; for true orbits, give --softening 0.004" in warnings_of(viaduct, planets)
    assert warnings_of(viaduct, planets, "--softening", 1) == ""

    cluster = np.column_stack([np.random.default_rng(1).normal(size=(500, 3)), np.ones(500)])
    assert warnings_of(viaduct, cluster) == ""
    cluster[::2, 0] += 100
    assert "the default softening" in warnings_of(viaduct, cluster)


def test_a_softening_column_keeps_its_own_unit(viaduct):
    header = "x [pc],y [pc],mass [Msun],eps [au]"
    (viaduct.folder / "in.csv").write_text(f"{header}\n0,0,1,100\n1,2,1,100\n")
    report = viaduct.json(*QUICK, "in.csv", "--frames", 1)
    assert report["softening"] == pytest.approx(100 / 206264.8)


def test_what_a_table_leaves_open_is_said(viaduct):
    (viaduct.folder / "in.csv").write_text(
        "x,y,u,v,mass\nau,au,km/s,km/s,Msun\n0,0,0,0,1\n1,0,0,30,0\n"
    )
    notes = viaduct.run(*QUICK, "in.csv", "--frames", 1, "--until", 1000)[1]
    assert "G is 1" in notes and "start at rest" in notes and "before --until 1000" in notes
    notes = viaduct.run(*QUICK, "in.csv", "--until", 0.01, "--G", 1)[1]
    assert "G is 1" not in notes and "before --until" not in notes


def test_a_run_ends_at_a_time(viaduct):
    report = viaduct.json(*QUICK, "--count", 50, "--until", 20.01)
    assert (report["frames"], report["steps"], report["time"]) == (401, 401, pytest.approx(20.01))
    report = viaduct.json(*QUICK, "--count", 50, "--until", 1.01, "--time-step", 0.1, "--steps", 4)
    assert (report["frames"], report["steps"], report["time"]) == (3, 11, pytest.approx(1.1))
    assert "too many" in viaduct.refuse(*QUICK, "--count", 50, "--until", 1e30)


def test_the_default_step_keeps_a_huge_softening_in_view(viaduct, data):
    flags = ("--headless", "--api", "none", "--size", "100x100", "--blend", "depth")
    flags += ("--frames", 10, "--steps", 30, "--output", "a.png")
    viaduct.run("particles", data / "field" / "huge_softening.std", *flags, "--save", "a.npy")
    assert abs(load(viaduct.folder / "a.npy")[0]).max() < 0.55
    assert np.asarray(Image.open(viaduct.folder / "a.png").convert("L")).max() > 100


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--G", "imperial"), "galactic"),
        (("--G", "-1"), "from 1e-60"),
        (("--accuracy", 1), "from 1e-6 to 0.1"),
        (("--accuracy", 1e-3, "--gravity", "direct"), "the tree's"),
        (("--mass-ratio", 0.5), "from 1 to 1000"),
        (("--inclinations", 30), "two angles"),
        (("--generate", "plummer", "--pericentre", 2), "only the generated merger"),
        (("a.csv", "--generate", "galaxy"), "takes no FILE"),
        (("--sim", "none", "--until", 1), "no time passes"),
    ],
)
def test_wrong_usage(viaduct, flags, words):
    assert words in viaduct.refuse("particles", *flags, status=2)


@pytest.mark.usefixtures("optimised")
def test_the_benchmark_checks_the_forces(viaduct):
    (case,) = viaduct.json("bench", "--filter", "gravity.16K")["cases"]
    assert case["ours_us"] > 0 and case["baseline_us"] > 0
    assert 0 < case["median_error"] <= 7e-4 and case["median_error"] < case["p99_error"] <= 1e-2
