"""Differences, derivatives and integrals of sampled functions."""

import operator
from typing import Any

import numpy as np

from .._array.arguments import as_array, as_arrays
from .._array.array import Array, wrap
from .._core import dtypes, layout, memory
from .._core.dtypes import NUMBER_TYPES
from .._core.errors import UnsupportedError
from .._core.layout import Axes
from .._standard import statistical
from .._standard.manipulation import concat, reshape
from .operands import ArrayLike, along, beside, cast, flat, unrounded, unrounded_dtype
from .shapes import ndim

__all__ = ["ediff1d", "gradient", "trapezoid"]


def ediff1d(ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None) -> Array:
    """The differences between neighbours in the flattened array, after `to_begin` and before `to_end`."""
    x = flat(as_array(ary))

    def end(name: str, given: ArrayLike | None) -> list[Array]:
        if given is None:
            return []
        extra = beside(x, given)
        if not np.can_cast(extra.dtype, x.dtype, "same_kind"):
            raise TypeError(f"dtype of `{name}` must be compatible with input `ary` under the `same_kind` rule")
        return [flat(cast(extra, x.dtype))]

    parts = [*end("to_begin", to_begin), x[1:] - x[:-1], *end("to_end", to_end)]
    return concat(parts) if len(parts) > 1 else parts[0]


def _spacing(given: ArrayLike, f: Array, axis: int) -> Any:
    """The distance between samples as a number or a 0-d array, or the distances between coordinates as a column."""
    if type(given) in (int, float):
        return given
    spacing = beside(f, given)
    if spacing.dtype.kind == "c":
        raise UnsupportedError("complex distances are not supported")
    if spacing.ndim > 1:
        raise ValueError(f"distances must be either scalars or 1d, not of shape {spacing.shape}")
    if spacing.ndim:
        if spacing.size != f.shape[axis]:
            raise ValueError(
                f"when 1d, distances must match the length of the corresponding dimension, {f.shape[axis]}, "
                f"but there are {spacing.size}"
            )
        # Subtracted before they are rounded to the precision of the samples.
        points = unrounded(spacing)
        spacing = reshape(points[1:] - points[:-1], (-1,) + (1,) * (f.ndim - 1))
    return cast(spacing, dtypes.real_of(unrounded_dtype(f.dtype)))


def _pair(x: Array, first: int, second: int) -> Array:
    """A view of two slices of `x`, which may be the same one."""
    view = memory.as_view(x._value)
    step = view.strides[0]
    return wrap(view.restrided((2, *view.shape[1:]), ((second - first) * step, *view.strides[1:]), first * step))


def _derivative(f: Array, axis: int, spacing: Any, edge_order: int) -> Array:
    result = memory.empty_beside(f._value, f.shape, dtypes.floating(f.dtype))
    samples, slopes = (wrap(memory.as_view(each).moved(axis, 0)) for each in (f._value, result))
    last = f.shape[axis] - 1
    is_uneven = isinstance(spacing, Array) and spacing.ndim > 0

    def rise(start: Array, stop: Array) -> Array:
        return unrounded(stop) - unrounded(start)

    def at_edges(inset: int) -> tuple[Array, Any]:
        """The slopes and the lengths of the two intervals that lie this far from the edges."""
        run = _pair(spacing, inset, last - 1 - inset) if is_uneven else spacing
        return rise(_pair(samples, inset, last - 1 - inset), _pair(samples, inset + 1, last - inset)) / run, run

    if is_uneven:
        # The slopes on either side, each weighted by the other's length.
        before, after, middle = spacing[:-1], spacing[1:], samples[1:-1]
        span = before + after
        earlier, later = rise(samples[:-2], middle) / before, rise(middle, samples[2:]) / after
        slopes[1:-1] = earlier * (after / span) + later * (before / span)
    else:
        slopes[1:-1] = rise(samples[:-2], samples[2:]) / (2.0 * spacing)
    outer, near = at_edges(0)
    if edge_order == 2:
        inner, far = at_edges(1)
        outer = outer + (outer - inner) * (near / (near + far))
    slopes[::last] = outer
    return wrap(result)


def gradient(f: ArrayLike, *varargs: ArrayLike, axis: Axes = None, edge_order: int = 1) -> Any:
    """The derivative along each axis, by central differences inside and one-sided ones at the edges.

    `varargs` holds one distance between samples for all axes, or for each axis a distance or the samples' coordinates.
    Several derivatives come back as a tuple. Unlike in NumPy, integers give the default float.
    """
    x = as_array(f)
    axes = layout.as_axes(axis, x.ndim)
    if x.dtype is dtypes.bool_:
        raise TypeError("gradient is not supported for bool: booleans have no differences")
    if len(varargs) <= 1 and not (varargs and ndim(varargs[0])):
        varargs = (varargs or (1.0,)) * len(axes)
    if len(varargs) != len(axes):
        raise TypeError(f"invalid number of arguments: {len(varargs)} spacings for {len(axes)} axes")
    spacings = [_spacing(given, x, each) for given, each in zip(varargs, axes)]
    if edge_order not in (1, 2):
        raise ValueError(f"'edge_order' must be 1 or 2, not {edge_order}")
    if any(x.shape[each] <= edge_order for each in axes):
        raise ValueError(
            f"Shape of array too small to calculate a numerical gradient, at least (edge_order + 1) elements are "
            f"required, but the shape is {x.shape}"
        )
    slopes = tuple(_derivative(x, each, spacing, edge_order) for each, spacing in zip(axes, spacings))
    return slopes[0] if len(slopes) == 1 else slopes


def trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: ArrayLike = 1.0, axis: int = -1) -> Array:
    """The integral along `axis` by the trapezoidal rule, over points `x` or else points `dx` apart."""
    is_number = x is None and type(dx) in NUMBER_TYPES
    heights, grid = (as_array(y), dx) if is_number else as_arrays(y, dx if x is None else x)
    axis = layout.as_axis(axis, heights.ndim) - heights.ndim
    dtype = dtypes.floating(dtypes.common([heights.dtype, type(grid) if is_number else grid.dtype]))

    def neighbours(samples: Array) -> list[Array]:
        own = layout.as_axis(axis, samples.ndim)
        return [unrounded(samples[along(own, part)]) for part in (slice(1, None), slice(-1))]

    if x is not None:
        grid = operator.sub(*neighbours(grid[(..., *[None] * (-1 - axis))] if grid.ndim == 1 else grid))
    return cast(statistical.sum(operator.add(*neighbours(heights)) * grid, axis=axis) * 0.5, dtype)
