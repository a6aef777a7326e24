"""The pickled form of arrays and devices, as docs/numpy-and-other-libraries.md gives it. Old formats stay readable."""

from pickle import PickleBuffer, UnpicklingError
from typing import Any, TypeAlias

import numpy as np

from .._core import dtypes, memory
from .._core.device import Device
from .._core.settings import settings
from .._core.values import Value
from .._gpu.runtime.adapters import find_adapters
from .._ops.devices import CPU, gpu_devices, resolve_device

FORMAT = 1

DeviceState: TypeAlias = tuple[str, str] | None


def device_state(device: Device) -> DeviceState:
    """None for the default device, which is a different one on each machine; else its name and description."""
    # Resolving the default would warn a user who has only ever named `cpu`.
    if settings.device is None and not any(adapter.is_hardware for adapter in find_adapters()):
        default = CPU
    else:
        default = resolve_device(None)
    return None if device is default else (device.name, device.description)


def restored_device(state: DeviceState) -> Device:
    """That device if this machine has it, and else its default. The same name may be a software adapter here."""
    if state is None:
        return resolve_device(None)
    if state[0] == CPU.name:
        return CPU
    return next((each for each in gpu_devices() if (each.name, each.description) == state), None) or resolve_device(
        None
    )


def array_state(value: Value, protocol: int) -> dict[str, Any]:
    elements = memory.to_host(value).astype(value.dtype.newbyteorder("<"), copy=False).reshape(-1).view(np.uint8)
    return {
        "format": FORMAT,
        "dtype": value.dtype.name,
        "shape": value.shape,
        "device": device_state(value.device),
        "data": PickleBuffer(elements.data) if protocol >= 5 else elements.tobytes(),
    }


def restored_value(state: dict[str, Any]) -> Value:
    if state.get("format") != FORMAT:
        raise UnpicklingError(
            f"this array was pickled in format {state.get('format')!r}, but this version of greed_array reads only "
            f"format {FORMAT}; upgrade greed_array"
        )
    dtype = dtypes.canonical(state["dtype"])
    elements = np.frombuffer(state["data"], dtype.newbyteorder("<")).reshape(state["shape"])
    return memory.from_host(restored_device(state["device"]), elements, dtype)
