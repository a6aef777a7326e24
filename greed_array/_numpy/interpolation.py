"""Piecewise linear interpolation."""

from collections.abc import Callable
from functools import cache

import numpy as np

from .._array.arguments import as_arrays
from .._array.array import Array, wrap
from .._core import dtypes, placement
from .._core.values import Value, View
from .._host.support import array_of, primitive, result_like
from .._standard.manipulation import concat, stack
from .._standard.sorting import argsort
from .mathematics import from_parts
from .operands import ArrayLike, beside, cast, floating_result, picked, unrounded_dtype

__all__ = ["interp"]


@primitive
def _in_numpy(points: Value, knots: Value, heights: Value, ends: Value | None) -> View:
    left, right = (None, None) if ends is None else array_of(ends)
    found = np.interp(array_of(points), array_of(knots), array_of(heights), left, right)
    return result_like(points, np.asarray(found, heights.dtype))


@cache
def _on_gpu() -> Callable[..., View]:
    # Imported here because wgpu and Jinja take half a second to load.
    from .._gpu.kernels.interpolate import interpolate
    from .._gpu.primitive import paired

    return paired(interpolate, _in_numpy)


def _interpolated(points: Array, knots: Array, heights: Array, ends: Array | None) -> Array:
    outer = None if ends is None else ends._value
    arguments = (points._value, knots._value, heights._value, outer)
    work = 4 * points.size * knots.size.bit_length()
    executor = placement.executor_for(work, *[each for each in arguments if each is not None])
    return wrap(_in_numpy(*arguments) if executor is points.device._host else _on_gpu()(executor, *arguments))


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: ArrayLike | None = None,
    right: ArrayLike | None = None,
    period: float | None = None,
) -> Array:
    """The values at `x` of the straight lines between the points (`xp`, `fp`), for ascending `xp`.

    Beyond the ends they are `left` and `right`, by default the nearest of `fp`; with a `period` the lines repeat.
    Where NumPy always gives double precision, this gives at least the default float.
    """
    points, knots, heights = as_arrays(x, xp, fp)
    if "c" in (points.dtype.kind, knots.dtype.kind):
        raise TypeError(f"x and xp must be real, not {points.dtype} and {knots.dtype}")
    if knots.ndim != 1 or heights.ndim != 1:
        raise ValueError(f"Data points must be 1-D sequences, not of shapes {knots.shape} and {heights.shape}")
    if knots.size != heights.size:
        raise ValueError(f"fp and xp are not of the same length: {heights.size} and {knots.size}")
    if not knots.size and points.size:
        raise ValueError("array of sample points is empty")
    if period is not None and period == 0:
        raise ValueError("period must be a non-zero value")
    dtype = floating_result(points, knots, heights)
    wide = dtypes.common([dtype, *(unrounded_dtype(each.dtype) for each in (points, knots, heights))])
    real = dtypes.real_of(wide)
    points, knots, heights = beside(points, x, real), beside(points, xp, real), beside(points, fp, wide)
    if not points.size:
        return cast(points[...], dtype)

    ends = None
    if period is not None:
        span = abs(float(period))
        order = argsort(knots % span)
        points, knots, heights = points % span, picked(knots % span, order), picked(heights, order)
        knots, heights = (
            concat([knots[-1:] - span, knots, knots[:1] + span]),
            concat([heights[-1:], heights, heights[:1]]),
        )
    elif left is not None or right is not None:
        ends = stack(
            [heights[at] if end is None else beside(points, end, wide) for end, at in ((left, 0), (right, -1))]
        )
    if wide is real:
        return cast(_interpolated(points, knots, heights, ends), dtype)
    parts = (
        _interpolated(points, knots, getattr(heights, part), getattr(ends, part, None)) for part in ("real", "imag")
    )
    return cast(from_parts(*parts), dtype)
