"""The standard's sorting functions, and searches in what they give."""

from typing import Literal

from .._array.array import Array, wrap
from .._core import elementwise, memory
from .._core.values import Value
from .._ops.comparing import comparison_dtype, exact_operands
from .._ops.conversion import value_of
from .._ops.ordering import along_axis, insertion_points, sorted_rows
from .._ops.positions import taken

__all__ = ["argsort", "searchsorted", "sort"]


def _sorted(value: Value, axis: int | None, kind: str | None, order: None, descending: bool, positions: bool) -> Array:
    if kind is not None and not isinstance(kind, str):
        raise TypeError(f"sort kind must be str, not {type(kind).__name__}")
    # NumPy reads the first letter alone.
    if kind is not None and kind[:1].lower() not in ("q", "h", "m", "s"):
        raise ValueError(f"sort kind must be one of 'quicksort', 'heapsort', 'mergesort' and 'stable', not {kind!r}")
    if order is not None:
        raise ValueError("cannot specify order when the array has no fields")
    if axis is None:
        value, axis = memory.reshaped(value, (value.size,)), 0
    return wrap(along_axis(lambda rows: sorted_rows(rows, bool(descending), positions=positions), value, axis))


def sort(
    x: Array,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """A copy sorted along `axis`, or flattened and sorted if that is None.

    The sort is stable whatever `kind` and `stable` say. NaN is the greatest value, and -0 equals +0.
    """
    return _sorted(value_of(x), axis, kind, order, descending, positions=False)


def argsort(
    x: Array,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """The positions that `sort` takes its elements from. Equal elements keep their order, also when descending."""
    value = value_of(x)
    return _sorted(value if value.shape else memory.reshaped(value, (1,)), axis, kind, order, descending, True)


def searchsorted(
    x1: Array, x2: Array | int | float, /, side: Literal["left", "right"] = "left", sorter: Array | None = None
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
