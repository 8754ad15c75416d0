"""Offers Viaduct's memory to other libraries, and allocates results in theirs."""

import math
import sys
from typing import Any

from . import _compute, _dtypes, _native, _source, _streams
from ._source import Source
from ._streams import CPU


class Array:
    """Memory that any library can view, through DLPack or its array interface.

    It does no arithmetic of its own: pass it to `torch.from_dlpack`, `cupy.asarray`,
    `numpy.asarray` or a Numba kernel. The memory lives as long as any such view.
    """

    def __init__(self, source: Source) -> None:
        self._source = source

    @property
    def shape(self) -> tuple[int, ...]:
        return self._source.shape

    @property
    def dtype(self) -> str:
        return self._source.dtype.name

    def __repr__(self) -> str:
        device = _source.device_name(self._source.device)
        return f"<viaduct.Array {self.shape} of {self.dtype} on {device}>"

    def _viaduct_source(self) -> Source:
        return self._source

    def _order_stream(self, stream: int, keeper: object = None) -> None:
        """Makes a consumer's stream wait until the contents are ready."""
        source = self._source
        _native.stream_follow(_compute.bridge(source.device), stream, source.stream)

    def _export(self, through_interface: bool) -> Source:
        source = self._viaduct_source()
        # A consumer of the interface names no stream, and may ignore ours.
        if source.device != CPU and through_interface:
            for stream, keeper in _streams.current(source.device).items():
                self._order_stream(stream, keeper)
        return source

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self._source.device
        return (_source.DLPACK_CPU, 0) if device == CPU else (_source.DLPACK_CUDA, device)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        source = self._export(through_interface=False)
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("this array is only viewed where it is; copy the view")
        if source.device != CPU and stream != -1:
            consumer = _streams.handle(stream, source.device)
            self._order_stream(consumer, _streams.current(source.device).get(consumer))

        return _native.dlpack_export(
            source.owner,
            source.pointer,
            self.__dlpack_device__(),
            (source.dtype.dlpack_code, 8 * source.dtype.size),
            source.shape,
            tuple(stride // source.dtype.size for stride in source.strides),
            source.read_only,
            max_version is not None and max_version[0] >= 1,
        )

    def _interface(self) -> dict[str, Any]:
        source = self._export(through_interface=True)
        return {
            "version": 3,
            "data": (source.pointer, source.read_only),
            "typestr": source.dtype.typestr,
            "shape": source.shape,
            "strides": None if source.is_packed else source.strides,
        }

    @property
    def __array_interface__(self) -> dict[str, Any]:
        if self._source.device != CPU:
            raise AttributeError("only an array on the CPU has __array_interface__")
        return self._interface()

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        source = self._source
        if source.device == CPU:
            raise AttributeError("only an array on CUDA has __cuda_array_interface__")
        # PyTorch refuses whatever says that it is read-only.
        stream = source.stream or _streams.LEGACY
        return {**self._interface(), "data": (source.pointer, False), "stream": stream}

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        """NumPy calls this only when there is no array interface, so it always raises."""
        self._viaduct_source()
        raise TypeError("this array is on CUDA; view it with PyTorch, CuPy or Numba")


def allocate(library: str, shape: tuple[int, ...], dtype: _dtypes.DType, device: int) -> Any:
    """Allocates through that library, whose caching allocator does not synchronise the stream."""
    module: Any = sys.modules.get(library)
    if library == "torch":
        where = "cpu" if device == CPU else device
        return module.empty(shape, dtype=getattr(module, dtype.name), device=where)
    if library == "cupy":
        with module.cuda.Device(device):
            return module.empty(shape, dtype.name)
    if library == "numba":
        return module.cuda.device_array(shape, dtype.name)
    if library == "numpy":
        return module.empty(shape, dtype.name)

    size = max(math.prod(shape) * dtype.size, 1)
    owner, pointer = _native.memory_create(_compute.bridge(device), size)
    strides = _source.packed_strides(shape, dtype)
    return Array(Source(pointer, dtype, shape, strides, device, 0, False, owner))
