"""Measurements of the elements that have each label.

Without `labels` they measure the whole input, and without `index` all elements whose label is positive.
"""

from collections.abc import Callable
from itertools import pairwise
from math import nan
from typing import Any

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, elementwise, layout, memory
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._ops.binning import bin_counts, bin_totals
from ..._standard.creation import arange, asarray, full
from ..._standard.elementwise import conj, isnan, sqrt
from ..._standard.searching import where
from ..._standard.sorting import argsort, searchsorted
from ..._standard.statistical import cumulative_sum
from .arguments import ArrayLike, on_host, placed, real_image
from .groups import Groups, flat
from .results import cast, double

__all__ = [
    "center_of_mass",
    "extrema",
    "find_objects",
    "histogram",
    "labeled_comprehension",
    "maximum",
    "maximum_position",
    "mean",
    "median",
    "minimum",
    "minimum_position",
    "standard_deviation",
    "sum",
    "sum_labels",
    "value_indices",
    "variance",
]


def _precise(x: Array) -> Array:
    real = dtypes.float64 if dtypes.real_of(x.dtype) is dtypes.float64 else double()
    return cast(x, dtypes.complex_of(real) if x.dtype.kind == "c" else real)


def _coordinates(like: Array, shape: Shape, axis: int) -> Array:
    return wrap(elementwise.ramp(like.device, shape, placed([1], [axis], [0] * len(shape))))


def sum_labels(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The sum of the elements with each label in `index`."""
    groups = Groups(input, labels, index)
    values = groups.values
    if groups.is_single and values.dtype.kind in "biu":
        return groups.pick(groups.totals("add", cast(values, dtypes.summed(values.dtype))))
    sums = groups.pick(groups.totals("add", _precise(values)))
    return cast(sums, values.dtype) if groups.is_single else sums


def sum(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The older name of `sum_labels`."""
    return sum_labels(input, labels, index)


def _means(groups: Groups, terms: Array) -> Array:
    return groups.totals("add", terms) / groups.sizes


def mean(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The mean of the elements with each label in `index`, or NaN where there are none."""
    groups = Groups(input, labels, index)
    return groups.pick(_means(groups, _precise(groups.values)))


def variance(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The variance of the elements with each label in `index`, or NaN where there are none."""
    groups = Groups(input, labels, index)
    deviations = _precise(groups.values) - groups.spread(_means(groups, _precise(groups.values)))
    return groups.pick(_means(groups, deviations * conj(deviations)))


def standard_deviation(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The square root of `variance`."""
    return sqrt(variance(input, labels, index))


def _extremes(groups: Groups, greatest: bool) -> Array:
    """Among several groups SciPy sorts, so a minimum passes over NaN, and an empty group gives 0."""
    if groups.is_single and not groups.pick(groups.sizes):
        raise ValueError("no element has the label, so there is no least or greatest one")
    skips_nan = not groups.is_single and groups.values.dtype.kind == "f"
    totals = groups.totals("maximum" if greatest else "fmin" if skips_nan else "minimum", groups.values)
    return where(groups.sizes > 0, totals, full((), 0, dtype=totals.dtype, device=totals.device))


def _positions(groups: Groups, extremes: Array, last: bool) -> Any:
    values, targets = groups.values, groups.spread(extremes)
    matches = (values == targets) | (isnan(values) & isnan(targets))
    order = arange(values.size, dtype=dtypes.counting(values.size), device=values.device)
    found = wrap(
        bin_totals("maximum" if last else "minimum", where(matches, groups.bins, -1)._value, order._value, groups.count)
    )
    found = where(groups.sizes > 0, found, 0)
    return groups.as_tuples(
        [
            found // stride % max(extent, 1)
            for extent, stride in zip(groups.shape, layout.contiguous_strides(groups.shape))
        ]
    )


def minimum(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The least of the elements with each label in `index`."""
    groups = Groups(input, labels, index)
    return groups.pick(_extremes(groups, False))


def maximum(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The greatest of the elements with each label in `index`."""
    groups = Groups(input, labels, index)
    return groups.pick(_extremes(groups, True))


def minimum_position(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Any:
    """The position of the first least element as a tuple, or a list of them for a sequence `index`."""
    groups = Groups(input, labels, index)
    return _positions(groups, _extremes(groups, False), False)


def maximum_position(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Any:
    """The position of the first greatest element as a tuple; for a sequence `index`, a list of each label's last."""
    groups = Groups(input, labels, index)
    return _positions(groups, _extremes(groups, True), not groups.is_single)


def extrema(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> tuple[Array, Array, Any, Any]:
    """`minimum`, `maximum`, `minimum_position` and `maximum_position`."""
    groups = Groups(input, labels, index)
    least, greatest = _extremes(groups, False), _extremes(groups, True)
    positions = _positions(groups, least, False), _positions(groups, greatest, not groups.is_single)
    return groups.pick(least), groups.pick(greatest), *positions


def median(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The median of the elements with each label in `index`, or NaN where there are none."""
    groups = Groups(input, labels, index)
    values = groups.values
    dtype = values.dtype if values.dtype.kind in "fc" else double()
    if not values.size:
        return full(groups.chosen.shape, nan, dtype=dtype, device=values.device)
    order = groups.in_order(argsort(values))
    sizes, ends = groups.pick(groups.sizes), groups.pick(cumulative_sum(groups.sizes))
    low, high, last = (
        cast(values[order[ends - 1 - back]], dtype) for back in (sizes // 2, where(sizes > 0, (sizes - 1) // 2, 0), 0)
    )
    return where((sizes == 0) | (isnan(last) & groups.is_single), nan, (low + high) / 2)


def center_of_mass(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Any:
    """The mean position, weighted by the elements, as a tuple of floats; or a list of them for a sequence `index`."""
    groups = Groups(input, labels, index)
    masses = groups.totals("add", _precise(groups.values))
    image = wrap(memory.reshaped(groups.values._value, groups.shape))
    moments = (_precise(image) * _coordinates(image, image.shape, axis) for axis in range(image.ndim))
    return groups.as_tuples([groups.totals("add", flat(each)) / masses for each in moments])


def histogram(
    input: ArrayLike, min: float, max: float, bins: int, labels: ArrayLike = None, index: ArrayLike = None
) -> Any:
    """The counts in `bins` equal bins from `min` to `max`.

    For a sequence `index` it returns a list of them, with None for a label that no element has.
    """
    if labels is None and index is not None:
        raise ValueError("index without defined labels")
    if not float(min) <= float(max):
        raise ValueError(f"the range of the bins must not decrease, as that from {min} to {max} does")
    groups = Groups(real_image(input), labels, index)
    values = _precise(groups.values)
    edges = np.linspace(float(min), float(max), bins + 1)
    places = searchsorted(asarray(edges[1:-1], dtype=values.dtype, device=values.device), values, "right")
    counted = (groups.bins >= 0) & (values >= float(min)) & (values <= float(max))
    cells = where(counted, cast(groups.bins, dtypes.int64) * bins + places, -1)
    table = wrap(memory.reshaped(bin_counts(cells._value, groups.count * bins), (groups.count, bins)))
    if index is None:
        return table[0, :]
    sizes = on_host(groups.sizes)
    rows = [table[each, :] if sizes[each] else None for each in groups.chosen.ravel().tolist()]
    return rows[0] if groups.is_single else rows


def labeled_comprehension(
    input: ArrayLike,
    labels: ArrayLike,
    index: ArrayLike,
    func: Callable[..., Any],
    out_dtype: DType,
    default: Any,
    pass_positions: bool = False,
) -> Any:
    """Calls `func` with the elements of each label in `index`, and with their flat positions if `pass_positions`.

    A label that no element has gives `default`. It is one call for each label, so the other measurements are quicker.
    """
    if labels is None and index is not None:
        raise ValueError("index without defined labels")
    groups = Groups(input, labels, index)
    order = groups.in_order()
    operands = [groups.values[order], order][: 1 + bool(pass_positions)]
    bounds = [0, *on_host(cumulative_sum(groups.sizes)).tolist()]
    if index is None:
        return func(*(each[: bounds[1]] for each in operands))
    result = full(groups.chosen.size, default, dtype=dtypes.canonical(out_dtype), device=order.device)
    for place, chosen in enumerate(groups.chosen.ravel().tolist()):
        if bounds[chosen] < bounds[chosen + 1]:
            result[place] = func(*(each[bounds[chosen] : bounds[chosen + 1]] for each in operands))
    return wrap(memory.reshaped(result._value, groups.chosen.shape))


def find_objects(input: ArrayLike, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """The slices of the bounding box of each label from 1 to `max_label` or the greatest, or None if it is absent."""
    labels = real_image(input)
    if labels.dtype.kind == "f" and max_label < 1:
        raise TypeError(f"labels should be integers, not {labels.dtype}")
    count = int(labels.max()) if max_label < 1 else int(max_label)
    if count < 1:
        return []
    bins = (
        cast(labels, dtypes.int64) - 1
        if labels.dtype.kind == "f" or labels.dtype.itemsize == 8
        else cast(labels, dtypes.int32) - 1
    )
    if not labels.ndim:
        return [() if int(bins) == each else None for each in range(count)]
    ends = [
        [
            on_host(wrap(bin_totals(op, bins._value, _coordinates(labels, labels.shape, axis)._value, count))).tolist()
            for axis in range(labels.ndim)
        ]
        for op in ("minimum", "maximum")
    ]
    return [
        tuple(slice(low, high + 1) for low, high in zip(lows, highs)) if highs[0] >= 0 else None
        for lows, highs in zip(zip(*ends[0]), zip(*ends[1]))
    ]


def value_indices(arr: ArrayLike, *, ignore_value: int | None = None) -> dict[int, tuple[Array, ...]]:
    """For each value in an integer array but `ignore_value`, what `nonzero(arr == value)` would give."""
    x = real_image(arr)
    if x.dtype.kind not in "iu":
        raise ValueError(f"Parameter 'arr' must be an integer array, not one of {x.dtype}")
    if not x.size:
        return {}
    order = argsort(flat(x))
    values = flat(x)[order]
    starts = [0, *on_host(arange(1, x.size, device=x.device)[values[1:] != values[:-1]]).tolist()]
    columns = [order // stride % extent for extent, stride in zip(x.shape, layout.contiguous_strides(x.shape))]
    return {
        value: tuple(column[start:stop] for column in columns)
        for value, (start, stop) in zip(on_host(values[starts]).tolist(), pairwise([*starts, x.size]))
        if value != ignore_value
    }
