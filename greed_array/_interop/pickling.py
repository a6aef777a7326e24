"""The pickled form of arrays and devices, which docs/interop.md specifies. Old formats must stay readable."""

from pickle import PickleBuffer, UnpicklingError
from typing import Any

import numpy as np

from .._api.devices import CPU, resolve_device
from .._core import dtypes, memory
from .._core.device import Device
from .._core.settings import settings
from .._core.values import Value
from .._gpu.runtime.adapters import find_adapters

FORMAT = 1


def device_state(device: Device) -> str | None:
    """None for the default device, which is a different one on each machine; else the device's name."""
    # Resolving the default would warn a user who has only ever named `cpu`.
    if settings.device is None and not any(adapter.is_hardware for adapter in find_adapters()):
        return None if device is CPU else device.name
    return None if device is resolve_device(None) else device.name


def restored_device(name: str | None) -> Device:
    """The device of that name if this machine has one, and else its default."""
    try:
        return resolve_device(name)
    except ValueError:
        return resolve_device(None)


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
