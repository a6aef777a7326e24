"""Distances between all pairs of points, and each point's nearest neighbours."""

import operator
from dataclasses import replace
from math import inf, isqrt
from typing import Any

from ..._array.array import Array
from ..._array.outputs import delivered
from ..._core import dtypes
from ..._core.distance_terms import BLOCK_UNIT
from ..._core.errors import UnsupportedError
from ..._standard import statistical
from ..._standard.creation import arange, empty, full
from ..._standard.data_types import astype
from ..._standard.indexing import take_along_axis
from ..._standard.manipulation import concat, reshape
from ..._standard.searching import where
from ..._standard.sorting import argsort, sort
from .metrics import Metric, metric_between
from .sums import Sums

# The distances that `nearest` holds at once, and the terms that it gives one launch.
_MAX_HELD = 1 << 24
_MAX_TERMS = 1 << 36
# The terms that one thread adds up for a block's minimum, times the 16 threads across a tile.
_MAX_BLOCK_TERMS = 1 << 18
# `_least` narrows a row down by groups of this many.
_GROUP = 16


def _finished(metric: Metric, condensed: bool, out: Array | None) -> Array:
    result = metric.finish(*(each.all(condensed) for each in metric.sums))
    if out is not None and out.shape != result.shape:
        raise ValueError(f"Output array has incorrect shape: {out.shape} where {result.shape} is needed")
    return delivered(result, out)


def cdist(XA: Array, XB: Array, metric: str = "euclidean", *, out: Array | None = None, **kwargs: Any) -> Array:
    """The matrix of distances from each row of `XA` to each row of `XB`, in their floating dtype.

    `metric` is any of SciPy's names, and `p`, `w`, `V` and `VI` are as in SciPy.
    """
    return _finished(metric_between(metric, XA, XB, kwargs), False, out)


def pdist(X: Array, metric: str = "euclidean", *, out: Array | None = None, **kwargs: Any) -> Array:
    """The distances between the rows of `X`: the part of `cdist(X, X)` above the diagonal, row after row."""
    return _finished(metric_between(metric, X, X, kwargs), True, out)


def _members(blocks: Array, size: int, places: Array) -> Array:
    """The positions, in whole rows, of `places` in rows that hold only these `blocks`."""
    return take_along_axis(blocks, places // size, axis=1) * size + places % size


def _least(rows: Array, k: int) -> Array:
    """The positions of each row's `k` least, in order, and among equals the first. No row holds NaN.

    They lie in the `k` groups with the least minima, so a long row is never sorted.
    """
    count, length = rows.shape
    if length <= 2 * _GROUP * k:
        return argsort(rows, axis=1)[:, :k]
    if spare := -length % _GROUP:
        rows = concat([rows, full((count, spare), inf, dtype=rows.dtype, device=rows.device)], axis=1)
    groups = sort(_least(statistical.min(reshape(rows, (count, -1, _GROUP)), axis=2), k), axis=1)
    columns = reshape(groups[:, :, None] * _GROUP + arange(_GROUP, device=rows.device), (count, -1))
    return take_along_axis(columns, _least(take_along_axis(rows, columns, axis=1), k), axis=1)


def _block_size(count: int, depth: int, k: int) -> int:
    """The points in a block, such that there are about as many blocks as points in `k` of them; or 0 for none."""
    units = min(isqrt(count // k) // BLOCK_UNIT + 1, _MAX_BLOCK_TERMS // (BLOCK_UNIT * max(depth, 1)))
    return units * BLOCK_UNIT if depth and 2 * k * units * BLOCK_UNIT <= count else 0


def _nearest(sums: Sums, k: int, block: int) -> tuple[Array, Array]:
    if not block:
        distances = sums.all()
        distances = where(distances == distances, distances, inf)
        places = _least(distances, k)
        return take_along_axis(distances, places, axis=1), places
    blocks = sort(_least(sums.block_minima(block), k), axis=1)
    distances = sums.in_blocks(block, astype(blocks, dtypes.int32))
    places = _least(distances, k)
    return take_along_axis(distances, places, axis=1), _members(blocks, block, places)


def nearest(queries: Array, points: Array, k: int = 1, metric: str = "euclidean", **kwargs: Any) -> tuple[Array, Array]:
    """For each row of `queries`, the distances to the `k` nearest rows of `points`, and those rows' indices.

    Both results have the shape `(len(queries), k)`, with the nearest first, and among equals the lowest index. The
    search is exact, and never holds the whole matrix of distances. A distance of NaN counts as infinite. The metrics
    are those of `cdist`, except "braycurtis" and those of truth values.
    """
    (sums, *others), finish = metric_between(metric, queries, points, kwargs)
    if others:
        raise UnsupportedError(f"nearest does not support the metric {metric!r}; use cdist and argpartition")
    k, total, (count, depth) = operator.index(k), sums.a.shape[0], sums.b.shape
    if not 1 <= k <= count:
        raise ValueError(f"k must be from 1 to the number of points, {count}, not {k}")
    block = _block_size(count, depth, k)
    held = max(count // block, k * block) if block else count
    step = max(min(_MAX_HELD // held, _MAX_TERMS // max(sums.b.size, 1)), 1)
    # Each step would otherwise lay out strided points anew.
    sums = replace(sums, b=reshape(reshape(sums.b, (-1,)), sums.b.shape))
    found, indices = (empty((total, k), dtype=each, device=sums.a.device) for each in (sums.a.dtype, dtypes.int64))
    for start in range(0, total, step):
        rows = slice(start, start + step)
        found[rows], indices[rows] = _nearest(replace(sums, a=sums.a[rows]), k, block)
    return where(found == inf, inf, finish(found)), indices
