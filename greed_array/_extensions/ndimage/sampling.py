"""What every interpolation comes to: a spline's coefficients, its values at some coordinates, and their rounding."""

from dataclasses import replace
from math import nan, prod

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, elementwise, placement
from ..._core.dtypes import DType
from ..._core.resampling import Affine, Sampling
from ..._core.values import Value
from ..._gpu.kernels.ndimage import resampling as kernels
from ..._gpu.primitive import paired
from ..._host.ndimage import resampling as twins
from ..._numpy.padding import pad
from ..._standard import searching
from ..._standard.creation import full
from .results import by_parts, cast, double, working_dtype
from .splines import coefficients

_resample = paired(kernels.resample, twins.resample)
# For two modes the spline has no exact continuation, and SciPy pads the image by this much.
_MARGIN = 12
# Elements under one spline: eight axes at order 3.
_MOST_TAPS = 4**8
# NumPy's work for each of them.
_TAP_WORK = 20


def rounded(x: Array, dtype: DType) -> Array:
    """An integer dtype takes the nearest value that it holds, with halves rounded away from zero."""
    if dtype.kind not in "iu" or x.dtype is dtype:
        return cast(x, dtype)
    limits = np.iinfo(dtype)
    moved = searching.where(x > 0, x + 0.5, x - 0.5)
    inside = cast(searching.where(moved < limits.min, limits.min, moved), dtype)
    return searching.where(moved >= limits.max, full((), limits.max, dtype=dtype, device=x.device), inside)


def _copies_exactly(x: Array, dtype: DType, cval: float) -> bool:
    """Whether the nearest element can be taken with no conversion, which a 64-bit integer would not survive."""
    return dtype is x.dtype and dtype.kind in "iu" and not cval % 1 and dtypes.holds(dtype, int(cval))


def interpolated(
    image: Array, where: Value | Affine, sampling: Sampling, cval: complex, prefilter: bool, dtype: DType
) -> Array:
    """`where` holds real coordinates, with the image's axes first, or else is the map that gives them."""
    if not sampling.axes:
        # No spline is evaluated, and one over integers would not compile.
        sampling = replace(sampling, order=0)
    order, mode, axes = sampling.order, sampling.mode, sampling.axes
    taps = (order + 1) ** len(axes)
    if taps > _MOST_TAPS:
        raise ValueError(
            f"a spline of order {order} over {len(axes)} axes has {taps:,} terms; at most {_MOST_TAPS:,} are supported"
        )
    margin = _MARGIN if prefilter and order > 1 and mode in ("nearest", "grid-constant") else 0

    def of_real(x: Array, cval: float, dtype: DType) -> Array:
        working = dtype if taps == 1 and _copies_exactly(x, dtype, cval) else working_dtype(x.dtype, dtype)
        if not x.size or 0 in sampling.shape:
            return rounded(full(sampling.shape, cval, dtype=working, device=x.device), dtype)
        if margin:
            widths = [(margin * (axis in axes),) * 2 for axis in range(x.ndim)]
            x = pad(x, widths, "edge") if mode == "nearest" else pad(cast(x, working), widths, constant_values=cval)
        if prefilter and order > 1:
            x = coefficients(x, order, axes, mode, working)
        # Single precision would misplace a computed coordinate by a thousandth of an element in a large image.
        precision, operands = dtypes.float64 if working is dtypes.float64 else double(), []
        if not isinstance(where, Affine):
            if where.dtype is working is dtypes.float32 and not margin and order % 2 and max(x.shape) < 1 << 24:
                precision = working
            operands = [elementwise.as_dtype(where, precision)]
        lost = nan if taps > 1 and mode in ("nearest", "grid-constant") else cval
        executor = placement.executor_for(_TAP_WORK * taps * prod(sampling.shape), x._value, *operands)
        fills = (dtypes.coerce(cval, working), dtypes.coerce(lost, working))
        place = operands[0] if operands else where
        values = _resample(executor, x._value, place, replace(sampling, margin=margin), *fills, working, precision)
        return rounded(wrap(values), dtype)

    return by_parts(of_real, image, cval, dtype)
