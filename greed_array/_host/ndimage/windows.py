"""Sums, extremes and ranks of sliding windows, in NumPy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..._core.dtypes import DType, Number
from ..._core.values import HostArray, Value
from ..._core.windows import Combiner, Window, folded
from ..support import array_of, primitive, result_like
from .blocks import BLOCK, blocks

_PAIRS = {"even": np.add, "odd": np.subtract}
_EXTREMES = {"minimum": np.minimum, "maximum": np.maximum}


def _all_windows(source: Value, window: Window, fill: Number, dtype: DType) -> HostArray:
    """A view whose first axes are the result's and whose last are the window's."""
    array = array_of(source).astype(dtype, copy=False)
    for axis, extent in enumerate(source.shape):
        if window.moves_along(axis, extent):
            shown = folded(np.arange(window.start[axis], window.stop(axis)), extent, window.boundary)
            array = array.take(shown, axis)
            array[(slice(None),) * axis + (shown < 0,)] = fill
    return sliding_window_view(array, window.span)


@primitive
def combine_windows(
    source: Value,
    window: Window,
    combiner: Combiner,
    weights: Value | HostArray | None,
    fill: Number,
    divisor: int,
    working: DType,
    dtype: DType,
) -> Value:
    windows = _all_windows(source, window, fill, working)
    taps = list(zip(*np.unravel_index(window.flat_taps(), window.span)))
    if weights is not None:
        weights = (weights if isinstance(weights, np.ndarray) else array_of(weights)).ravel()
    pair = _PAIRS.get(combiner)
    join, weigh = (_EXTREMES[combiner], np.add) if combiner in _EXTREMES else (np.add, np.multiply)
    result = np.empty(window.shape, dtype)
    for block in blocks(window.shape):
        seen = (windows[block + tap] for tap in taps)
        terms = (pair(one, next(seen)) for one in seen) if pair else seen
        if weights is not None:
            terms = (weigh(term, weight) for term, weight in zip(terms, weights))
        total = next(terms).copy() if combiner in _EXTREMES else np.zeros(result[block].shape, working)
        for term in terms:
            join(total, term, out=total)
        result[block] = total if divisor == 1 else total / divisor
    return result_like(source, result)


@primitive
def rank_in_windows(source: Value, window: Window, rank: int, fill: Number) -> Value:
    windows = _all_windows(source, window, fill, source.dtype)
    taps = np.unravel_index(window.flat_taps(), window.span)
    result = np.empty(window.shape, source.dtype)
    for block in blocks(window.shape, 4 * BLOCK // window.count):
        result[block] = np.partition(np.ascontiguousarray(windows[block + taps]), rank)[..., rank]
    return result_like(source, result)
