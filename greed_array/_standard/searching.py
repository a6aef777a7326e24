"""The standard's searching functions. `searchsorted` is with the sorts."""

from typing import Any, overload

from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes
from .._core.elementwise import apply, as_dtype, widened
from .._core.layout import Axes
from .._core.ops import OPS
from .._ops import selecting, statistics
from .._ops.conversion import operands_of, value_of
from .._ops.reducing import reduced

__all__ = ["argmax", "argmin", "count_nonzero", "nonzero", "where"]

_ABSENT: Any = object()


def argmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Array:
    """The position of the first greatest element, or of the first NaN."""
    return delivered(statistics.position("argmax", value_of(a), axis, keepdims), out)


def argmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Array:
    """The position of the first least element, or of the first NaN."""
    return delivered(statistics.position("argmin", value_of(a), axis, keepdims), out)


def count_nonzero(a: Any, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """How many elements are not zero. The result is always an array."""
    return wrap(reduced("sum", widened(as_dtype(value_of(a), dtypes.bool_), dtypes.int64), axis, keepdims))


def nonzero(a: Any) -> tuple[Array, ...]:
    """For each axis, the positions of the elements that are not zero. It waits for the device, to learn how many."""
    return tuple(map(wrap, selecting.nonzero(value_of(a))))


@overload
def where(condition: Any, /) -> tuple[Array, ...]: ...
@overload
def where(condition: Any, x: Any, y: Any, /) -> Array: ...
def where(condition: Any, x: Any = _ABSENT, y: Any = _ABSENT, /) -> Array | tuple[Array, ...]:
    """`x` where `condition` holds, and `y` elsewhere. With neither, it is `nonzero(condition)`."""
    if y is not _ABSENT:
        return wrap(apply(OPS["where"], *operands_of(condition, x, y)))
    if x is not _ABSENT:
        raise ValueError("either both or neither of x and y should be given")
    return nonzero(condition)
