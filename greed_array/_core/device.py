"""The object behind `x.device`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .executor import GpuExecutor, HostExecutor
from .locking import lock


@dataclass(frozen=True)
class Crossover:
    """The sizes up to which the host is the faster place."""

    # Of a new array.
    elements: int = 1 << 18
    # Of an operation, in float32 additions that NumPy would do in the same time.
    work: int = 1 << 19


# An integrated GPU reads memory no faster than the host can, so each element saves less of a round trip's time.
INTEGRATED_CROSSOVER = Crossover(elements=1 << 20, work=1 << 21)


class _OpenedAtFirstUse:
    """`functools.cached_property` would let two threads open a device each."""

    def __get__(self, device: "Device", owner: Any) -> GpuExecutor:
        if device is None:
            return self
        with lock:
            if not device._is_open:
                assert device._open_gpu is not None
                vars(device)["_gpu"] = device._open_gpu(device)
            return device._gpu


class Device:
    """The host alone (`cpu`), or one WebGPU adapter with the host beside it for small work (`webgpu:N`)."""

    _gpu = _OpenedAtFirstUse()

    def __init__(
        self,
        name: str,
        description: str,
        host: HostExecutor,
        open_gpu: "Callable[[Device], GpuExecutor] | None" = None,
    ) -> None:
        self.name = name
        self.description = description
        self._host = host
        self._has_gpu = open_gpu is not None
        self._open_gpu = open_gpu
        self._crossover = Crossover()

    @property
    def _is_open(self) -> bool:
        return "_gpu" in vars(self)

    def _forget_gpu(self) -> None:
        """Makes the next use open the adapter anew."""
        vars(self).pop("_gpu", None)

    def __repr__(self) -> str:
        return f"Device({self.name!r})"

    def __str__(self) -> str:
        return self.name
