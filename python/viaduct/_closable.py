"""The base class of the objects that hold a handle of the C library."""

from typing import TypeVar

from . import _native
from ._errors import ClosedError

_Self = TypeVar("_Self", bound="Closable")


class Closable:
    def __init__(self, handle: "_native.Handle") -> None:
        self._handle: _native.Handle | None = handle

    @property
    def _live(self) -> "_native.Handle":
        if (handle := self._handle) is None:
            raise ClosedError(f"this {type(self).__name__} is closed; expected an open one")
        return handle

    @property
    def closed(self) -> bool:
        return self._handle is None

    def close(self) -> None:
        """Ends its use. Memory that an array still views is freed with that array."""
        self._handle = None

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
