"""The coefficients of the B-spline that passes through an image's elements."""

import operator
from collections.abc import Iterable
from functools import cache
from math import ceil, log, sqrt

import numpy as np

from ..._array.arguments import as_array
from ..._array.array import Array
from ..._core import layout
from ..._core.dtypes import DType
from ..._core.values import HostArray
from ..._core.windows import Boundary
from .arguments import ArrayLike, mode_name
from .linear import along_axis
from .results import Destination, Output, double, working_dtype

__all__ = ["spline_filter", "spline_filter1d"]

# The roots within the unit circle of the polynomial whose coefficients are a B-spline's values at the integers.
_POLES = {
    2: [sqrt(8) - 3],
    3: [sqrt(3) - 2],
    4: [sqrt(664 - sqrt(438976)) + sqrt(304) - 19, sqrt(664 + sqrt(438976)) - sqrt(304) - 19],
    5: [sqrt(67.5 - sqrt(4436.25)) + sqrt(26.25) - 6.5, sqrt(67.5 + sqrt(4436.25)) - sqrt(26.25) - 6.5],
}
_BOUNDARIES: dict[str, Boundary] = {
    "nearest": "reflect",
    "reflect": "reflect",
    "grid-mirror": "reflect",
    "grid-wrap": "wrap",
}


def checked_order(order: int, least: int = 0) -> int:
    if not least <= operator.index(order) <= 5:
        raise RuntimeError(f"spline order not supported: {order} is not from {least} to 5")
    return int(order)


@cache
def _impulse_response(order: int, precision: DType) -> HostArray:
    """The filter is recursive, but its response soon falls below rounding. As weights, it lets each element be
    computed by itself.
    """
    radius = ceil(log(np.finfo(precision).eps / 2) / log(-_POLES[order][0]))
    distances = np.abs(np.arange(-radius, radius + 1))
    response = np.ones(1)
    for pole in _POLES[order]:
        response = np.convolve(response, (1 - pole) / (1 + pole) * pole**distances)
    return response.take(response.size // 2 + distances)


def coefficients(x: Array, order: int, axes: Iterable[int], mode: str, dtype: DType) -> Array:
    for axis in axes:
        if x.shape[axis] > 1:
            weights = _impulse_response(order, working_dtype(x.dtype, dtype))
            x = along_axis(x, weights, axis, _BOUNDARIES.get(mode, "mirror"), 0, dtype)
    return x


def _filtered(x: Array, order: int, axes: Iterable[int], output: Output, mode: str) -> Array:
    if output is np.float64:
        output = double()
    destination = Destination(output, x.shape, x.dtype, x.dtype.kind == "c")
    mode = mode_name(mode)
    return destination.deliver(coefficients(x, order, axes, mode, destination.dtype) if order > 1 else x, unless=x)


def spline_filter1d(
    input: ArrayLike, order: int = 3, axis: int = -1, output: Output = np.float64, mode: str = "mirror"
) -> Array:
    """The coefficients of the spline through each line along `axis`."""
    x = as_array(input)
    return _filtered(x, checked_order(order), [layout.as_axis(axis, x.ndim)] if order > 1 else [], output, mode)


def spline_filter(input: ArrayLike, order: int = 3, output: Output = np.float64, mode: str = "mirror") -> Array:
    """The coefficients of the spline through the image, which the interpolations take with `prefilter=False`."""
    x = as_array(input)
    return _filtered(x, checked_order(order, 2), range(x.ndim), output, mode)
