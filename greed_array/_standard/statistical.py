"""The standard's statistical functions, with NumPy's arguments.

`where` picks the elements that count, `initial` is one more of them, and `out` receives the result.
"""

from typing import Any

from .._array.arguments import as_array
from .._array.array import Array
from .._array.outputs import delivered
from .._core.layout import Axes
from .._ops import statistics
from .._ops.conversion import value_of

__all__ = ["cumulative_prod", "cumulative_sum", "max", "mean", "min", "prod", "std", "sum", "var"]


def sum(
    a: Any,
    axis: Axes = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The sum. Integers accumulate in 64 bits; floats in a tree along any axis, so long sums stay accurate."""
    return delivered(statistics.total("sum", a, axis, dtype, out, keepdims, initial, where), out, "unsafe")


def prod(
    a: Any,
    axis: Axes = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The product. Integers accumulate in 64 bits."""
    return delivered(statistics.total("prod", a, axis, dtype, out, keepdims, initial, where), out, "unsafe")


def max(
    a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> Array:
    """The greatest element; NaN if there is one."""
    return delivered(statistics.folded("max", value_of(a), axis, keepdims, initial, where), out, "unsafe")


def min(
    a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> Array:
    """The least element; NaN if there is one."""
    return delivered(statistics.folded("min", value_of(a), axis, keepdims, initial, where), out, "unsafe")


def mean(
    a: Any, axis: Axes = None, dtype: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Array:
    """The arithmetic mean; NaN for no elements. Unlike in NumPy, integers give the default float."""
    return delivered(statistics.mean(a, axis, dtype, out, keepdims, where), out, "unsafe")


def var(
    a: Any,
    axis: Axes = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The variance, over the count less `ddof` or `correction`; NaN unless that is positive. Accurate for any mean."""
    return delivered(statistics.variance(a, axis, dtype, out, ddof, keepdims, where, mean, correction), out, "unsafe")


def std(
    a: Any,
    axis: Axes = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The square root of `var`."""
    return delivered(statistics.variance(a, axis, dtype, out, ddof, keepdims, where, mean, correction, True), out)


def cumulative_sum(
    x: Any, /, *, axis: int | None = None, dtype: Any = None, out: Any = None, include_initial: bool = False
) -> Array:
    """Running sums. Integers accumulate in 64 bits; floats in a tree, so long sums round less than NumPy's do."""
    totals = statistics.running("sum", _with_clear_axis(x, axis, dtype), axis, dtype, out, include_initial)
    return delivered(totals, out, "unsafe")


def cumulative_prod(
    x: Any, /, *, axis: int | None = None, dtype: Any = None, out: Any = None, include_initial: bool = False
) -> Array:
    """Running products. Integers accumulate in 64 bits.

    On the GPU a product of floats that leaves the dtype's range can come back into it, where NumPy's stays 0 or inf.
    """
    totals = statistics.running("prod", _with_clear_axis(x, axis, dtype), axis, dtype, out, include_initial)
    return delivered(totals, out, "unsafe")


def _with_clear_axis(x: Any, axis: int | None, dtype: Any) -> Array:
    array = as_array(x, dtype)
    if axis is None and array.ndim > 1:
        raise ValueError(f"a running total needs an axis for an array of shape {array.shape}")
    return array
