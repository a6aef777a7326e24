"""NumPy's other ways to make an array of something, and CuPy's ways back to NumPy."""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from .._array.array import Array
from .._core.values import HostArray
from .._standard.creation import DeviceArgument, asarray

__all__ = ["array", "asanyarray", "ascontiguousarray", "asfortranarray", "asnumpy", "get_array_module"]

asanyarray = asarray


def array(
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    device: DeviceArgument = None,
) -> Array:
    """As `asarray`, but it copies by default, and leading axes of length 1 make up `ndmin` dimensions."""
    result = asarray(object, dtype, order, device=device, copy=copy)
    return result[(None,) * (ndmin - result.ndim)] if ndmin > result.ndim else result


def ascontiguousarray(a: Any, dtype: Any = None) -> Array:
    """`a` in row-major order with no gaps and at least one axis. It is copied only if need be."""
    return array(a, dtype, copy=None, order="C", ndmin=1)


def asfortranarray(a: Any, dtype: Any = None) -> Array:
    """`a` in column-major order with no gaps and at least one axis. It is copied only if need be."""
    return array(a, dtype, copy=None, order="F", ndmin=1)


def asnumpy(
    a: Any, stream: None = None, order: str = "C", out: HostArray | None = None, *, blocking: bool = True
) -> HostArray:
    """A NumPy copy of one of our arrays, as in CuPy. Anything else goes to `numpy.asarray`."""
    return a.get(stream, order, out) if isinstance(a, Array) else np.asarray(a, order=order)  # type: ignore[call-overload]


def get_array_module(*args: Any) -> ModuleType:
    """`greed_array` if any argument is one of its arrays, and else `numpy`: for code that serves both."""
    return sys.modules["greed_array"] if any(isinstance(each, Array) for each in args) else np
