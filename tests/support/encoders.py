"""Scripts that take ffmpeg's place, and ways to look at it and at what it wrote."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

FFMPEG = shutil.which("ffmpeg")


def wrap(folder, script):
    """Returns a PATH on which ffmpeg is this shell script, where $real is the true one."""
    folder.mkdir()
    (folder / "ffmpeg").write_text(f"#!/bin/bash\nreal={FFMPEG}\n{script}\n")
    (folder / "ffmpeg").chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def describe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.check_output(command))["streams"][0]


def decode(path, pixel_format):
    command = [FFMPEG, "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", pixel_format, "-"]
    return subprocess.check_output(command)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def status(process):
    """The name and the state, or two empty strings once it has been reaped."""
    try:
        return tuple(Path(f"/proc/{process}/stat").read_text().split()[1:3])
    except OSError:
        return "", ""


def encoders_of(parent):
    lists = Path(f"/proc/{parent}/task").glob("*/children")
    children = [int(child) for found in lists for child in found.read_text().split()]
    return [child for child in children if status(child)[0] == "(ffmpeg)"]


def has_ended(process):
    return status(process)[1] in ("", "Z")
