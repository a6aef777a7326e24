"""Sorting, searching and selection along the last axis."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._core import elementwise, layout, memory, placement
from .._core.values import ArrayBase, Value, View
from .comparing import comparison_dtype, exact_operands
from .conversion import value_of
from .positions import taken

# Of one element, in the units of `Crossover.work`.
_SELECTION_WORK = 12


def check_sort_options(kind: Any, order: Any) -> None:
    """Every kind of sort is the stable one here, so NumPy's options are only checked."""
    if kind is not None and not isinstance(kind, str):
        raise TypeError(f"sort kind must be str, not {type(kind).__name__}")
    # NumPy reads the first letter alone.
    if kind is not None and kind[:1].lower() not in ("q", "h", "m", "s"):
        raise ValueError(f"sort kind must be one of 'quicksort', 'heapsort', 'mergesort' and 'stable', not {kind!r}")
    if order is not None:
        raise ValueError("cannot specify order when the array has no fields")


def along_axis(function: Callable[[Value], Value], value: Value, axis: int) -> Value:
    """What `function` makes of the last axis, made of `axis` instead."""
    ndim = len(value.shape)
    axis = layout.as_axis(axis, ndim)
    if axis == ndim - 1:
        return function(value)
    result = memory.as_view(function(memory.as_view(value).moved(axis, -1)))
    # The copy makes the result row-major. It is deferred, so it mostly fuses into what reads it.
    return elementwise.convert(result.moved(-1, axis), result.dtype)


def sorted_rows(value: Value, descending: bool = False, *, positions: bool = False) -> View:
    """`value` sorted along its last axis, or the positions that sort it."""
    executor = placement.executor_for(value.size * value.shape[-1].bit_length(), value)
    return (executor.argsort if positions else executor.sort)(value, descending)


def insertion_points(haystack: Value, needles: Value, right: bool = False) -> View:
    """Where each needle belongs in a sorted haystack of the same dtype."""
    executor = placement.executor_for(needles.size * haystack.size.bit_length(), haystack, needles)
    return executor.search(haystack, needles, right)


def searched(a: Any, v: Any, side: str, sorter: Any) -> View:
    """`searchsorted` of a user's arguments."""
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    haystack, needles = exact_operands(a, v)
    if len(haystack.shape) != 1:
        raise ValueError(f"searchsorted searches a one-dimensional array, not one of shape {haystack.shape}")
    if sorter is not None:
        order = value_of(sorter, haystack.device)
        if order.dtype.kind not in "iu":
            raise TypeError(f"sorter must hold integers, not {order.dtype}")
        if order.shape != haystack.shape:
            raise ValueError(f"sorter has shape {order.shape}, but the array to search has shape {haystack.shape}")
        haystack = taken(haystack, order, operation="searchsorted")
    if haystack.dtype is not needles.dtype:
        dtype = comparison_dtype(haystack, needles)
        haystack, needles = elementwise.as_dtype(haystack, dtype), elementwise.as_dtype(needles, dtype)
    return insertion_points(haystack, needles, side == "right")


def checked_ranks(kth: Any, length: int) -> list[int]:
    """A user's `kth` as ascending, distinct ranks in a row of this length."""
    ranks = memory.to_host(kth._value) if isinstance(kth, ArrayBase) else np.asarray(kth)
    if ranks.dtype.kind == "b":
        raise ValueError("Booleans unacceptable as partition index")
    if ranks.dtype.kind not in "iu":
        raise TypeError("Partition index must be integer")
    if ranks.ndim > 1:
        raise ValueError(f"kth must be an integer or a sequence of them, but has shape {ranks.shape}")
    listed = ranks.ravel().tolist() if length else []
    for rank in listed:
        if not -length <= rank < length:
            raise ValueError(f"kth(={rank}) out of bounds ({length})")
    return sorted({rank % length for rank in listed})


def order_statistics(value: Value, ranks: Sequence[int]) -> Value:
    """The elements that a sort of the last axis would put at `ranks`, which count from the front."""
    return placement.executor_for(_SELECTION_WORK * value.size, value).select(value, ranks)


def partitioned(value: Value, ranks: Sequence[int], positions: bool = False) -> View:
    """`value` with each of `ranks` as a sort would leave it, no greater element before and no less one after."""
    executor = placement.executor_for(_SELECTION_WORK * value.size, value)
    return executor.partition(value, sorted(set(ranks)), positions)
