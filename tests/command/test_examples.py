"""The examples, on CUDA where there is a GPU and on the CPU side elsewhere."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import ROOT
from desktop import Window, desktop, wait_until, x_server

VALIDATION = "VK_LAYER_KHRONOS_validation"


@pytest.fixture
def example(viaduct):
    folder = Path(os.environ.get("VIADUCT_EXAMPLES", viaduct.program.parent / "demos/examples"))

    def start(name, *arguments, **settings):
        program = folder / f"example_{name}"
        if name == "engine" and not program.exists():
            pytest.skip("the Vulkan Memory Allocator is not installed")
        if name == "editor" and not program.exists():
            pytest.skip("Dear ImGui is not installed")
        environment = {**os.environ, "VK_INSTANCE_LAYERS": VALIDATION, **settings}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([program, *arguments], env=environment, text=True, **pipes)

    return start


def finish(process):
    try:
        output = process.communicate(timeout=120)[0]
    finally:
        process.kill()
    assert process.returncode == 0 and "Validation" not in output, output
    return output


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


def on_the_cpu(screen):
    return {"DISPLAY": screen.name, "WAYLAND_DISPLAY": "", "CUDA_VISIBLE_DEVICES": ""}


@pytest.mark.parametrize("compute", ["cpu", "cuda"])
def test_the_editor_resizes_beside_its_long_kernel(example, viaduct, request, compute):
    """A resize that waited for the kernel would not be counted. NVIDIA has no swapchain under
    Xvfb, so the test layer supplies one."""
    with x_server() as screen:
        settings = on_the_cpu(screen)
        if compute == "cuda":
            request.getfixturevalue("cuda")
            del settings["CUDA_VISIBLE_DEVICES"]
        settings["VK_INSTANCE_LAYERS"] = f"{VALIDATION}:VK_LAYER_VIADUCT_test_swapchain"
        layers = os.getenv("VK_LAYER_PATH", "/usr/share/vulkan/explicit_layer.d")
        settings["VK_LAYER_PATH"] = f"{layers}:{ROOT / 'tests/swapchain'}"
        settings["LD_LIBRARY_PATH"] = f"{viaduct.program.parent}:{os.getenv('LD_LIBRARY_PATH', '')}"
        output = finish(example("editor", "20", **settings))
    assert f"20 resizes while the long kernel ran, on {compute}\n" in output


def green(picture):
    return (picture[..., 1] > picture[..., 0] + 20) & (picture[..., 1] > picture[..., 2] + 20)


def test_the_editor_follows_the_mouse(example):
    with desktop() as screen, example("editor", **on_the_cpu(screen)) as editor:
        try:
            window = Window(screen.environment, editor, "^Editor$")

            def land():
                """How many pixels of it the map's panel and the scene show."""
                found = green(window.grab())
                return found[:, :380].sum(), found[:, 380:].sum()

            def mouse(x, y, action="click"):
                window.send("mousemove", "--window", window.id, x, y, action, 1)

            wait_until(lambda: min(land()) > 5000, "the map and the mesh")
            mouse(34, 52)  # Moving
            mouse(160, 98)  # Start a long kernel
            before = land()[0]
            mouse(311, 483, "mousedown")  # the corner of the map's panel
            mouse(371, 563, "mouseup")
            wait_until(lambda: land()[0] > 1.3 * before, "the map to grow")

            mouse(212, 75)  # the top of the sea level's slider
            wait_until(lambda: max(land()) == 0, "the sea to cover the land")
            window.send("windowsize", window.id, 700, 560)
            wait_until(lambda: window.grab().shape[:2] == (560, 700), "the window to shrink")
            mouse(30, 75)
            wait_until(lambda: min(land()) > 2000, "the land, in the smaller window")

            window.send("key", "Escape")
            assert re.search(r"^[1-9]\d* resizes while the long kernel ran", finish(editor), re.M)
        finally:
            editor.kill()


def test_the_editor_needs_a_display(example):
    with example("editor", DISPLAY="", WAYLAND_DISPLAY="") as editor:
        assert "needs a display" in editor.communicate(timeout=60)[0]
    assert editor.returncode == 1
