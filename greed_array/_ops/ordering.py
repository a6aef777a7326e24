"""Sorting, searching and selection along the last axis."""

from collections.abc import Callable, Sequence

import numpy as np

from .._core import dtypes, elementwise, layout, memory, placement
from .._core.values import Value, View, host_view


def along_axis(function: Callable[[Value], Value], value: Value, axis: int) -> Value:
    """What `function` makes of the last axis, made of `axis` instead."""
    ndim = len(value.shape)
    axis = layout.as_axis(axis, ndim)
    if axis == ndim - 1:
        return function(value)
    result = memory.stored(function(memory.stored(value).moved(axis, -1)))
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


def order_statistics(value: Value, ranks: Sequence[int]) -> Value:
    """The elements that a sort of the last axis would put at `ranks`, which count from the front."""
    rows, index = sorted_rows(value), host_view(value.device, np.array(ranks, np.int64), dtypes.int64)
    return placement.executor_for(0, rows).gather(rows, [index], "", len(value.shape) - 1)


def partitioned(value: Value, ranks: Sequence[int], positions: bool = False) -> View:
    """`value` with each of `ranks` as a sort would leave it, no greater element before and no less one after."""
    return sorted_rows(value, positions=positions)
