"""Recording videos and numbered pictures."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SCENE = ("particles", "--headless", "--sim", "collide", "--count", 500, "--size", "161x99")


@pytest.fixture
def ffmpeg():
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")


def video(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.check_output(command))["streams"][0]


def test_a_sequence_has_a_fixed_time_step(viaduct):
    viaduct.run(*SCENE, "--frames", 4, "--output", "f%03d.png")
    viaduct.run(*SCENE, "--frames", 3, "--output", "third.png")
    assert sorted(os.listdir(viaduct.folder)) == [*(f"f00{i}.png" for i in range(4)), "third.png"]

    third, same, fourth = (
        np.asarray(Image.open(viaduct.folder / f"{name}.png")) for name in ("third", "f002", "f003")
    )
    assert (third == same).all() and (third != fourth).any()


@pytest.mark.parametrize(("name", "codec"), [("-a $(b); c.mp4", "h264"), ("a.GIF", "gif")])
def test_a_video_has_every_frame(viaduct, ffmpeg, name, codec):
    viaduct.run(*SCENE, "--frames", 7, "--fps", 20, f"--output={name}")
    assert os.listdir(viaduct.folder) == [name]
    found = video(viaduct.folder / name)
    assert (found["codec_name"], found["nb_read_frames"]) == (codec, "7")
    assert found["r_frame_rate"] == "20/1"


@pytest.mark.parametrize("reaches_ffmpeg", [False, True])
@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_ctrl_c_leaves_a_playable_file(viaduct, ffmpeg, name, reaches_ffmpeg):
    flags = ("--frames", 10**9, "--output", name, "--json")
    with viaduct.start(*SCENE, *flags, start_new_session=True) as process:
        try:
            children = f"/proc/{process.pid}/task/{process.pid}/children"
            while process.poll() is None and not Path(children).read_text():
                time.sleep(0.05)
            if reaches_ffmpeg:  # as it does before ffmpeg has left the process group
                os.kill(int(Path(children).read_text()), signal.SIGINT)
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
            output, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 0, errors
    assert int(video(viaduct.folder / name)["nb_read_frames"]) == json.loads(output)["frames"]


def test_without_ffmpeg_it_says_so(viaduct):
    viaduct.environment["PATH"] = str(viaduct.folder)
    assert "ffmpeg" in viaduct.refuse(*SCENE, "--compute", "cpu", "--output", "a.mp4")
    assert os.listdir(viaduct.folder) == []


def test_a_failed_encoder_keeps_the_old_file(viaduct):
    (viaduct.folder / "ffmpeg").write_text("#!/bin/sh\nexit 1\n")
    (viaduct.folder / "ffmpeg").chmod(0o755)
    (viaduct.folder / "a.mp4").write_text("old")
    viaduct.environment["PATH"] = str(viaduct.folder)
    assert "ffmpeg" in viaduct.refuse(
        *SCENE, "--compute", "cpu", "--frames", 9, "--output", "a.mp4"
    )
    assert sorted(os.listdir(viaduct.folder)) == ["a.mp4", "ffmpeg"]
    assert (viaduct.folder / "a.mp4").read_text() == "old"
