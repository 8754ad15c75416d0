"""Recording videos and numbered pictures."""

import contextlib
import json
import os
import shutil
import signal
import time
from pathlib import Path

import encoders
import numpy as np
import pytest
from PIL import Image

SCENE = ("particles", "--headless", "--sim", "collide", "--count", 500, "--size", "161x99")


@pytest.fixture
def ffmpeg():
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")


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
    found = encoders.describe(viaduct.folder / name)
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
    assert (
        int(encoders.describe(viaduct.folder / name)["nb_read_frames"])
        == json.loads(output)["frames"]
    )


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


def ignore_children():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
@pytest.mark.parametrize("fps", [1, 1000])
def test_a_host_may_ignore_its_children(viaduct, ffmpeg, name, fps):
    viaduct.run(*SCENE, "--frames", 9, "--fps", fps, "--output", name, preexec_fn=ignore_children)
    assert encoders.describe(viaduct.folder / name)["nb_read_frames"] == "9"


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
@pytest.mark.parametrize("fault", ["full disk", "lost frames", "unseen failure"])
def test_an_incomplete_video_replaces_nothing(viaduct, ffmpeg, name, fault):
    flags = (*SCENE, "--compute", "cpu", "--frames", 5, "--output", name)
    viaduct.run(*flags)
    good = (viaduct.folder / name).read_bytes()

    scripts = {
        "full disk": f'trap "" XFSZ; prlimit --fsize={len(good) - 1} $real "$@"; exit 0',
        "lost frames": '$real "${@:1:$#-1}" -frames:v 4 "${@: -1}"; cat >/dev/null',
        "unseen failure": "cat >/dev/null; exit 1",
    }
    viaduct.environment["PATH"] = encoders.wrap(viaduct.folder / "bin", scripts[fault])
    before = ignore_children if fault == "unseen failure" else None
    assert "ffmpeg could not write" in viaduct.refuse(*flags, preexec_fn=before)
    assert sorted(os.listdir(viaduct.folder)) == [name, "bin"]
    assert (viaduct.folder / name).read_bytes() == good


def test_a_codec_that_browsers_cannot_play_is_never_written(viaduct, ffmpeg):
    """The script acts as a build without H.264 does: its default for .mp4 is MPEG-4 part 2."""
    script = """
        case "$*" in *264*) echo "Unknown encoder" >&2; exit 1; esac
        exec $real "${@:1:$#-1}" -c:v mpeg4 "${@: -1}"
    """
    viaduct.environment["PATH"] = encoders.wrap(viaduct.folder / "bin", script)
    assert "libx264" in viaduct.refuse(
        *SCENE, "--compute", "cpu", "--frames", 5, "--output", "a.mp4"
    )
    assert os.listdir(viaduct.folder) == ["bin"]


def test_a_folders_name_decides_nothing(viaduct, ffmpeg):
    (viaduct.folder / "my.gifts").mkdir()
    viaduct.run(*SCENE, "--frames", 2, "--output", "my.gifts/a.mp4")
    assert encoders.describe(viaduct.folder / "my.gifts/a.mp4")["r_frame_rate"] == "60/1"


@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL", "SIGINT", "SIGINT twice"])
def test_an_abrupt_end_leaves_no_file_and_no_ffmpeg(viaduct, ffmpeg, ending):
    def hear_hangups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    (viaduct.folder / "a.mp4").write_text("old")
    flags = ("--frames", 10**9, "--output", "a.mp4")
    with viaduct.start(*SCENE, *flags, preexec_fn=hear_hangups) as process:
        try:
            (encoder,) = encoders.eventually(lambda: encoders.encoders_of(process.pid))
            if "SIGINT" in ending:  # which would otherwise finish the video
                os.kill(encoder, signal.SIGSTOP)
            process.send_signal(getattr(signal, ending.split()[0]))
            if "twice" in ending:
                encoders.eventually(lambda: process.send_signal(signal.SIGINT) or process.poll())
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode != 0 and ("cancelled" in errors) == (ending == "SIGINT")
    if "twice" in ending:  # the kernel wakes an orphan only if init is in another session
        with contextlib.suppress(ProcessLookupError):
            os.kill(encoder, signal.SIGCONT)
    encoders.eventually(lambda: encoders.has_ended(encoder))
    assert os.listdir(viaduct.folder) == ["a.mp4"]
    assert (viaduct.folder / "a.mp4").read_text() == "old"
