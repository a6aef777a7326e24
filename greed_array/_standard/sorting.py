"""The standard's sorting functions, and searches in what they give."""

from typing import Literal

from .._array.array import Array, wrap
from .._core import memory
from .._core.values import Value
from .._ops.conversion import value_of
from .._ops.ordering import along_axis, check_sort_options, searched, sorted_rows

__all__ = ["argsort", "searchsorted", "sort"]


def _sorted(value: Value, axis: int | None, kind: str | None, order: None, descending: bool, positions: bool) -> Array:
    check_sort_options(kind, order)
    if axis is None:
        value, axis = memory.reshaped(value, (value.size,)), 0
    return wrap(along_axis(lambda rows: sorted_rows(rows, bool(descending), positions=positions), value, axis))


def sort(
    a: Array,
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
    return _sorted(value_of(a), axis, kind, order, descending, positions=False)


def argsort(
    a: Array,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """The positions that `sort` takes its elements from. Equal elements keep their order, also when descending."""
    value = value_of(a)
    return _sorted(value if value.shape else memory.reshaped(value, (1,)), axis, kind, order, descending, True)


def searchsorted(
    a: Array, v: Array | int | float, side: Literal["left", "right"] = "left", sorter: Array | None = None
) -> Array:
    """Where each element of `v` belongs in the ascending `a`: before its equals, or after them for "right"."""
    return wrap(searched(a, v, side, sorter))
