"""The NumPy twins of the kernels in shaders/distance."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .._core.distance_terms import Term
from .._core.values import HostArray, Value, View
from .support import array_of, primitive, result_like

# Terms at a time, so that the temporaries stay in cache.
_TERMS = 1 << 16


def _divergence(a: HostArray, b: HostArray) -> Any:
    middle = (a + b) / 2
    total = sum(np.where(each == 0, 0, each * np.log(each / middle)) for each in (a, b))
    return np.where((a < 0) | (b < 0), np.inf, total)


_PARTS: dict[Term, Callable[[HostArray, HostArray], Any]] = {
    "square": lambda a, b: np.square(a - b),
    "absolute": lambda a, b: abs(a - b),
    "greatest": lambda a, b: abs(a - b),
    "power": lambda a, b: abs(a - b),
    "product": np.multiply,
    "differs": lambda a, b: (a != b).astype(a.dtype),
    "canberra": lambda a, b: np.where((a == 0) & (b == 0), 0, abs(a - b) / (abs(a) + abs(b))),
    "divergence": _divergence,
}


def _distances(a: HostArray, b: HostArray, weights: Value | None, term: Term, exponent: float) -> Any:
    """Coordinates lie along the first axis, and the other two broadcast."""
    parts = _PARTS[term](a, b)
    if term == "power":
        parts **= exponent
    if weights is not None:
        parts *= array_of(weights)[:, None, None]
    return parts.max(axis=0) if term == "greatest" else parts.sum(axis=0)


def _strips(a: Value, b: Value, weights: Value | None, term: Term, exponent: float) -> Iterator[HostArray]:
    """The matrix of distances, a few rows at a time."""
    first, second = array_of(a).T[:, :, None], np.ascontiguousarray(array_of(b).T)[:, None, :]
    height, width = max(_TERMS // b.size, 1), max(_TERMS // b.shape[1], 64)
    for top in range(0, a.shape[0], height):
        rows, lefts = first[:, top : top + height], range(0, b.shape[0], width)
        yield np.hstack([_distances(rows, second[..., left : left + width], weights, term, exponent) for left in lefts])


@primitive
def pair_distances(a: Value, b: Value, weights: Value | None, term: Term, exponent: float, condensed: bool) -> View:
    strips = _strips(a, b, weights, term, exponent)
    if not condensed:
        return result_like(a, np.vstack(list(strips)))
    rows = (row for strip in strips for row in strip)
    return result_like(a, np.concatenate([row[index + 1 :].copy() for index, row in enumerate(rows)]))


@primitive
def block_minima(a: Value, b: Value, weights: Value | None, term: Term, exponent: float, block: int) -> View:
    starts = np.arange(0, b.shape[0], block)
    minima = [np.fmin.reduceat(strip, starts, axis=1) for strip in _strips(a, b, weights, term, exponent)]
    return result_like(a, np.fmin(np.vstack(minima), np.inf))


@primitive
def block_distances(
    a: Value, b: Value, weights: Value | None, term: Term, exponent: float, block: int, chosen: Value
) -> View:
    columns = (array_of(chosen)[..., None] * block + np.arange(block)).reshape(a.shape[0], -1)
    out = np.empty(columns.shape, a.dtype)
    height = max(_TERMS // (columns.shape[1] * a.shape[1]), 1)
    for top in range(0, a.shape[0], height):
        rows = slice(top, top + height)
        points = np.ascontiguousarray(np.moveaxis(array_of(b)[np.minimum(columns[rows], b.shape[0] - 1)], -1, 0))
        out[rows] = _distances(array_of(a)[rows].T[:, :, None], points, weights, term, exponent)
    return result_like(a, np.where(columns < b.shape[0], np.fmin(out, np.inf), np.inf))
