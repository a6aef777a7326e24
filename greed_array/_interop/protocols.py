"""The methods through which other libraries reach our arrays."""

from typing import Any

from .._core import memory
from .._core.values import Handle, HostArray
from . import dlpack


class ForeignProtocols(Handle):
    __slots__ = ()
    __array_priority__ = 100

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ValueError("a NumPy array cannot share this array's memory; pass copy=None")
        array = memory.to_host(self._value)
        return array if dtype is None else array.astype(dtype, copy=False)

    def __dlpack_device__(self, /) -> tuple[dlpack.DeviceType, int]:
        return dlpack.device_of(self._value)

    def __dlpack__(
        self, /, *, stream: Any = None, max_version: Any = None, dl_device: Any = None, copy: bool | None = None
    ) -> Any:
        return dlpack.export(self._value, stream, max_version, dl_device, copy)
