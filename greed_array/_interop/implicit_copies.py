"""Copies to the host that the user did not spell out. The `implicit_transfers` setting decides on them."""

import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

import greed_array as xp

from .._core import dtypes, memory
from .._core.counters import tally
from .._core.device import Device
from .._core.settings import settings
from .._core.values import ArrayBase, HostArray, Value


def implicit_copy(value: Value, cause: str) -> HostArray:
    """`value` on the host, on behalf of `cause`."""
    if settings.implicit_transfers != "allow":
        message = (
            f"{cause} copies an array of shape {value.shape} from {value.device} to NumPy, and implicit_transfers is "
            f"{settings.implicit_transfers!r}; numpy.from_dlpack(x, device='cpu') makes such a copy explicitly"
        )
        if settings.implicit_transfers == "error":
            raise TypeError(message)
        warnings.warn(message, RuntimeWarning, stacklevel=_own_frames())
    return memory.to_host(value)


def _own_frames() -> int:
    """The stack level of the nearest caller outside this package."""
    frame, level = sys._getframe(1), 1
    while frame.f_back is not None and frame.f_globals.get("__name__", "").startswith("greed_array."):
        frame, level = frame.f_back, level + 1
    return level


def run_in_numpy(
    function: Callable[..., Any],
    cause: str,
    args: Iterable[Any],
    kwargs: Mapping[str, Any],
    written: Iterable[Any],
    device: Device,
) -> Any:
    """Calls `function` on host copies. The arrays in `written` are updated, and array results go to `device`."""
    copies: dict[int, HostArray] = {}
    written = [each for each in written if each is not None]

    def lowered(obj: Any) -> Any:
        if isinstance(obj, ArrayBase):
            if id(obj) not in copies:
                copies[id(obj)] = implicit_copy(obj._value, cause)
                # Any other write would be lost.
                copies[id(obj)].flags.writeable = any(obj is each for each in written)
            return copies[id(obj)]
        return _mapped(lowered, obj)

    result = function(*map(lowered, args), **{name: lowered(each) for name, each in kwargs.items()})
    tally.host_ops += 1
    for each in written:
        if isinstance(each, xp.Array):
            each[...] = copies[id(each)]
    outputs = {id(copies.get(id(each), each)): each for each in written}

    def raised(obj: Any) -> Any:
        if id(obj) in outputs:
            return outputs[id(obj)]
        if type(obj) is np.ndarray and obj.dtype in dtypes.ALL:
            return xp.asarray(obj, device=device)
        return _mapped(raised, obj)

    return raised(result)


def _mapped(convert: Callable[[Any], Any], obj: Any) -> Any:
    """A list or tuple with its items converted; anything else as it is."""
    if type(obj) in (list, tuple):
        return type(obj)(map(convert, obj))
    return obj._make(map(convert, obj)) if isinstance(obj, tuple) and hasattr(obj, "_make") else obj
