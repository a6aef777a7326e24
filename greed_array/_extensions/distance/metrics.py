"""SciPy's metrics. Each names the sums that it needs, and makes the distances of them."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np

from ..._array.arguments import as_array, as_arrays
from ..._array.array import Array
from ..._core import dtypes
from ..._core.errors import UnsupportedError
from ..._standard import statistical, utility
from ..._standard.data_types import astype
from ..._standard.elementwise import maximum, minimum, sqrt
from ..._standard.manipulation import concat
from ..._standard.searching import where
from ..linalg.factorisations import inv
from ..linalg.spectra import eigh
from .sums import Sums


class Metric(NamedTuple):
    """If there is one sum, `finish` never falls as it grows."""

    sums: list[Sums]
    finish: Callable[..., Array] = lambda total: total


def _parameter(name: str, obj: Any, points: Array, ndim: int = 1) -> Array:
    array = astype(as_array(obj, points.dtype).to_device(points.device), points.dtype, copy=False)
    if array.shape != (wanted := points.shape[1:] * ndim):
        raise ValueError(f"{name} must have the shape {wanted}, one for each coordinate, not {array.shape}")
    return array


def _weights(w: Any, points: Array) -> Array | None:
    if w is None:
        return None
    weights = _parameter("Weights", w, points)
    if utility.any(weights < 0):
        raise ValueError("Input weights should be all non-negative")
    return weights


def _total_weight(points: Array, weights: Array | None) -> Array | int:
    return points.shape[1] if weights is None else statistical.sum(weights)


def _weighted_sums(x: Array, weights: Array | None) -> Array:
    return statistical.sum(x if weights is None else x * weights, axis=1, keepdims=True)


def sqeuclidean(a: Array, b: Array, w: Any = None) -> Metric:
    return Metric([Sums("square", a, b, _weights(w, a))])


def euclidean(a: Array, b: Array, w: Any = None) -> Metric:
    return Metric(sqeuclidean(a, b, w).sums, sqrt)


def cityblock(a: Array, b: Array, w: Any = None) -> Metric:
    return Metric([Sums("absolute", a, b, _weights(w, a))])


def chebyshev(a: Array, b: Array, w: Any = None) -> Metric:
    weights = _weights(w, a)
    return Metric([Sums("greatest", a, b, None if weights is None else astype(weights > 0, a.dtype))])


def minkowski(a: Array, b: Array, p: float = 2.0, w: Any = None) -> Metric:
    if not (p := float(p)) > 0:
        raise ValueError("p must be greater than 0")
    if simpler := {1: cityblock, 2: euclidean, inf: chebyshev}.get(p):
        return simpler(a, b, w)
    return Metric([Sums("power", a, b, _weights(w, a), p)], lambda total: total ** (1 / p))


def canberra(a: Array, b: Array, w: Any = None) -> Metric:
    return Metric([Sums("canberra", a, b, _weights(w, a))])


def braycurtis(a: Array, b: Array, w: Any = None) -> Metric:
    (gaps,) = cityblock(a, b, w).sums
    return Metric([gaps, replace(gaps, b=-b)], lambda gap, size: gap / size)


def hamming(a: Array, b: Array, w: Any = None) -> Metric:
    weights = _weights(w, a)
    return Metric([Sums("differs", a, b, weights)], lambda total: total / _total_weight(a, weights))


def cosine(a: Array, b: Array, w: Any = None) -> Metric:
    """Half the squared distance between unit vectors, which keeps its digits where the angle is small."""
    weights = _weights(w, a)

    def unit(x: Array) -> Array:
        scaled = x / statistical.max(abs(x), axis=1, keepdims=True, initial=0)
        return scaled / sqrt(_weighted_sums(scaled * scaled, weights))

    return Metric([Sums("square", unit(a), unit(b), weights)], lambda total: minimum(total / 2, 2))


def correlation(a: Array, b: Array, w: Any = None) -> Metric:
    weights = _weights(w, a)
    a, b = (x - _weighted_sums(x, weights) / _total_weight(x, weights) for x in (a, b))
    return cosine(a, b, weights)


def _all_points(a: Array, b: Array) -> Array:
    return a if a is b else concat([a, b])


def seuclidean(a: Array, b: Array, V: Any = None) -> Metric:
    variances = statistical.var(_all_points(a, b), axis=0, correction=1) if V is None else _parameter("V", V, a)
    return Metric([Sums("square", a, b, 1 / variances)], sqrt)


def mahalanobis(a: Array, b: Array, VI: Any = None) -> Metric:
    points = _all_points(a, b)
    count, mean = points.shape[0], statistical.mean(points, axis=0)
    if VI is None and count <= a.shape[1]:
        raise ValueError(f"The number of observations ({count}) is too small; the covariance matrix is singular")
    inverse = inv((points - mean).T @ (points - mean) / (count - 1)) if VI is None else _parameter("VI", VI, a, 2)
    values, axes = eigh((inverse + inverse.T) / 2)
    # A point that is not finite must not spoil the others through the mean.
    mean = where(abs(mean) < inf, mean, 0)
    # A singular matrix has eigenvalues that round to just below 0.
    rounding = 8 * float(np.finfo(a.dtype).eps) * statistical.max(values, initial=0)
    values = where(values > -rounding, maximum(values, 0), nan)
    return Metric([Sums("square", (a - mean) @ axes, (b - mean) @ axes, values)], sqrt)


def jensenshannon(a: Array, b: Array) -> Metric:
    def shares(x: Array) -> Array:
        total = _weighted_sums(x, None)
        return where(total == 0, -1, x / total)

    return Metric([Sums("divergence", shares(a), shares(b))], lambda total: sqrt(maximum(total, 0) / 2))


def _of_truth_values(formula: Callable[..., Array]) -> Callable[..., Metric]:
    """A metric from the weights of the coordinates that are true in both points, the first, the second and neither."""

    def metric(a: Array, b: Array, w: Any = None) -> Metric:
        weights = _weights(w, a)
        firsts, seconds = ([astype(x != 0, x.dtype), astype(x == 0, x.dtype)] for x in (a, b))
        return Metric([Sums("product", first, second, weights) for first in firsts for second in seconds], formula)

    return metric


def _share(part: Array, whole: Array) -> Array:
    return where(part == 0, 0, part / whole)


_METRICS: dict[str, Callable[..., Metric]] = {
    "braycurtis": braycurtis,
    "canberra": canberra,
    "chebyshev chebychev cheby cheb ch": chebyshev,
    "cityblock cblock cb c": cityblock,
    "correlation co": correlation,
    "cosine cos": cosine,
    "dice": _of_truth_values(lambda tt, tf, ft, ff: (tf + ft) / (2 * tt + tf + ft)),
    "euclidean euclid eu e": euclidean,
    "hamming matching hamm ha h": hamming,
    "jaccard jacc ja j": _of_truth_values(lambda tt, tf, ft, ff: _share(tf + ft, tt + tf + ft)),
    "jensenshannon js": jensenshannon,
    "mahalanobis mahal mah": mahalanobis,
    "minkowski pnorm mi m": minkowski,
    "rogerstanimoto": _of_truth_values(lambda tt, tf, ft, ff: 2 * (tf + ft) / (tt + ff + 2 * (tf + ft))),
    "russellrao": _of_truth_values(lambda tt, tf, ft, ff: (tf + ft + ff) / (tt + tf + ft + ff)),
    "seuclidean se s": seuclidean,
    "sokalsneath": _of_truth_values(lambda tt, tf, ft, ff: 2 * (tf + ft) / (tt + 2 * (tf + ft))),
    "sqeuclidean sqeuclid sqe": sqeuclidean,
    "yule": _of_truth_values(lambda tt, tf, ft, ff: _share(2 * tf * ft, tt * ff + tf * ft)),
}
_BY_NAME = {name: metric for names, metric in _METRICS.items() for name in names.split()}


def metric_between(metric: Any, first: Any, second: Any, options: dict[str, Any]) -> Metric:
    """A user's metric between the rows of two arrays, which may be the same object."""
    if callable(metric):
        raise UnsupportedError("metric must be a name: a Python function cannot run on the GPU")
    if not isinstance(metric, str):
        raise TypeError(f"metric must be a string identifier, not {type(metric).__name__}")
    if (function := _BY_NAME.get(metric.lower())) is None:
        raise ValueError(f"Unknown Distance Metric: {metric}")
    if unknown := options.keys() - list(inspect.signature(function).parameters)[2:]:
        raise TypeError(f"the metric {metric!r} got an unexpected keyword argument {min(unknown)!r}")
    a, b = as_arrays(first) * 2 if first is second else as_arrays(first, second)
    if a.ndim != 2 or b.ndim != 2:
        raise ValueError(f"points must be the rows of 2-dimensional arrays, but the shapes are {a.shape} and {b.shape}")
    if a.shape[1] != b.shape[1]:
        raise ValueError(f"the points must have the same number of columns, but the shapes are {a.shape} and {b.shape}")
    if (dtype := dtypes.floating(dtypes.promote(a.dtype, b.dtype))).kind == "c":
        raise TypeError(f"distances are between real points, not {dtype}")
    # float32 would round different labels to one, and high powers leave its range.
    has_long_labels = function is hamming and any(x.dtype.kind in "iu" and x.dtype.itemsize > 2 for x in (a, b))
    working = dtypes.float64 if has_long_labels or 4 < float(options.get("p", 2)) < inf else dtype
    converted = astype(a, working, copy=False)
    sums, finish = function(converted, converted if a is b else astype(b, working, copy=False), **options)
    return Metric(sums, lambda *totals: astype(finish(*totals), dtype, copy=False))
