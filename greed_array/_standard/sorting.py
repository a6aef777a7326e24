"""The standard's sorting functions, and searches in what they give."""

from typing import Literal

from .._array.array import Array, wrap
from .._core import elementwise, layout, memory, placement
from .._core.values import Value, View
from .._ops.comparing import comparison_dtype, exact_operands
from .._ops.conversion import value_of
from .._ops.positions import taken

__all__ = ["argsort", "searchsorted", "sort"]


def sorted_rows(value: Value, descending: bool = False, *, positions: bool = False) -> View:
    """`value` sorted along its last axis, or the positions that sort it."""
    executor = placement.executor_for(value.size * value.shape[-1].bit_length(), value)
    return (executor.argsort if positions else executor.sort)(value, descending)


def insertion_points(haystack: Value, needles: Value, right: bool = False) -> View:
    """Where each needle belongs in a sorted haystack of the same dtype."""
    executor = placement.executor_for(needles.size * haystack.size.bit_length(), haystack, needles)
    return executor.search(haystack, needles, right)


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
    haystack, needles = exact_operands(x1, x2)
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
