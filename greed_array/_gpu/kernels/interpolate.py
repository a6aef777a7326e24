"""Piecewise linear interpolation: a binary search and a step along a line, one thread to a point."""

from ..._core.values import Value, View
from ..context import Context

_THREADS = 256


def interpolate(gpu: Context, points: Value, knots: Value, heights: Value, ends: Value | None) -> View:
    """`ends` holds the values before the first knot and after the last. All have one real dtype, and none is empty."""
    points, knots, heights = (gpu.contiguous(each) for each in (points, knots, heights))
    outer = heights if ends is None else gpu.contiguous(ends)
    out = gpu.empty(points.shape, points.dtype)
    gpu.kernel("search/interpolate", T=points.dtype).launch(
        -(-out.size // _THREADS),
        [points, knots, heights, outer, out],
        *(out.size, points.offset, knots.size, knots.offset, heights.offset),
        *(outer.offset, outer.offset + outer.size - 1),
    )
    return out
