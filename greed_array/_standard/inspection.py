"""The standard's inspection API."""

from functools import lru_cache

from .._core import dtypes
from .._core.device import Device
from .._core.dtypes import DType
from .._core.layout import MAX_DIMENSIONS
from .._ops.devices import CPU, gpu_devices, resolve_device
from .data_types import isdtype

__all__ = ["Info", "__array_namespace_info__"]


@lru_cache(maxsize=64)
def _of_kind(kind: str | tuple[str, ...] | None) -> list[tuple[str, DType]]:
    """scikit-learn asks many times in each fit."""
    return [(dtype.name, dtype) for dtype in dtypes.ALL if kind is None or isdtype(dtype, kind)]


class Info:
    """What this namespace can do. Every device has every dtype."""

    def capabilities(self) -> dict[str, bool | int]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": MAX_DIMENSIONS}

    def default_device(self) -> Device:
        return resolve_device(None)

    def default_dtypes(self, *, device: Device | str | None = None) -> dict[str, DType]:
        if device is not None:
            resolve_device(device)
        return {
            "real floating": dtypes.default_for(float),
            "complex floating": dtypes.default_for(complex),
            "integral": dtypes.int64,
            "indexing": dtypes.int64,
        }

    def dtypes(
        self, *, device: Device | str | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The dtypes by name. `float64="off"` hides the double-precision ones."""
        if device is not None:
            resolve_device(device)
        return {name: dtype for name, dtype in _of_kind(kind) if dtypes.narrowed(dtype) is dtype}

    def devices(self) -> tuple[Device, ...]:
        """The WebGPU adapters, best first, and then `cpu`."""
        return (*gpu_devices(), CPU)


def __array_namespace_info__() -> Info:
    """An object that describes the devices, dtypes and capabilities."""
    return Info()
