"""The standard's utility functions."""

import operator

from .._array.array import Array, wrap
from .._core import dtypes, elementwise, layout, memory
from .._core.layout import Axes
from .._core.ops import OPS
from .._ops.conversion import each_value, value_of
from .._ops.reducing import reduced
from .manipulation import joined

__all__ = ["all", "any", "diff"]


def all(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """Whether every element is non-zero; true of no elements."""
    return wrap(reduced("prod", elementwise.as_dtype(value_of(x), dtypes.bool_), axis, keepdims))


def any(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """Whether some element is non-zero; false of no elements."""
    return wrap(reduced("sum", elementwise.as_dtype(value_of(x), dtypes.bool_), axis, keepdims))


def diff(
    x: Array, /, *, axis: int = -1, n: int = 1, prepend: Array | None = None, append: Array | None = None
) -> Array:
    """The `n`-th forward difference along `axis`, after joining `prepend` and `append` on."""
    value = value_of(x)
    axis, n = layout.as_axis(axis, len(value.shape)), operator.index(n)
    if n < 0:
        raise ValueError(f"the order of a difference must be non-negative, not {n}")
    if prepend is not None or append is not None:
        edge = (*value.shape[:axis], 1, *value.shape[axis + 1 :])
        parts = each_value([part for part in (prepend, x, append) if part is not None])
        value = joined([part if part.shape else memory.stored(part).broadcast(edge) for part in parts], axis)
    if not n or not value.shape[axis]:
        return wrap(elementwise.convert(value, value.dtype))
    difference = OPS["not_equal" if value.dtype is dtypes.bool_ else "subtract"]
    for _ in range(min(n, value.shape[axis])):
        view = memory.stored(value)
        value = elementwise.apply(difference, view.sliced(axis, 1, None), view.sliced(axis, None, -1))
    return wrap(value)
