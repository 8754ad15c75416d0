"""An array on screen in one call."""

import sys
from typing import Any

from . import _source
from ._viewer import Viewer, notebook

_by_title: dict[str, tuple[object, Viewer]] = {}


def _is_interactive() -> bool:
    return hasattr(sys, "ps1") or bool(sys.flags.interactive)


def show(
    array: Any,
    colours: Any = None,
    *,
    title: str = "Viaduct",
    size: tuple[int, int] | None = None,
    headless: bool | None = None,
    block: bool | None = None,
    **looks: Any,
) -> Viewer:
    """Shows an array as `Viewer.update` does, whose other keywords it takes.

    Calls with one title share a viewer. In a script it waits until the window is closed, unless
    `block` is false; at a prompt it returns at once; in Jupyter the picture is inline.
    """
    settings = (size, headless, _source.find(array).device)
    old_settings, viewer = _by_title.get(title, (None, None))
    if viewer is None or old_settings != settings or not viewer.is_open:
        if viewer is not None:
            viewer.close()
        viewer = Viewer(title, size, headless=headless)
        _by_title[title] = settings, viewer
    viewer.update(array, colours, **looks)

    shell = notebook()
    if shell and headless is not False:
        viewer._shown_in_cell = None
        viewer._ipython_display_()
        viewer._shown_in_cell = shell.execution_count
    elif block or (block is None and not shell and not _is_interactive()):
        viewer.wait_until_closed()
    return viewer
