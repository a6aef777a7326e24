"""With no command, lists the devices and checks a short job on each against NumPy."""

import argparse
import platform
import time
import warnings
from collections.abc import Callable
from importlib.metadata import version
from types import ModuleType
from typing import Any

import numpy as np

import greed_array as xp

from ._core.device import Device
from ._core.settings import settings
from ._gpu.runtime.adapters import Adapter, find_adapters
from ._ops.devices import CPU, gpu_devices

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


def _check(device: Device, rows: int) -> bool:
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


def _describe(device: Device) -> None:
    print(f"{device}: {device.description}")
    names = xp.__array_namespace_info__().dtypes(device=device)
    emulated = [name for name, dtype in names.items() if device._has_gpu and device._gpu.emulates(dtype)]
    print(f"  dtypes: {', '.join(names)}")
    print(f"  emulated: {', '.join(emulated) or 'none'}")


def _each_device(report: Callable[[Device, Adapter | None], bool]) -> int:
    """A device that fails does not keep the others from being shown."""
    failures = 0
    for device, adapter in (*zip(gpu_devices(), find_adapters()), (CPU, None)):
        try:
            _describe(device)
            failures += not report(device, adapter)
        except (RuntimeError, MemoryError) as error:
            print(f"  FAILED: {error}")
            failures += 1
    with warnings.catch_warnings(record=True, action="always") as caught:
        print(f"default device: {xp.__array_namespace_info__().default_device()}")
    for warning in caught or ():
        print(warning.message)
    return int(failures > 0)


def demo() -> int:
    def report(device: Device, adapter: Adapter | None) -> bool:
        return _check(device, _HARDWARE_ROWS if adapter and adapter.is_hardware else _SOFTWARE_ROWS)

    return _each_device(report)


def info() -> int:
    """Print what a bug report needs."""

    def report(device: Device, adapter: Adapter | None) -> bool:
        if adapter is not None:
            print(f"  type: {adapter.kind}; driver: {adapter.driver}")
            print(f"  features: {', '.join(adapter.features) or 'none'}")
            print(f"  largest array: {device._gpu.max_bytes:,} bytes")
            print(f"  host limits: {device._crossover.elements:,} elements, {device._crossover.work:,} additions")
        return True

    print(f"greed_array {xp.__version__}, Array API {xp.__array_api_version__}")
    print(f"Python {platform.python_version()} on {platform.platform()}")
    print(", ".join(f"{package} {version(package)}" for package in ("numpy", "wgpu", "cffi", "jinja2")))
    print(f"settings: {settings}")
    return _each_device(report)


def calibrate() -> int:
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
    for command in (info, calibrate):
        commands.add_parser(command.__name__, help=command.__doc__).set_defaults(run=command)
    try:
        return int(parser.parse_args(arguments).run())
    except (ValueError, OSError, MemoryError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
