"""The standard's searching functions whose result shapes are known in advance."""

import operator

from .._array.array import Array, wrap
from .._core import dtypes
from .._core.elementwise import apply, as_dtype, widened
from .._core.layout import Axes
from .._core.ops import OPS
from .._ops.conversion import operands_of, value_of
from .._ops.reducing import reduced

__all__ = ["argmax", "argmin", "count_nonzero", "where"]


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The position of the first greatest element, or of the first NaN."""
    return wrap(reduced("argmax", value_of(x), axis if axis is None else operator.index(axis), keepdims))


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The position of the first least element, or of the first NaN."""
    return wrap(reduced("argmin", value_of(x), axis if axis is None else operator.index(axis), keepdims))


def count_nonzero(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """How many elements are not zero. The result is always an array."""
    return wrap(reduced("sum", widened(as_dtype(value_of(x), dtypes.bool_), dtypes.int64), axis, keepdims))


def where(condition: Array, x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1` where `condition` holds, and `x2` elsewhere."""
    return wrap(apply(OPS["where"], *operands_of(condition, x1, x2)))
