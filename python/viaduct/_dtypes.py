"""The element types, as each protocol spells them."""

import functools
from collections.abc import Hashable
from typing import NamedTuple


class DType(NamedTuple):
    name: str
    scalar: int  # a via_scalar
    size: int
    dlpack_code: int
    typestr: str  # of the array interfaces, which have none for bfloat16


_ALL = (
    DType("int32", 1, 4, 0, "<i4"),
    DType("uint32", 2, 4, 1, "<u4"),
    DType("int64", 3, 8, 0, "<i8"),
    DType("uint64", 4, 8, 1, "<u8"),
    DType("float32", 5, 4, 2, "<f4"),
    DType("float64", 6, 8, 2, "<f8"),
    DType("int8", 7, 1, 0, "|i1"),
    DType("uint8", 8, 1, 1, "|u1"),
    DType("int16", 9, 2, 0, "<i2"),
    DType("uint16", 10, 2, 1, "<u2"),
    DType("float16", 11, 2, 2, "<f2"),
    DType("bfloat16", 12, 2, 4, "<V2"),
    DType("bool", 13, 1, 6, "|b1"),
)
BY_NAME = {dtype.name: dtype for dtype in _ALL}
_BY_TYPESTR = {dtype.typestr: dtype for dtype in _ALL if dtype.name != "bfloat16"}
_BY_DLPACK = {(dtype.dlpack_code, 8 * dtype.size): dtype for dtype in _ALL}


def _refusal(spelling: object) -> TypeError:
    return TypeError(f"the dtype is {spelling}; expected a native {', '.join(BY_NAME)}")


@functools.lru_cache(typed=True)
def named(dtype: Hashable) -> DType:
    """From a name, or any library's dtype or scalar type."""
    name = dtype.__name__.rstrip("_") if isinstance(dtype, type) else str(dtype)
    found = BY_NAME.get(name.removeprefix("torch.")) or _BY_TYPESTR.get("<" + name.lstrip("<"))
    if found is None:
        raise _refusal(dtype)
    return found


def from_typestr(typestr: str, array: object) -> DType:
    return _BY_TYPESTR.get(typestr) or named(getattr(array, "dtype", typestr))


def from_dlpack(code: int, bits: int) -> DType:
    found = _BY_DLPACK.get((code, bits))
    if found is None:
        raise _refusal(f"DLPack's code {code} with {bits} bits")
    return found
