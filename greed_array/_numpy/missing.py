"""Reductions that pass over NaN. Unlike NumPy's they never warn, which would mean waiting for the device."""

from collections.abc import Callable
from math import inf, nan
from typing import Any

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes
from .._core.dtypes import DType
from .._core.layout import Axes
from .._ops.reducing import mask_of
from .._standard import searching, statistical, utility
from .._standard.elementwise import isnan, sqrt
from .._standard.manipulation import reshape
from .._standard.statistical import cumulative_prod, cumulative_sum
from .operands import ArrayLike, DTypeLike, beside, cast, dtype_or, flat_unless, unrounded_dtype

__all__ = [
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanprod",
    "nanstd",
    "nansum",
    "nanvar",
]


def _filled(x: Array, filler: float) -> Array:
    if x.dtype.kind not in "fc":
        return x
    number = complex(filler, filler) if x.dtype.kind == "c" and abs(filler) == inf else filler
    return searching.where(isnan(x), number, x)


def _counted(x: Array, where: ArrayLike) -> Array:
    """Whether each element takes part."""
    return ~isnan(x) if where is True else ~isnan(x) & wrap(mask_of(where, x._value))


def count_numbers(x: Array, axis: Axes, keepdims: bool, where: ArrayLike = True) -> Array:
    """How many elements are not NaN."""
    dtype = dtypes.counting(x.size)
    return statistical.sum(_counted(x, where), axis=axis, dtype=dtype, keepdims=keepdims)


def nansum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: ArrayLike = True,
) -> Array:
    """The sum, with NaN as 0."""
    return statistical.sum(_filled(as_array(a, dtype), 0), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: ArrayLike = True,
) -> Array:
    """The product, with NaN as 1."""
    return statistical.prod(_filled(as_array(a, dtype), 1), axis, dtype, out, keepdims, initial, where)


def nancumsum(a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None) -> Array:
    """Running sums, with NaN as 0. With no axis, of the flattened array."""
    x, axis = flat_unless(as_array(a, dtype), axis)
    return cumulative_sum(_filled(x, 0), axis=axis, dtype=dtype, out=out)


def nancumprod(a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None) -> Array:
    """Running products, with NaN as 1. With no axis, of the flattened array."""
    x, axis = flat_unless(as_array(a, dtype), axis)
    return cumulative_prod(_filled(x, 1), axis=axis, dtype=dtype, out=out)


def _extreme(
    reduce: Callable[..., Array], filler: float, x: Array, axis: Axes, keepdims: bool, initial: Any, where: ArrayLike
) -> Array:
    is_floating = x.dtype.kind in "fc"
    # An initial NaN is passed over too.
    has_number = initial is not None and bool(initial == initial)
    start = filler if is_floating and initial is not None and not has_number else initial
    result = reduce(_filled(x, filler), axis=axis, keepdims=keepdims, initial=start, where=where)
    if has_number or not is_floating:
        return result
    return searching.where(utility.any(_counted(x, where), axis=axis, keepdims=keepdims), result, nan)


def nanmin(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: ArrayLike = True,
) -> Array:
    """The least element that is not NaN; NaN if there is none."""
    return delivered(_extreme(statistical.min, inf, as_array(a), axis, keepdims, initial, where), out)


def nanmax(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: ArrayLike = True,
) -> Array:
    """The greatest element that is not NaN; NaN if there is none."""
    return delivered(_extreme(statistical.max, -inf, as_array(a), axis, keepdims, initial, where), out)


def _position(reduce: Callable[..., Array], filler: float, x: Array, axis: int | None, keepdims: bool) -> Array:
    result = reduce(_filled(x, filler), axis=axis, keepdims=keepdims)
    if x.dtype.kind in "fc" and utility.any(utility.all(isnan(x), axis=axis)):
        raise ValueError(f"All-NaN slice encountered along axis {axis} of shape {x.shape}")
    return result


def nanargmin(a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Array:
    """`argmin`, with NaN as infinity. Waits for the device, to raise ValueError for a slice of only NaN."""
    return delivered(_position(searching.argmin, inf, as_array(a), axis, keepdims), out)


def nanargmax(a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Array:
    """`argmax`, with NaN as -infinity. Waits for the device, to raise ValueError for a slice of only NaN."""
    return delivered(_position(searching.argmax, -inf, as_array(a), axis, keepdims), out)


def _terms(a: ArrayLike, dtype: DTypeLike, out: Any) -> tuple[Array, DType]:
    """`a` in a floating dtype that does not round it, and the dtype of its mean."""
    x = as_array(a, dtype)
    result = dtype_or(dtype, dtypes.floating(x.dtype))
    if x.dtype.kind in "fc" and not (result.kind in "fc" and (out is None or out.dtype.kind in "fc")):
        raise TypeError("If a is inexact, then dtype and out must be inexact")
    own = unrounded_dtype(x.dtype)
    return cast(x, dtypes.promote(own, result) if x.dtype.kind in "biu" or dtype is not None else own), result


def _total(terms: Array, x: Array, axis: Axes, keepdims: bool, where: ArrayLike) -> Array:
    """The sum of the terms whose elements of `x` take part."""
    return statistical.sum(searching.where(_counted(x, where), terms, 0), axis=axis, keepdims=keepdims)


def nanmean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    """The mean of the elements that are not NaN. Unlike in NumPy, integers give the default float."""
    x, result = _terms(a, dtype, out)
    mean = _total(x, x, axis, keepdims, where) / count_numbers(x, axis, keepdims, where)
    return delivered(cast(mean, result), out, "unsafe")


def _variance(x: Array, axis: Axes, ddof: float, keepdims: bool, where: ArrayLike, mean: Any, correction: Any) -> Array:
    if correction is not None and ddof:
        raise ValueError("ddof and correction can't be provided simultaneously.")
    count = count_numbers(x, axis, True, where)
    deviations = x - (_total(x, x, axis, True, where) / count if mean is None else beside(x, mean, x.dtype))
    squares = deviations.real**2 + deviations.imag**2 if x.dtype.kind == "c" else deviations**2
    total = _total(squares, x, axis, keepdims, where)
    freedom = cast(reshape(count, total.shape), total.dtype) - float(correction or ddof)
    return searching.where(freedom > 0, total / freedom, nan)


def nanvar(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike = None,
    correction: float | None = None,
) -> Array:
    """The variance of the elements that are not NaN, over their count less `ddof`; NaN unless that is positive."""
    x, result = _terms(a, dtype, out)
    variance = _variance(x, axis, ddof, keepdims, where, mean, correction)
    return delivered(cast(variance, dtypes.real_of(result) if dtype is None else result), out, "unsafe")


def nanstd(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike = None,
    correction: float | None = None,
) -> Array:
    """The square root of `nanvar`."""
    x, result = _terms(a, dtype, out)
    deviation = sqrt(_variance(x, axis, ddof, keepdims, where, mean, correction))
    return delivered(cast(deviation, dtypes.real_of(result) if dtype is None else result), out, "unsafe")
