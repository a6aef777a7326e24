"""Counts, and sums of weights, by bin. They have the same bits on every run."""

import operator
from math import prod
from typing import Any

import numpy as np

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._core import dtypes
from .._core.dtypes import DType
from .._core.errors import UnsupportedError
from .._ops.binning import bin_counts, bin_sums, range_of
from .._standard import statistical
from .._standard.manipulation import reshape
from .._standard.searching import where
from .bin_edges import MOST_BINS, Bins, bins_for, estimated_bins
from .operands import ArrayLike, as_exact_arrays, as_integer_array, beside, cast, floating_result, is_sequence
from .shapes import ndim

__all__ = ["bincount", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]


def _tally(labels: Array, bins: int, weights: Array | None, dtype: DType | None = None) -> Array:
    """Weights are summed in `dtype`, by default the widest float."""
    if weights is None:
        return wrap(bin_counts(labels._value, bins))
    dtype = dtypes.narrowed(dtypes.float64) if dtype is None else dtype
    terms = weights if weights.dtype is dtypes.float32 else cast(weights, dtype)
    return wrap(bin_sums(labels._value, terms._value, bins, dtype))


def _weights_for(x: Array, weights: ArrayLike) -> Array:
    given = beside(x, weights)
    if given.shape != x.shape:
        raise ValueError(f"weights should have the same shape as the samples, {x.shape}, not {given.shape}")
    return given


def _real(weights: Array) -> Array:
    if weights.dtype.kind == "c":
        raise TypeError(f"weights must be real, not {weights.dtype}")
    return weights


def _label_count(labels: Array) -> int:
    """One more than the greatest label. Waits for the device."""
    least, greatest = range_of(labels._value)
    if least < 0:
        raise ValueError(f"bincount must have no negative elements, but got {least}")
    return int(greatest) + 1


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> Array:
    """How often each of 0, 1, ... occurs in `x`, or the float64 sum of its `weights`. Waits for the greatest."""
    labels = as_integer_array(x, weights.device if isinstance(weights, Array) else None, "the elements of x")
    if labels.ndim != 1:
        raise ValueError(f"bincount takes a one-dimensional array, not one of shape {labels.shape}")
    if operator.index(minlength) < 0:
        raise ValueError(f"minlength must not be negative, but is {minlength}")
    terms = None if weights is None else _real(_weights_for(labels, weights))
    bins = max(_label_count(labels) if labels.size else 0, operator.index(minlength))
    return _tally(labels, bins, terms)


def _samples(x: Array) -> Array:
    if x.dtype.kind == "c":
        raise UnsupportedError(f"a histogram needs real samples, not {x.dtype}")
    return cast(x, dtypes.uint8) if x.dtype is dtypes.bool_ else x


def _prepared(a: ArrayLike, bins: Any, range: Any, weights: ArrayLike | None) -> tuple[Array, Bins, Array | None]:
    # Python floats are not rounded, which could take them across an edge.
    x = _samples(as_exact_arrays([a, *(each for each in (bins, weights) if isinstance(each, Array))])[0])
    terms = None if weights is None else _weights_for(x, weights)
    if not isinstance(bins, str):
        return x, bins_for(x, bins, range), terms
    if terms is not None:
        raise TypeError("Automated estimation of the number of bins is not supported for weighted data")
    return x, estimated_bins(x, bins, range), terms


def histogram_bin_edges(a: ArrayLike, bins: Any = 10, range: Any = None, weights: ArrayLike | None = None) -> Array:
    """The edges that `histogram` would give."""
    return _prepared(a, bins, range, weights)[1].edges()


def _widths(edges: Array) -> Array:
    return cast(edges[1:] - edges[:-1], floating_result(edges))


def histogram(
    a: ArrayLike, bins: Any = 10, range: Any = None, density: bool | None = None, weights: ArrayLike | None = None
) -> tuple[Array, Array]:
    """How many elements fall in each bin, or the sum of their `weights`, and the bins' edges.

    `bins` is a number of even bins, their edges, or the name of one of NumPy's rules such as "auto". With `density`
    the histogram's integral is 1. Given a number of bins and a `range`, it does not wait for the device.
    """
    x, found, terms = _prepared(a, bins, range, weights)
    if terms is None:
        totals = _tally(found.labels(x), found.count, None)
    else:
        totals = _tally(found.labels(x), found.count, terms, dtypes.summed(terms.dtype))
        totals = totals if density else cast(totals, terms.dtype)
    edges = found.edges()
    return totals / _widths(edges) / statistical.sum(totals) if density else totals, edges


def _coordinates(sample: Any) -> list[Array]:
    """A vector for each dimension, from an array with a row for each point or from a sequence of such vectors."""
    if getattr(sample, "ndim", None) == 2:
        return list(as_array(sample).T)
    vectors = as_exact_arrays(sample if ndim(next(iter(sample), 0)) else [sample])
    if any(each.ndim != 1 or each.shape != vectors[0].shape for each in vectors):
        raise ValueError(f"the coordinates must be vectors of one length, not {[each.shape for each in vectors]}")
    dtype = dtypes.canonical(np.result_type(*(each.dtype for each in vectors)))
    return [cast(each, dtype) for each in vectors]


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: ArrayLike | None = None
) -> tuple[Array, list[Array]]:
    """The float64 histogram of points in several dimensions, and its edges along each.

    `sample` has a row for each point, or is a sequence of each dimension's coordinates. `bins` is one count, or for
    each dimension a count or the edges.
    """
    coordinates = [_samples(each) for each in _coordinates(sample)]
    specs = list(bins) if is_sequence(bins) else [bins] * len(coordinates)
    ranges = [None] * len(coordinates) if range is None else range
    if not coordinates or len(specs) != len(coordinates):
        raise ValueError("The dimension of bins must be equal to the dimension of the sample x.")
    if len(ranges) != len(coordinates):
        raise ValueError("range argument must have one entry per dimension")
    terms = None if weights is None else _real(_weights_for(coordinates[0], weights))
    grid = [bins_for(*each, in_own_precision=False) for each in zip(coordinates, specs, ranges)]
    shape = tuple(each.count for each in grid)
    if prod(shape) > MOST_BINS:
        raise ValueError(f"a histogram has at most {MOST_BINS} bins, but its shape would be {shape}")

    cells: Any = 0
    for x, along_axis in zip(coordinates, grid):
        label = along_axis.labels(x)
        cells = where((label >= 0) & (label < along_axis.count) & (cells >= 0), cells * along_axis.count + label, -1)
    totals = reshape(cast(_tally(cells, prod(shape), terms), dtypes.narrowed(dtypes.float64)), shape)
    edges = [each.edges() for each in grid]
    if density:
        whole = statistical.sum(totals)
        for axis, each in enumerate(edges):
            totals = totals / _widths(each)[(..., *[None] * (len(shape) - 1 - axis))]
        totals = totals / whole
    return totals, edges


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array, Array]:
    """The float64 histogram of points in a plane, with `x` along its first axis, and its edges along both."""
    if len(x) != len(y):
        raise ValueError(f"x and y must have the same length, not {len(x)} and {len(y)}")
    is_shared = is_sequence(bins) and len(bins) > 2
    totals, (across, down) = histogramdd([x, y], [bins, bins] if is_shared else bins, range, density, weights)
    return totals, across, down
