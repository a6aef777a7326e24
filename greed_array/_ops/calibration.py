"""Measures where the GPU starts to pay, and keeps the result in the user's cache folder."""

import json
import time
import warnings
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from .._core import dtypes, elementwise, memory
from .._core.device import Crossover, Device
from .._core.ops import OPS

_SIZES = [1 << power for power in range(12, 25)]
_REPEATS = 15


def _path() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("greed_array") / "crossovers.json"


def _read() -> dict[str, Crossover]:
    """The stored crossovers, by adapter."""
    path = _path()
    try:
        stored = {name: Crossover(**fields) for name, fields in json.loads(path.read_bytes()).items()}
        if not all(type(size) is int and size >= 0 for each in stored.values() for size in asdict(each).values()):
            raise ValueError("a size is not a count")
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError, AttributeError) as error:
        warnings.warn(
            f"ignoring the damaged calibration in {path} ({error}); `python -m greed_array calibrate` replaces it",
            RuntimeWarning,
            stacklevel=2,
        )
        return {}
    return stored


def load(devices: tuple[Device, ...]) -> None:
    stored = _read()
    for device in devices:
        device._crossover = stored.get(device.description, device._crossover)


def save(device: Device) -> None:
    with warnings.catch_warnings(action="ignore"):
        stored = _read() | {device.description: device._crossover}
    path = _path()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({name: asdict(each) for name, each in stored.items()}, indent=2), "utf-8")


def measure(device: Device) -> Crossover:
    """Finds the last size at which NumPy adds two arrays sooner than the GPU does, its wait included."""
    work = _SIZES[0] // 2
    for size in _SIZES:
        on_host, on_gpu = _addition_times(device, size)
        if on_gpu < on_host:
            break
        work = size
    # An array is born on the host if the work of a typical operation on it is still small.
    return Crossover(elements=work, work=2 * work)


def _addition_times(device: Device, size: int) -> tuple[float, float]:
    data, gpu = np.ones(size, dtypes.float32), device._gpu
    x, y, other = gpu.upload(data, dtypes.float32), gpu.upload(data, dtypes.float32), data.copy()

    def add_on_gpu() -> None:
        memory.as_view(elementwise.apply(OPS["add"], x, y))
        gpu.synchronize()

    return _median_time(lambda: data + other), _median_time(add_on_gpu)


def _median_time(job: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPEATS):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return float(np.median(times))
