"""Decides whether the host or the GPU holds a new array and runs an operation."""

from dataclasses import dataclass

from .device import Device
from .executor import Executor
from .settings import settings
from .values import Scalar, Value, View


@dataclass
class Crossover:
    """The sizes up to which the host is the faster place."""

    # Of a new array.
    elements: int = 1 << 16
    # Of an operation, in float32 additions that NumPy would do in the same time.
    work: int = 1 << 18


crossover = Crossover()


def born_on_host(device: Device, size: int) -> bool:
    """Whether a new array of `size` elements starts on the host."""
    return not device._has_gpu or (size <= crossover.elements and settings.placement == "auto")


def runs_on_host(device: Device, work: float) -> bool:
    """Whether an operation whose operands are all on the host stays there."""
    return not device._has_gpu or (work <= crossover.work and settings.placement == "auto")


def is_on_host(value: Value) -> bool:
    return type(value) is View and value.storage.host is not None


def executor_for(work: float, first: Value, *others: Value | Scalar) -> Executor:
    """The executor for a primitive of this much `work` on these operands, which must share a device."""
    device = first.device
    on_host = is_on_host(first)
    for other in others:
        if not isinstance(other, Scalar):
            if other.device is not device:
                raise mixed_devices(device, other.device)
            on_host = on_host and is_on_host(other)
    return device._host if on_host and runs_on_host(device, work) else device._gpu


def mixed_devices(one: Device, other: Device) -> ValueError:
    return ValueError(f"the operands are on different devices, {one} and {other}; move one with to_device()")
