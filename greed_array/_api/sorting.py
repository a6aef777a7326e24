"""The standard's sorting functions, and searches in what they give."""

from typing import Any, Literal

import numpy as np

from .._core import dtypes, elementwise, layout, memory, placement
from .._core.device import Device
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.values import Handle, Value, View
from .array import Array, wrap
from .conversion import from_object, value_of
from .devices import resolve_device

__all__ = ["argsort", "searchsorted", "sort"]


def sorted_rows(value: Value, descending: bool = False, *, positions: bool = False) -> View:
    """`value` sorted along its last axis, or the positions that sort it."""
    executor = placement.executor_for(value.size * value.shape[-1].bit_length(), value)
    return (executor.argsort if positions else executor.sort)(value, descending)


def insertion_points(haystack: Value, needles: Value, right: bool = False) -> View:
    """Where each needle belongs in a sorted haystack of the same dtype."""
    executor = placement.executor_for(needles.size * haystack.size.bit_length(), haystack, needles)
    return executor.search(haystack, needles, right)


def taken(source: Value, *positions: Value, operation: str = "") -> View:
    """`source[*positions]`. Unless an `operation` is named, they must be known to be in range."""
    return placement.executor_for(positions[-1].size, source, *positions).gather(source, positions, operation)


def comparands(x1: Any, x2: Any) -> tuple[Value, Value]:
    """The values of two arguments that will be compared. Python numbers are not rounded to the default float."""
    if not isinstance(x1, Handle) and isinstance(x2, Handle):
        return _comparand(x1, x2._value.dtype, x2._value.device), x2._value
    first = _comparand(x1, dtypes.int64, None)
    return first, _comparand(x2, first.dtype, first.device)


def _comparand(obj: Any, other: DType, device: Device | None) -> Value:
    if type(obj) in NUMBER_TYPES:
        dtype = dtypes.common([other, type(obj)])
        if other.kind in "fc" or (dtype.kind in "iu" and dtypes.holds(dtype, obj)):
            return elementwise.full(resolve_device(device), (), obj, dtype)
        obj = np.asarray(obj)
    value = value_of(obj, device)
    if isinstance(obj, list | tuple) and value.dtype.kind in "fc":
        dtype = dtypes.promote(value.dtype, other if other.kind in "fc" else dtypes.narrowed(dtypes.float64))
        if dtype is not value.dtype:
            return from_object(obj, dtype, device)
    return value


def comparison_dtype(a: Value, b: Value) -> DType:
    """NumPy's promotion: ours would round long integers that meet a float32."""
    return dtypes.canonical(np.promote_types(a.dtype, b.dtype))


def _sorted_along(x: Array, axis: int, descending: bool, positions: bool) -> Array:
    value = value_of(x)
    ndim = len(value.shape)
    axis = layout.as_axis(axis, ndim)
    if axis == ndim - 1:
        return wrap(sorted_rows(value, bool(descending), positions=positions))
    result = sorted_rows(memory.stored(value).moved(axis, -1), bool(descending), positions=positions)
    # The copy makes the result row-major. It is deferred, so it mostly fuses into what reads it.
    return wrap(elementwise.convert(result.moved(-1, axis), result.dtype))


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """A sorted copy. The sort is always stable; NaN is the greatest value, and -0 equals +0."""
    return _sorted_along(x, axis, descending, positions=False)


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The positions that `sort` takes its elements from. Equal elements keep their order, also when descending."""
    value = value_of(x)
    return _sorted_along(wrap(value if value.shape else memory.reshaped(value, (1,))), axis, descending, positions=True)


def searchsorted(
    x1: Array, x2: Array | int | float, /, *, side: Literal["left", "right"] = "left", sorter: Array | None = None
) -> Array:
    """Where each element of `x2` belongs in the ascending `x1`: before its equals, or after them for "right"."""
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    haystack, needles = comparands(x1, x2)
    if len(haystack.shape) != 1:
        raise ValueError(f"searchsorted searches a one-dimensional array, not one of shape {haystack.shape}")
    if sorter is not None:
        order = value_of(sorter, haystack.device)
        if order.dtype.kind not in "iu":
            raise TypeError(f"sorter must hold integers, not {order.dtype}")
        if order.shape != haystack.shape:
            raise ValueError(f"sorter has shape {order.shape}, but the array to search has shape {haystack.shape}")
        haystack = taken(haystack, order, operation="searchsorted")
    dtype = comparison_dtype(haystack, needles)
    haystack, needles = elementwise.as_dtype(haystack, dtype), elementwise.as_dtype(needles, dtype)
    return wrap(insertion_points(haystack, needles, side == "right"))
