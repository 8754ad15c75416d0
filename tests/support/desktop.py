"""A private X server, and a window on it that takes real key and mouse events."""

import contextlib
import ctypes
import io
import json
import os
import shutil
import signal
import subprocess
import time
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

# An environment in which the loaders find no driver.
NO_GRAPHICS = {"VK_DRIVER_FILES": "/no/driver.json", "__EGL_VENDOR_LIBRARY_FILENAMES": "/no/a.json"}


def require(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        pytest.skip(f"not installed: {missing}")


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def x_server():
    require("Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]
    with subprocess.Popen([*command, "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        try:
            name = ":" + server.stdout.readline().strip()
            environment = {**os.environ, "DISPLAY": name}
            environment.pop("WAYLAND_DISPLAY", None)
            yield SimpleNamespace(name=name, environment=environment, server=server)
        finally:
            server.terminate()
            server.send_signal(signal.SIGCONT)


@contextlib.contextmanager
def desktop():
    require("openbox", "xdotool", "import")
    with x_server() as screen, subprocess.Popen(["openbox"], env=screen.environment) as manager:
        try:
            probe = ["xdotool", "get_num_desktops"]
            wait_until(
                lambda: subprocess.call(probe, env=screen.environment) == 0, "the window manager"
            )
            yield screen
        finally:
            manager.kill()


def destroy_windows(screen):
    """As another client may. On a server with no window manager, the viewer's are the root's."""
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(xlib.XOpenDisplay(screen.name.encode()))
    xlib.XDestroySubwindows(display, ctypes.c_ulong(xlib.XDefaultRootWindow(display)))
    xlib.XCloseDisplay(display)


MISHAPS = {
    "server-ends": lambda screen: screen.server.terminate(),
    "server-stops": lambda screen: screen.server.send_signal(signal.SIGSTOP),
    "window-destroyed": destroy_windows,
}


class Window:
    def __init__(self, environment, process, title="^Viaduct.*fps"):
        self.environment = environment
        self.title = title
        self.process = process
        self.id = wait_until(self.find, "the window")
        self.activate()

    def activate(self):
        self.send("windowactivate", "--sync", self.id)
        wait_until(lambda: self.send("getwindowfocus").decode().strip() == self.id, "the focus")

    def send(self, *arguments, program="xdotool"):
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, timeout=60)
        return done.stdout

    def find(self):
        assert self.process.poll() is None, self.process.stderr.read()
        return self.send("search", "--onlyvisible", "--name", self.title).decode().strip()

    def title_has(self, words):
        return words in self.send("getwindowname", self.id).decode()

    def grab(self):
        """A window that has just been restored cannot be read until it is mapped."""
        arguments = ("-silent", "-window", self.id, "png:-")
        contents = wait_until(
            lambda: self.send(*arguments, program="import"), "the window's picture"
        )
        return np.asarray(Image.open(io.BytesIO(contents)).convert("RGB")).astype(int)

    def shows(self, expected):
        return np.array_equal(self.grab(), expected)

    def drag(self, button):
        self.send("mousemove", "--window", self.id, 100, 100, "sleep", 0.2, "mousedown", button)
        self.send("sleep", 0.2, "mousemove", "--window", self.id, 150, 120)
        self.send("sleep", 0.2, "mouseup", button)

    def close(self):
        """Asks the window manager again each second, in case it missed the keys."""

        def has_ended():
            self.send("key", "alt+F4")
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(1)
            return self.process.returncode is not None

        wait_until(has_ended, "the program to end")
        assert self.process.returncode == 0, self.process.stderr.read()

    def quit(self, key):
        self.send("key", key)
        output, errors = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, errors
        return json.loads(output)
