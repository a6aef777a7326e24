"""Edge filters and Laplacians."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from ..._array.arguments import as_array
from ..._array.array import Array
from ..._core import layout
from ..._standard.elementwise import sqrt
from .arguments import ArrayLike, Axes, Floats, Modes, boundary_of, chosen_axes, for_each_axis, placed
from .linear import along_axis, correlate1d, gaussian_filter
from .results import Destination, Output, cast, double

__all__ = [
    "gaussian_gradient_magnitude",
    "gaussian_laplace",
    "generic_gradient_magnitude",
    "generic_laplace",
    "laplace",
    "prewitt",
    "sobel",
]


def _edges(input: ArrayLike, axis: int, output: Output, mode: Modes, cval: complex, middle: float) -> Array:
    x = as_array(input)
    axis = layout.as_axis(axis, x.ndim)
    destination = Destination(output, x.shape, x.dtype, x.dtype.kind == "c")
    boundaries = [boundary_of(each) for each in for_each_axis(mode, x.ndim, "mode")]
    x = along_axis(x, np.array([-1.0, 0, 1]), axis, boundaries[axis], cval, destination.dtype)
    for other, boundary in enumerate(boundaries):
        if other != axis:
            x = along_axis(x, np.array([1, middle, 1]), other, boundary, cval, destination.dtype)
    return destination.deliver(x)


def prewitt(
    input: ArrayLike, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: complex = 0.0
) -> Array:
    """The central difference along `axis`, smoothed by `[1, 1, 1]` along the other axes."""
    return _edges(input, axis, output, mode, cval, 1.0)


def sobel(
    input: ArrayLike, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: complex = 0.0
) -> Array:
    """The central difference along `axis`, smoothed by `[1, 2, 1]` along the other axes."""
    return _edges(input, axis, output, mode, cval, 2.0)


def _over_axes(
    join: Callable[[list[Array]], Array],
    input: ArrayLike,
    derivative: Callable[..., Array],
    output: Output,
    mode: Modes,
    cval: complex,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any] | None,
    axes: Axes,
) -> Array:
    x = as_array(input)
    destination = Destination(output, x.shape, x.dtype, x.dtype.kind == "c")
    axes = chosen_axes(axes, x.ndim)
    terms = [
        as_array(derivative(x, axis, destination.dtype, edge, cval, *arguments, **(keywords or {})))
        for axis, edge in zip(axes, for_each_axis(mode, len(axes), "mode"))
    ]
    return destination.deliver(join(terms) if terms else x, unless=x)


def _length(components: list[Array]) -> Array:
    squares = reduce(add, [each * each for each in components])
    return sqrt(squares if squares.dtype.kind in "fc" else cast(squares, double()))


def generic_laplace(
    input: ArrayLike,
    derivative2: Callable[..., Array],
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> Array:
    """The sum over the axes of `derivative2(input, axis, output, mode, cval, ...)`.

    That function is given a dtype as `output`, and must return its result.
    """
    return _over_axes(
        partial(reduce, add), input, derivative2, output, mode, cval, extra_arguments, extra_keywords, axes
    )


def generic_gradient_magnitude(
    input: ArrayLike,
    derivative: Callable[..., Array],
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> Array:
    """The length of the vector whose components are `derivative(input, axis, output, mode, cval, ...)`.

    That function is given a dtype as `output`, and must return its result.
    """
    return _over_axes(_length, input, derivative, output, mode, cval, extra_arguments, extra_keywords, axes)


def laplace(
    input: ArrayLike, output: Output = None, mode: Modes = "reflect", cval: complex = 0.0, *, axes: Axes = None
) -> Array:
    """The sum of the second differences along the axes."""
    return generic_laplace(input, lambda x, *rest: correlate1d(x, [1, -2, 1], *rest), output, mode, cval, axes=axes)


def _gaussian_derivative(order: int, sigma: Floats, axes: Axes, options: dict[str, Any]) -> Callable[..., Array]:
    def derivative(x: Array, axis: int, output: Output, mode: str, cval: complex) -> Array:
        chosen, zeros = chosen_axes(axes, x.ndim), [0] * x.ndim
        sigmas = placed(for_each_axis(sigma, len(chosen), "sigma"), chosen, zeros)
        return gaussian_filter(x, sigmas, placed([order], [axis], zeros), output, mode, cval, **options)

    return derivative


def gaussian_laplace(
    input: ArrayLike,
    sigma: Floats,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> Array:
    """The Laplacian of the image smoothed by a Gaussian. `kwargs` go to `gaussian_filter`."""
    return generic_laplace(input, _gaussian_derivative(2, sigma, axes, kwargs), output, mode, cval, axes=axes)


def gaussian_gradient_magnitude(
    input: ArrayLike,
    sigma: Floats,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> Array:
    """The length of the gradient of the image smoothed by a Gaussian. `kwargs` go to `gaussian_filter`.

    As in SciPy, `sigma` applies to every axis of the input, whatever `axes` is.
    """
    return generic_gradient_magnitude(
        input, _gaussian_derivative(1, sigma, None, kwargs), output, mode, cval, axes=axes
    )
