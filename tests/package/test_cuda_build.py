"""How the libraries' own kernels are compiled, as the build's commands show."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = ("CUDAARCHS", "CUDAFLAGS", "CUDAHOSTCXX")

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="no CUDA toolkit")


def run(*command, **environment):
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    done = subprocess.run(command, env=inherited | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def configure(folder, *flags, **environment):
    """Configures twice, because the environment must outlast the first time."""
    run("cmake", "-GNinja", "-S", ROOT, "-B", folder, "-DVIADUCT_VIEW=OFF", *flags, **environment)
    run("cmake", folder)
    return run("ninja", "-C", folder, "-t", "commands", "viaduct")


def fatbin_steps(commands):
    return [shlex.split(line) for line in commands.splitlines() if " -fatbin " in line]


def fatbin_step(commands):
    """The words that every fatbin's command has."""
    return set.intersection(*map(set, fatbin_steps(commands)))


@pytest.mark.parametrize("way", ["variables", "environment"])
def test_the_host_compiler_and_flags_are_used(tmp_path, way):
    compiler = tmp_path / "my-c++"
    compiler.symlink_to(shutil.which("c++"))
    flags = "-lineinfo '-DWORDS=a b'"
    if way == "variables":
        settings = (f"-DCMAKE_CUDA_HOST_COMPILER={compiler}", f"-DCMAKE_CUDA_FLAGS={flags}")
        commands = configure(tmp_path, *settings)
    else:
        commands = configure(tmp_path, CUDAHOSTCXX=str(compiler), CUDAFLAGS=flags)
    assert {f"-ccbin={compiler}", "-lineinfo", "-DWORDS=a b"} <= set(fatbin_step(commands))


def test_every_gpu_from_turing_on_has_ptx(tmp_path):
    """Jetson runs no other GPU's machine code, and a driver compiles only older PTX."""
    commands = configure(tmp_path)
    ptx = re.findall(r"code=compute_(\d+)", " ".join(fatbin_step(commands)))
    assert min(map(int, ptx)) == 75
    assert "-DVIA_OLDEST_ARCHITECTURE=75 " in commands


@pytest.mark.parametrize(("architectures", "oldest"), [("100;61-real", 61), ("90", 75)])
def test_only_an_older_architecture_moves_the_oldest_gpu(tmp_path, architectures, oldest):
    commands = configure(tmp_path, CUDAARCHS=architectures)
    assert f"-DVIA_OLDEST_ARCHITECTURE={oldest} " in commands


def test_the_viewer_needs_nvcc_for_device_code_alone(tmp_path):
    run("cmake", "-GNinja", "-S", ROOT, "-B", tmp_path, "-DVIADUCT_TESTS=OFF")
    commands = run("ninja", "-C", tmp_path, "-t", "commands", "viaduct_view")
    assert any(str(ROOT / "kernels/render/raster.cu") in step for step in fatbin_steps(commands))
    assert len(re.findall(r"\.cu\s", commands)) == len(fatbin_steps(commands))
    assert not re.search(r"cudart|stdc\+\+", commands)
