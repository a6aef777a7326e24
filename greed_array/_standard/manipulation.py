"""The standard's manipulation functions. Each returns a view wherever NumPy's does."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, elementwise, layout, memory, placement
from .._core.layout import Axes, Shape
from .._core.values import Value, View
from .._host import shortcuts
from .._ops.conversion import each_value, value_of

__all__ = [
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "moveaxis",
    "permute_dims",
    "reshape",
    "roll",
    "squeeze",
    "stack",
    "tile",
    "unstack",
]


def view_of(x: Array) -> View:
    """The view behind an array argument, computed now if it was deferred."""
    return memory.stored(value_of(x))


def _values(arrays: Sequence[Array], operation: str) -> list[Value]:
    arrays = list(arrays)
    if not arrays:
        raise ValueError(f"{operation} needs at least one array")
    return each_value(arrays)


def _assembled(
    values: Sequence[Value], shape: Shape, join: Callable[..., Any], axis: int, places: Callable[[View], Iterator[View]]
) -> View:
    """Host values are joined there by NumPy's `join`. On the GPU, each is written to its one of the `places`."""
    device, dtype = values[0].device, dtypes.common({value.dtype for value in values})
    if placement.executor_for(0, *values) is device._host:
        elementwise.check_size(device, shape, dtype)
        result = shortcuts.joined(join, values, axis, dtype)
        if not placement.born_on_host(device, result.size):
            device._gpu.adopt(result.storage)
        return result
    result = device._gpu.empty(shape, dtype)
    for value, place in zip(values, places(result)):
        memory.assign(place, value)
    return result


def joined(values: Sequence[Value], axis: int) -> View:
    """The values end to end along `axis`."""
    first = values[0].shape
    for value in values:
        shape = value.shape
        if len(shape) != len(first) or shape[:axis] != first[:axis] or shape[axis + 1 :] != first[axis + 1 :]:
            raise ValueError(f"cannot concatenate shapes {first} and {shape} along axis {axis}")
    shape = (*first[:axis], sum([value.shape[axis] for value in values]), *first[axis + 1 :])

    def places(result: View) -> Iterator[View]:
        starts = accumulate([value.shape[axis] for value in values], initial=0)
        for value, start in zip(values, starts):
            yield result.restrided(value.shape, result.strides, start * result.strides[axis])

    return _assembled(values, shape, np.concatenate, axis, places)


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """Views of the arrays in their common shape."""
    shape = layout.broadcast_shapes(*(value_of(x).shape for x in arrays))
    return tuple(broadcast_to(x, shape) for x in arrays)


def broadcast_shapes(*shapes: tuple[int | None, ...]) -> tuple[int | None, ...]:
    """The shape that all of `shapes` broadcast to."""
    return layout.broadcast_shapes(*map(layout.as_shape, shapes))


def broadcast_to(x: Array, /, shape: tuple[int, ...]) -> Array:
    """A view of `x` in a larger shape. It is read-only if it repeats elements."""
    value, shape = value_of(x), layout.as_shape(shape)
    if not layout.broadcasts_to(value.shape, shape):
        raise ValueError(f"cannot broadcast shape {value.shape} to shape {shape}")
    return x if isinstance(x, Array) and value.shape == shape else wrap(memory.stored(value).broadcast(shape))


def concat(arrays: tuple[Array, ...] | list[Array], /, *, axis: int | None = 0) -> Array:
    """Joins arrays along an existing axis, or flattened if `axis` is None."""
    values = _values(arrays, "concat")
    if axis is None:
        return wrap(joined([memory.reshaped(value, (value.size,)) for value in values], 0))
    if not values[0].shape:
        raise ValueError("zero-dimensional arrays cannot be concatenated; use stack")
    return wrap(joined(values, layout.as_axis(axis, len(values[0].shape))))


def expand_dims(x: Array, /, axis: int | tuple[int, ...]) -> Array:
    """A view with axes of length 1 at these positions of the result."""
    axes = layout.as_integers(axis)
    ndim = len(value_of(x).shape) + len(axes)
    axes = layout.as_axes(axes, ndim)
    return wrap(view_of(x)[tuple(None if each in axes else slice(None) for each in range(ndim))])


def flip(x: Array, /, *, axis: Axes = None) -> Array:
    """A view with the order along these axes reversed."""
    ndim = len(value_of(x).shape)
    axes = layout.as_axes(axis, ndim)
    return wrap(view_of(x)[tuple(slice(None, None, -1 if each in axes else 1) for each in range(ndim))])


def moveaxis(x: Array, source: int | tuple[int, ...], destination: int | tuple[int, ...], /) -> Array:
    """A view with some axes at new positions, and the rest in their old order."""
    ndim = len(value_of(x).shape)
    sources, destinations = layout.as_axes(source, ndim, "source"), layout.as_axes(destination, ndim, "destination")
    if len(sources) != len(destinations):
        raise ValueError(f"source {source} and destination {destination} must have the same number of axes")
    order = [axis for axis in range(ndim) if axis not in sources]
    for position, axis in sorted(zip(destinations, sources)):
        order.insert(position, axis)
    return wrap(view_of(x).permuted(order))


def permute_dims(x: Array, /, axes: tuple[int, ...]) -> Array:
    """A view with the axes in this order."""
    shape = value_of(x).shape
    order = layout.as_axes(axes, len(shape))
    if len(order) != len(shape):
        raise ValueError(f"axes {axes} are not a permutation of the axes of shape {shape}")
    return wrap(view_of(x).permuted(order))


def reshape(x: Array, /, shape: tuple[int, ...], *, copy: bool | None = None) -> Array:
    """The same elements, in row-major order, in another shape. One extent may be -1."""
    value, asked = value_of(x), layout.as_integers(shape)
    known = prod([extent for extent in asked if extent != -1])
    target = tuple([value.size // known if extent == -1 and known else extent for extent in asked])
    if asked.count(-1) > 1 or min(target, default=0) < 0 or prod(target) != value.size:
        raise ValueError(f"cannot reshape an array of shape {value.shape} into shape {asked}")
    if copy:
        value = elementwise.convert(value, value.dtype)
    if target == value.shape:
        return x if isinstance(x, Array) and not copy else wrap(value)
    if copy is False and memory.stored(value).reshaped(target) is None:
        raise ValueError(f"this view of shape {value.shape} cannot take shape {target} without a copy")
    return wrap(memory.reshaped(value, layout.as_shape(target)))


def roll(x: Array, /, shift: int | tuple[int, ...], *, axis: Axes = None) -> Array:
    """Shifts elements along axes, wrapping around. With no axis, shifts the flattened array."""
    value, shifts = value_of(x), layout.as_integers(shift)
    if axis is None:
        return reshape(roll(reshape(wrap(value), (-1,)), sum(shifts), axis=0), value.shape)
    axes = [layout.as_axis(each, len(value.shape)) for each in layout.as_integers(axis)]
    (count,) = layout.broadcast_shapes((len(shifts),), (len(axes),))
    totals = [0] * len(value.shape)
    for index in range(count):
        totals[axes[index % len(axes)]] += shifts[index % len(shifts)]
    result = memory.empty_beside(value, value.shape, value.dtype)
    pieces = [(result, memory.stored(value))]
    for each, (total, extent) in enumerate(zip(totals, value.shape)):
        if extent and (cut := total % extent):
            halves = (((cut, None), (None, -cut)), ((None, cut), (-cut, None)))
            pieces = [(to.sliced(each, *a), source.sliced(each, *b)) for to, source in pieces for a, b in halves]
    for to, source in pieces:
        memory.assign(to, source)
    return wrap(result)


def squeeze(x: Array, /, axis: Axes = None) -> Array:
    """A view without these axes of length 1, or without all such axes."""
    shape = value_of(x).shape
    axes = [each for each, n in enumerate(shape) if n == 1] if axis is None else layout.as_axes(axis, len(shape))
    if any(shape[each] != 1 for each in axes):
        raise ValueError(f"cannot squeeze axis {axis} of shape {shape}: its length is not 1")
    return wrap(view_of(x)[tuple(0 if each in axes else slice(None) for each in range(len(shape)))])


def stack(arrays: tuple[Array, ...] | list[Array], /, *, axis: int = 0) -> Array:
    """Joins arrays of one shape along a new axis."""
    values = _values(arrays, "stack")
    shape = values[0].shape
    if other := next((value for value in values if value.shape != shape), None):
        raise ValueError(f"all arrays to stack must have the same shape, but got {shape} and {other.shape}")
    axis = layout.as_axis(axis, len(shape) + 1)
    shape = (*shape[:axis], len(values), *shape[axis:])

    def places(result: View) -> Iterator[View]:
        return map(result.moved(axis, 0).__getitem__, range(len(values)))

    return wrap(_assembled(values, shape, np.stack, axis, places))


def tile(x: Array, repetitions: tuple[int, ...], /) -> Array:
    """Repeats the whole array along each axis."""
    counts, view = layout.as_shape(repetitions), view_of(x)
    ndim = max(len(counts), len(view.shape))
    counts, view = (1,) * (ndim - len(counts)) + counts, view[(None,) * (ndim - len(view.shape))]
    pairs = zip(counts, view.shape, view.strides)
    axes = [axis for count, extent, stride in pairs for axis in ((count, 0), (extent, stride)) if axis[0] != 1]
    repeated = view.restrided(tuple(extent for extent, _ in axes), tuple(stride for _, stride in axes))
    shape = tuple(count * extent for count, extent in zip(counts, view.shape))
    return wrap(memory.reshaped(elementwise.convert(repeated, view.dtype), shape))


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Views of the slices along `axis`."""
    slices = view_of(x).moved(layout.as_axis(axis, len(value_of(x).shape)), 0)
    return tuple(wrap(slices[index]) for index in range(slices.shape[0]))
