"""NumPy's routines that add and remove elements."""

from math import prod
from typing import Any

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._core import dtypes, layout, memory
from .._core.layout import Axes
from .._ops.positions import index_value
from .._standard import utility
from .._standard.creation import arange, empty, ones, zeros
from .._standard.manipulation import concat, moveaxis, reshape, tile
from .._standard.searching import nonzero, where
from .._standard.sorting import argsort
from .operands import ArrayLike, along, beside, cast, copied, extremes, flat, picked, positions
from .shapes import with_axes

__all__ = ["delete", "insert", "resize", "trim_zeros"]


def _lines(arr: ArrayLike, axis: int | None) -> tuple[Array, int]:
    x = as_array(arr)
    return (flat(x), 0) if axis is None else (x, layout.as_axis(axis, x.ndim))


def _as_index(obj: Any, x: Array) -> Array:
    value = index_value(obj, x.device)
    if value is None:
        raise IndexError("arrays used as indices must be of integer (or boolean) type")
    return obj if isinstance(obj, Array) else wrap(value)


def _check_range(least: int, greatest: int, axis: int, extent: int, stop: int) -> None:
    if least < -extent or greatest >= stop:
        raise IndexError(
            f"index {least if least < -extent else greatest} is out of bounds for axis {axis} with size {extent}"
        )


def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> Array:
    """A copy without the slices along `axis` that `obj` names: a position, a slice, positions or a mask.

    For any but a position or a slice with no step, it waits for the length of the result.
    """
    x, axis = _lines(arr, axis)
    extent = x.shape[axis]
    if hasattr(obj, "__index__") and not hasattr(obj, "__len__") and not isinstance(obj, bool):
        _check_range(obj, obj, axis, extent, extent)
        obj = slice(int(obj) % extent, int(obj) % extent + 1)
    if isinstance(obj, slice) and (gone := range(extent)[obj]).step == 1:
        before, after = slice(gone.start), slice(gone.start + len(gone), None)
        return concat([x[along(axis, before)], x[along(axis, after)]], axis=axis)
    index = obj if isinstance(obj, slice) else _as_index(obj, x)
    if isinstance(index, Array) and index.dtype is dtypes.bool_:
        if index.shape != (extent,):
            raise ValueError(
                "boolean array argument obj to delete must be one dimensional and match the axis length of "
                f"{extent}, but its shape is {index.shape}"
            )
        return x[along(axis, ~index)]
    kept = ones(extent, dtype=dtypes.bool_, device=x.device)
    kept[index] = False
    return x[along(axis, kept)]


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> Array:
    """A copy with `values` before the positions along `axis` that `obj` names. Waits, to check those positions."""
    x, axis = _lines(arr, axis)
    extent, new = x.shape[axis], beside(x, values, x.dtype)
    index = arange(*obj.indices(extent), device=x.device) if isinstance(obj, slice) else _as_index(obj, x)
    if index.ndim > 1 or (index.dtype is dtypes.bool_ and not index.ndim):
        raise ValueError(f"index array argument obj to insert must be one dimensional, but its shape is {index.shape}")
    if index.dtype is dtypes.bool_:
        (index,) = nonzero(index)
    if not index.size:
        return copied(x)
    least, greatest = (index.item(),) * 2 if index.size == 1 else extremes(index)
    _check_range(least, greatest, axis, extent, extent + 1)

    if index.size == 1:
        # One position takes any number of slices. A scalar one counts them along the first axis of the values.
        new = with_axes(new, x.ndim) if index.ndim else moveaxis(with_axes(new, x.ndim), 0, axis)
        middle = empty((*x.shape[:axis], new.shape[axis], *x.shape[axis + 1 :]), dtype=x.dtype, device=x.device)
        middle[...] = new
        return concat([x[along(axis, slice(least))], middle, x[along(axis, slice(least, None))]], axis=axis)

    index = cast(index, dtypes.int64)
    index = where(index < 0, index + extent, index)
    order = argsort(index)
    index[order] = picked(index, order) + positions(x.device, index.size)
    result = wrap(memory.empty(x.device, (*x.shape[:axis], extent + index.size, *x.shape[axis + 1 :]), x.dtype))
    old = ones(extent + index.size, dtype=dtypes.bool_, device=x.device)
    old[index] = False
    result[along(axis, index)] = new
    result[along(axis, old)] = x
    return result


def resize(a: ArrayLike, new_shape: int | tuple[int, ...]) -> Array:
    """A new array of this shape, filled with the flattened `a` over and over, or with zeros if that is empty."""
    x, shape = flat(as_array(a)), layout.as_shape(new_shape)
    count = prod(shape)
    if not x.size:
        return zeros(shape, dtype=x.dtype, device=x.device)
    return reshape(tile(x[:count], (-(-count // x.size),))[:count], shape)


def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes = None) -> Any:
    """A view without the slices of only zeros at the front ("f"), the back ("b") or both. Waits for the device."""
    x, sides = as_array(filt), trim.lower()
    if sides not in ("f", "b", "fb", "bf"):
        raise ValueError(f"unexpected character(s) in `trim`: {trim!r}")
    key = [slice(None)] * x.ndim
    for each in layout.as_axes(axis, x.ndim, "axis"):
        others = tuple(other for other in range(x.ndim) if other != each)
        (used,) = nonzero(utility.any(x, axis=others))
        first, last = extremes(used) if used.size else (0, -1)
        key[each] = slice(first if "f" in sides else 0, last + 1 if "b" in sides or not used.size else None)
    # As in NumPy, a list stays a list.
    return filt[key[0]] if isinstance(filt, list | tuple) and x.ndim == 1 else x[(*key, ...)]
