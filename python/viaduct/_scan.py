"""Prefix scans of any library's arrays."""

import contextlib
import ctypes
import itertools
import math
import numbers
import struct
import sys
from collections.abc import Sequence
from typing import Any, Literal

from . import _arguments, _compute, _dtypes, _gradients, _group, _native, _operands, _source
from ._errors import ArgumentError
from ._source import Source
from ._streams import CPU

_OPS = ("sum", "min", "max", "product")
_STRUCT_CODES: dict[str, Literal["i", "I", "q", "Q", "f", "d"]] = {
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
    "float32": "f",
    "float64": "d",
}
_HALVES = ("float16", "bfloat16")


def _widened(dtype: _dtypes.DType) -> _dtypes.DType:
    if dtype.name in _STRUCT_CODES:
        return dtype
    return _dtypes.BY_NAME["float32" if dtype.name in _HALVES else "int64"]


def _chosen(dtype: Any) -> _dtypes.DType:
    found = _dtypes.named({int: "int64", float: "float64"}.get(dtype, dtype))
    if found.name not in (*_STRUCT_CODES, *_HALVES):
        raise TypeError(f"dtype is {found.name}; expected a float, or an integer of 32 or 64 bits")
    return found


def _split(shape: Sequence[int], dim: int | None) -> tuple[int, int, int]:
    """How many elements lie outside the axis, along it, and inside it."""
    if dim is None:
        return 1, math.prod(shape), 1
    shape = shape or (1,)
    axis = _arguments.whole("dim", dim, -len(shape), len(shape) - 1) % len(shape)
    return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])


def _find_initial(
    operands: _operands.Operands, initial: Any, dtype: _dtypes.DType
) -> tuple[bytes | None, int]:
    """As bytes, or as an address where that spares the host a wait for the device."""
    if initial is None:
        return None, 0
    if operands.device != CPU and not isinstance(initial, numbers.Number | str):
        source = _source.find(initial)
        if (source.device, source.dtype) == (operands.device, dtype):
            return None, operands.add(initial, "initial", (dtype.name,), 1).pointer
    try:
        number = initial.item() if hasattr(initial, "item") else initial
        return struct.pack("=" + _STRUCT_CODES[dtype.name], number), 0
    except (struct.error, OverflowError, ValueError, RuntimeError):
        raise ArgumentError(f"initial is {initial!r}; expected one {dtype.name}") from None


def _check_offsets(offsets: Source, count: int) -> None:
    memory = ctypes.string_at(offsets.pointer, offsets.elements * offsets.dtype.size)
    values = memoryview(memory).cast(_STRUCT_CODES[offsets.dtype.name])
    for index, (earlier, offset) in enumerate(itertools.pairwise(itertools.chain([0], values))):
        if not earlier <= offset <= count:
            raise ArgumentError(
                f"offsets[{index}] is {offset}; expected {earlier} to {count}, as offsets rise "
                "and lie within the array"
            )


def _find_segments(
    operands: _operands.Operands, heads: Any, offsets: Any
) -> tuple[int, int, int, int]:
    count = operands.first.elements
    if heads is not None:
        return operands.packed(operands.add(heads, "heads", _operands.FLAGS, count)), 0, 0, 0
    if offsets is None:
        return 0, 0, 0, 0

    source = operands.add(offsets, "offsets", _operands.WIDE_INTEGERS, None)
    _source.require_packed(source, "offsets", source.dtype, writable=False)
    if source.device == CPU:
        _check_offsets(source, count)
    return 0, source.pointer, source.elements, source.dtype.scalar


def scan(
    array: Any,
    op: Literal["sum", "min", "max", "product"] = "sum",
    *,
    exclusive: bool = False,
    initial: Any = None,
    out: Any = None,
    stream: Any = None,
    dim: int | None = None,
    reverse: bool = False,
    heads: Any = None,
    offsets: Any = None,
    dtype: Any = None,
    total: Any = None,
    comm: Any = None,
) -> Any:
    """Returns the running sum, minimum, maximum or product, as an array of the same library.

    It runs along `dim`, and keeps the shape. Without one it flattens the array, and starts again
    wherever `heads` is true, or at each of `offsets`. Unless `dtype` says otherwise, integers
    narrower than 32 bits give int64, and halves give float32. `out` may be `array` itself.
    `initial` is a number or an array of one element, and `total` is such an array to write.

    On CUDA it is queued on the array's stream, or on `stream`. A tensor's gradient is carried.
    With mpi4py's `comm`, it is collective, and runs over the ranks' arrays laid end to end.
    """
    group = None if comm is None else _group.kept_by(comm)
    with group.together() if group else contextlib.nullcontext():
        number = _arguments.choice("op", op, _OPS)
        if (dim is not None) + (heads is not None) + (offsets is not None) > 1:
            raise ArgumentError("got several of dim, heads and offsets; expected at most one")
        if group and (dim is not None or heads is not None or offsets is not None):
            raise ArgumentError("got comm with dim, heads or offsets; expected one flat scan")
        if _gradients.are_wanted(array, initial, out):
            if group:
                raise ArgumentError("no gradient crosses ranks; expected a detached tensor")
            options = {"exclusive": exclusive, "reverse": reverse, "stream": stream, "dim": dim}
            options |= {"heads": heads, "offsets": offsets}
            return _gradients.carry(scan, array, op, initial, dtype, (out, total), options)

        operands = _operands.Operands(array, stream)
        source = operands.first
        shape = _split(source.shape, dim)
        kind = _widened(source.dtype) if dtype is None else _chosen(dtype)
        accumulator = _widened(kind)
        if out is None:
            out = operands.allocate((source.elements,) if dim is None else source.shape, kind)
        result = operands.add_output(out, "out", (kind.name,), source.elements)
        if not (source.is_packed and source.dtype.size == kind.size) and source.overlaps(result):
            raise ArgumentError("out overlaps a strided or narrow array; expected other memory")

        first = _find_initial(operands, initial, accumulator)
        last = (
            0
            if total is None
            else operands.add_output(total, "total", (accumulator.name,), 1).pointer
        )
        segments = _find_segments(operands, heads, offsets)
        arrays = operands.packed(source, result), source.dtype.scalar, result.pointer, kind.scalar
        with operands.ready() as scanner:
            _native.scan(
                scanner,
                *arrays,
                shape,
                operands.stream,
                number,
                exclusive,
                reverse,
                *first,
                last,
                *segments,
                group.handle if group else None,
            )
        return out


def _cumsum_of_tensor(torch: Any, tensor: Any, dim: int | None) -> Any:
    """A plain tensor's, without the general path's microseconds."""
    source, device = _dtypes.named(tensor.dtype), tensor.get_device()
    if tensor.is_floating_point():
        kind, out = source, torch.empty_like(tensor)
    else:
        kind, out = _dtypes.BY_NAME["int64"], torch.empty_like(tensor, dtype=torch.int64)
    shape = _split(tensor.shape, dim)
    stream = _source.torch_stream(torch, device)
    scanner = _compute.scanner(device)
    _native.scan(
        scanner, tensor.data_ptr(), source.scalar, out.data_ptr(), kind.scalar, shape, stream
    )
    return out if dim is not None else out.view(-1)


def cumsum(
    array: Any,
    dim: int | None = None,
    *,
    dtype: Any = None,
    axis: int | None = None,
    comm: Any = None,
) -> Any:
    """Returns the running sum, in the shape and type that the array's own library would give.

    So integers give int64; outside PyTorch, unsigned ones give uint64. Floats keep their type, and
    halves are accumulated in float32. `axis` is NumPy's name for `dim`; without either, the array
    is flattened. A tensor's gradient is carried. `comm` is as in `scan`.
    """
    torch: Any = sys.modules.get("torch")
    plain = torch and type(array) is torch.Tensor and _source.is_plain(torch, array)
    simple = dtype is None and comm is None and (axis is None or dim is None)
    if plain and simple and not _gradients.are_wanted(array):
        return _cumsum_of_tensor(torch, array, dim if axis is None else axis)

    with contextlib.nullcontext() if comm is None else _group.kept_by(comm).together():
        if axis is not None and dim is not None:
            raise ArgumentError("got both dim and axis; expected one")
        if dtype is None:
            is_tensor = _source.library_of(array) == "torch"
            name = (_dtypes.named(array.dtype) if is_tensor else _source.find(array).dtype).name
            unsigned = name.startswith("uint") and not is_tensor
            dtype = name if "float" in name else "uint64" if unsigned else "int64"
    return scan(array, dim=dim if axis is None else axis, dtype=dtype, comm=comm)
