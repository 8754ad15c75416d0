"""Buffers and images, and their hand-overs."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, cast

from . import _arguments, _layout, _mapping, _native, _streams
from ._arguments import Intent
from ._array import Array
from ._closable import Closable
from ._errors import ArgumentError
from ._mapping import ImageMapping


class Resource(Closable):
    frame: int | None = None
    """For a slot of a ring: the producer's count, from 1."""

    def __init__(
        self, made: "tuple[_native.Handle, int]", layout: _layout.Layout, device: int
    ) -> None:
        super().__init__(made[0])
        self._id = made[1]
        self._layout = layout
        self._device = device
        self._gl_object: object = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self._layout.shape

    @property
    def dtype(self) -> str:
        return self._layout.dtype.name

    @property
    def gl_name(self) -> int:
        """Its OpenGL buffer, texture or renderbuffer."""
        return _native.gl_name(self._live, self._id)

    @contextlib.contextmanager
    def use(self, intent: Intent = "read_write") -> Iterator[int]:
        """Hands it to OpenGL for the block, and offers its name."""
        with use_all([self], intent):
            yield self.gl_name


class Buffer(Resource):
    """Linear memory that kernels and graphics share. A bridge makes it."""

    @contextlib.contextmanager
    def map(self, stream: Any = None, intent: Intent = "read_write") -> Iterator[Array]:
        """Hands it to the compute side for the block, and offers it as an array."""
        with map_all([self], stream, intent) as (array,):
            yield array


class Image(Resource):
    """A texture that kernels and graphics share. A bridge makes it."""

    @property
    def format(self) -> str:
        return _layout.format_name(self._layout.format)

    @contextlib.contextmanager
    def map(self, stream: Any = None, intent: Intent = "read_write") -> Iterator[ImageMapping]:
        """Hands it to the compute side for the block."""
        with map_all([self], stream, intent) as (mapping,):
            yield cast(ImageMapping, mapping)


def _batch(
    resources: Sequence[Resource], intent: Intent
) -> "tuple[list[_native.Handle], _native.Batch]":
    """The owners keep the resources for the block, whatever is closed meanwhile."""
    if not resources:
        raise ArgumentError("there is nothing to hand over; expected buffers or images")
    if strays := [resource for resource in resources if not isinstance(resource, Resource)]:
        raise TypeError(f"got a {type(strays[0]).__name__}; expected a Buffer or an Image")
    number = _arguments.choice("intent", intent, _arguments.INTENTS)
    return [each._live for each in resources], [(each._id, number) for each in resources]


@contextlib.contextmanager
def offering(
    owner: "_native.Handle", mappings: Sequence[_mapping.Mapping], device: int
) -> Iterator[None]:
    """On the CPU side the caller is the kernel, so it waits for the earlier accesses itself."""
    with contextlib.ExitStack() as stack:
        for mapping in mappings:
            stack.callback(mapping._end)
        if device == _streams.CPU:
            _native.stream_wait(owner, 0)
        yield


@contextlib.contextmanager
def map_all(resources: Sequence[Resource], stream: Any, intent: Intent) -> Iterator[list[Array]]:
    owners, batch = _batch(resources, intent)
    read_only = intent in ("read", "read_shared")
    device = resources[0]._device
    queue = _streams.handle(stream, device)
    mapped = _native.map(owners[0], batch, queue)
    try:
        mappings = [
            _mapping.offer(owner, each._id, each._layout, found, device, queue, read_only)
            for owner, each, found in zip(owners, resources, mapped, strict=True)
        ]
        with offering(owners[0], mappings, device):
            yield list(mappings)
    finally:
        _native.unmap(owners[0], batch, queue)


@contextlib.contextmanager
def use_all(resources: Sequence[Resource], intent: Intent) -> Iterator[None]:
    owners, batch = _batch(resources, intent)
    use = _native.gl_begin(owners[0], batch)
    try:
        yield
    finally:
        _native.gl_end(owners[0], use)
