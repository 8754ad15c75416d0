"""Several ranks, against one process."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from conftest import HERE, PROGRAM, is_sanitized
from PIL import Image

SMALL = "--headless", "--api", "none", "--size", "200x150", "--json"


@pytest.fixture(params=["cpu", "cuda"])
def compute(request):
    command = [PROGRAM, "particles", "--sim", "flow", "--count", "1", "--frames", "1", *SMALL]
    if subprocess.run([*command, "--compute", request.param], capture_output=True).returncode != 0:
        assert request.param == "cuda"
        pytest.skip("no CUDA device")
    return request.param


def test_the_c_interface(launch, compute):
    launch(4, os.environ["VIADUCT_RANKS"], compute)


def test_1_2_3_4_and_8_ranks_draw_the_picture_of_one_process(launch, python):
    assert len(launch(8, *python, "pictures").stdout.splitlines()) == 5 * 8


def test_picks_scans_traffic_steering_and_errors(launch, python):
    launch(4, *python, "picks", "scans", "traffic", "steering", "errors", "mistakes", "early_end")


def test_a_time_out_names_the_missing_ranks(launch, python):
    launch(4, *python, "absence", status=42)


def test_four_hosts(launch, python):
    probe = "unshare --map-root-user --net ip link add name switch type bridge"
    if subprocess.run(f"PATH=$PATH:/usr/sbin {probe}", shell=True).returncode != 0:
        pytest.skip("this machine allows no network namespaces")
    sent = json.loads(launch(None, HERE / "four-hosts", *python, "hosts").stdout.splitlines()[-1])
    for on_wire, counted in sent["10000"] + sent["1000000"]:
        assert 1e6 < counted < on_wire < 1.1 * counted < 2.4e6
    assert [counted for _, counted in sent["10000"]] == [counted for _, counted in sent["1000000"]]


def test_the_manuals_program(launch, python, tmp_path):
    page = (HERE.parents[1] / "docs/mpi.md").read_text()
    (tmp_path / "gas.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    assert "[2 3]" in launch(3, *python[:-1], "gas.py").stdout
    assert Image.open(tmp_path / "gas.png").size == (640, 480)


def differences(launch, folder, ranks, *arguments):
    pictures = []
    for count in None, ranks:
        done = launch(count, PROGRAM, "particles", *arguments, *SMALL, "--output", f"{count}.png")
        assert json.loads(done.stdout)["ranks"] == (count or 1)
        pictures.append(np.asarray(Image.open(folder / f"{count}.png"), int))
    assert len(np.unique(pictures[0])) > 8
    return abs(pictures[0] - pictures[1])


def test_the_flow(launch, tmp_path, compute):
    flow = "--sim", "flow", "--count", "20001", "--frames", "3", "--compute", compute
    assert differences(launch, tmp_path, 4, *flow).max() <= 1


def test_a_display_device_is_for_the_first_rank(launch, compute):
    if compute != "cuda":
        pytest.skip("the peer transport needs CUDA")
    flow = "--sim", "flow", "--count", "20001", "--frames", "3", "--size", "64x64", "--headless"
    said = launch(2, PROGRAM, "particles", *flow, "--display-device", "0", "--json").stdout
    assert (json.loads(said)["transport"], json.loads(said)["ranks"]) == ("peer", 2)


@pytest.mark.parametrize("count, ranks, flags", [(5000, 4, ["--colour-by", "heat"]), (2, 3, [])])
def test_a_still_file(launch, tmp_path, compute, count, ranks, flags):
    rows = np.random.default_rng(1).normal(size=(count, 4))
    np.savetxt(tmp_path / "points.csv", rows, delimiter=",", header="x,y,z,heat", comments="")
    arguments = "points.csv", "--compute", compute, *flags
    assert differences(launch, tmp_path, ranks, *arguments).max() == 0


def test_one_ranks_error_ends_all_and_is_printed_once(launch):
    script = f'exec {PROGRAM} particles "$OMPI_COMM_WORLD_RANK.csv" --headless --api none'
    prepare = 'test "$OMPI_COMM_WORLD_RANK" = 1 || echo 1,2,3 >"$OMPI_COMM_WORLD_RANK.csv"'
    said = launch(3, "sh", "-c", f"{prepare}; {script}", status=1).stderr
    assert said.count("viaduct: rank 1: ") == said.count("1.csv") == 1


def test_ranks_that_read_different_files_are_refused(launch):
    script = (
        f'seq -f "%g,1,2" $OMPI_COMM_WORLD_RANK 3 >$$.csv; exec {PROGRAM} particles $$.csv "$@"'
    )
    assert "different points" in launch(2, "sh", "-c", script, "sh", *SMALL, status=1).stderr


def test_gravity_is_refused(launch):
    said = launch(2, PROGRAM, "particles", "--sim", "nbody", status=2).stderr
    assert said.count("gravity and collisions need one") == 1


def test_the_command_needs_no_mpi(launch, tmp_path):
    assert "mpi" not in launch(None, "ldd", PROGRAM).stdout.replace(str(PROGRAM.parent), "")

    (tmp_path / "libviaduct_mpi.so.1").write_text("not a library")
    flow = PROGRAM, "particles", "--sim", "flow", "--count", "16", "--frames", "1", *SMALL
    broken = {"LD_LIBRARY_PATH": str(tmp_path), "PMI_SIZE": "2"}
    assert "several ranks need" in launch(None, *flow, status=1, **broken).stderr
    assert json.loads(launch(None, *flow, VIADUCT_MPI="0", **broken).stdout)["ranks"] == 1


def test_the_benchmark_agrees_with_mpi_reduce(launch, compute):
    if is_sanitized():
        pytest.skip("the release build runs the benchmark")
    lines = launch(3, PROGRAM.parent / "viaduct_bench_mpi", compute, 1).stdout.splitlines()
    assert len(lines) == 7
