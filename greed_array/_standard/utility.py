"""The standard's utility functions."""

import operator
from typing import Any

from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, elementwise, layout, memory
from .._core.layout import Axes
from .._core.ops import OPS
from .._ops import statistics
from .._ops.conversion import each_value, value_of
from .._ops.joining import joined

__all__ = ["all", "any", "diff"]


def all(a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Array:
    """Whether every element is non-zero; true of no elements."""
    return delivered(statistics.truth("prod", value_of(a), axis, keepdims, where), out, "unsafe")


def any(a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Array:
    """Whether some element is non-zero; false of no elements."""
    return delivered(statistics.truth("sum", value_of(a), axis, keepdims, where), out, "unsafe")


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """The `n`-th forward difference along `axis`, after joining `prepend` and `append` on."""
    value = value_of(a)
    axis, n = layout.as_axis(axis, len(value.shape)), operator.index(n)
    if n < 0:
        raise ValueError(f"the order of a difference must be non-negative, not {n}")
    if not n and prepend is None and append is None:
        return a if isinstance(a, Array) else wrap(value)
    if prepend is not None or append is not None:
        edge = (*value.shape[:axis], 1, *value.shape[axis + 1 :])
        parts = each_value([part for part in (prepend, a, append) if part is not None])
        value = joined([part if part.shape else memory.as_view(part).broadcast(edge) for part in parts], axis)
    if not n or not value.shape[axis]:
        return wrap(elementwise.convert(value, value.dtype))
    difference = OPS["not_equal" if value.dtype is dtypes.bool_ else "subtract"]
    for _ in range(min(n, value.shape[axis])):
        view = memory.as_view(value)
        value = elementwise.apply(difference, view.sliced(axis, 1, None), view.sliced(axis, None, -1))
    return wrap(value)
