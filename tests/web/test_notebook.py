"""The widget, in a real JupyterLab in Chromium."""

import base64
import json
import os
import secrets
import subprocess
import sys
import sysconfig

import numpy as np
import pytest
import viaduct
from conftest import PATIENCE_SECONDS, canvas_of, cloud, decode, until, wait_for

SIZE = (400, 300)
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
OFFLINE = [
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]

START = f"""import time, numpy as np, viaduct
viewer = viaduct.Viewer(size={SIZE}, api="none")
feed = viewer.slider("feed", 0, 1)
"""
LOOP = """step = 0
while feed.value < 0.5:
    step += 1
    viewer.update(np.full((4, 4), step % 50), limits=(0, 50))
    time.sleep(0.01)
viewer.update(np.random.default_rng(1).normal(size=(3000, 3)).astype(np.float32))
print("left at", feed.value)"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Its folder, and an address with a place for a notebook's name."""
    for name in ("jupyterlab", "anywidget"):
        pytest.importorskip(name, reason="./dev test installs it")
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex(16)
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {name: str(folder / place) for name, place in places.items()}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", *OFFLINE]
    command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]

    # Debian's kernel is of the generation before PyPI's, and reads its channel differently.
    start = (
        f"import sys; sys.path.append({sysconfig.get_path('purelib')!r}); "
        "from ipykernel import kernelapp; kernelapp.launch_new_instance()"
    )
    spec = {"argv": ["/usr/bin/python3", "-c", start, "-f", "{connection_file}"]}
    (file := folder / "data/kernels/system/kernel.json").parent.mkdir(parents=True)
    file.write_text(json.dumps({**spec, "display_name": "System", "language": "python"}))

    def url():
        files = folder.glob("runtime/jpserver-*.json")
        return next((json.loads(file.read_text() or "{}").get("url") for file in files), None)

    with subprocess.Popen(
        command, cwd=folder, env=environment | {"JUPYTER_TOKEN": token}
    ) as server:
        try:
            yield folder, f"{wait_for(url)}doc/tree/{{}}?reset&token={token}"
        finally:
            server.terminate()


class Notebook:
    def __init__(self, lab, open_page, kernel, cells):
        folder, url = lab
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        content = {
            "cells": [{**blank, "source": source} for source in cells],
            "metadata": {"kernelspec": {"name": kernel, "display_name": kernel}},
            "nbformat": 4,
            "nbformat_minor": 4,
        }
        self.file = folder / f"{kernel}.ipynb"
        self.file.write_text(json.dumps(content))
        self.page = open_page(url.format(self.file.name), 1000, 1000, errors_are_ours=False)
        self.page.wait_for_function(f"() => {KERNEL}?.status === 'idle'")

    def run(self, command):
        self.page.evaluate("command => { window.jupyterapp.commands.execute(command) }", command)

    def status(self):
        return self.page.evaluate(f"() => {KERNEL}.status")

    def saved_pictures(self, cell):
        self.page.evaluate("() => window.jupyterapp.commands.execute('docmanager:save')")
        outputs = json.loads(self.file.read_text())["cells"][cell]["outputs"]
        files = [output["data"].get("image/png") for output in outputs if "data" in output]
        return [decode(base64.b64decode(file)) for file in files if file]


def is_sharp_and_unlike(page, picture):
    differs = not np.array_equal(canvas_of(page), picture)
    return differs and page.locator(".viaduct-canvas[data-sharp=true]").count() == 1


def headless_picture():
    with viaduct.Viewer(size=SIZE, headless=True, api="none") as viewer:
        viewer.update(cloud())
        return viewer.frame()


@pytest.mark.parametrize("kernel", ["python3", "system"])
def test_the_widget_steers_a_running_cell_and_leaves_its_picture(lab, open_page, kernel):
    notebook = Notebook(lab, open_page, kernel, [START + LOOP, "print(6 * 7)", "viewer.close()"])
    page, wanted = notebook.page, headless_picture()
    notebook.run("notebook:run-cell-and-select-next")
    notebook.run("notebook:run-cell-and-select-next")  # it must wait its turn, and not be lost

    seen = set()
    until(page, lambda: seen.add(canvas_of(page).tobytes()) or len(seen) > 5)
    assert page.locator(".viaduct-canvas").count() == 1
    page.get_by_role("checkbox", name="Pause").check()
    page.locator(".viaduct-canvas[data-sharp=true]").wait_for()
    until(page, lambda: notebook.status() == "busy")
    assert page.get_by_text("42", exact=True).count() == 0
    page.get_by_label("feed").fill("0.75")
    page.get_by_role("checkbox", name="Pause").uncheck()
    page.get_by_text("left at 0.75").wait_for()
    page.get_by_text("42", exact=True).wait_for()
    until(page, lambda: np.array_equal(canvas_of(page), wanted))
    until(page, lambda: np.array_equal(notebook.saved_pictures(0), [wanted]))

    page.locator(".viaduct-canvas").hover()
    page.mouse.down()
    page.locator(".viaduct-canvas").hover(position={"x": 300, "y": 100})
    page.mouse.up()
    until(page, lambda: is_sharp_and_unlike(page, wanted))
    until(page, lambda: notebook.status() == "idle")

    page.locator(".jp-InputArea-editor").last.click()
    notebook.run("notebook:run-cell")
    page.locator(".jp-OutputArea-output img").wait_for()
    assert page.locator(".viaduct-canvas").count() == 0
    assert len(notebook.saved_pictures(0)) == 1


def test_without_anywidget_one_picture_is_replaced_in_place():
    cell = f"""import sys; sys.modules["anywidget"] = None
{START}
sent = []
get_ipython().display_pub.publish = lambda *a, publish=get_ipython().display_pub.publish, **k: (
    sent.append(publish(*a, **k))
)
{LOOP.replace("feed.value < 0.5", "len(sent) < 4")}"""
    manager, client = pytest.importorskip("jupyter_client.manager").start_new_kernel()
    heard = []
    try:
        client.execute(cell)
        last = client.execute("pass")
        while not heard or heard[-1]["parent_header"].get("msg_id") != last:
            heard.append(client.get_iopub_msg(timeout=PATIENCE_SECONDS))
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)

    shown = [message for message in heard if message["msg_type"].endswith("display_data")]
    first, *rest = (message["msg_type"] for message in shown)
    assert first == "display_data" and len(rest) >= 3 and set(rest) == {"update_display_data"}
    assert len({message["content"]["transient"]["display_id"] for message in shown}) == 1
    picture = decode(base64.b64decode(shown[-1]["content"]["data"]["image/png"]))
    assert np.array_equal(picture, headless_picture())
