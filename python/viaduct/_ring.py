"""Rings, which carry snapshots from a producer to a consumer."""

import contextlib
from collections.abc import Iterator
from typing import Any, Generic, TypeVar, cast

from . import _layout, _mapping, _native, _resource, _streams
from ._array import Array
from ._closable import Closable

_Slot = TypeVar("_Slot", bound=_resource.Resource)
_Mapped = TypeVar("_Mapped", bound=Array)


class Ring(Closable, Generic[_Slot, _Mapped]):
    """Slots of buffers or of images. A bridge makes it."""

    def __init__(
        self, handle: "_native.Handle", slot: type[_Slot], layout: _layout.Layout, device: int
    ) -> None:
        super().__init__(handle)
        self._slot = slot
        self._layout = layout
        self._device = device

    @contextlib.contextmanager
    def map(self, stream: Any = None) -> Iterator[_Mapped]:
        """Offers the next slot, with undefined contents. The end of the block publishes it."""
        ring, queue = self._live, _streams.handle(stream, self._device)
        resource, mapped = _native.ring_map(ring, queue)
        try:
            mapping = _mapping.offer(
                ring, resource, self._layout, mapped, self._device, queue, False
            )
            with _resource.offering(ring, [mapping], self._device):
                yield cast(_Mapped, mapping)
        finally:
            _native.ring_unmap(ring, queue)

    @contextlib.contextmanager
    def take(self) -> Iterator[_Slot]:
        """Offers a frame's slot, to use or to map within the block."""
        ring = self._live
        resource, frame = _native.ring_take(ring)
        try:
            with self._slot((ring, resource), self._layout, self._device) as slot:
                slot.frame = frame
                yield slot
        finally:
            _native.ring_release(ring)
