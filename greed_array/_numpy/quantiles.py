"""Medians and quantiles, read from sorted rows."""

from collections.abc import Callable, Sequence
from math import nan, prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, elementwise, layout, memory
from .._core.dtypes import DType
from .._core.layout import Axes, Shape
from .._ops.conversion import from_object, value_of
from .._ops.positions import taken
from .._standard import utility
from .._standard.data_types import astype
from .._standard.elementwise import ceil, floor, isnan, maximum, minimum, round
from .._standard.manipulation import moveaxis, reshape, view_of
from .._standard.searching import where
from .._standard.sorting import sorted_rows
from .missing import count_numbers

Levels: TypeAlias = Array | float | Sequence[float]
# From the count and the level to a position in the sorted row, which may lie between elements or past the ends.
Locator: TypeAlias = Callable[[Any, Array], Array]


def _continuous(alpha: float, beta: float) -> Locator:
    """Hyndman and Fan's family, by its two plotting constants."""
    return lambda n, q: q * n + (q * (1 - alpha - beta) + alpha) - 1


def _averaged_inverted_cdf(n: Any, q: Array) -> Array:
    position = q * n - 1
    return where(position == floor(position), position + 0.5, ceil(position))


_SELECTING: dict[str, Locator] = {
    "inverted_cdf": lambda n, q: ceil(q * n - 1),
    "closest_observation": lambda n, q: round(q * n) - 1,
    "lower": lambda n, q: floor(q * (n - 1)),
    "higher": lambda n, q: ceil(q * (n - 1)),
    "nearest": lambda n, q: round(q * (n - 1)),
}
_METHODS: dict[str, Locator] = {
    "linear": lambda n, q: q * (n - 1),
    "midpoint": lambda n, q: (floor(q * (n - 1)) + ceil(q * (n - 1))) * 0.5,
    "averaged_inverted_cdf": _averaged_inverted_cdf,
    "interpolated_inverted_cdf": _continuous(0, 1),
    "hazen": _continuous(0.5, 0.5),
    "weibull": _continuous(0, 0),
    "median_unbiased": _continuous(1 / 3, 1 / 3),
    "normal_unbiased": _continuous(3 / 8, 3 / 8),
    **_SELECTING,
}


class _Sorted(NamedTuple):
    """One ascending row for each result, with any NaN at its end."""

    rows: Array
    # Of one level's results.
    shape: Shape

    def at(self, positions: Array) -> Array:
        """The elements at these positions in each row."""
        rows = elementwise.ramp(self.rows.device, (self.rows.shape[0], 1), (1, 0))
        return wrap(taken(value_of(self.rows), rows, elementwise.as_dtype(value_of(positions), dtypes.int32)))

    def spoiled(self, results: Array) -> Array:
        """`results`, but NaN for each row that holds one."""
        last = self.rows[:, -1:]
        return where(isnan(last), last, results) if last.dtype.kind in "fc" else results


def _sort(a: Array, axis: Axes, keepdims: bool) -> _Sorted:
    view = view_of(a)
    shape = view.shape
    axes = sorted(layout.as_axes(axis, len(shape)))
    others = [each for each in range(len(shape)) if each not in axes]
    kept = tuple(shape[each] for each in others)
    rows = memory.reshaped(view.permuted(others + axes), (prod(kept), prod(shape[each] for each in axes)))
    if not rows.shape[1]:
        return _sort(
            wrap(elementwise.full(view.device, _ones_at(axes, shape), nan, dtypes.floating(view.dtype))), axis, keepdims
        )
    return _Sorted(wrap(sorted_rows(rows)), _ones_at(axes, shape) if keepdims else kept)


def _ones_at(axes: Sequence[int], shape: Shape) -> Shape:
    return tuple(1 if each in axes else extent for each, extent in enumerate(shape))


def _mean_of(low: Array, high: Array) -> Array:
    low, high = (astype(each, dtypes.floating(each.dtype), copy=False) for each in (low, high))
    return where(low == high, low, (low + high) * 0.5)


def median(a: Array, axis: Axes = None, *, overwrite_input: bool = False, keepdims: bool = False) -> Array:
    """The middle element, or the mean of the middle two. Unlike in NumPy, integers give the default float."""
    ordered = _sort(a, axis, keepdims)
    rows, count = ordered.rows, ordered.rows.shape[1]
    middle = _mean_of(rows[:, (count - 1) // 2, None], rows[:, count // 2, None])
    return reshape(ordered.spoiled(middle), ordered.shape)


def nanmedian(a: Array, axis: Axes = None, *, overwrite_input: bool = False, keepdims: bool = False) -> Array:
    """`median` of the elements that are not NaN; NaN if there are none."""
    ordered = _sort(a, axis, keepdims)
    count = count_numbers(ordered.rows, 1, True)
    return reshape(_mean_of(ordered.at(maximum(count - 1, 0) >> 1), ordered.at(count >> 1)), ordered.shape)


def _levels(q: Levels, whole: int, x: Array) -> tuple[Array, DType]:
    """`q` as float64 fractions of `whole`, and the dtype that interpolating `x` at them gives."""
    dtype = dtypes.floating(x.dtype)
    own = q.dtype if isinstance(q, Array | np.ndarray | np.generic) else dtype
    if isinstance(q, Array):
        levels = astype(q, dtypes.float64)
        valid = bool(utility.all((levels >= 0) & (levels <= whole)))
    else:
        numbers = np.asarray(q, np.float64)
        valid = bool(np.all((numbers >= 0) & (numbers <= whole)))
        levels = wrap(from_object(numbers, dtypes.float64, x.device))
    if not valid:
        raise ValueError(f"{'Quantiles' if whole == 1 else 'Percentiles'} must be in the range [0, {whole}]")
    if own.kind == "f" and own.itemsize > 4:
        dtype = dtypes.promote(dtype, dtypes.narrowed(dtypes.float64))
    return levels if whole == 1 else levels / whole, dtype


def _quantile(a: Array, q: Levels, whole: int, axis: Axes, method: str, keepdims: bool, skips_nan: bool) -> Array:
    x = wrap(value_of(a))
    if x.dtype.kind == "c":
        raise TypeError(f"quantiles need real numbers, not {x.dtype}")
    if method not in _METHODS:
        raise ValueError(f"{method!r} is not a valid method; the methods are {', '.join(_METHODS)}")
    levels, dtype = _levels(q, whole, x)
    ordered = _sort(x, axis, keepdims)
    count = maximum(count_numbers(ordered.rows, 1, True), 1) if skips_nan else ordered.rows.shape[1]
    positions = minimum(maximum(_METHODS[method](count, reshape(levels, (levels.size,))), 0), count - 1)
    results = ordered.at(positions)
    if method not in _SELECTING:
        low, high = astype(results, dtype, copy=False), astype(ordered.at(ceil(positions)), dtype, copy=False)
        results = _interpolate(low, high, positions - floor(positions))
    if not skips_nan:
        results = ordered.spoiled(results)
    return reshape(moveaxis(results, 1, 0), (*levels.shape, *ordered.shape))


def _interpolate(low: Array, high: Array, weight: Array) -> Array:
    """Steps from the nearer end, so that the result is monotonic and exact at both."""
    from_low = weight < 0.5
    step = astype(where(from_low, weight, weight - 1), low.dtype, copy=False)
    return where(low == high, low, where(from_low, low, high) + (high - low) * step)


def quantile(
    a: Array,
    q: Levels,
    axis: Axes = None,
    *,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> Array:
    """The values that the fractions `q` of the elements lie below, by any of NumPy's methods. `q`'s axes come first."""
    return _quantile(a, q, 1, axis, method, keepdims, skips_nan=False)


def percentile(
    a: Array,
    q: Levels,
    axis: Axes = None,
    *,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> Array:
    """`quantile` at `q / 100`."""
    return _quantile(a, q, 100, axis, method, keepdims, skips_nan=False)


def nanquantile(
    a: Array,
    q: Levels,
    axis: Axes = None,
    *,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> Array:
    """`quantile` of the elements that are not NaN; NaN if there are none."""
    return _quantile(a, q, 1, axis, method, keepdims, skips_nan=True)


def nanpercentile(
    a: Array,
    q: Levels,
    axis: Axes = None,
    *,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> Array:
    """`nanquantile` at `q / 100`."""
    return _quantile(a, q, 100, axis, method, keepdims, skips_nan=True)
