"""The standard's statistical reductions."""

from typing import Literal

from .._core import dtypes
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype
from .._core.layout import Axes
from .._core.ops import OPS
from .._core.values import Value
from .array import Array, wrap
from .conversion import value_of
from .reductions import reduced

__all__ = ["max", "mean", "min", "prod", "std", "sum", "var"]


def _accumulated(reducer: Literal["sum", "prod"], x: Array, axis: Axes, dtype: DType | None, keepdims: bool) -> Array:
    value = value_of(x)
    dtype = dtypes.summed(value.dtype) if dtype is None else dtypes.canonical(dtype)
    return wrap(reduced(reducer, as_dtype(value, dtype), axis, keepdims))


def _floating(x: Array) -> Value:
    value = value_of(x)
    return as_dtype(value, dtypes.floating(value.dtype))


def _variance(x: Array, axis: Axes, correction: float, keepdims: bool) -> Value:
    value = _floating(x)
    if value.dtype.kind == "f":
        return reduced("var", value, axis, keepdims, float(correction))
    parts = [reduced("var", apply(OPS[part], value), axis, keepdims, float(correction)) for part in ("real", "imag")]
    return apply(OPS["add"], *parts)


def sum(x: Array, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False) -> Array:
    """The sum. Integers accumulate in 64 bits; floats in a tree along any axis, so long sums stay accurate."""
    return _accumulated("sum", x, axis, dtype, keepdims)


def prod(x: Array, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False) -> Array:
    """The product. Integers accumulate in 64 bits."""
    return _accumulated("prod", x, axis, dtype, keepdims)


def max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The greatest element; NaN if there is one."""
    return wrap(reduced("max", value_of(x), axis, keepdims))


def min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The least element; NaN if there is one."""
    return wrap(reduced("min", value_of(x), axis, keepdims))


def mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The arithmetic mean; NaN for no elements. Unlike in NumPy, integers give the default float."""
    return wrap(reduced("mean", _floating(x), axis, keepdims))


def var(x: Array, /, *, axis: Axes = None, correction: int | float = 0.0, keepdims: bool = False) -> Array:
    """The variance, over the count less `correction`; NaN unless that is positive. Accurate for any mean."""
    return wrap(_variance(x, axis, correction, keepdims))


def std(x: Array, /, *, axis: Axes = None, correction: int | float = 0.0, keepdims: bool = False) -> Array:
    """The square root of `var`."""
    return wrap(apply(OPS["sqrt"], _variance(x, axis, correction, keepdims)))
