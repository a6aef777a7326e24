"""Runs primitives in NumPy on operands that live on the GPU."""

from collections.abc import Callable
from typing import Any

from .device import Device
from .values import Node, View, host_view


class HostStandIn:
    """An executor for the primitives that only read their operands. Its results are on the host."""

    def __init__(self, device: Device) -> None:
        self._host = device._host

    def __getattr__(self, primitive: str) -> Callable[..., Any]:
        run = getattr(self._host, primitive)
        return lambda *arguments, **named: run(*map(fetched, arguments), **named)


def fetched(argument: Any) -> Any:
    """A primitive's argument, with any values in it on the host."""
    if isinstance(argument, list | tuple):
        return type(argument)(map(fetched, argument))
    if type(argument) is Node or (type(argument) is View and argument.storage.host is None):
        return host_view(argument.device, argument.device._gpu.download(argument), argument.dtype)
    return argument
