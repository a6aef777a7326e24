"""Copies to the host that the user did not spell out. The `implicit_transfers` setting decides on them."""

import sys
import warnings

from .._core import memory
from .._core.settings import settings
from .._core.values import HostArray, Value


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
