"""The methods through which other libraries reach our arrays."""

from typing import Any

from .._core import memory
from .._core.values import Handle, HostArray

_DL_CPU, _DL_WEBGPU = 1, 15


class ForeignProtocols(Handle):
    __slots__ = ()
    __array_priority__ = 100

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ValueError("a NumPy array cannot share this array's memory; pass copy=None")
        array = memory.to_host(self._value)
        return array if dtype is None else array.astype(dtype, copy=False)

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self._value.device
        return (_DL_WEBGPU, int(device.name.partition(":")[2])) if device._has_gpu else (_DL_CPU, 0)

    def __dlpack__(
        self, /, *, stream: Any = None, max_version: Any = None, dl_device: Any = None, copy: Any = None
    ) -> Any:
        return memory.to_host(self._value).__dlpack__(max_version=max_version)
