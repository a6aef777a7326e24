"""The standard's cumulative functions."""

from typing import Literal

from .._array.array import Array, wrap
from .._core import dtypes, layout, memory, placement
from .._core.dtypes import DType
from .._core.elementwise import as_dtype
from .._ops.conversion import value_of

__all__ = ["cumulative_prod", "cumulative_sum"]

# One step of a running total, in the units of `Crossover.work`.
_WORK = 4


def _cumulative(
    reducer: Literal["sum", "prod"], x: Array, axis: int | None, dtype: DType | None, include_initial: bool
) -> Array:
    value = value_of(x)
    if not value.shape:
        value = memory.reshaped(value, (1,))
    if axis is None and len(value.shape) > 1:
        raise ValueError(f"cumulative_{reducer} needs an axis for an array of shape {value.shape}")
    axis = 0 if axis is None else layout.as_axis(axis, len(value.shape))
    value = as_dtype(value, dtypes.summed(value.dtype) if dtype is None else dtypes.canonical(dtype))
    return wrap(placement.executor_for(_WORK * value.size, value).scan(reducer, value, axis, bool(include_initial)))


def cumulative_sum(
    x: Array, /, *, axis: int | None = None, dtype: DType | None = None, include_initial: bool = False
) -> Array:
    """Running sums. Integers accumulate in 64 bits; floats in a tree, so long sums round less than NumPy's do."""
    return _cumulative("sum", x, axis, dtype, include_initial)


def cumulative_prod(
    x: Array, /, *, axis: int | None = None, dtype: DType | None = None, include_initial: bool = False
) -> Array:
    """Running products. Integers accumulate in 64 bits.

    On the GPU a product of floats that leaves the dtype's range can come back into it, where NumPy's stays 0 or inf.
    """
    return _cumulative("prod", x, axis, dtype, include_initial)
