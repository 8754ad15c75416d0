"""What a buffer or an image holds, seen as an array."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from . import _arguments, _dtypes, _native
from ._errors import ArgumentError

ImageKind = Literal["2d", "3d", "array", "cube"]

_KINDS = ("2d", "3d", "array", "cube")  # via_shape, from 1
_CHANNEL_TYPES = ("uint", "uint", "uint", "int", "float", "float")  # by via_channel_type
_CUBE_FACES = 6
_SAMPLED = 1 << 5
_TARGET = 1 << 6


class Layout(NamedTuple):
    shape: tuple[int, ...]  # an image's is (height, width, channels), after any layers or slices
    dtype: _dtypes.DType
    kind: int = 0  # a via_shape
    format: int = 0
    levels: int = 1

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.dtype.size

    def shape_at(self, level: int) -> tuple[int, ...]:
        *layers, height, width, channels = self.shape
        if _KINDS[self.kind - 1] == "3d":
            layers = [max(layers[0] >> level, 1)]
        return (*layers, max(height >> level, 1), max(width >> level, 1), channels)

    def blueprint(self, label: str | None, target: bool = False) -> "_native.Blueprint":
        if not self.kind:
            return label, self.size
        depth, height, width = (1, *self.shape[:-1])[-3:]
        usage = _SAMPLED | (_TARGET if target else 0)
        return label, self.kind, self.format, width, height, depth, self.levels, usage


@functools.cache
def _formats() -> list[tuple[str, int, _dtypes.DType]]:
    """Each format's name, channels and type, in the order of their numbers from 1."""
    formats = []
    for number in itertools.count(1):
        if (info := _native.format_info(number)) is None:
            break
        name, kind, channels, size = info
        dtype = _dtypes.BY_NAME[f"{_CHANNEL_TYPES[kind]}{8 * size // channels}"]
        formats.append((name.removeprefix("VIA_FORMAT_").lower(), channels, dtype))
    return formats


def format_name(format: int) -> str:
    return _formats()[format - 1][0]


def of_buffer(shape: int | Sequence[int], dtype: object) -> Layout:
    extents = shape if isinstance(shape, Sequence) else (shape,)
    layout = Layout(
        tuple(_arguments.whole("an extent", extent, 1, 2**62) for extent in extents),
        _dtypes.named(dtype),
    )
    if layout.size >= 2**62:
        raise ArgumentError(f"the shape {layout.shape} takes {layout.size} bytes; expected fewer")
    return layout


def of_texels(kind: int, format: int, width: int, height: int, depth: int, levels: int) -> Layout:
    _, channels, dtype = _formats()[format - 1]
    layers = () if _KINDS[kind - 1] == "2d" and depth == 1 else (depth,)
    return Layout((*layers, height, width, channels), dtype, kind, format, levels)


def of_image(
    width: int, height: int, format: str, kind: ImageKind, depth: int | None, levels: int
) -> Layout:
    if depth is None:
        depth = _CUBE_FACES if kind == "cube" else 1
    return of_texels(
        1 + _arguments.choice("kind", kind, _KINDS),
        1 + _arguments.choice("format", format, [name for name, _, _ in _formats()]),
        _arguments.whole("width", width, 1),
        _arguments.whole("height", height, 1),
        _arguments.whole("depth", depth, 1),
        _arguments.whole("levels", levels, 1),
    )
