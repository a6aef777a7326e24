"""The standard's manipulation functions. Each returns a view wherever NumPy's does."""

from collections.abc import Sequence
from typing import Any

from .._array.arguments import as_array, as_arrays
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, elementwise, layout, memory
from .._core.layout import Axes
from .._core.values import Value
from .._ops import selecting, shaping
from .._ops.conversion import each_value, value_of, view_of
from .._ops.joining import joined, rolled, stacked
from .._ops.outputs import check_cast, checked_output

__all__ = [
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "moveaxis",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "squeeze",
    "stack",
    "tile",
    "unstack",
]


def _values(arrays: Sequence[Any], operation: str, out: Any, dtype: Any, casting: str) -> list[Value]:
    """The values to join, converted if NumPy's `dtype` or `out` asks for one dtype."""
    arrays = list(arrays)
    if not arrays:
        raise ValueError(f"need at least one array to {operation}")
    if out is not None:
        if dtype is not None:
            raise TypeError(f"{operation} takes only one of `out` and `dtype`")
        dtype = checked_output(out).dtype
    values = each_value(arrays, dtype)
    if dtype is None and casting == "same_kind":
        return values
    dtype = dtypes.common({value.dtype for value in values}) if dtype is None else dtypes.canonical(dtype)
    for value in values:
        check_cast(value.dtype, dtype, casting)
    return [elementwise.as_dtype(value, dtype) for value in values]


def broadcast_arrays(*args: Any, subok: bool = False) -> tuple[Array, ...]:
    """Views of the arrays in their common shape."""
    arrays = as_arrays(*args)
    shape = layout.broadcast_shapes(*(x.shape for x in arrays))
    return tuple(broadcast_to(x, shape) for x in arrays)


def broadcast_shapes(*shapes: tuple[int | None, ...]) -> tuple[int | None, ...]:
    """The shape that all of `shapes` broadcast to."""
    return layout.broadcast_shapes(*map(layout.as_shape, shapes))


def broadcast_to(array: Any, shape: int | tuple[int, ...], subok: bool = False) -> Array:
    """A view of `array` in a larger shape. It is read-only if it repeats elements."""
    x, shape = as_array(array), layout.as_shape(shape)
    if not layout.broadcasts_to(x.shape, shape):
        raise ValueError(f"cannot broadcast shape {x.shape} to shape {shape}")
    return x if x.shape == shape else wrap(view_of(x).broadcast(shape))


def concat(
    arrays: Sequence[Any], /, axis: int | None = 0, out: Any = None, *, dtype: Any = None, casting: str = "same_kind"
) -> Array:
    """Joins arrays along an existing axis, or flattened if `axis` is None."""
    values = _values(arrays, "concatenate", out, dtype, casting)
    if axis is None:
        values, axis = list(map(shaping.flattened, values)), 0
    if not values[0].shape:
        raise ValueError("zero-dimensional arrays cannot be concatenated; use stack")
    ndim = len(values[0].shape)
    for index, value in enumerate(values):
        if len(value.shape) != ndim:
            raise ValueError(
                "all the input arrays must have same number of dimensions, but the array at index 0 has "
                f"{ndim} dimension(s) and the array at index {index} has {len(value.shape)} dimension(s)"
            )
    return delivered(joined(values, layout.as_axis(axis, ndim)), out)


def expand_dims(a: Any, axis: int | tuple[int, ...]) -> Array:
    """A view with axes of length 1 at these positions of the result."""
    view, axes = view_of(a), layout.as_integers(axis)
    ndim = len(view.shape) + len(axes)
    axes = layout.as_axes(axes, ndim)
    return wrap(view[tuple(None if each in axes else slice(None) for each in range(ndim))])


def flip(m: Any, axis: Axes = None) -> Array:
    """A view with the order along these axes reversed."""
    view = view_of(m)
    axes = layout.as_axes(axis, len(view.shape))
    return wrap(view[tuple(slice(None, None, -1 if each in axes else 1) for each in range(len(view.shape)))])


def moveaxis(a: Any, source: int | Sequence[int], destination: int | Sequence[int]) -> Array:
    """A view with some axes at new positions, and the rest in their old order."""
    view = view_of(a)
    ndim = len(view.shape)
    sources, destinations = layout.as_axes(source, ndim, "source"), layout.as_axes(destination, ndim, "destination")
    if len(sources) != len(destinations):
        raise ValueError(f"source {source} and destination {destination} must have the same number of axes")
    order = [axis for axis in range(ndim) if axis not in sources]
    for position, axis in sorted(zip(destinations, sources)):
        order.insert(position, axis)
    return wrap(view.permuted(order))


def permute_dims(a: Any, axes: Sequence[int] | None = None) -> Array:
    """A view with the axes in this order, or else reversed."""
    return wrap(shaping.transposed(a, axes))


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Array:
    """Each element along `axis`, or of `a` flattened, `repeats` times over. An array gives each its own count."""
    return wrap(selecting.repeated(a, repeats, axis))


def reshape(a: Any, /, shape: Any = None, order: str = "C", *, newshape: Any = None, copy: bool | None = None) -> Array:
    """The same elements in another shape, of which one extent may be -1: a view where the layout allows one.

    `newshape` is NumPy's older name for `shape`.
    """
    if (shape is None) == (newshape is None):
        raise TypeError("reshape takes one shape")
    return as_array(a).reshape(newshape if shape is None else shape, order=order, copy=copy)


def roll(a: Any, shift: int | tuple[int, ...], axis: Axes = None) -> Array:
    """Shifts elements along axes, wrapping around. With no axis, shifts the flattened array."""
    value, shifts = value_of(a), layout.as_integers(shift)
    if axis is None:
        return reshape(roll(reshape(wrap(value), (-1,)), sum(shifts), axis=0), value.shape)
    axes = [layout.as_axis(each, len(value.shape)) for each in layout.as_integers(axis)]
    (count,) = (len(axes),) if len(shifts) == len(axes) else layout.broadcast_shapes((len(shifts),), (len(axes),))
    totals = [0] * len(value.shape)
    for index in range(count):
        totals[axes[index % len(axes)]] += shifts[index % len(shifts)]
    return wrap(rolled(value, totals))


def squeeze(a: Any, axis: Axes = None) -> Array:
    """A view without these axes of length 1, or without all such axes."""
    return wrap(shaping.squeezed(a, axis))


def stack(
    arrays: Sequence[Any], axis: int = 0, out: Any = None, *, dtype: Any = None, casting: str = "same_kind"
) -> Array:
    """Joins arrays of one shape along a new axis."""
    values = _values(arrays, "stack", out, dtype, casting)
    shape = values[0].shape
    if other := next((value for value in values if value.shape != shape), None):
        raise ValueError(f"all arrays to stack must have the same shape, but got {shape} and {other.shape}")
    return delivered(stacked(values, layout.as_axis(axis, len(shape) + 1)), out)


def tile(A: Any, reps: int | Sequence[int]) -> Array:
    """Repeats the whole array along each axis."""
    counts, view = layout.as_shape(reps), memory.as_view(value_of(A))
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
