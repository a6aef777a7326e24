"""Sorting and searching in NumPy."""

import numpy as np

from .._core.values import Value, View
from .support import array_of, positions_like, result_like


def sort(value: Value, descending: bool) -> View:
    array = array_of(value)
    # Stability shows only among zeros and NaNs, and NumPy's other sorts are several times faster.
    distinguishable = array.dtype.kind == "c" or (array.dtype.kind == "f" and not (np.abs(array) > 0).all())
    ascending = np.sort(array[..., ::-1] if descending else array, stable=distinguishable or array.itemsize <= 2)
    return result_like(value, ascending[..., ::-1].copy() if descending else ascending)


def argsort(value: Value, descending: bool) -> View:
    array = array_of(value)
    if descending:
        return positions_like(value, array.shape[-1] - 1 - np.argsort(array[..., ::-1], stable=True)[..., ::-1])
    return positions_like(value, np.argsort(array, stable=True))


def search(haystack: Value, needles: Value, right: bool) -> View:
    return positions_like(needles, np.searchsorted(array_of(haystack), array_of(needles), "right" if right else "left"))
