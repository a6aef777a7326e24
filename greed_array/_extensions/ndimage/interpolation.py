"""Resampling with splines of orders 0 to 5: at given coordinates, or under a linear map."""

import warnings
from collections.abc import Iterable
from math import cos, radians, sin

import numpy as np

from ..._array.arguments import as_array
from ..._array.array import Array
from ..._core import layout
from ..._core.layout import Shape
from ..._core.resampling import Affine, Sampling
from ..._core.values import HostArray
from ..._ops.conversion import value_for
from .arguments import ArrayLike, Floats, for_each_axis, mode_name, on_host
from .results import Destination, Output, double, is_array
from .sampling import interpolated
from .splines import checked_order

__all__ = ["affine_transform", "map_coordinates", "rotate", "shift", "zoom"]


def _sampling(x: Array, shape: Shape, order: int, mode: str, axes: Iterable[int]) -> Sampling:
    if not x.ndim or not shape:
        raise RuntimeError("input and output rank must be > 0")
    mode = mode_name(mode)
    return Sampling(shape, checked_order(order), "reflect" if mode == "grid-mirror" else mode, tuple(axes))


def _numbers(argument: Floats, count: int, name: str) -> HostArray:
    numbers = on_host(for_each_axis(argument, count, name)).astype(np.float64)
    if numbers.ndim != 1:
        raise RuntimeError(f"no proper {name} provided: it should be one number, or one for each axis")
    return numbers


def map_coordinates(
    input: ArrayLike,
    coordinates: ArrayLike,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image's values at `coordinates`, whose first axis runs over the image's axes."""
    x = as_array(input)
    where = coordinates._value if isinstance(coordinates, Array) else value_for(coordinates, double(), x.device)
    if where.dtype.kind == "c":
        raise TypeError("Complex type not supported")
    sampling = _sampling(x, where.shape[1:], order, mode, range(x.ndim))
    if where.shape[0] != x.ndim:
        raise RuntimeError(f"invalid shape for coordinate array: {where.shape} should begin with {x.ndim}")
    destination = Destination(output, sampling.shape, x.dtype, x.dtype.kind == "c")
    return destination.deliver(interpolated(x, where, sampling, cval, prefilter, destination.dtype))


def _transformed(
    x: Array,
    shape: Shape,
    matrix: HostArray,
    offset: HostArray,
    shifts: HostArray,
    output: Output,
    order: int,
    mode: str,
    cval: complex,
    prefilter: bool,
    axes: Iterable[int] | None = None,
) -> Array:
    """By default, an axis that the map leaves alone, such as that of the colours, is not interpolated."""

    def is_left_alone(axis: int) -> bool:
        if axis >= len(shape) or shape[axis] > x.shape[axis] or offset[axis] + shifts[axis]:
            return False
        return (prefilter or order < 2) and matrix[axis, axis] == 1 and np.count_nonzero(matrix[axis]) == 1

    axes = [axis for axis in range(x.ndim) if not is_left_alone(axis)] if axes is None else axes
    sampling = _sampling(x, shape, order, mode, axes)
    destination = Destination(output, shape, x.dtype, x.dtype.kind == "c")
    affine = Affine(tuple(map(tuple, matrix.tolist())), tuple(offset.tolist()), tuple(shifts.tolist()))
    return destination.deliver(interpolated(x, affine, sampling, cval, prefilter, destination.dtype))


def affine_transform(
    input: ArrayLike,
    matrix: ArrayLike,
    offset: Floats = 0.0,
    output_shape: Iterable[int] | None = None,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image whose element at `i` is the input's value at `matrix @ i + offset`.

    `matrix` may also be a diagonal, or hold the offset as its last column, in homogeneous coordinates or not.
    """
    x, matrix = as_array(input), on_host(matrix).astype(np.float64)
    rank = x.ndim
    if output_shape is None:
        output_shape = output.shape if is_array(output) else x.shape
    shape = layout.as_shape(on_host(output_shape).tolist() if isinstance(output_shape, Array) else output_shape)
    if matrix.ndim not in (1, 2) or not matrix.size:
        raise RuntimeError(f"no proper affine matrix provided: its shape is {matrix.shape}")
    if matrix.shape in [(rank, rank + 1), (rank + 1, rank + 1)]:
        if len(matrix) > rank and matrix[rank].tolist() != (bottom := [0] * rank + [1]):
            raise ValueError(f"the bottom row of a homogeneous matrix should be {bottom}, not {matrix[rank].tolist()}")
        matrix, offset = matrix[:rank, :rank], matrix[:rank, rank]
    if len(matrix) != rank:
        raise RuntimeError(f"affine matrix has wrong number of rows: {len(matrix)} for {rank} axes")
    if matrix.shape[-1] != len(shape):
        raise RuntimeError(f"affine matrix has wrong number of columns: {matrix.shape[-1]} for {len(shape)} axes")
    offsets, shifts = _numbers(offset, rank, "offset"), np.zeros(len(shape))
    if matrix.ndim == 1:
        # SciPy shifts and then scales, and the rounding decides whether a coordinate at an edge is inside.
        np.divide(offsets, matrix, out=shifts, where=matrix != 0)
        offsets, matrix = np.where(matrix == 0, offsets, 0), np.diag(matrix)
    return _transformed(x, shape, matrix, offsets, shifts, output, order, mode, cval, prefilter)


def shift(
    input: ArrayLike,
    shift: Floats,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image moved by `shift` elements along each axis, which may be fractions."""
    x = as_array(input)
    offsets = -_numbers(shift, x.ndim, "shift")
    return _transformed(x, x.shape, np.eye(x.ndim), offsets, np.zeros(x.ndim), output, order, mode, cval, prefilter)


def zoom(
    input: ArrayLike,
    zoom: Floats,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> Array:
    """The image scaled by `zoom` along each axis.

    The centres of the end elements stay in place, or with `grid_mode` their outer edges.
    """
    x = as_array(input)
    shape = layout.as_shape(
        [round(extent * factor) for extent, factor in zip(x.shape, _numbers(zoom, x.ndim, "zoom").tolist())]
    )
    if grid_mode and (name := mode_name(mode)) in ("constant", "wrap"):
        warnings.warn(
            f"It is recommended to use mode = grid-{name} instead of {name} when grid_mode is True.", stacklevel=2
        )
    ends = 0 if grid_mode else 1
    scales = [(old - ends) / (new - ends) if new != ends else 1.0 for old, new in zip(x.shape, shape)]
    halves = np.full(x.ndim, 0.5 if grid_mode else 0.0)
    return _transformed(x, shape, np.diag(scales), -halves, halves, output, order, mode, cval, prefilter)


def _cosine_and_sine(degrees: float) -> tuple[float, float]:
    """Exact at right angles."""
    quarters, rest = divmod(degrees, 90)
    c, s = (cos(radians(rest)), sin(radians(rest))) if rest < 45 else (sin(radians(90 - rest)), cos(radians(90 - rest)))
    return [(c, s), (-s, c), (-c, -s), (s, -c)][int(quarters % 4)]


def rotate(
    input: ArrayLike,
    angle: float,
    axes: Iterable[int] = (1, 0),
    reshape: bool = True,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image turned about its centre by `angle` degrees, in the plane of `axes`.

    With `reshape`, the result grows to hold all of the input.
    """
    x, axes = as_array(input), list(axes)
    if x.ndim < 2:
        raise ValueError("input array should be at least 2D")
    if len(axes) != 2 or not all(float(axis).is_integer() for axis in axes):
        raise ValueError(f"axes should contain exactly two integers, not {axes}")
    plane = sorted({int(axis) % x.ndim for axis in axes if -x.ndim <= axis < x.ndim})
    if len(plane) != 2:
        raise ValueError(f"invalid rotation plane specified: {axes} in {x.ndim} dimensions")
    if not np.isfinite(angle := float(angle)):
        raise ValueError(f"angle should be finite, not {angle}")
    c, s = _cosine_and_sine(angle)
    turn, old = np.array([[c, s], [-s, c]]), np.array(x.shape)[plane]
    new = (np.abs(turn) @ old + 0.5).astype(int) if reshape else old
    shape, matrix, offsets = np.array(x.shape), np.eye(x.ndim), np.zeros(x.ndim)
    shape[plane], matrix[np.ix_(plane, plane)], offsets[plane] = new, turn, (old - 1) / 2 - turn @ ((new - 1) / 2)
    return _transformed(
        x, tuple(shape.tolist()), matrix, offsets, np.zeros(x.ndim), output, order, mode, cval, prefilter, plane
    )
