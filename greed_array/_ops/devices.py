"""The devices of this machine, and the choice among them."""

import atexit
import os
import warnings
from functools import cache, partial

from .._core.device import INTEGRATED_CROSSOVER, Device
from .._core.executor import GpuExecutor
from .._core.locking import lock
from .._core.settings import parse_device_name, settings
from .._gpu.runtime.adapters import Adapter, find_adapters
from .._host.executor import NumpyExecutor
from . import calibration

CPU = Device("cpu", "NumPy on the host", NumpyExecutor())
_known: list[Device] = []


def _open(adapter: Adapter, device: Device) -> GpuExecutor:
    # Imported here because wgpu and Jinja take half a second to load.
    from .._gpu.executor import WgslExecutor

    return WgslExecutor(device, adapter)


def gpu_devices() -> tuple[Device, ...]:
    """One device for each adapter, best first. None of them is opened."""
    with lock:
        return _gpu_devices()


@cache
def _gpu_devices() -> tuple[Device, ...]:
    devices = tuple(
        Device(f"webgpu:{index}", str(adapter), CPU._host, partial(_open, adapter))
        for index, adapter in enumerate(find_adapters())
    )
    for device, adapter in zip(devices, find_adapters()):
        if adapter.is_hardware and adapter.shares_host_memory:
            device._crossover = INTEGRATED_CROSSOVER
    _known.extend(devices)
    calibration.load(devices)
    return devices


def open_devices() -> list[Device]:
    """The GPU devices that have been used."""
    return [device for device in _known if device._is_open]


@atexit.register
def _shut_down() -> None:
    for device in open_devices():
        device._gpu.shut_down()


def _leave_to_parent() -> None:
    """A forked child then has to open a device of its own, and that explains why it cannot."""
    for device in open_devices():
        device._gpu.abandon()
        device._forget_gpu()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)


def resolve_device(device: Device | str | None) -> Device:
    """The device that an argument names; None stands for the `device` setting."""
    if device is None:
        return _named(settings.device)
    if isinstance(device, Device):
        return device
    try:
        name = parse_device_name(device)
    except ValueError as error:
        raise ValueError(f"invalid device {device!r}: {error}") from None
    return _named(name)


@cache
def _named(name: str | None) -> Device:
    if name == "cpu":
        return CPU
    devices = gpu_devices()
    if name is None:
        if devices and find_adapters()[0].is_hardware:
            return devices[0]
        way_out = (
            f"Set GREED_DEVICE=webgpu to use the software adapter {devices[0].description}"
            if devices
            else "Install a GPU driver, or a software one (Debian: mesa-vulkan-drivers) and set GREED_DEVICE=webgpu"
        )
        warnings.warn(
            f"greed_array found no hardware GPU adapter, so it computes with NumPy on the 'cpu' device. {way_out}; "
            "or set GREED_DEVICE=cpu to silence this warning.",
            RuntimeWarning,
            stacklevel=4,
        )
        return CPU
    index = int(name.partition(":")[2] or 0)
    if index >= len(devices):
        found = "".join(f"{device} ({device.description}), " for device in devices)
        hint = "" if devices else " Install a GPU driver, or a software one (Debian: mesa-vulkan-drivers)."
        raise ValueError(f"there is no device {name!r}; this machine has {found}cpu.{hint}")
    return devices[index]
