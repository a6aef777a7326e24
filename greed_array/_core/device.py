"""The object behind `x.device`."""

from collections.abc import Callable
from functools import cached_property

from .executor import GpuExecutor, HostExecutor


class Device:
    """The host alone (`cpu`), or one WebGPU adapter with the host beside it for small work (`webgpu:N`)."""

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

    @cached_property
    def _gpu(self) -> GpuExecutor:
        """Opened at first use, and again after the device is lost."""
        assert self._open_gpu is not None
        return self._open_gpu(self)

    def __repr__(self) -> str:
        return f"Device({self.name!r})"

    def __str__(self) -> str:
        return self.name
