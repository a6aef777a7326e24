"""DLPack. WebGPU shares no memory with other libraries, so data crosses through the host."""

import ctypes
from enum import IntEnum
from typing import Any

import numpy as np

from .._array.array import Array
from .._core import layout, memory
from .._core.device import Device
from .._core.values import ArrayBase, HostArray, Value
from .._gpu.runtime.adapters import find_adapters
from .._ops.conversion import refuse_missing
from .._ops.devices import resolve_device
from .._ops.implicit_copies import implicit_copy
from .._standard.creation import asarray

__all__ = ["DeviceType", "from_dlpack"]


class DeviceType(IntEnum):
    """DLPack's codes for the kinds of memory that we hold."""

    CPU = 1
    VULKAN = 7
    METAL = 8
    WEBGPU = 15


class _VersionedHeader(ctypes.Structure):
    """The start of DLPack 1's `DLManagedTensorVersioned`."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
    )


_VERSIONED = b"dltensor_versioned"
_IS_COPIED = 2
_is_named = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(("PyCapsule_IsValid", ctypes.pythonapi))
_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def device_of(value: Value) -> tuple[DeviceType, int]:
    if not value.device._has_gpu:
        return DeviceType.CPU, 0
    index = int(value.device.name.partition(":")[2])
    return DeviceType.__members__.get(find_adapters()[index].backend.upper(), DeviceType.WEBGPU), index


def export(value: Value, stream: Any, max_version: Any, dl_device: Any, copy: bool | None) -> Any:
    if stream is not None:
        raise ValueError(f"greed_array has no streams: pass stream=None, not {stream!r}")
    if dl_device is not None and (getattr(dl_device[0], "value", dl_device[0]), dl_device[1]) != (DeviceType.CPU, 0):
        raise BufferError(
            f"an array on {value.device} cannot be exported to DLPack device {dl_device}; "
            "ask for a copy on the host, as in numpy.from_dlpack(x, device='cpu')"
        )
    if not value.device._has_gpu:
        view = memory.as_view(value)
        # PyTorch aborts on a negative stride, and a broadcast must not be written to.
        awkward = min(view.strides, default=0) < 0 or layout.repeats_elements(view.shape, view.strides)
        return view.numpy().__dlpack__(max_version=max_version, copy=True if awkward and copy is None else copy)
    if copy is False:
        raise BufferError(f"an array on {value.device} cannot be exported without a copy to the host; pass copy=None")
    array = implicit_copy(value, "a DLPack export") if dl_device is None else memory.to_host(value)
    return _flagged_as_copy(array.__dlpack__(max_version=max_version))


def _flagged_as_copy(capsule: Any) -> Any:
    """NumPy sets DLPack's IS_COPIED flag only if it copies again itself."""
    if _is_named(capsule, _VERSIONED):
        ctypes.cast(_pointer_in(capsule, _VERSIONED), ctypes.POINTER(_VersionedHeader)).contents.flags |= _IS_COPIED
    return capsule


def _on_host(x: Any, copy: bool | None) -> HostArray:
    refuse_missing(x)
    # PyTorch leaves a pending negation, as in `z.conj().imag`, out of what it exports.
    if getattr(x, "is_neg", bool)():
        raise BufferError("a tensor with the negative bit set would lose its sign; pass its resolve_neg()")
    if x.__dlpack_device__()[0] == DeviceType.CPU:
        return np.from_dlpack(x)
    if copy is False:
        raise BufferError(f"a {type(x).__name__} on another library's device cannot be taken over without a copy")
    return np.from_dlpack(x, device="cpu")


def from_dlpack(x: object, /, *, device: Device | str | None = None, copy: bool | None = None) -> Array:
    """An array from any object with `__dlpack__`, such as a NumPy or CuPy array or a PyTorch tensor.

    Another library's data goes to `device`, or else to the default device. Memory is shared only with our own arrays,
    and on the `cpu` device with writable C-contiguous host memory.
    """
    if not (hasattr(x, "__dlpack__") and hasattr(x, "__dlpack_device__")):
        raise AttributeError(f"{type(x).__name__} does not support DLPack; use asarray")
    target = None if device is None else resolve_device(device)
    source = x if isinstance(x, ArrayBase) else _on_host(x, copy)
    if not copy:
        try:
            return asarray(source, device=target, copy=False)
        except ValueError as error:
            if copy is False:
                raise BufferError(str(error)) from None
    return asarray(source, device=target, copy=True)
