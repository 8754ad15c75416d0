"""What a buffer or an image holds, seen as an array."""

import functools
import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from . import _arguments, _dtypes, _native
from ._errors import ArgumentError

ImageKind = Literal["2d", "3d", "array", "cube"]

_KINDS = ("2d", "3d", "array", "cube")  # via_shape, from 1
# By via_channel_type.
_CHANNEL_TYPES = ("uint", "uint", "uint", "int", "float", "float", "int", "uint")
_COMPRESSED = 2  # a via_texel_layout
_BLOCK_SIDE = 4
_CUBE_FACES = 6
_SAMPLED = 1 << 5
_TARGET = 1 << 6


class Layout(NamedTuple):
    shape: tuple[int, ...]  # an image's is (height, width, channels), after any layers or slices
    dtype: _dtypes.DType
    kind: int = 0  # a via_shape
    format: int = 0
    levels: int = 1
    extent: tuple[int, int, int] = (0, 0, 0)  # an image's width, height and depth, in texels

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.dtype.size

    @property
    def parts(self) -> int:
        """An image's levels, or its planes."""
        return max(self.levels, len(_formats()[self.format - 1].planes))

    def part(self, index: int) -> "Layout":
        format = _formats()[self.format - 1]
        channels, dtype = format.planes[min(index, len(format.planes) - 1)]
        halvings = 0 if format.name.endswith("s8_uint") else index
        width, height, depth = (max(side >> halvings, 1) for side in self.extent)
        kind = _KINDS[self.kind - 1]
        layers = () if kind == "2d" else (depth if kind == "3d" else self.extent[2],)
        sides = (math.ceil(side / format.block_side) for side in (height, width))
        return self._replace(shape=(*layers, *sides, channels), dtype=dtype)

    def blueprint(self, label: str | None, target: bool = False) -> "_native.Blueprint":
        if not self.kind:
            return label, self.size
        usage = _SAMPLED | (_TARGET if target else 0)
        return label, self.kind, self.format, *self.extent, self.levels, usage


class _Format(NamedTuple):
    name: str
    block_side: int
    planes: list[tuple[int, _dtypes.DType]]  # the channels and type of each one's elements


@functools.cache
def _formats() -> list[_Format]:
    """In the order of their numbers from 1."""
    infos: list[tuple[str, int, int, int, int, tuple[int, int]]] = []
    while (info := _native.format_info(len(infos) + 1)) is not None:
        infos.append(info)

    def element(number: int) -> tuple[int, _dtypes.DType]:
        _, kind, channels, size, *_ = infos[number - 1]
        return channels, _dtypes.BY_NAME[f"{_CHANNEL_TYPES[kind]}{8 * size // channels}"]

    return [
        _Format(
            name.removeprefix("VIA_FORMAT_").lower(),
            _BLOCK_SIDE if layout == _COMPRESSED else 1,
            [element(number) for number in elements if number],
        )
        for name, _, _, _, layout, elements in infos
    ]


def format_name(format: int) -> str:
    return _formats()[format - 1].name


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
    _, dtype = _formats()[format - 1].planes[0]
    return Layout((), dtype, kind, format, levels, (width, height, depth)).part(0)


def of_image(
    width: int, height: int, format: str, kind: ImageKind, depth: int | None, levels: int
) -> Layout:
    if depth is None:
        depth = _CUBE_FACES if kind == "cube" else 1
    return of_texels(
        1 + _arguments.choice("kind", kind, _KINDS),
        1 + _arguments.choice("format", format, [each.name for each in _formats()]),
        _arguments.whole("width", width, 1),
        _arguments.whole("height", height, 1),
        _arguments.whole("depth", depth, 1),
        _arguments.whole("levels", levels, 1),
    )
