"""A served viewer with a loop of its own, and a real Chromium to watch it."""

import base64
import io
import shutil
import threading
import time

import numpy as np
import pytest
import viaduct
from PIL import Image

PATIENCE_SECONDS = 60


def wait_for(condition, pause=time.sleep):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came about"
        pause(0.02)
    return found


def until(page, condition):
    return wait_for(condition, lambda seconds: page.wait_for_timeout(1000 * seconds))


def decode(file):
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGBA"))


def canvas_of(page):
    address = page.locator(".viaduct-canvas").last.evaluate("canvas => canvas.toDataURL()")
    file = base64.b64decode(address.partition(",")[2])
    return decode(file) if file else np.zeros((0, 0, 4), np.uint8)


def cloud():
    return np.random.default_rng(1).normal(size=(3000, 3)).astype(np.float32)


class Loop:
    """A program that updates its viewer with each step's number."""

    def __init__(self, viewer):
        self.viewer, self.steps, self.stopping = viewer, 0, False
        self.thread = threading.Thread(target=self.run)

    def run(self):
        while self.viewer.is_open and not self.stopping:
            self.steps += 1
            self.viewer.update(np.full((8, 8), self.steps % 50), limits=(0, 50))
            time.sleep(0.01)


@pytest.fixture
def viewer():
    with viaduct.Viewer("Test", serve=True, api="none") as made:
        yield made


@pytest.fixture
def loop(viewer):
    made = Loop(viewer)
    made.thread.start()
    yield made
    made.stopping = True
    viewer._steering.detach()  # which ends a pause
    made.thread.join()


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="./dev test installs Playwright")
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu", offline])


@pytest.fixture
def open_page(browser):
    """Opens an address in a new window. An error in a script fails the test."""
    contexts, errors = [], []

    def open_one(url, width=640, height=480, errors_are_ours=True, **device):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        if errors_are_ours:
            page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not errors
