"""A viewer's output in Jupyter: a live widget, or else one picture that is replaced in place."""

import contextlib
import functools
import sys
import threading
import weakref
from typing import Any, Protocol

from . import _kernel, _native
from ._errors import Error, UnavailableError
from ._server import Server

_WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
_PICTURE_SECONDS = 0.5  # between replacements
_READ_MS = 50


class Pictured(Protocol):
    def _repr_png_(self) -> bytes | None: ...


def shell() -> Any:
    """The IPython shell, if this is a Jupyter kernel."""
    ipython: Any = sys.modules.get("IPython")
    found = ipython.get_ipython() if ipython else None
    return found if hasattr(found, "kernel") else None


class Output:
    """One output, which holds the latest picture whenever a cell has ended.

    A thread of its own keeps it up to date meanwhile. Neither keeps the viewer alive.
    """

    server: Server | None = None

    def __init__(self, viewer: Pictured, shell: Any) -> None:
        self._viewer = weakref.ref(viewer)
        self._text = repr(viewer)
        self._shell = shell
        self._lock = threading.RLock()  # for the next three
        self._display: Any = None
        self._png: bytes | None = None
        self._stale = False
        self._is_in_this_cell = False
        self._ended = threading.Event()

    def note_update(self, show: bool) -> None:
        self._stale = True
        if show and self._display is None:
            self.show_here()

    def show_here(self) -> None:
        """An earlier cell keeps the picture that it had."""
        if self._is_in_this_cell:
            return
        with self._lock:
            first = self._display is None
            if not first:
                self._freeze()
            self._take_picture()
            display = sys.modules["IPython"].display.display
            self._display = display(self._bundle(), raw=True, display_id=True)
            self._is_in_this_cell = True
        if first:
            self._shell.events.register("post_run_cell", self._end_cell)
            threading.Thread(target=self._run, name="viaduct notebook", daemon=True).start()

    def close(self) -> None:
        self._ended.set()
        with self._lock:
            if self._display is not None:
                self._replace_picture()
                self._freeze()
        with contextlib.suppress(ValueError):
            self._shell.events.unregister("post_run_cell", self._end_cell)

    def take_input(self) -> None:
        """Lets the front end be heard during a cell."""

    def _bundle(self) -> dict[str, Any]:
        return {"text/plain": self._text, **({"image/png": self._png} if self._png else {})}

    def _freeze(self) -> None:
        """Leaves only a picture in the output."""

    def _take_picture(self) -> None:
        self._stale = False
        viewer = self._viewer()
        self._png = (viewer and viewer._repr_png_()) or self._png

    def _replace_picture(self) -> None:
        """A failure is the next update's to report."""
        with self._lock, contextlib.suppress(Error):
            if self._stale:
                self._take_picture()
                self._display.update(self._bundle(), raw=True)

    def _end_cell(self, *result: object) -> None:
        self._is_in_this_cell = False
        self._replace_picture()

    def _run(self) -> None:
        while self._viewer() is not None and not self._ended.is_set():
            self._attend()
        if not self._ended.is_set():
            self.close()

    def _attend(self) -> None:
        if not self._ended.wait(_PICTURE_SECONDS):
            self._replace_picture()


@functools.cache
def _widget_class() -> Any:
    import anywidget

    script, style = _native.server_widget()
    return type("ViaductWidget", (anywidget.AnyWidget,), {"_esm": script, "_css": style})


class WidgetOutput(Output):
    """The page's front end, with its messages carried by the kernel."""

    def __init__(self, viewer: Pictured, shell: Any, server: Server | None) -> None:
        super().__init__(viewer, shell)
        widget_class = _widget_class()
        self._channel = _kernel.shell_channel(shell)
        self.server = server or Server.without_port()
        self._client = self.server.add_client()
        self._widget = widget_class()
        self._id = self._widget.model_id

    def show_here(self) -> None:
        self._channel.receivers[self._id] = functools.partial(_native.client_write, self._client)
        super().show_here()

    def close(self) -> None:
        super().close()
        self._channel.receivers.pop(self._id, None)
        self._widget.close()
        self.server = None

    def take_input(self) -> None:
        self._channel.poll()

    def _bundle(self) -> dict[str, Any]:
        if self._ended.is_set():
            return super()._bundle()
        view = {"version_major": 2, "version_minor": 0, "model_id": self._id}
        return {**super()._bundle(), _WIDGET_TYPE: view}

    def _freeze(self) -> None:
        self._display.update(super()._bundle(), raw=True)

    def _attend(self) -> None:
        try:
            message = _native.client_read(self._client, _READ_MS)
        except Error:  # the server has gone
            self._ended.wait(_PICTURE_SECONDS)
            return
        if message:
            self._widget.send({}, [message])


def output_for(viewer: Pictured, shell: Any, server: Server | None, live: bool) -> Output:
    """A widget needs anywidget, and a build that can serve."""
    if live:
        with contextlib.suppress(ImportError, UnavailableError):
            return WidgetOutput(viewer, shell, server)
    return Output(viewer, shell)
