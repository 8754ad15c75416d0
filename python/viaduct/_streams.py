"""CUDA streams, as each library hands them over."""

import sys
from typing import Any

from ._errors import ArgumentError

CPU = -1  # as a device's number
LEGACY = 1  # the protocols' name for the default stream, which C also calls 0
PER_THREAD = 2
_LOWEST_ADDRESS = 4096


def _handle_of(stream: Any) -> object:
    if isinstance(stream, int):
        return stream
    if hasattr(stream, "__cuda_stream__"):
        described = stream.__cuda_stream__
        return (described() if callable(described) else described)[1]
    for name in ("cuda_stream", "ptr"):
        if hasattr(stream, name):
            return getattr(stream, name)
    if hasattr(stream, "handle"):
        return int(getattr(stream.handle, "value", stream.handle) or 0)
    return None


def handle(stream: object, device: int) -> int:
    """The stream as C has it. None is the default stream."""
    if stream is None:
        return 0
    if device == CPU:
        raise ArgumentError(f"the stream is {stream!r}; expected None, as this is on the CPU")

    found = _handle_of(stream)
    if not isinstance(found, int):
        raise TypeError(f"the stream is {stream!r}; expected a CUDA stream, its handle, or None")
    if found < 0 or PER_THREAD < found < _LOWEST_ADDRESS:
        raise ArgumentError(f"the stream is {found}; expected the handle of a CUDA stream")
    return 0 if found == LEGACY else found


def current(device: int) -> dict[int, object]:
    """The streams that the loaded libraries launch on now, each with the object that keeps it."""
    streams: list[object] = []
    torch: Any = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        streams.append(torch.cuda.current_stream(device))
    cupy: Any = sys.modules.get("cupy")
    if cupy and cupy.cuda.runtime.getDevice() == device:
        streams.append(cupy.cuda.get_current_stream())
    return {handle(stream, device): stream for stream in streams}
