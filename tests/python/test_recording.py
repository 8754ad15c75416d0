"""Recording inside a host that has its own folder, descriptors, signals and children."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import encoders
import numpy as np
import pytest
import viaduct

pytestmark = pytest.mark.skipif(not encoders.FFMPEG, reason="no ffmpeg")

GREY = np.full((256, 256, 3), 128, np.uint8)


@pytest.fixture
def viewer():
    with viaduct.Viewer(headless=True, timeout=5) as viewer:
        yield viewer


def update_for_ever(viewer):
    while True:
        viewer.update(GREY)


def test_colours_are_converted_and_tagged_as_bt709(viewer, tmp_path):
    colours = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [33, 145, 140]], np.uint8)
    with viewer.record(tmp_path / "a.mp4"):
        viewer.update(colours[None].repeat(256, 0).repeat(64, 1))

    found = encoders.describe(tmp_path / "a.mp4")
    assert {found.get(f"color_{tag}") for tag in ("space", "primaries", "transfer")} == {"bt709"}
    planes = np.frombuffer(encoders.decode(tmp_path / "a.mp4", "yuv444p"), np.uint8)
    luma, blue, red = planes.reshape(3, 256, 256)[:, 128, 32::64].astype(float)
    luma, blue, red = (luma - 16) / 219, (blue - 128) / 224, (red - 128) / 224
    shown = [luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue]
    assert np.allclose(255 * np.transpose(shown), colours, atol=4)


def test_frames_of_another_size_are_scaled_to_fit(viewer, tmp_path):
    quarters = np.array([[40, 100], [160, 220]], np.uint8)[..., None].repeat(3, 2)
    with viewer.record(tmp_path / "a.mp4"):
        for height, width in ((200, 200), (400, 400), (130, 130), (200, 400)):
            viewer.update(quarters.repeat(height, 0).repeat(width, 1))

    video = np.frombuffer(encoders.decode(tmp_path / "a.mp4", "gray"), np.uint8)
    samples = video.reshape(4, 400, 400)[:, 50::100, 100::200]
    assert np.allclose(samples[:3], quarters[[0, 0, 1, 1], :, 0], atol=3)
    assert np.allclose(samples[3], [[0, 0], [40, 100], [160, 220], [0, 0]], atol=3)


@pytest.mark.parametrize(("name", "files"), [("a.mp4", "a.mp4"), ("%d.png", "0.png 1.png")])
def test_changing_directory_does_not_move_the_recording(viewer, tmp_path, monkeypatch, name, files):
    for folder in ("first%d", "second"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "first%d")
    with viewer.record(name):
        viewer.update(GREY)
        monkeypatch.chdir(tmp_path / "second")
        viewer.update(GREY)
    assert sorted(os.listdir(tmp_path / "first%d")) == files.split() and not os.listdir()


def test_the_hosts_descriptors_and_children_are_its_own(viewer, tmp_path):
    with (tmp_path / "private").open("w") as private, subprocess.Popen(["false"]) as child:
        os.set_inheritable(private.fileno(), True)
        with viewer.record(tmp_path / "a.mp4"):
            viewer.update(GREY)
            (encoder,) = encoders.eventually(lambda: encoders.encoders_of(os.getpid()))
            assert not any(
                os.path.realpath(link) == private.name
                for link in Path(f"/proc/{encoder}/fd").iterdir()
            )
        assert child.wait() == 1
    assert encoders.status(encoder) == ("", "")


def test_a_paused_ffmpeg_times_out_and_holds_up_no_other_viewer(viewer, tmp_path):
    (tmp_path / "a.mp4").write_text("old")
    stop, failures, frames = threading.Event(), [], []

    def draw_another():
        try:
            with viaduct.Viewer(headless=True, timeout=3) as other:
                while not stop.wait(0.05):
                    other.update(GREY)
                    frames.append(other.wait().frames)
        except viaduct.Error as error:
            failures.append(error)

    thread = threading.Thread(target=draw_another)
    thread.start()
    try:
        encoders.eventually(lambda: frames or failures)
        with pytest.raises(viaduct.WaitError, match="ffmpeg"), viewer.record(tmp_path / "a.mp4"):
            viewer.update(GREY)
            (encoder,) = encoders.eventually(lambda: encoders.encoders_of(os.getpid()))
            os.kill(encoder, signal.SIGSTOP)
            update_for_ever(viewer)
    finally:
        stop.set()
        thread.join()
    assert failures == [] and encoders.status(encoder) == ("", "")
    assert os.listdir(tmp_path) == ["a.mp4"] and (tmp_path / "a.mp4").read_text() == "old"


LOOP = """
import numpy, signal, time, viaduct
signal.signal(signal.SIGINT, signal.default_int_handler)
with viaduct.Viewer(headless=True, timeout=600) as viewer, viewer.record("a.mp4"):
    while True:
        viewer.update(numpy.zeros((256, 256, 3), numpy.uint8))
        print(flush=True)
        time.sleep(%d)
"""


@pytest.mark.parametrize(("paused", "sleep"), [(False, 0), (True, 0), (True, 600)])
def test_ctrl_c_ends_a_recording(tmp_path, paused, sleep):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", LOOP % sleep], cwd=tmp_path, **pipes) as host:
        try:
            host.stdout.readline()
            (encoder,) = encoders.eventually(lambda: encoders.encoders_of(host.pid))
            if paused:
                os.kill(encoder, signal.SIGSTOP)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    host.wait(timeout=1)  # for the update that blocks
            host.send_signal(signal.SIGINT)
            errors = host.communicate(timeout=60)[1]
        finally:
            host.kill()
    assert errors.endswith("KeyboardInterrupt\n") and ("was not written" in errors) == paused
    assert os.listdir(tmp_path) == ([] if paused else ["a.mp4"]) and encoders.has_ended(encoder)
