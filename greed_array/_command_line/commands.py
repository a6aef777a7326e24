"""With no command, lists the devices and checks a short job on each against NumPy."""

import argparse
import platform
import re
import time
import warnings
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .._core.device import Device
from .._core.settings import settings
from .._gpu.runtime.adapters import Adapter, find_adapters
from .._ops.devices import CPU, gpu_devices
from .._standard.creation import empty
from . import self_test

if TYPE_CHECKING:
    from .._gpu.context import Context

_FEATURES, _CENTRES = 64, 128
_HARDWARE_ROWS, _SOFTWARE_ROWS = 200_000, 2_000
_TOLERANCE = 1e-4


def _mean_memberships(namespace: ModuleType, points: Any, centres: Any) -> Any:
    """Standardises the points, and averages their soft assignments to the centres."""
    points = (points - namespace.mean(points, axis=0)) / namespace.std(points, axis=0)
    scores = points @ centres.T - 0.5 * namespace.sum(centres * centres, axis=1)
    weights = namespace.exp(0.1 * (scores - namespace.max(scores, axis=1, keepdims=True)))
    return np.asarray(namespace.mean(weights / namespace.sum(weights, axis=1, keepdims=True), axis=0))


def _seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def _try_a_job(xp: ModuleType, device: Device, rows: int) -> bool:
    rng = np.random.default_rng(0)
    data = [rng.standard_normal((count, _FEATURES), np.float32) for count in (rows, _CENTRES)]
    want = _mean_memberships(np, *(each.astype(np.float64) for each in data))
    with xp.config(placement="gpu", implicit_transfers="allow"):
        arrays = [xp.asarray(each, device=device) for each in data]
        first = _seconds(lambda: _mean_memberships(xp, *arrays))
        ours = min(_seconds(lambda: _mean_memberships(xp, *arrays)) for _ in range(3))
        error = float(np.max(np.abs(_mean_memberships(xp, *arrays) - want)) / np.max(want))
    numpy = min(_seconds(lambda: _mean_memberships(np, *data)) for _ in range(2))
    verdict = "agrees with" if error <= _TOLERANCE else "DIFFERS FROM"
    print(f"  job: soft clustering of {rows:,} x {_FEATURES} float32; {verdict} NumPy (relative error {error:.0e})")
    print(f"  time: {1e3 * ours:.2f} ms (first call {1e3 * first:.0f} ms); NumPy {1e3 * numpy:.2f} ms")
    return error <= _TOLERANCE


def _describe(xp: ModuleType, device: Device) -> None:
    print(f"{device}: {device.description}")
    names = xp.__array_namespace_info__().dtypes(device=device)
    emulated = [name for name, dtype in names.items() if device._has_gpu and device._gpu.emulates(dtype)]
    print(f"  dtypes: {', '.join(names)}")
    print(f"  emulated: {', '.join(emulated) or 'none'}")


def _default_device(xp: ModuleType) -> tuple[Device, list[str]]:
    """The device that a program would get, and any warning about it."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        device = xp.__array_namespace_info__().default_device()
    return device, [str(warning.message) for warning in caught or ()]


def _each_device(xp: ModuleType, report: Callable[[Device, Adapter | None], bool]) -> int:
    """Shows every device. Only a fault of the default one fails the command."""
    default, notes = _default_device(xp)
    failed = False
    for device, adapter in (*zip(gpu_devices(), find_adapters()), (CPU, None)):
        try:
            _describe(xp, device)
            works = report(device, adapter)
        except (RuntimeError, MemoryError) as error:
            print(f"  {'FAILED' if device is default else 'does not work'}: {error}")
            works = False
        if not works and device is not default:
            print(f"  {device} is not the default device, so no program uses it unless it asks to")
        failed |= not works and device is default
    print(f"default device: {default}", *notes, sep="\n")
    return int(failed)


def _print_versions(xp: ModuleType) -> None:
    print(f"greed_array {xp.__version__}, Array API {xp.__array_api_version__}")
    print(f"Python {platform.python_version()} on {platform.platform()}")
    print(", ".join(f"{package} {version(package)}" for package in ("numpy", "wgpu", "cffi", "jinja2")))
    print(f"settings: {settings}")


def _print_adapter(device: Device, adapter: Adapter | None) -> bool:
    if adapter is not None:
        print(f"  type: {adapter.kind}; driver: {adapter.driver}")
        print(f"  features: {', '.join(adapter.features) or 'none'}")
        traits = asdict(cast("Context", device._gpu).traits)
        print(f"  shaders assume: {', '.join(f'{name}={value}' for name, value in traits.items())}")
        print(f"  largest buffer: {device._gpu.max_bytes:,} bytes")
        print(f"  host limits: {device._crossover.elements:,} elements, {device._crossover.work:,} additions")
    return True


def demo(xp: ModuleType) -> int:
    def report(device: Device, adapter: Adapter | None) -> bool:
        return _try_a_job(xp, device, _HARDWARE_ROWS if adapter and adapter.is_hardware else _SOFTWARE_ROWS)

    return _each_device(xp, report)


def info(xp: ModuleType) -> int:
    """Print what a bug report needs."""
    _print_versions(xp)
    return _each_device(xp, _print_adapter)


def check(xp: ModuleType, pattern: str, every_dtype: bool) -> int:
    """Run every family of kernels on the GPU, and compare the results with NumPy's."""
    adapters = dict(zip(gpu_devices(), find_adapters()))
    if not adapters:
        raise ValueError("there is no GPU adapter to check; install a GPU driver, or a software one")
    default, _ = _default_device(xp)
    device = default if default in adapters else next(iter(adapters))
    _print_versions(xp)
    _describe(xp, device)
    _print_adapter(device, adapters[device])
    if device is not default:
        print(f"  programs use {default} unless GREED_DEVICE={device} is set")
    return int(self_test.run(xp, device, pattern, every_dtype) > 0)


def calibrate(xp: ModuleType) -> int:
    """Measure where the GPU starts to pay, and remember it."""
    device = xp.__array_namespace_info__().default_device()
    limits = xp.calibrate(device=device)
    print(f"{device}: {device.description}")
    print(f"  arrays of up to {limits['elements']:,} elements are born on the host")
    print(f"  operations of up to {limits['work']:,} additions stay there")
    return 0


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m greed_array", description=__doc__)
    parser.set_defaults(run=demo)
    commands = parser.add_subparsers(title="commands")
    for command in (info, check, calibrate):
        commands.add_parser(command.__name__, help=command.__doc__).set_defaults(run=command)
    add = commands.choices["check"].add_argument
    add("-k", dest="pattern", default="", help="only the checks whose line matches this regular expression")
    add("--every-dtype", action="store_true", help="run each check in more dtypes, which takes several minutes")
    options = vars(parser.parse_args(arguments))
    try:
        return int(options.pop("run")(empty(0, device=CPU).__array_namespace__(), **options))
    except (ValueError, OSError, MemoryError, RuntimeError, re.error) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
