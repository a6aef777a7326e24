"""Sorting and searching in NumPy."""

from collections.abc import Sequence

import numpy as np

from .._core.executor import Distinct
from .._core.values import HostArray, Value, View
from .support import array_of, positions_like, result_like


def _keys(value: Value) -> HostArray:
    """NumPy orders truth values by their bytes, of which any but 0 is true."""
    array = array_of(value)
    return np.asarray(array.view(np.uint8) != 0) if array.dtype.kind == "b" else array


def sort(value: Value, descending: bool) -> View:
    array = _keys(value)
    # Stability shows only among zeros and NaNs, and NumPy's other sorts are several times faster.
    distinguishable = array.dtype.kind == "c" or (array.dtype.kind == "f" and not (np.abs(array) > 0).all())
    ascending = np.sort(array[..., ::-1] if descending else array, stable=distinguishable or array.itemsize <= 2)
    return result_like(value, ascending[..., ::-1].copy() if descending else ascending)


def argsort(value: Value, descending: bool) -> View:
    array = _keys(value)
    if descending:
        return positions_like(value, array.shape[-1] - 1 - np.argsort(array[..., ::-1], stable=True)[..., ::-1])
    return positions_like(value, np.argsort(array, stable=True))


def select(value: Value, ranks: Sequence[int]) -> View:
    # NumPy sorts in less time than it partitions at several ranks.
    array = np.sort(_keys(value)) if len(ranks) != 1 else np.partition(_keys(value), ranks[0])
    return result_like(value, array[..., list(ranks)])


def partition(value: Value, ranks: Sequence[int], positions: bool) -> View:
    array, kth = _keys(value), np.array(ranks, np.intp)
    if positions:
        return positions_like(value, np.argpartition(array, kth))
    return result_like(value, np.partition(array, kth))


def unique(value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    array = _keys(value)
    order = np.argsort(array, stable=True) if firsts or inverse else None
    ascending = array_of(sort(value, False)) if order is None else array[order]
    begins = np.concatenate([[True], ascending[1:] != ascending[:-1]])
    starts = np.flatnonzero(begins)
    origins = numbers = None
    if order is not None:
        origins, numbers = positions_like(value, order[starts]), positions_like(value, np.empty_like(order))
        array_of(numbers)[order] = np.cumsum(begins) - 1
    lengths = positions_like(value, np.diff(starts, append=array.size)) if counts else None
    return Distinct(result_like(value, ascending[starts]), origins, numbers, lengths)


def search(haystack: Value, needles: Value, right: bool) -> View:
    return positions_like(needles, np.searchsorted(_keys(haystack), _keys(needles), "right" if right else "left"))


def contains(members: Value, needles: Value, inverts: bool) -> View:
    ascending, keys = np.sort(_keys(members)), _keys(needles)
    return result_like(needles, (ascending[np.searchsorted(ascending[:-1], keys)] == keys) != inverts)
