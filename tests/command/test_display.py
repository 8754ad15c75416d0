"""The demo when its display goes away, stops, or hides its window."""

import contextlib
import ctypes
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from desktop import MISHAPS, require, wait_until, x_server
from PIL import Image

APIS = ["vulkan", "opengl"]
SCENE = ("--sim", "none", "--blend", "depth", "--count", 3000, "--size", "320x240")
NOBODY = 65534


@contextlib.contextmanager
def demo(viaduct, api, output="%05d.png"):
    """Its numbered pictures show that it runs."""
    with viaduct.start("particles", *SCENE, "--api", api, "--json", "--output", output) as process:
        try:
            yield process
        finally:
            process.kill()


def await_frames(viaduct, process, count):
    last = len(list(viaduct.folder.glob("*.png"))) + count
    wait_until(
        lambda: process.poll() is not None or (viaduct.folder / f"{last:05d}.png").exists(),
        "more frames",
    )
    assert process.poll() is None, process.stderr.read()


def finish(viaduct, process):
    output, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
    report = json.loads(output)
    last = Image.open(viaduct.folder / f"{report['frames'] - 1:05d}.png")
    assert not report["headless"] and (np.asarray(last)[..., :3].max(axis=2) > 60).mean() > 0.002


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("api", APIS)
def test_losing_the_window_ends_the_run_in_good_order(viaduct, api, mishap):
    with x_server() as screen:
        viaduct.environment["DISPLAY"] = screen.name
        with demo(viaduct, api) as process:
            await_frames(viaduct, process, 3)
            MISHAPS[mishap](screen)
            finish(viaduct, process)


def test_a_demo_that_was_stopped_keeps_its_window(viaduct):
    with x_server() as screen:
        viaduct.environment["DISPLAY"] = screen.name
        with demo(viaduct, "vulkan") as process:
            await_frames(viaduct, process, 3)
            screen.server.send_signal(signal.SIGSTOP)
            time.sleep(1)
            process.send_signal(signal.SIGSTOP)
            time.sleep(14)
            process.send_signal(signal.SIGCONT)
            time.sleep(1)
            screen.server.send_signal(signal.SIGCONT)
            await_frames(viaduct, process, 10)


@pytest.fixture
def sway(viaduct):
    """A headless compositor, which refuses to run as root."""
    require("sway", "swaymsg")
    if folder := os.environ.get("VIADUCT_WAYLAND_GLFW"):
        viaduct.environment["LD_LIBRARY_PATH"] = folder
    if not hasattr(ctypes.CDLL(str(Path(folder or "") / "libglfw.so.3")), "glfwGetWaylandDisplay"):
        pytest.skip("this GLFW lacks Wayland; set VIADUCT_WAYLAND_GLFW to the folder of another")

    user, group = (NOBODY, NOBODY) if os.getuid() == 0 else (os.getuid(), None)
    with tempfile.TemporaryDirectory() as name:
        runtime = Path(name)
        shutil.chown(runtime, user)
        (runtime / "config").write_text("xwayland disable\nfor_window [title=.] floating enable\n")
        environment = {"PATH": os.environ["PATH"], "XDG_RUNTIME_DIR": name}
        environment |= {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        command = ["sway", "--unsupported-gpu", "--config", runtime / "config"]
        with subprocess.Popen(command, env=environment, user=user, group=group) as server:
            try:
                control = wait_until(lambda: next(runtime.glob("sway-ipc*"), None), "sway")
                display = wait_until(lambda: next(runtime.glob("wayland-?"), None), "its socket")
                viaduct.environment.update(XDG_RUNTIME_DIR=name, WAYLAND_DISPLAY=display.name)
                yield SimpleNamespace(
                    server=server,
                    send=lambda words: subprocess.run(
                        ["swaymsg", "-q", "-s", control, words], check=True
                    ),
                )
            finally:
                server.kill()


@pytest.mark.parametrize("api", APIS)
def test_a_hidden_wayland_window_runs_on_and_hears_ctrl_c(viaduct, sway, api):
    with demo(viaduct, api) as process:
        await_frames(viaduct, process, 10)
        sway.send("workspace elsewhere")
        await_frames(viaduct, process, 50)
        process.send_signal(signal.SIGINT)
        finish(viaduct, process)


@pytest.mark.parametrize("api", APIS)
def test_losing_the_compositor_ends_the_run_in_good_order(viaduct, sway, api):
    with demo(viaduct, api) as process:
        await_frames(viaduct, process, 10)
        sway.server.terminate()
        finish(viaduct, process)


@pytest.mark.parametrize("api", APIS)
def test_ctrl_c_ends_a_run_whose_compositor_has_stopped(viaduct, sway, api):
    with demo(viaduct, api) as process:
        await_frames(viaduct, process, 10)
        sway.server.send_signal(signal.SIGSTOP)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        finish(viaduct, process)


def test_a_video_on_a_scaled_output_holds_the_whole_picture(viaduct, sway):
    require("ffmpeg")
    sway.send("output * scale 2")
    scene = ("particles", *SCENE, "--overlay", "off", "--frames", 20)
    report = viaduct.json(*scene, "--output", "a.mp4")
    assert (report["headless"], report["width"]) == (False, 640)
    viaduct.run(*scene, "--output", "a.png")

    decode = ["ffmpeg", "-v", "error", "-i", "a.mp4", "-update", "1", "last.png"]
    subprocess.run(decode, cwd=viaduct.folder, check=True, stdin=subprocess.DEVNULL)
    last, whole = (
        np.asarray(Image.open(viaduct.folder / name).convert("L").resize((16, 12), Image.BOX))
        for name in ("last.png", "a.png")
    )
    assert np.corrcoef(last.ravel(), whole.ravel())[0, 1] > 0.9
