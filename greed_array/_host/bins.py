"""Counts and reductions over ranges in NumPy."""

import numpy as np

from .._core.combiners import identity
from .._core.values import Value, View
from .support import array_of, positions_like, result_like


def count(labels: Value, bins: int) -> View:
    return positions_like(labels, np.bincount(array_of(labels).ravel(), minlength=bins)[:bins].copy())


def reduce_ranges(op: str, value: Value, starts: Value, stops: Value, axis: int) -> View:
    array, dtype = np.moveaxis(array_of(value), axis, 0), value.dtype
    low, high = (array_of(bounds).clip(0, len(array)) for bounds in (starts, stops))
    totals = np.full((len(low), *array.shape[1:]), identity(op, dtype), dtype)
    # `reduceat` also reduces from each stop to the next start. In order of their starts, those gaps do not overlap.
    filled = np.flatnonzero(low < high)
    filled = filled[np.argsort(low[filled], stable=True)]
    if filled.size:
        bounds = np.column_stack([low[filled], high[filled]]).ravel()
        totals[filled] = getattr(np, op).reduceat(np.concatenate([array, array[:1]]), bounds, 0, dtype)[::2]
    return result_like(value, np.moveaxis(totals, 0, axis))
