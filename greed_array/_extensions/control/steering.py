"""Our additions for steering and watching the runtime."""

from collections.abc import Coroutine
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from ..._array.array import Array
from ..._core import elementwise, memory
from ..._core.counters import tally
from ..._core.device import Device
from ..._core.locking import lock
from ..._core.settings import settings
from ..._core.values import HostArray
from ..._ops import calibration
from ..._ops.conversion import value_of
from ..._ops.devices import open_devices, resolve_device
from .profiling import profile

__all__ = ["calibrate", "config", "counters", "empty_cache", "profile", "synchronize", "to_numpy_async"]


@dataclass(frozen=True)
class Counters:
    """Totals since the process began, over all devices. The last two are GPU memory at this moment."""

    dispatches: int
    submits: int
    pipelines_compiled: int
    host_ops: int
    bytes_uploaded: int
    bytes_downloaded: int
    bytes_in_use: int
    bytes_pooled: int


class _Restorer:
    def __init__(self, previous: dict[str, object]) -> None:
        self._previous = previous

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        _update(self._previous)


def _update(changes: dict[str, object]) -> dict[str, object]:
    with lock:
        for device in open_devices():
            device._gpu.scheduler.catch_up()
        previous = settings.update(changes)
        for device in open_devices():
            device._gpu.reconfigure()
    return previous


def config(**changes: Any) -> _Restorer:
    """Changes settings for the whole process. As a `with` block, restores them at its end.

    The settings are device, placement, default_float, float64, fusion, implicit_transfers, memory_limit,
    largest_piece, disable_features, limits and hold_clock. Each is also read from the environment variable
    `GREED_<NAME>` at import.
    """
    if changes.get("device") is not None:
        resolve_device(changes["device"])
    return _Restorer(_update(changes))


def counters() -> Counters:
    """A snapshot of the work done and the memory held."""
    for device in open_devices():
        device._gpu.scheduler.catch_up()
    usage = [device._gpu.memory() for device in open_devices()]
    totals = [getattr(tally, field.name) for field in fields(Counters)[:-2]]
    return Counters(*totals, sum(each[0] for each in usage), sum(each[1] for each in usage))  # type: ignore[call-arg]


def empty_cache() -> None:
    """Gives the GPU memory that no array is using back to the driver."""
    for device in open_devices():
        device._gpu.empty_cache()


def synchronize(*arrays: Array) -> None:
    """Computes and stores any of `arrays` that are deferred, then waits until every device is idle."""
    for array in arrays:
        if not isinstance(array, Array):
            raise TypeError(f"synchronize takes arrays, not {type(array).__name__}")
    memory.launch([array._value for array in arrays])
    for device in open_devices():
        device._gpu.synchronize()


def to_numpy_async(x: Array, /) -> Coroutine[Any, Any, HostArray]:
    """Awaited, a NumPy copy of the values that `x` had at this call. The event loop runs on during the wait."""
    # Imported here because it takes longer to load than this whole package.
    import asyncio

    value = value_of(x)
    snapshot = elementwise.convert(value, value.dtype)
    return asyncio.to_thread(lambda: memory.to_host(snapshot))


def calibrate(*, device: Device | str | None = None) -> dict[str, int]:
    """Measures up to what sizes NumPy beats this GPU, uses them from now on, and keeps them in the user's cache folder.

    Returns `elements`, the most that a new array has on the host, and `work`, the most that an operation does there,
    in float32 additions.
    """
    chosen = resolve_device(device)
    if not chosen._has_gpu:
        raise ValueError(f"there is nothing to calibrate: the {chosen} device has no GPU")
    chosen._crossover = calibration.measure(chosen)
    calibration.save(chosen)
    return asdict(chosen._crossover)
