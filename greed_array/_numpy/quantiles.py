"""Medians and quantiles. Ranks that are known in advance are selected, and others are read from sorted rows."""

from collections.abc import Callable
from math import nan, prod
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from .._array.arguments import as_array, as_arrays
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, layout
from .._core.dtypes import DType
from .._core.layout import Axes, Shape
from .._ops.conversion import arrays_in
from .._ops.ordering import order_statistics
from .._standard import statistical, utility
from .._standard.creation import full
from .._standard.elementwise import ceil, floor, isfinite, isnan, maximum, minimum, round
from .._standard.indexing import take_along_axis
from .._standard.manipulation import broadcast_to, permute_dims, reshape
from .._standard.searching import where
from .._standard.sorting import argsort, searchsorted, sort
from .._standard.statistical import cumulative_sum
from .missing import count_numbers
from .operands import ArrayLike, beside, cast, flat, picked, positions, unrounded, unrounded_dtype
from .statistics import aligned_weights

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# From the count and the level to a position in the sorted row, which may lie between elements or past the ends. The
# first argument holds the functions for the other two: NumPy, or `_ON_DEVICE`.
Locator: TypeAlias = Callable[[Any, Any, Any], Any]

_ON_DEVICE = SimpleNamespace(ceil=ceil, floor=floor, maximum=maximum, minimum=minimum, round=round, where=where)
# float32 holds every position in a row up to this length.
_EXACT_IN_SINGLE = 1 << 24


def _continuous(alpha: float, beta: float) -> Locator:
    """Hyndman and Fan's family, by its two plotting constants."""
    return lambda _, n, q: q * n + (q * (1 - alpha - beta) + alpha) - 1


def _averaged_inverted_cdf(xp: Any, n: Any, q: Any) -> Any:
    position = q * n - 1
    return xp.where(position == xp.floor(position), position + 0.5, xp.ceil(position))


_SELECTING: dict[str, Locator] = {
    "inverted_cdf": lambda xp, n, q: xp.ceil(q * n - 1),
    "closest_observation": lambda xp, n, q: xp.round(q * n) - 1,
    "lower": lambda xp, n, q: xp.floor(q * (n - 1)),
    "higher": lambda xp, n, q: xp.ceil(q * (n - 1)),
    "nearest": lambda xp, n, q: xp.round(q * (n - 1)),
}
_METHODS: dict[str, Locator] = {
    "linear": lambda _, n, q: q * (n - 1),
    "midpoint": lambda xp, n, q: (xp.floor(q * (n - 1)) + xp.ceil(q * (n - 1))) * 0.5,
    "averaged_inverted_cdf": _averaged_inverted_cdf,
    "interpolated_inverted_cdf": _continuous(0, 1),
    "hazen": _continuous(0.5, 0.5),
    "weibull": _continuous(0, 0),
    "median_unbiased": _continuous(1 / 3, 1 / 3),
    "normal_unbiased": _continuous(3 / 8, 3 / 8),
    **_SELECTING,
}


def _rows(x: Array, axis: Axes, keepdims: bool) -> tuple[Array, Shape]:
    """A row of elements for each result, and the shape of the results. An empty row becomes one NaN."""
    axes = sorted(layout.as_axes(axis, x.ndim))
    others = [each for each in range(x.ndim) if each not in axes]
    kept, length = tuple(x.shape[each] for each in others), prod(x.shape[each] for each in axes)
    shape = tuple(1 if each in axes else extent for each, extent in enumerate(x.shape)) if keepdims else kept
    if not length:
        return full((prod(kept), 1), nan, dtype=dtypes.floating(x.dtype), device=x.device), shape
    return reshape(permute_dims(x, (*others, *axes)), (prod(kept), length)), shape


def _at(rows: Array, columns: Array) -> Array:
    return picked(rows, positions(rows.device, rows.shape[0])[:, None], cast(columns, dtypes.counting(rows.shape[1])))


def _spoiled(results: Array, greatest: Array) -> Array:
    """`results`, but NaN for each row that holds one, which is then its greatest element."""
    return where(isnan(greatest), greatest, results) if greatest.dtype.kind in "fc" else results


def _mean_of(low: Array, high: Array) -> Array:
    dtype, low, high = dtypes.floating(low.dtype), unrounded(low), unrounded(high)
    return cast(where(low == high, low, (low + high) * 0.5), dtype)


def median(
    a: ArrayLike, axis: Axes = None, out: Array | None = None, overwrite_input: bool = False, keepdims: bool = False
) -> Array:
    """The middle element, or the mean of the middle two. Unlike in NumPy, integers give the default float."""
    rows, shape = _rows(as_array(a), axis, keepdims)
    count = rows.shape[1]
    found = wrap(order_statistics(rows._value, ((count - 1) // 2, count // 2, count - 1)))
    return delivered(reshape(_spoiled(_mean_of(found[:, 0], found[:, 1]), found[:, 2]), shape), out)


def nanmedian(
    a: ArrayLike, axis: Axes = None, out: Array | None = None, overwrite_input: bool = False, keepdims: bool = False
) -> Array:
    """`median` of the elements that are not NaN; NaN if there are none."""
    rows, shape = _rows(as_array(a), axis, keepdims)
    ordered, count = sort(rows), count_numbers(rows, 1, True)
    middle = _mean_of(_at(ordered, maximum(count - 1, 0) >> 1), _at(ordered, count >> 1))
    return delivered(reshape(middle, shape), out)


def _fractions(levels: Any, whole: int) -> Any:
    """Levels, in our array or in NumPy's, as fractions of `whole`.

    float32 levels stay float32, as in NumPy. Widened, 0.7 would be 0.69999999, and select the element before.
    """
    if levels.dtype.kind == "c":
        raise TypeError(f"the levels must be real, not {levels.dtype}")
    levels = levels if levels.dtype == dtypes.float32 else levels.astype(dtypes.float64)
    if not ((levels >= 0) & (levels <= whole)).all():
        raise ValueError(f"{'Quantiles' if whole == 1 else 'Percentiles'} must be in the range [0, {whole}]")
    return levels if whole == 1 else levels / whole


def _interpolated(low: Array, high: Array, weight: Array, dtype: DType) -> Array:
    """Steps from the nearer end, so that the result is monotonic and exact at both."""
    wide = dtypes.promote(dtype, unrounded_dtype(low.dtype))
    low, high, from_low = cast(low, wide), cast(high, wide), weight < 0.5
    step = cast(where(from_low, weight, weight - 1), wide)
    return cast(where(low == high, low, where(from_low, low, high) + (high - low) * step), dtype)


def _located(xp: Any, method: str, count: Any, levels: Any) -> tuple[Any, Any, Any]:
    """The ranks on either side of each level, and how far it lies from the lower toward the higher."""
    position = xp.minimum(xp.maximum(_METHODS[method](xp, count, levels), 0), count - 1)
    return xp.floor(position), xp.ceil(position), position - xp.floor(position)


def _unweighted(rows: Array, levels: Any, method: str, dtype: DType | None, skips_nan: bool) -> Array:
    """A column for each level: elements, or if a `dtype` is given values between them."""
    length = rows.shape[1]
    levels = levels.astype(dtypes.float64) if length > _EXACT_IN_SINGLE else levels
    if isinstance(levels, Array) or skips_nan:
        ordered, count = sort(rows), maximum(count_numbers(rows, 1, True), 1) if skips_nan else length
        below, above, weight = _located(_ON_DEVICE, method, count, beside(rows, levels, levels.dtype))
        low, high = (_at(ordered, each) for each in (below, below if dtype is None else above))
        greatest = ordered[:, -1:]
    else:
        below, above, weight = _located(np, method, length, levels)
        found = wrap(order_statistics(rows._value, [*map(int, below), *map(int, above), length - 1]))
        low, high, greatest = found[:, : levels.size], found[:, levels.size : -1], found[:, -1:]
    results = low if dtype is None else _interpolated(low, high, beside(rows, weight, weight.dtype), dtype)
    return results if skips_nan else _spoiled(results, greatest)


def _weighted(rows: Array, weights: Array, levels: Array, skips_nan: bool) -> Array:
    """A column for each level: the least element at which the share of the weight so far reaches it."""
    if utility.any(weights < 0):
        raise ValueError("Weights must be non-negative.")
    order = argsort(rows)
    ordered, weights = take_along_axis(rows, order), cast(take_along_axis(weights, order), dtypes.float64)
    running = cumulative_sum(where(isnan(ordered), 0, weights) if skips_nan else weights, axis=1)
    total = running[:, -1:]
    if not utility.all((isfinite(total) & (total > 0)) | isnan(ordered[:, :1])):
        raise ValueError("Weights included NaN, inf or were all zero.")
    # Level 0 passes over the leading elements that have no weight.
    shares = where(running == 0, -1, cast(running / total, levels.dtype))
    if rows.shape[0] == 1:
        ranks = searchsorted(shares[0], levels)
    else:
        ranks = statistical.sum(shares[:, None, :] < levels[:, None], axis=2, dtype=dtypes.counting(shares.shape[1]))
    results = _at(ordered, minimum(ranks, rows.shape[1] - 1))
    return results if skips_nan else _spoiled(results, ordered[:, -1:])


def _quantile(
    a: ArrayLike, q: ArrayLike, whole: int, axis: Axes, method: str, keepdims: bool, weights: Any, skips_nan: bool
) -> Array:
    x = as_arrays(a, q)[0] if hasattr(q, "dtype") and not isinstance(a, Array) else as_array(a)
    if x.dtype.kind == "c":
        raise TypeError(f"quantiles need real numbers, not {x.dtype}")
    if method not in _METHODS:
        raise ValueError(f"{method!r} is not a valid method; the methods are {', '.join(_METHODS)}")
    is_ours = isinstance(q, Array) or (isinstance(q, list | tuple) and next(arrays_in(q), None) is not None)
    given: Any = as_array(q) if is_ours else np.asarray(q)
    levels = _fractions(given, whole)
    rows, shape = _rows(x, axis, keepdims)
    if weights is None:
        dtype = dtypes.floating(x.dtype)
        if hasattr(q, "dtype") and q.dtype == dtypes.float64:
            dtype = dtypes.promote(dtype, dtypes.narrowed(dtypes.float64))
        # The integers 0 and 1 name the ends, which are elements.
        selects = method in _SELECTING or (method == "linear" and whole == 1 and given.dtype.kind in "biu")
        results = _unweighted(rows, levels.reshape(-1), method, None if selects else dtype, skips_nan)
    elif method == "inverted_cdf":
        factors = _rows(broadcast_to(aligned_weights(beside(x, weights), x, axis), x.shape), axis, keepdims)[0]
        results = _weighted(rows, factors, flat(beside(x, levels, levels.dtype)), skips_nan)
    else:
        raise ValueError(f"Only method 'inverted_cdf' supports weights. Got: {method}.")
    return reshape(results.T, (*levels.shape, *shape))


def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The values that the fractions `q` of the elements lie below, by any of NumPy's methods. `q`'s axes come first.

    Integers give the default float, and only an array of float64 levels widens float32. A quantile that falls on an
    element is that element, even next to an infinity. Checking `weights`, or levels on the GPU, waits for the device.
    """
    return delivered(_quantile(a, q, 1, axis, method, keepdims, weights, skips_nan=False), out)


def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """`quantile` at `q / 100`."""
    return delivered(_quantile(a, q, 100, axis, method, keepdims, weights, skips_nan=False), out)


def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """`quantile` of the elements that are not NaN; NaN if there are none."""
    return delivered(_quantile(a, q, 1, axis, method, keepdims, weights, skips_nan=True), out)


def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """`nanquantile` at `q / 100`."""
    return delivered(_quantile(a, q, 100, axis, method, keepdims, weights, skips_nan=True), out)
