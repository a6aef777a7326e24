"""Where a histogram's bins lie."""

import math
import operator
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes
from .._core.dtypes import DType
from .._core.elementwise import apply, progression
from .._core.fixed_ops import FixedOp
from .._core.ops import Op
from .._ops.binning import bin_counts
from .._ops.comparing import comparison_dtype
from .._standard import statistical, utility
from .._standard.manipulation import stack
from .._standard.searching import where
from .._standard.sorting import searchsorted
from .operands import ArrayLike, beside, cast, extremes, unrounded
from .quantiles import percentile
from .shapes import ndim

# Bins are numbered in int32.
MOST_BINS = (1 << 31) - 2


class GivenBins:
    """Bins between any ascending edges. Each holds its lower edge, and the last its upper one too."""

    def __init__(self, edges: Array) -> None:
        self._edges = edges
        self.count = edges.size - 1

    def edges(self) -> Array:
        return self._edges

    def labels(self, x: Array) -> Array:
        """Each element's bin, or a number that is none's."""
        after = searchsorted(self._edges, x, side="right")
        dtype = comparison_dtype(self._edges._value, x._value)
        return where(cast(x, dtype) == cast(self._edges[-1], dtype), self.count - 1, cast(after, dtypes.int32) - 1)


def _even_labels(x: Any, first: Any, last: Any, scale: Any, margin: Any, start: Any, step: Any, count: Any) -> Any:
    """The NumPy twin of shaders/lib/even_bins.wgsl."""
    guess = np.clip(((x - first) * scale).astype(np.int32), 0, count - 1)
    below, above = ((index.astype(step.dtype) * step + start).astype(x.dtype) for index in (guess, guess + 1))
    label = np.minimum(guess - (x < below) + (x >= above), count - 1)
    return np.where((x >= first) & (x <= last), label, np.int32(-1))


@cache
def _labelling(dtype: DType, spaced_in: DType) -> Op:
    inputs = (*[dtype] * 5, spaced_in, spaced_in, dtypes.int32)
    return FixedOp("even_bin", "f", 40, host=_even_labels).typed(
        inputs, dtypes.int32, f"{dtype}_bin_spaced_in_{spaced_in}"
    )


class EvenBins:
    """Bins of one width. Their edges are NumPy's to the bit, and are computed where they are needed, not read."""

    def __init__(self, x: Array, first: Any, last: Any, count: int, dtype: DType) -> None:
        self.count, self._device, self._dtype = count, x.device, dtype
        # As in NumPy's linspace, only ends that are float32 themselves make the steps single precision.
        self._spaced_in = dtypes.float32 if np.result_type(first, last, 1.0).itemsize <= 4 else dtypes.float64
        self._first, self._last = float(first), float(last)
        span = dtypes.coerce(self._last - self._first, self._spaced_in)
        self._step = float(self._spaced_in.type(span) / count)
        if not math.isfinite(self._step):
            raise ValueError(f"the range [{first}, {last}] is too wide for {self._spaced_in}")
        limits = np.finfo(dtypes.float32 if self._spaced_in is dtypes.float32 else dtype)
        reach = max(abs(self._first), abs(self._last))
        # A bound on the rounding errors of a position and of an edge.
        self._blur = 8 * max(reach * float(limits.eps), float(limits.tiny))
        # Then a computed label is off by at most one, and no two edges coincide.
        self.is_well_spaced = self._step > self._blur and 8 * reach < float(limits.max)

    def edges(self) -> Array:
        return wrap(
            progression(self._device, self.count + 1, self._first, self._step, self._spaced_in, self._dtype, self._last)
        )

    def labels(self, x: Array) -> Array:
        """Each element's bin, or a number that is none's."""
        first, step = self._first, self._step
        numbers = (first, self._last, 1 / step, self._blur / step, first, step, self.count)
        return wrap(apply(_labelling(self._dtype, self._spaced_in), x._value, *numbers))


Bins = GivenBins | EvenBins


def _ends(x: Array, given: Any) -> tuple[Any, Any]:
    """The outer edges, as Python's or NumPy's scalars. They promote as in NumPy."""
    if given is not None:
        first, last = (each.dtype.type(each.item()) if isinstance(each, Array) else each for each in given)
        if first > last:
            raise ValueError("max must be larger than min in range parameter.")
    else:
        first, last = map(x.dtype.type, extremes(x)) if x.size else (0, 1)
    if not (math.isfinite(first) and math.isfinite(last)):
        raise ValueError(f"{'autodetected' if given is None else 'supplied'} range of [{first}, {last}] is not finite")
    return (first - 0.5, last + 0.5) if first == last else (first, last)


def _even_bins(x: Array, ends: tuple[Any, Any], count: int, dtype: DType | None = None) -> Bins:
    if count > MOST_BINS:
        raise ValueError(f"a histogram has at most {MOST_BINS} bins, not {count}")
    if dtype is None:
        dtype = dtypes.canonical(np.result_type(*ends, x.dtype, 1.0))
    bins = EvenBins(x, *ends, count, dtype)
    if bins.is_well_spaced and np.promote_types(x.dtype, dtype) == dtype:
        return bins
    edges = bins.edges()
    if utility.any(edges[:-1] >= edges[1:]):
        raise ValueError(f"Too many bins for data range. Cannot create {count} finite-sized bins.")
    return GivenBins(edges)


def _spread(x: Array) -> float:
    least, greatest = extremes(x)
    return float(greatest - least)


def _by_root(x: Array, ends: Any) -> float:
    return _spread(x) / math.sqrt(x.size)


def _by_sturges(x: Array, ends: Any) -> float:
    return _spread(x) / (math.log2(x.size) + 1)


def _by_freedman_diaconis(x: Array, ends: Any) -> float:
    upper, lower = percentile(unrounded(x), [75, 25]).tolist()
    return float(2 * (upper - lower) * x.size ** (-1 / 3))


def _by_doane(x: Array, ends: Any) -> float:
    n, numbers = x.size, unrounded(x)
    if n <= 2 or not (deviation := float(statistical.std(numbers))):
        return 0
    skew = float(statistical.mean(((numbers - statistical.mean(numbers)) / deviation) ** 3))
    return _spread(x) / (1 + math.log2(n) + math.log2(1 + abs(skew) / math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))))


def _by_stone(x: Array, ends: Any) -> float:
    """The width with the least cross-validated squared error."""
    n, spread = x.size, _spread(x)
    if n <= 1 or not spread:
        return 0
    counts = range(1, max(100, math.isqrt(n)) + 1)
    tallies = (wrap(bin_counts(_even_bins(x, ends, count).labels(x)._value, count)) for count in counts)
    squares = stack([statistical.sum(tally**2) for tally in tallies]).tolist()
    best = min(counts, key=lambda count: (2 - (n + 1) * squares[count - 1] / n**2) * count)
    if best == counts[-1]:
        warnings.warn("The number of bins estimated may be suboptimal.", RuntimeWarning, stacklevel=5)
    return spread / best


# Each rule's width of a bin, from the elements in range and the range.
_WIDTHS: dict[str, Callable[[Array, Any], float]] = {
    "auto": lambda x, ends: min(max(_by_freedman_diaconis(x, ends), _by_root(x, ends) / 2), _by_sturges(x, ends)),
    "doane": _by_doane,
    "fd": _by_freedman_diaconis,
    "rice": lambda x, ends: _spread(x) / (2 * x.size ** (1 / 3)),
    "scott": lambda x, ends: (24 * math.sqrt(math.pi) / x.size) ** (1 / 3) * float(statistical.std(unrounded(x))),
    "sqrt": _by_root,
    "stone": _by_stone,
    "sturges": _by_sturges,
}


def estimated_bins(x: Array, rule: str, given_range: Any) -> Bins:
    """As many even bins as a named rule finds fit."""
    if rule not in _WIDTHS:
        raise ValueError(f"{rule!r} is not a valid estimator for `bins`; the estimators are {', '.join(_WIDTHS)}")
    first, last = ends = _ends(x, given_range)
    inside = x if given_range is None else x[(x >= first) & (x <= last)]
    width = _WIDTHS[rule](inside, ends) if inside.size else 0
    if width and x.dtype.kind in "iu":
        width = max(width, 1)
    return _even_bins(x, ends, math.ceil((float(last) - float(first)) / width) if width else 1)


def bins_for(x: Array, spec: ArrayLike, given_range: Any, in_own_precision: bool = True) -> Bins:
    """The bins that a count or a sequence of edges stands for. Even edges take the precision of `x`, or of the ends."""
    if not ndim(spec):
        if spec < 1:
            raise ValueError(f"`bins` must be positive, when an integer, but is {spec}")
        try:
            count = operator.index(spec)
        except TypeError as error:
            raise TypeError(f"`bins` must be an integer, a string, or an array, not {spec!r}") from error
        ends = _ends(x, given_range)
        dtype = None if in_own_precision else dtypes.canonical(np.result_type(*ends, 1.0))
        return _even_bins(x, ends, count, dtype)
    edges = beside(x, spec)
    if edges.ndim != 1 or not edges.size:
        raise ValueError(f"`bins` must be 1d and not empty, when an array, but its shape is {edges.shape}")
    if utility.any(edges[:-1] > edges[1:]):
        raise ValueError("`bins` must increase monotonically, when an array")
    return GivenBins(edges)
