"""The examples, on CUDA where there is a GPU and on the CPU side elsewhere."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest


@pytest.fixture
def example(viaduct):
    folder = Path(os.environ.get("VIADUCT_EXAMPLES", viaduct.program.parent / "demos/examples"))

    def start(name, *arguments):
        program = folder / f"example_{name}"
        if name == "engine" and not program.exists():
            pytest.skip("the Vulkan Memory Allocator is not installed")
        environment = {**os.environ, "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([program, *arguments], env=environment, text=True, **pipes)

    return start


def finish(process):
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0 and "Validation" not in output, output


@pytest.mark.parametrize("name", ["vulkan", "opengl", "engine", "two_processes"])
def test_an_example_runs(example, name):
    finish(example(name))


def test_vector_addition_from_ptx(example, cuda):
    finish(example("vector_add"))


@pytest.mark.parametrize("victim", ["simulator", "shower"])
@pytest.mark.parametrize("delay", [0, 0.2])
def test_either_process_may_be_killed(example, victim, delay):
    with example("two_processes", str(10**9)) as shower:
        simulator = int(shower.stdout.readline().split()[-1])
        assert shower.stdout.readline() == "showing\n"
        time.sleep(delay)
        os.kill(simulator if victim == "simulator" else shower.pid, signal.SIGKILL)

        # The pipe ends only when both processes have.
        assert "VIA_ERROR_PEER_GONE" in shower.communicate(timeout=60)[0]
