"""Our additions for steering and watching the runtime."""

from dataclasses import dataclass
from typing import Any, Self

from .._core import memory
from .._core.counters import tally
from .._core.settings import settings
from .array import Array
from .devices import open_devices, resolve_device

__all__ = ["config", "counters", "empty_cache", "synchronize"]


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
        settings.update(self._previous)


def config(**changes: Any) -> _Restorer:
    """Changes settings for the whole process. As a `with` block, restores them at its end.

    The settings are device, placement, default_float, float64, fusion, implicit_transfers, memory_limit,
    disable_features and limits. Each is also read from the environment variable `GREED_<NAME>` at import.
    """
    if changes.get("device") is not None:
        resolve_device(changes["device"])
    return _Restorer(settings.update(changes))


def counters() -> Counters:
    """A snapshot of the work done and the memory held."""
    usage = [device._gpu.memory() for device in open_devices()]
    return Counters(
        **vars(tally), bytes_in_use=sum(each[0] for each in usage), bytes_pooled=sum(each[1] for each in usage)
    )


def empty_cache() -> None:
    """Gives the GPU memory that no array is using back to the driver."""
    for device in open_devices():
        device._gpu.empty_cache()


def synchronize(*arrays: Array) -> None:
    """Computes and stores any of `arrays` that are deferred, then waits until every device is idle."""
    for array in arrays:
        if not isinstance(array, Array):
            raise TypeError(f"synchronize takes arrays, not {type(array).__name__}")
        memory.stored(array._value)
    for device in open_devices():
        device._gpu.synchronize()
