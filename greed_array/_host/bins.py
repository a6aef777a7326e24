"""Counts and reductions over ranges in NumPy."""

from typing import Any

import numpy as np

from .._core.combiners import identity
from .._core.dtypes import DType
from .._core.values import HostArray, Value, View
from .support import array_of, positions_like, result_like


def extremes(value: Value) -> tuple[Any, Any]:
    array = array_of(value)
    return array.min().item(), array.max().item()


def _capped(labels: Value, bins: int) -> HostArray:
    """As unsigned, a negative label is too great."""
    return np.minimum(array_of(labels).ravel().astype(np.uint64), bins).view(np.int64)


def count(labels: Value, bins: int) -> View:
    return positions_like(labels, np.bincount(_capped(labels, bins), minlength=bins)[:bins].copy())


def sums(labels: Value, terms: Value, bins: int, dtype: DType) -> View:
    return result_like(terms, np.bincount(_capped(labels, bins), array_of(terms).ravel(), bins)[:bins].astype(dtype))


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
