"""Prefix scans of any library's arrays."""

import struct
from typing import Any, Literal

from . import _arguments, _array, _compute, _dtypes, _native, _source, _streams
from ._errors import ArgumentError

_OPS = ("sum", "min", "max")
_STRUCT_CODES = {
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
    "float32": "f",
    "float64": "d",
}


def _result_type(dtype: _dtypes.DType) -> _dtypes.DType:
    if dtype.name in _STRUCT_CODES:
        return dtype
    return _dtypes.BY_NAME["float32" if "float" in dtype.name else "int64"]


def _pack_initial(initial: float | None, dtype: _dtypes.DType) -> bytes | None:
    try:
        return None if initial is None else struct.pack("=" + _STRUCT_CODES[dtype.name], initial)
    except (struct.error, OverflowError):
        raise ArgumentError(f"initial is {initial!r}; expected one {dtype.name}") from None


def scan(
    array: Any,
    op: Literal["sum", "min", "max"] = "sum",
    *,
    exclusive: bool = False,
    initial: float | None = None,
    out: Any = None,
    stream: Any = None,
) -> Any:
    """Returns the running sum, minimum or maximum of the flattened array, as an array of its kind.

    On CUDA it is queued on the array's stream, or on `stream`. Integers narrower than 32 bits give
    int64, and halves give float32. `out` may be `array` itself.
    """
    number = _arguments.choice("op", op, _OPS)
    source = _source.find(array)
    device, count, dtype = source.device, source.elements, _result_type(source.dtype)
    first = _pack_initial(initial, dtype)
    queue = source.stream if stream is None else _streams.handle(stream, device)

    if out is None:
        out = _array.allocate(_source.library_of(array), (count,), dtype, device)
    result = _source.find(out)
    _source.require_device(result, device, "out", "where the array is")
    _source.require_packed(result, "out", dtype, writable=True)
    if result.elements != count:
        raise ArgumentError(f"out has {result.elements} elements; expected {count}")

    direct = source.is_packed and source.dtype == dtype
    if not direct and source.overlaps(result):
        raise ArgumentError("out overlaps a strided or narrow array; expected other memory")

    with _compute.ordered(queue, source, result):
        if not direct:
            bridge, size = _compute.bridge(device), count * dtype.size
            _native.pack(bridge, source.for_c(), dtype.scalar, result.pointer, size, queue)
        start = source.pointer if direct else result.pointer
        scanner = _compute.scanner(device)
        _native.scan(
            scanner, start, result.pointer, count, dtype.scalar, number, exclusive, first, queue
        )
    return out
