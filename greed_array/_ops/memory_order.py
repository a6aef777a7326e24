"""NumPy's `order` argument: row-major (C), column-major (F), either as the array is (A), or as it lies (K)."""

from collections.abc import Callable, Sequence
from typing import Any

from .._core import layout, memory
from .._core.dtypes import DType
from .._core.elementwise import convert
from .._core.layout import Shape
from .._core.values import Value, View


def order_letter(order: Any, allowed: str = "CFAK", default: str = "C") -> str:
    """A user's `order` as a capital letter."""
    if order is None:
        return default
    if not isinstance(order, str):
        raise TypeError(f"order must be str, not {type(order).__name__}")
    if len(order) != 1 or order.upper() not in allowed:
        raise ValueError(f"order must be one of {', '.join(map(repr, allowed))}, not {order!r}")
    return order.upper()


def is_row_major(value: Value) -> bool:
    """Whether the elements lie in row-major order with no gaps, as those of a deferred value will."""
    return not isinstance(value, View) or value.is_contiguous or 0 in value.shape


def is_column_major(value: Value) -> bool:
    strides = value.strides if isinstance(value, View) else layout.contiguous_strides(value.shape)
    return layout.is_contiguous(value.shape[::-1], strides[::-1]) or 0 in value.shape


def axes_in_order(value: Value, letter: str) -> list[int]:
    """The axes of `value`, from the slowest to the fastest, as that order walks them."""
    axes = list(range(len(value.shape)))
    if letter == "F":
        return axes[::-1]
    if letter == "C" or not isinstance(value, View) or is_row_major(value):
        return axes
    if is_column_major(value):
        return axes[::-1]
    if letter == "A":
        return axes
    # An axis that never advances in memory keeps its place.
    moving = [axis for axis in axes if value.strides[axis] and value.shape[axis] > 1]
    by_stride = iter(layout.memory_order(value.strides, moving))
    return [next(by_stride) if axis in moving else axis for axis in axes]


def permuted(value: Value, axes: Sequence[int]) -> Value:
    """`value` with its axes in this order. It stays deferred if they already are."""
    return value if list(axes) == sorted(axes) else memory.as_view(value).permuted(axes)


def laid_out(make: Callable[[Shape], Value], shape: Shape, axes: Sequence[int]) -> Value:
    """A new value whose `axes` go from the slowest to the fastest. `make` gives a row-major one of a shape."""
    return permuted(make(tuple([shape[axis] for axis in axes])), sorted(range(len(axes)), key=axes.__getitem__))


def new_in_order(make: Callable[[Shape], Value], shape: Shape, order: Any) -> Value:
    """A new value in a user's order, C or F. `make` gives a row-major one of a shape."""
    if order is None or order_letter(order, "CF") == "C":
        return make(shape)
    return laid_out(make, shape, range(len(shape))[::-1])


def copied(value: Value, dtype: DType, letter: str) -> Value:
    """A copy of `value` as `dtype`, in that order."""
    if letter == "C":
        return convert(value, dtype)
    axes = axes_in_order(value, letter)
    return laid_out(lambda _: convert(permuted(value, axes), dtype), value.shape, axes)


def is_in_order(value: Value, letter: str) -> bool:
    """Whether `value` needs no copy to be in that order."""
    return is_row_major(value) if letter == "C" else is_column_major(value) if letter == "F" else True
