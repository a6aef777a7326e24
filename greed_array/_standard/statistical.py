"""The standard's statistical reductions."""

from typing import Literal

from .._array.array import Array, wrap
from .._core import dtypes
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype, widened
from .._core.layout import Axes
from .._core.ops import OPS
from .._core.values import Value
from .._ops.conversion import value_of
from .._ops.reducing import reduced

__all__ = ["max", "mean", "min", "prod", "std", "sum", "var"]


def _accumulated(reducer: Literal["sum", "prod"], x: Array, axis: Axes, dtype: DType | None, keepdims: bool) -> Array:
    value = value_of(x)
    dtype = dtypes.summed(value.dtype) if dtype is None else dtypes.canonical(dtype)
    return wrap(reduced(reducer, widened(value, dtype), axis, keepdims))


def _moment(reducer: Literal["mean", "var"], x: Array, axis: Axes, keepdims: bool, correction: float = 0) -> Value:
    value = value_of(x)
    if value.dtype.kind in "biu":
        # float32 would round wide integers, and lose the spread of large ones such as timestamps.
        exact = widened(value, dtypes.float64 if value.dtype.itemsize > 2 else dtypes.floating(value.dtype))
        return as_dtype(reduced(reducer, exact, axis, keepdims, correction), dtypes.floating(value.dtype))
    if value.dtype.kind == "c" and reducer == "var":
        parts = [reduced("var", apply(OPS[part], value), axis, keepdims, correction) for part in ("real", "imag")]
        return apply(OPS["add"], *parts)
    return reduced(reducer, value, axis, keepdims, correction)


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
    return wrap(_moment("mean", x, axis, keepdims))


def var(x: Array, /, *, axis: Axes = None, correction: int | float = 0.0, keepdims: bool = False) -> Array:
    """The variance, over the count less `correction`; NaN unless that is positive. Accurate for any mean."""
    return wrap(_moment("var", x, axis, keepdims, float(correction)))


def std(x: Array, /, *, axis: Axes = None, correction: int | float = 0.0, keepdims: bool = False) -> Array:
    """The square root of `var`."""
    return wrap(apply(OPS["sqrt"], _moment("var", x, axis, keepdims, float(correction))))
