"""The framing and the colours of points that `show` draws."""

from typing import Any

from ._errors import ArgumentError
from ._read import Particles

_SAMPLED = 100_000
_NAMED = 8  # words in a caption
_STRAYS = 1  # per cent at each end that may lie far out
_REACH = 1  # how far beyond the rest, in their extent, a point is still framed


def bounds_of(positions: Any) -> list[list[float]] | None:
    """A box round the bulk of the points, or None if that is all of them."""
    import numpy

    sample = positions[:: len(positions) // _SAMPLED + 1]
    # Scanners write 0, 0, 0 where they measured nothing.
    placed = sample[sample.any(axis=1) & numpy.isfinite(sample).all(axis=1)].astype("f8")
    if len(placed) < 2:
        return None

    low, high = numpy.percentile(placed, [_STRAYS, 100 - _STRAYS], axis=0)
    reach = _REACH * (high - low).max()
    near = ((positions >= low - reach) & (positions <= high + reach)).all(axis=1)
    if reach == 0 or not near.any() or near.sum() == numpy.isfinite(positions).all(axis=1).sum():
        return None
    return [positions[near].min(axis=0).tolist(), positions[near].max(axis=0).tolist()]


def default_colours(data: Particles) -> str | None:
    """The file's own colours, unless all are black, or else its only column beside the position."""
    if "colour" in data:
        return "colour" if data["colour"].any() else None
    others = [each for each in data.attributes if each not in data.columns["position"]]
    return others[0] if len(others) == 1 and data[others[0]].ndim == 1 else None


def colours_of(data: Particles, name: str) -> tuple[Any, str | None]:
    """An attribute's values, and a caption that says what the legend's numbers stand for."""
    import numpy

    if name not in data:
        raise ArgumentError(f"colours is {name!r}; expected one of {', '.join(data)}")
    values = data[name]
    if name == "colour":
        return values, None

    if values.dtype == object:
        words, indices = numpy.unique(values, return_inverse=True)
        key = ", ".join(f"{index} {word:.12}" for index, word in enumerate(words[:_NAMED]))
        values, name = indices.reshape(values.shape), f"{name}: {key}"
        name += ", ..." * (len(words) > _NAMED)
    return numpy.linalg.norm(values, axis=1) if values.ndim == 2 else values, name
