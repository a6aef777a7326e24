"""Filters that choose one element of each window: the least, the greatest, or one of any rank."""

import operator
import warnings
from collections.abc import Callable
from typing import Literal

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, elementwise
from ..._core.dtypes import DType
from .arguments import (
    ArrayLike,
    Axes,
    Integers,
    Modes,
    chosen_axes,
    footprint_window,
    for_each_axis,
    on_host,
    real_image,
)
from .results import Destination, Output, computed_as, double, real_cval, working_dtype
from .runs import Run, box_runs, line_run, over_runs
from .sliding import combined, ranked

__all__ = [
    "maximum_filter",
    "maximum_filter1d",
    "median_filter",
    "minimum_filter",
    "minimum_filter1d",
    "percentile_filter",
    "rank_filter",
]

Extreme = Literal["minimum", "maximum"]


def _holding(dtype: DType, boundary: str, cval: float) -> tuple[DType, float]:
    """The dtype in which the elements are compared with the constant, and that constant."""
    cval = real_cval(cval)
    if boundary != "constant":
        return dtype, 0
    if dtype.kind == "f":
        return dtype, cval
    fits = not cval % 1 and (cval in (0, 1) if dtype.kind == "b" else dtypes.holds(dtype, int(cval)))
    return dtype if fits else double(), cval


def _of_boxes(which: Extreme, image: Array, runs: list[Run], output: Output, cval: float) -> Array:
    destination = Destination(output, image.shape, image.dtype)
    x = image
    for run in runs:
        working, fill = _holding(x.dtype, run.boundary, cval)
        x = over_runs(x, which, run, fill, working, destination.dtype)
    return destination.deliver(x, unless=image)


def _warn_if_both(size: Integers | None, footprint: ArrayLike) -> None:
    if size is not None and footprint is not None:
        warnings.warn("ignoring size because footprint is set", UserWarning, stacklevel=4)


def extremes(
    which: Extreme,
    input: ArrayLike,
    size: Integers | None,
    footprint: ArrayLike,
    structure: ArrayLike,
    output: Output,
    mode: Modes,
    cval: float,
    origin: Integers,
    axes: Axes,
    flipped: bool = False,
) -> Array:
    """The heights of a `structure` are taken away before a minimum, and added before a maximum."""
    _warn_if_both(size, footprint)
    x = real_image(input)
    heights = None if structure is None else on_host(structure).astype(np.float64)
    if footprint is not None:
        footprint = on_host(footprint) != 0
        if not footprint.any():
            raise ValueError("All-zero footprint is not supported.")
        size = footprint.shape
    elif heights is not None:
        footprint = np.ones(heights.shape, bool)
    elif size is None:
        raise RuntimeError("no footprint provided: give size or footprint")
    if heights is None and (footprint is None or footprint.all()):
        assert size is not None
        return _of_boxes(which, x, box_runs(size, origin, mode, chosen_axes(axes, x.ndim), flipped), output, cval)

    destination = Destination(output, x.shape, x.dtype)
    window = footprint_window(x.shape, footprint, "footprint", axes, origin, mode, flipped)
    working, fill = _holding(x.dtype, window.boundary, cval)
    if heights is not None:
        if heights.shape != footprint.shape:
            raise RuntimeError(f"structure array has incorrect shape: {heights.shape}, not {footprint.shape}")
        heights = heights[footprint][:: -1 if flipped else 1] * (-1 if which == "minimum" else 1)
        working, heights = (working_dtype(x.dtype, destination.dtype), heights) if heights.any() else (working, None)
    return destination.deliver(
        computed_as(
            lambda to: combined(x._value, window, which, heights, fill, working, to), working, destination.dtype
        )
    )


def minimum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The least of the `size` elements around each, along `axis`. A NaN among them gives NaN."""
    x = real_image(input)
    return _of_boxes("minimum", x, [line_run(x, size, axis, origin, mode)], output, cval)


def maximum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The greatest of the `size` elements around each, along `axis`. A NaN among them gives NaN."""
    x = real_image(input)
    return _of_boxes("maximum", x, [line_run(x, size, axis, origin, mode)], output, cval)


def minimum_filter(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The least element in the box of `size`, or under `footprint`, around each. A NaN there gives NaN."""
    return extremes("minimum", input, size, footprint, None, output, mode, cval, origin, axes)


def maximum_filter(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The greatest element in the box of `size`, or under `footprint`, around each. A NaN there gives NaN."""
    return extremes("maximum", input, size, footprint, None, output, mode, cval, origin, axes)


def _of_rank(
    rank_among: Callable[[int], int],
    input: ArrayLike,
    size: Integers | None,
    footprint: ArrayLike,
    output: Output,
    mode: Modes,
    cval: float,
    origin: Integers,
    axes: Axes,
) -> Array:
    _warn_if_both(size, footprint)
    x = real_image(input)
    axes = chosen_axes(axes, x.ndim)
    if footprint is None and size is None:
        raise RuntimeError("no footprint or filter size provided")
    footprint = np.ones(for_each_axis(size, len(axes), "size"), bool) if footprint is None else on_host(footprint) != 0
    count = int(footprint.sum())
    rank = rank_among(count)
    if not -count <= rank < count:
        raise RuntimeError(f"rank not within filter footprint size: {rank} of {count}")
    rank %= count
    # Here a footprint's dimensions follow the array's axes, but a box's would follow `axes`.
    if rank in (0, count - 1) and list(axes) == sorted(axes):
        return extremes("maximum" if rank else "minimum", x, None, footprint, None, output, mode, cval, origin, axes)
    window = footprint_window(x.shape, footprint, "footprint", axes, origin, mode)
    destination = Destination(output, x.shape, x.dtype)
    working, fill = _holding(x.dtype, window.boundary, cval)
    return destination.deliver(wrap(ranked(elementwise.as_dtype(x._value, working), window, rank, fill)))


def rank_filter(
    input: ArrayLike,
    rank: int,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The element of each window that sorting would put at `rank`, which may count from the end. NaN sorts last."""
    rank = operator.index(rank)
    return _of_rank(lambda _: rank, input, size, footprint, output, mode, cval, origin, axes)


def median_filter(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The middle element of each window, or the upper of the two in the middle. NaN sorts last."""
    return _of_rank(lambda count: count // 2, input, size, footprint, output, mode, cval, origin, axes)


def percentile_filter(
    input: ArrayLike,
    percentile: float,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The element at a percentile of each window, without interpolation. A negative one counts down from 100."""
    share = float(percentile) + (100 if percentile < 0 else 0)
    if not 0 <= share <= 100:
        raise RuntimeError(f"invalid percentile: {percentile} is not from -100 to 100")
    return _of_rank(
        lambda count: min(int(count * share / 100), count - 1), input, size, footprint, output, mode, cval, origin, axes
    )
