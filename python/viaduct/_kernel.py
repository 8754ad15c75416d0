"""Takes a widget's messages from ipykernel while a cell runs.

ipykernel queues them behind the running cell, so a loop could never be steered. This takes those
for our own widgets off the shell channel as they arrive, and passes all others on untouched.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any

from ._errors import UnavailableError

_POLLIN = 1  # ZeroMQ's


class ShellChannel:
    def __init__(self, shell: Any) -> None:
        self._kernel = shell.kernel
        if not hasattr(getattr(self._kernel, "shell_stream", None), "_recv_callback"):
            raise UnavailableError("a widget needs ipykernel 6 or later")

        self._stream = self._kernel.shell_stream
        self.receivers: dict[str, Callable[[bytes], None]] = {}  # by their comm's id
        self._lock = threading.Lock()  # for the next one
        self._request: Any = None  # that the kernel is running
        if threading.current_thread() is threading.main_thread():
            self._begin()
        shell.events.register("pre_execute", self._begin)
        shell.events.register("post_execute", self._end)
        self._pass_on, self._stream._recv_callback = self._stream._recv_callback, self._sort

    def poll(self) -> None:
        """ipykernel 7 reads the channel on a thread of its own. In 6, the running cell has to."""
        has_thread = getattr(self._kernel, "shell_channel_thread", None) is not None
        if not has_thread and threading.current_thread() is threading.main_thread():
            self._stream.flush(_POLLIN)

    def _begin(self) -> None:
        self._request = self._kernel.get_parent("shell")

    def _end(self) -> None:
        with self._lock:
            self._request = None

    def _sort(self, frames: list[Any]) -> Any:
        session = self._kernel.session
        try:
            parts = session.feed_identities(frames, copy=False)[1]
            header, content = (session.unpack(parts[index].bytes) for index in (1, 4))
            receiver = self.receivers[content["comm_id"]]
        except (LookupError, TypeError, ValueError):
            return self._pass_on(frames)
        if header.get("msg_type") != "comm_msg":
            return self._pass_on(frames)

        message = session.deserialize(parts, copy=False)  # which checks the signature
        for buffer in message["buffers"]:
            receiver(bytes(buffer))

        # The front end keeps each message until it hears "idle", which also clears its busy sign.
        with self._lock:
            self._kernel._publish_status("idle", "shell", message)
            if self._request:
                self._kernel._publish_status("busy", "shell", self._request)
        return None


@functools.cache
def shell_channel(shell: Any) -> ShellChannel:
    return ShellChannel(shell)
