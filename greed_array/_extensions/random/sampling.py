"""Random positions in a population. Unweighted draws, and weighted ones with replacement, use exact integers only."""

from math import sqrt
from typing import Any

import numpy as np

from ..._array.array import Array
from ..._core import dtypes
from ..._core.layout import Shape
from ..._standard import statistical
from ..._standard.data_types import astype
from ..._standard.indexing import take
from ..._standard.manipulation import concat
from ..._standard.searching import count_nonzero
from ..._standard.sets import unique_all
from ..._standard.sorting import argsort, searchsorted, sort
from ..._standard.statistical import cumulative_sum
from .parameters import array_on
from .stream import Stream

# A sample is sparse if the population is this many times larger. Dropping repeats then beats sorting the population.
_SPARSE = 8


def shuffled(stream: Stream, shape: Shape, axis: int = 0) -> Array:
    """A random order of the positions along `axis`, for each position along the others."""
    return argsort(stream.draw("integer", shape, dtypes.uint64, 0, 2**64 - 1), axis=axis)


def distinct(stream: Stream, population: int, count: int) -> Array:
    """`count` different positions in random order. Time and memory grow with `count`, not with the population."""
    if population < _SPARSE * count:
        return astype(shuffled(stream, (population,))[:count], dtypes.int64)
    drawn = stream.draw("integer", (count + count // 4 + 16,), dtypes.int64, 0, population - 1)
    while (firsts := unique_all(drawn).indices).size < count:
        drawn = concat([drawn, stream.draw("integer", drawn.shape, dtypes.int64, 0, population - 1)])
    return take(drawn, sort(firsts)[:count])


def probabilities(stream: Stream, p: Any, population: int) -> Array:
    """`p` as a floating array, checked as NumPy checks it."""
    weights = array_on(np.asarray(p) if isinstance(p, list | tuple) else p, stream.device)
    if weights.shape != (population,):
        raise ValueError(f"p must be 1-dimensional and as long as a, ({population},), not of shape {weights.shape}")
    if weights.dtype.kind == "c":
        raise TypeError(f"probabilities must be real, not {weights.dtype}")
    weights = astype(weights, dtypes.floating(weights.dtype), copy=False)
    least, total = float(statistical.min(weights)), float(statistical.sum(weights))
    if np.isnan(total):
        raise ValueError("probabilities contain NaN")
    if least < 0:
        raise ValueError(f"probabilities are not non-negative: the least is {least}")
    if abs(total - 1) > sqrt(np.finfo(weights.dtype).eps):
        raise ValueError(f"probabilities do not sum to 1, but to {total}")
    return weights


def weighted(stream: Stream, weights: Array, shape: Shape) -> Array:
    """Positions with replacement. In fixed point, running totals do not depend on a device's order of summation."""
    totals = cumulative_sum(astype(weights * 2.0**62, dtypes.int64))
    return searchsorted(totals, stream.draw("integer", shape, dtypes.int64, 1, totals[-1]))


def weighted_distinct(stream: Stream, weights: Array, count: int) -> Array:
    """Positions without replacement: the first to finish in a race of exponential clocks."""
    if (possible := int(count_nonzero(weights))) < count:
        raise ValueError(f"fewer non-zero entries in p ({possible}) than size ({count})")
    times = stream.draw("exponential", weights.shape, dtypes.float64) / weights
    return astype(argsort(times)[:count], dtypes.int64)
