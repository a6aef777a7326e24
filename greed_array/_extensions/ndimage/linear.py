"""Correlation, convolution and smoothing."""

import numbers
import operator
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.polynomial import hermite_e

from ..._array.arguments import as_array
from ..._array.array import Array, wrap
from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.values import HostArray
from ..._core.windows import Boundary, Combiner, Window
from .arguments import (
    ArrayLike,
    Axes,
    Floats,
    Integers,
    Modes,
    boundary_of,
    chosen_axes,
    footprint_window,
    for_each_axis,
    line_window,
    on_host,
    start_of,
)
from .results import Destination, Output, by_parts, computed_as, real_cval, working_dtype
from .runs import Run, box_runs, line_run, over_runs
from .sliding import combined

__all__ = [
    "convolve",
    "convolve1d",
    "correlate",
    "correlate1d",
    "gaussian_filter",
    "gaussian_filter1d",
    "uniform_filter",
    "uniform_filter1d",
]

# float32 holds every integer below this.
_EXACT_IN_SINGLE = 1 << 24


def _working_dtype(source: DType, result: DType, weights: HostArray, cval: float) -> DType:
    if source.itemsize <= 2 and not (weights % 1).any() and not cval % 1:
        greatest = max(256**source.itemsize, abs(cval))
        if 2 * greatest * np.abs(weights).sum() < _EXACT_IN_SINGLE:
            return dtypes.float32
    return working_dtype(source, result)


def _weighted(x: Array, window: Window, combiner: Combiner, weights: HostArray, cval: complex, dtype: DType) -> Array:
    if weights.dtype.kind == "c":
        working = dtypes.complex_of(working_dtype(x.dtype, dtype))
        fill = complex(cval) if x.dtype.kind == "c" else real_cval(cval)
        return wrap(combined(x._value, window, combiner, weights, fill, working, dtype))

    def of_real(x: Array, cval: float, dtype: DType) -> Array:
        with np.errstate(invalid="ignore"):
            working = _working_dtype(x.dtype, dtype, weights, cval)
        return computed_as(lambda to: combined(x._value, window, combiner, weights, cval, working, to), working, dtype)

    return by_parts(of_real, x, cval, dtype)


def _terms(weights: HostArray, single: bool) -> tuple[Combiner, list[int], HostArray]:
    """The taps of a line in the order of summation, and the weight of each or of each pair.

    In double precision the order is SciPy's, on which the last bit, and so an integer result, depends.
    """
    size, half = len(weights), len(weights) // 2
    is_odd, is_even = (size % 2 and size > 1 and (weights == sign * weights[::-1]).all() for sign in (-1, 1))
    # In single precision a pair's sum could overflow, where SciPy's does not.
    if is_odd or (is_even and not single):
        taps = [tap for term in (half, *range(half)) for tap in (term, size - 1 - term)]
        # The middle element is paired with itself.
        return "odd" if is_odd else "even", taps, np.concatenate([weights[half : half + 1] / 2, weights[:half]])
    # Least is lost if the small terms come first.
    taps = np.argsort(np.abs(weights), stable=True).tolist() if single else [size - 1, *range(size - 1)]
    return "sum", taps, weights[taps]


def along_axis(
    x: Array, weights: HostArray, axis: int, boundary: Boundary, cval: complex, dtype: DType, start: int | None = None
) -> Array:
    """The correlation with a line of weights, which by default is centred."""
    combiner, taps, factors = _terms(weights, working_dtype(x.dtype, dtype) is dtypes.float32)
    window = line_window(x.shape, axis, len(weights), -(len(weights) // 2) if start is None else start, boundary, taps)
    return _weighted(x, window, combiner, factors, cval, dtype)


def _weights(weights: ArrayLike, flipped: bool) -> HostArray:
    """As they multiply the elements: reversed for a convolution, conjugated for a correlation."""
    array = on_host(weights)
    array = array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)
    return np.asarray(np.flip(array) if flipped else array.conj())


def _filter_1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int,
    output: Output,
    mode: str,
    cval: complex,
    origin: int,
    flipped: bool,
) -> Array:
    x, weights = as_array(input), _weights(weights, flipped)
    destination = Destination(output, x.shape, x.dtype, "c" in (x.dtype.kind, weights.dtype.kind))
    cval = cval if x.dtype.kind == "c" else real_cval(cval)
    if weights.ndim != 1 or not weights.size:
        raise RuntimeError(
            f"no filter weights given: they should be a non-empty sequence, not of shape {weights.shape}"
        )
    axis, start = layout.as_axis(axis, x.ndim), start_of(weights.size, origin, flipped)
    return destination.deliver(along_axis(x, weights, axis, boundary_of(mode), cval, destination.dtype, start))


def correlate1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> Array:
    """The correlation of each line along `axis` with `weights`, which are conjugated if complex."""
    return _filter_1d(input, weights, axis, output, mode, cval, origin, False)


def convolve1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> Array:
    """The convolution of each line along `axis` with `weights`."""
    return _filter_1d(input, weights, axis, output, mode, cval, origin, True)


def _filter(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output,
    mode: str,
    cval: complex,
    origin: Integers,
    axes: Axes,
    flipped: bool,
) -> Array:
    x, weights = as_array(input), _weights(weights, flipped)
    destination = Destination(output, x.shape, x.dtype, "c" in (x.dtype.kind, weights.dtype.kind))
    counts = weights != 0
    window = footprint_window(x.shape, np.flip(counts) if flipped else counts, "weights", axes, origin, mode, flipped)
    return destination.deliver(_weighted(x, window, "sum", weights[counts], cval, destination.dtype))


def correlate(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The correlation with `weights`, which are conjugated if complex. An element whose weight is 0 is not read."""
    return _filter(input, weights, output, mode, cval, origin, axes, False)


def convolve(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The convolution with `weights`. An element whose weight is 0 is not read."""
    return _filter(input, weights, output, mode, cval, origin, axes, True)


@lru_cache(maxsize=64)
def _sampled_gaussian(sigma: float, order: int, radius: int) -> HostArray:
    """The weights that correlate with a Gaussian's derivative, which is the Gaussian times Hermite's polynomial."""
    distances = np.arange(-radius, radius + 1)
    bell = np.exp(-0.5 / (sigma * sigma) * distances**2)
    return np.asarray(bell / bell.sum() * (hermite_e.hermeval(distances / sigma, [0] * order + [1]) / sigma**order))


def _gaussian(sigma: float, order: int, truncate: float, radius: Any) -> HostArray:
    radius = int(truncate * float(sigma) + 0.5) if radius is None else radius
    if not isinstance(radius, numbers.Integral) or radius < 0:
        raise ValueError(f"Radius must be a nonnegative integer. It is {radius}.")
    if order < 0:
        raise ValueError("order must be non-negative")
    return _sampled_gaussian(float(sigma), operator.index(order), int(radius))


def gaussian_filter1d(
    input: ArrayLike,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Array:
    """Smooths along `axis` with a Gaussian, or with its derivative of some `order`.

    The Gaussian is cut off at `radius`, or else at `truncate` standard deviations.
    """
    return correlate1d(input, _gaussian(sigma, order, truncate, radius), axis, output, mode, cval)


def gaussian_filter(
    input: ArrayLike,
    sigma: Floats,
    order: Integers = 0,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Iterable[int | None] | None = None,
    axes: Axes = None,
) -> Array:
    """Smooths along each axis in turn with a Gaussian, or with its derivative of some `order`.

    As in SciPy, each pass is stored in the output's dtype, so ask for a floating one to smooth integers accurately.
    """
    x = image = as_array(input)
    destination = Destination(output, x.shape, x.dtype, x.dtype.kind == "c")
    axes = chosen_axes(axes, x.ndim)
    given = {"sigma": sigma, "order": order, "radius": radius, "mode": mode}
    passes = [
        (_gaussian(width, derivative, truncate, reach), axis, boundary_of(edge))
        for axis, width, derivative, reach, edge in zip(
            axes, *(for_each_axis(given[name], len(axes), name) for name in given)
        )
        if width > 1e-15
    ]
    for weights, axis, boundary in passes:
        x = along_axis(x, weights, axis, boundary, cval, destination.dtype)
    return destination.deliver(x, unless=image)


def _averaged(image: Array, runs: list[Run], output: Output, cval: complex) -> Array:
    destination = Destination(output, image.shape, image.dtype, image.dtype.kind == "c")

    def of_real(x: Array, cval: float, dtype: DType) -> Array:
        for run in runs:
            x = over_runs(x, "mean", run, cval, working_dtype(x.dtype, dtype), dtype)
        return x

    return destination.deliver(by_parts(of_real, image, cval, destination.dtype), unless=image)


def uniform_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> Array:
    """The mean of the `size` elements around each, along `axis`."""
    x = as_array(input)
    return _averaged(x, [line_run(x, size, axis, origin, mode)], output, cval)


def uniform_filter(
    input: ArrayLike,
    size: Integers = 3,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The mean of the box around each element. As in SciPy, each axis's pass is stored in the output's dtype."""
    x = as_array(input)
    return _averaged(x, box_runs(size, origin, mode, chosen_axes(axes, x.ndim)), output, cval)
