"""The manual's shell commands run, scaled down and without a display, and print what it shows."""

import json
import re
import runpy
import socket
from pathlib import Path

import numpy as np
import pytest
from desktop import require
from manual import BLOCKS, ROOT, as_if_installed, leave_to, named, run
from point_files import las
from tipsy import tipsy

# A line is run if it starts like this, unless NOT_RUN has it. Any other line fails.
RUNNABLE = r"(seq \d+ \| |mpirun -n \d+ |compute-sanitizer .* )?(build/)?viaduct |cc "

NOT_RUN = {
    r"\./dev ": "it installs Debian packages, and builds the whole project",
    r"cmake -B build ": "it builds the whole project, and runs these tests",
    r"pip install dist/": "it needs the wheel; see "
    "tests/distribution/test_wheel.py::test_it_runs_in_a_bare_debian",
    r"pip install ": "it builds a wheel, as "
    "tests/distribution/test_source.py::test_pip_installs_a_git_url does",
    r"sudo apt install ./dist/": "it needs the .deb; see "
    "tests/distribution/test_deb_and_tarball.py::test_the_deb_installs_runs_and_leaves_nothing",
    r"mkdir .* tar xf dist/|export PATH=": "it needs the tarball; see "
    "tests/distribution/test_deb_and_tarball.py::test_the_tarball_runs_in_a_bare_debian",
    r"build/demos/examples/example_editor$": "tests/command/test_examples.py::"
    "test_the_editor_follows_the_mouse runs it",
    r"bin\\viaduct ": "it needs Windows; under Wine, see "
    "tests/windows/test_package.py::test_the_command_runs_from_the_unpacked_folder",
    r"viaduct .* --api d3d": "it needs Windows; under Wine, see "
    "tests/windows/test_command.py::test_direct3d_shows_what_the_kernels_drew",
    r"ssh |grep .* slurm-": "it needs a Slurm cluster",
}

# Lines that not every machine can run, and the fixtures that skip them.
NEEDS = {
    r"compute-sanitizer ": "sanitizer",
    r".* --compute cuda": "cuda",
    r"mpirun ": "mpi",
    r"cc .*HIP": "hip",
    r".*\.mp4": "ffmpeg",
}


def first_match(table, line):
    return next((value for pattern, value in table.items() if re.match(pattern, line)), None)


def cases():
    """A block's lines run in order in one folder, apart from those that may be skipped."""
    for block in BLOCKS.values():
        if block.language not in ("sh", "bat"):
            continue
        text = re.sub(r"(^|\s)#.*", "", block.text.replace("\\\n", " "))
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        together = [line for line in lines if not first_match(NOT_RUN | NEEDS, line)]
        if together:
            yield pytest.param(block, together, id=block.name)
        for number, line in enumerate(lines, 1):
            if line not in together:
                yield pytest.param(block, [line], id=f"{block.name}-line-{number}")


CASES = list(cases())


def scale_down(line):
    if "viaduct conformance" in line:
        # One case, since a whole run has a test of its own.
        return re.sub(r" --filter \S+", "", line) + " --filter 'buffer.keeps_*'"
    if not re.search(r"viaduct (particles|scan|plot)", line) or "--print" in line:
        return line

    line = re.sub(r"--count \d+", "--count 200", re.sub(r" --(size|frames) \S+", "", line))
    if re.search(r"viaduct particles( --|$)", line) and "--count" not in line:
        line += " --count 200"
    return line + " --size 96x64" + ("" if "--until" in line else " --frames 2")


def write_inputs(folder):
    """Small files under the names that the manual uses."""
    atoms = "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 4\n0 4\n0 4\n"
    atoms += "ITEM: ATOMS id type x y z\n1 1 1 1 1\n2 2 3 2 3\n"
    tables = {
        "ledger.csv": "Item,Amount\nrent,700\nfood,212.50\n",
        "loss.csv": "step,training,validation\n1,0.9,1.1\n2,0.4,0.6\n3,0.1,0.5\n",
        "melt.lammpstrj": "".join(f"ITEM: TIMESTEP\n{step}\n{atoms}" for step in range(41)),
        "planets.csv": "x,y,z,vx,vy,vz,mass\n0,0,0,0,0,0,1\n30,0,0,0,1.15,0,5e-5\n",
        "rain.csv": "month,days,mm\nMay,9,48\nJune,7,51\n",
        "table.csv": "id,E,N,H\n1,0.5,1,2\n2,1.5,0,3\n",
        "track.csv": "Time,Latitude,Longitude,Elevation\n0,48.1,11.5,495\n1,48.2,11.6,530\n",
    }
    for name, text in tables.items():
        (folder / name).write_text(text)

    # A file is known by its content, so these need neither LASzip nor h5py.
    for name in "scan.las", "scan.laz", "survey.laz":
        (folder / name).write_bytes(las(2, 3))
    for frame in range(2):
        rows = np.random.default_rng(frame).uniform(1, 2, (20, 9))
        (folder / f"out_{frame}.std").write_bytes(tipsy(dark=rows))
        header = {"header": "x y z Density", "comments": ""}
        np.savetxt(folder / f"snapshot_{frame}.hdf5", rows[:, :4], **header)


@pytest.fixture
def user(viaduct, one_thread):
    as_if_installed(viaduct)
    write_inputs(viaduct.folder)
    (viaduct.folder / "build").symlink_to(viaduct.program.parent)
    for name in "include", "demos":
        (viaduct.folder / name).symlink_to(ROOT / name)
    return viaduct


@pytest.fixture
def sanitizer(cuda):
    require("compute-sanitizer")


@pytest.fixture
def ffmpeg():
    require("ffmpeg")


@pytest.fixture
def hip():
    if not Path("/usr/include/hip").exists():
        pytest.skip("HIP is not installed")


@pytest.fixture
def mpi(user):
    require("mpirun")
    if not (user.program.parent / "libviaduct_mpi.so").exists():
        pytest.skip("this build has no MPI")
    user.environment |= runpy.run_path(ROOT / "tests/mpi/conftest.py")["SETTINGS"]


@pytest.mark.parametrize(("source", "lines"), CASES)
def test_commands(user, request, source, lines):
    for line in lines:
        if reason := first_match(NOT_RUN, line):
            leave_to(reason)
        assert re.match(RUNNABLE, line), f"no test takes this line of {source.name}"
        if need := first_match(NEEDS, line):
            request.getfixturevalue(need)

        run(user, "bash", "-o", "pipefail", "-c", scale_down(line))
        for name in re.findall(r"--(?:output|save|junit) (\S+)", line):
            assert (user.folder / name).stat().st_size > 0


@named("command-line-plain-0")
def test_a_transcript(user, block):
    command, output = block.text.removeprefix("$ ").split("\n", 1)
    assert run(user, "bash", "-c", command).stdout == output


@named("remote-plain-0")
def test_the_servers_two_lines(user, block):
    errors = run(user, "bash", "-c", scale_down("viaduct particles --serve 0")).stderr
    port, token = re.search(r":(\d+)/\?token=(\w+)", errors).groups()
    shown = block.text.replace("41857", port).replace("5f0c...", token)
    assert shown.replace("gpu17", socket.gethostname()) in errors


@pytest.mark.parametrize(
    ("line", "pages"),
    [
        ("particles", ["command-line"]),
        ("particles scan.las --colour-by intensity", ["command-line"]),
        ("inspect track.csv", ["command-line"]),
        ("scan", ["command-line", "scan"]),
        ("scan --count 200 --check", ["command-line", "scan"]),
        ("conformance --compute cpu --api vulkan", ["conformance"]),
    ],
)
def test_every_json_key_is_described(user, line, pages):
    report = json.loads(run(user, "bash", "-c", scale_down(f"viaduct {line} --json")).stdout)
    text = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages)
    assert report and [key for key in report if f"`{key}`" not in text] == []
