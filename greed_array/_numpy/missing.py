"""Reductions that pass over NaN. Unlike NumPy's they never warn, which would mean waiting for the device."""

from collections.abc import Callable
from math import inf, nan

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype, convert
from .._core.layout import Axes
from .._core.ops import OPS
from .._ops.conversion import value_of
from .._standard import statistical, utility
from .._standard.elementwise import imag, isnan, real, sqrt
from .._standard.manipulation import reshape
from .._standard.searching import argmax, argmin, where
from .._standard.statistical import cumulative_sum


def _filled(a: Array, filler: float) -> Array:
    x = wrap(value_of(a))
    if x.dtype.kind not in "fc":
        return x
    return where(isnan(x), complex(filler, filler) if x.dtype.kind == "c" and abs(filler) == inf else filler, x)


def count_numbers(x: Array, axis: Axes, keepdims: bool) -> Array:
    """How many elements are not NaN."""
    return statistical.sum(~isnan(x), axis=axis, dtype=dtypes.int32 if x.size < 1 << 31 else None, keepdims=keepdims)


def _inexact(a: Array, dtype: DType | None) -> Array:
    value = value_of(a)
    dtype = dtypes.floating(value.dtype) if dtype is None else dtypes.canonical(dtype)
    if dtype.kind not in "fc":
        raise TypeError(f"dtype must be floating, not {dtype}")
    return wrap(as_dtype(value, dtypes.complex_of(dtype) if value.dtype.kind == "c" else dtype))


def _extreme(reduce: Callable[..., Array], filler: float, a: Array, axis: Axes, keepdims: bool) -> Array:
    x = wrap(value_of(a))
    result = reduce(_filled(x, filler), axis=axis, keepdims=keepdims)
    return where(utility.all(isnan(x), axis=axis, keepdims=keepdims), nan, result) if x.dtype.kind in "fc" else result


def _position(reduce: Callable[..., Array], filler: float, a: Array, axis: int | None, keepdims: bool) -> Array:
    x = wrap(value_of(a))
    result = reduce(_filled(x, filler), axis=axis, keepdims=keepdims)
    if x.dtype.kind in "fc" and utility.any(utility.all(isnan(x), axis=axis)):
        raise ValueError(f"All-NaN slice encountered along axis {axis} of shape {x.shape}")
    return result


def nansum(a: Array, axis: Axes = None, dtype: DType | None = None, *, keepdims: bool = False) -> Array:
    """The sum, with NaN as 0."""
    return statistical.sum(_filled(a, 0), axis=axis, dtype=dtype, keepdims=keepdims)


def nanprod(a: Array, axis: Axes = None, dtype: DType | None = None, *, keepdims: bool = False) -> Array:
    """The product, with NaN as 1."""
    return statistical.prod(_filled(a, 1), axis=axis, dtype=dtype, keepdims=keepdims)


def nancumsum(a: Array, axis: int | None = None, dtype: DType | None = None) -> Array:
    """Running sums, with NaN as 0. With no axis, of the flattened array."""
    x = wrap(value_of(a))
    x = reshape(x, (-1,)) if axis is None or not x.ndim else x
    return cumulative_sum(_filled(x, 0), axis=axis, dtype=dtype)


def nanmin(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The least element that is not NaN; NaN if there is none."""
    return _extreme(statistical.min, inf, a, axis, keepdims)


def nanmax(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest element that is not NaN; NaN if there is none."""
    return _extreme(statistical.max, -inf, a, axis, keepdims)


def nanargmin(a: Array, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """`argmin`, with NaN as infinity. Waits for the device, to raise ValueError for a slice of only NaN."""
    return _position(argmin, inf, a, axis, keepdims)


def nanargmax(a: Array, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """`argmax`, with NaN as -infinity. Waits for the device, to raise ValueError for a slice of only NaN."""
    return _position(argmax, -inf, a, axis, keepdims)


def nanmean(a: Array, axis: Axes = None, dtype: DType | None = None, *, keepdims: bool = False) -> Array:
    """The mean of the elements that are not NaN. Unlike in NumPy, integers give the default float."""
    x = _inexact(a, dtype)
    return nansum(x, axis, keepdims=keepdims) / count_numbers(x, axis, keepdims)


def nanvar(
    a: Array,
    axis: Axes = None,
    dtype: DType | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    correction: float | None = None,
) -> Array:
    """The variance of the elements that are not NaN, over their count less `ddof`; NaN unless that is positive."""
    if correction is not None and ddof:
        raise ValueError("ddof and correction are two names for one argument; give only one")
    x = _inexact(a, dtype)
    count = count_numbers(x, axis, True)
    deviations = where(isnan(x), 0, x - nansum(x, axis, keepdims=True) / count)
    squares = real(deviations) ** 2 + imag(deviations) ** 2 if x.dtype.kind == "c" else deviations**2
    total = statistical.sum(squares, axis=axis, keepdims=keepdims)
    freedom = wrap(as_dtype(value_of(reshape(count, total.shape)), total.dtype)) - float(correction or ddof)
    return where(freedom > 0, total / freedom, nan)


def nanstd(
    a: Array,
    axis: Axes = None,
    dtype: DType | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    correction: float | None = None,
) -> Array:
    """The square root of `nanvar`."""
    return sqrt(nanvar(a, axis, dtype, ddof=ddof, keepdims=keepdims, correction=correction))


def nan_to_num(
    x: Array,
    copy: bool = True,
    nan: Array | float = 0.0,
    posinf: Array | float | None = None,
    neginf: Array | float | None = None,
) -> Array:
    """Replaces NaN and infinities, by default with 0 and the largest finite numbers. In place unless `copy`."""
    value = value_of(x)
    in_place = not copy and isinstance(x, Array)
    if value.dtype.kind not in "fc":
        return x if in_place else wrap(convert(value, value.dtype))
    dtype = dtypes.real_of(value.dtype)
    largest = float(np.finfo(dtype).max)
    for_nan, above, below = (
        each
        if isinstance(each, int | float) and not isinstance(each, np.generic)
        else wrap(as_dtype(value_of(each, value.device), dtype))
        for each in (nan, largest if posinf is None else posinf, -largest if neginf is None else neginf)
    )

    def replaced(part: Array) -> Array:
        return where(isnan(part), for_nan, where(part == inf, above, where(part == -inf, below, part)))

    result = wrap(value)
    if value.dtype.kind == "c":
        result = wrap(apply(OPS["complex"], value_of(replaced(real(result))), value_of(replaced(imag(result)))))
    else:
        result = replaced(result)
    if not in_place:
        return result
    x[...] = result
    return x
