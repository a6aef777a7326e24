"""Other shapes and views of a value, with NumPy's arguments, under the functions and the methods of those names."""

import operator
from math import prod
from typing import Any

from .._core import layout, memory
from .._core.dtypes import DType
from .._core.elementwise import convert
from .._core.layout import Axes, Shape
from .._core.values import Value, View
from .conversion import value_of, view_of
from .memory_order import axes_in_order, is_row_major, order_letter, permuted


def completed_shape(value: Value, shape: Any) -> Shape:
    """A user's new shape for `value`, with its one extent of -1 worked out."""
    asked, size = layout.as_integers(shape), value.size
    target = asked
    if -1 in asked and (known := -prod(asked)) > 0:
        target = tuple([size // known if extent == -1 else extent for extent in asked])
    if asked.count(-1) > 1 or min(target, default=0) < 0 or prod(target) != size:
        raise ValueError(f"cannot reshape an array of shape {value.shape} into shape {asked}")
    return layout.as_shape(target)


def reshaped(a: Any, shape: Any, order: Any = "C", copy: bool | None = None) -> Value:
    """The elements of `a` in another shape. That may be its very value, which a second array must not hold."""
    value = value_of(a)
    target = completed_shape(value, shape)
    if order != "C":
        axes = axes_in_order(value, letter := order_letter(order, "CFA"))
        if letter == "F" or axes != sorted(axes):
            turned = _in_shape(view_of(a).permuted(axes), target[::-1], copy)
            return memory.as_view(turned).permuted(range(len(target))[::-1])
    return _in_shape(
        value if copy or (target == value.shape and not isinstance(value, View)) else view_of(a), target, copy
    )


def _in_shape(value: Value, shape: Shape, copy: bool | None) -> Value:
    if copy:
        value = convert(value, value.dtype)
    if shape == value.shape:
        return value
    if copy is False and memory.as_view(value).reshaped(shape) is None:
        raise ValueError(f"this view of shape {value.shape} cannot take shape {shape} without a copy")
    return memory.reshaped(value, shape)


def raveled(a: Any, order: Any = "C", copy: bool = False) -> Value:
    """The elements with no gaps along one axis. A view only if they already lie so, which may be `a`'s value."""
    value = value_of(a)
    axes = axes_in_order(value, order_letter(order))
    # A deferred vector, or a copy of any deferred value in its own order, stays deferred.
    if isinstance(value, View) or axes != sorted(axes) or not (copy or len(axes) == 1):
        value = permuted(view_of(a), axes)
    return _in_shape(value, (value.size,), copy or not is_row_major(value))


def unraveled(position: int, shape: Shape) -> tuple[int, ...]:
    """The index along each axis of the element at a row-major position, which may count from the end."""
    size = prod(shape)
    if not -size <= position < size:
        raise IndexError(f"index {position} is out of bounds for size {size}")
    return tuple([position % size // step % extent for step, extent in zip(layout.contiguous_strides(shape), shape)])


def flattened(value: Value) -> Value:
    """`value` along one axis, to be read only."""
    return value if len(value.shape) == 1 else memory.reshaped(value, (value.size,))


def with_axis(value: Value, axis: int | None) -> tuple[Value, int]:
    """A value and its axis, counted from the front. NumPy takes no axis to mean the array flattened."""
    if axis is None or not value.shape:
        value = flattened(value)
    return value, 0 if axis is None else layout.as_axis(axis, len(value.shape))


def transposed(a: Any, axes: Any) -> View:
    """A view with the axes in this order, or else reversed."""
    view = view_of(a)
    order = range(len(view.shape))[::-1] if axes is None else layout.as_axes(axes, len(view.shape))
    if len(order) != len(view.shape):
        raise ValueError(f"axes {axes} are not a permutation of the axes of shape {view.shape}")
    return view.permuted(order)


def swapped(a: Any, axis1: int, axis2: int) -> View:
    view = view_of(a)
    order = list(range(len(view.shape)))
    first, second = layout.as_axis(axis1, len(order)), layout.as_axis(axis2, len(order))
    order[first], order[second] = second, first
    return view.permuted(order)


def squeezed(a: Any, axis: Axes) -> View:
    view = view_of(a)
    shape = view.shape
    axes = [each for each, n in enumerate(shape) if n == 1] if axis is None else layout.as_axes(axis, len(shape))
    if any(shape[each] != 1 for each in axes):
        raise ValueError(f"cannot squeeze axis {axis} of shape {shape}: its length is not 1")
    return view[tuple(0 if each in axes else slice(None) for each in range(len(shape)))]


def diagonal(a: Any, offset: int, axis1: int, axis2: int) -> View:
    """A view of the diagonals of the matrices in two axes, as the last axis."""
    view = view_of(a)
    if len(view.shape) < 2:
        raise ValueError(f"a diagonal needs at least two dimensions, but the shape is {view.shape}")
    pair = layout.as_axes((axis1, axis2), len(view.shape))
    others = [axis for axis in range(len(view.shape)) if axis not in pair]
    return view.permuted([*others, *pair]).diagonal(operator.index(offset))


def reinterpreted(view: View, dtype: DType) -> View:
    """The bytes of `view` as another dtype. If the sizes differ, the last axis grows or shrinks."""
    old, new = view.dtype.itemsize, dtype.itemsize
    if old == new:
        return View(view.device, view.storage, dtype, view.shape, view.strides, view.offset)
    problem = f"cannot view {view.dtype} of shape {view.shape} as {dtype}"
    if not view.shape or (view.strides[-1] != 1 and view.shape[-1] != 1 and view.size):
        raise ValueError(f"{problem}: it needs a last axis that is contiguous")
    if view.shape[-1] * old % new:
        raise ValueError(f"{problem}: the last axis is not a whole number of the new elements")
    steps = layout.broadcast_strides(view.shape, view.strides, len(view.shape))[:-1]
    if view.size and any(count * old % new for count in (view.offset, *steps)):
        raise ValueError(f"{problem}: its rows do not start at multiples of {new} bytes; view a copy")
    shape, strides = (*view.shape[:-1], view.shape[-1] * old // new), (*[step * old // new for step in steps], 1)
    return View(view.device, view.storage, dtype, shape, strides, view.offset * old // new)
