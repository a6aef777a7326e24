"""The standard's indexing functions, and `put_along_axis`."""

from functools import lru_cache
from typing import Any

import numpy as np

from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, layout, memory, placement
from .._core.executor import Index
from .._core.layout import Shape
from .._core.locking import lock
from .._core.values import Ramp, Value, size_of
from .._ops import selecting
from .._ops.conversion import assigned_value, value_of
from .._ops.indexing import INDEXED_WORK
from .._ops.positions import common_shape, fitted, index_value
from .._ops.shaping import flattened

__all__ = ["put_along_axis", "take", "take_along_axis"]


def take(a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise") -> Array:
    """The elements at `indices`, of any shape, along `axis`. No axis means `a` flattened.

    An index out of range raises IndexError: at once if the host holds it, else by the next read or `synchronize`.
    `mode` "wrap" or "clip" brings it into range instead.
    """
    return delivered(selecting.picked(a, indices, axis, mode), out)


@lru_cache(maxsize=1024)
def _lines(shape: Shape, index_shape: Shape, axis: int) -> tuple[list[Ramp], Shape]:
    """For every axis of `shape`, each position in turn; and the shape that an index along `axis` selects."""
    columns = [(extent,) + (1,) * later for extent, later in zip(shape, reversed(range(len(shape))))]
    selected = common_shape([*columns[:axis], index_shape, *columns[axis + 1 :]])
    return [Ramp(column, (1,) + (0,) * (len(column) - 1)) for column in columns], selected


def _along_axis(value: Value, indices: Any, axis: int, operation: str) -> tuple[Value, list[Index], Shape]:
    """`indices` as a value, an index for every axis of `value`, and the shape that those select."""
    shape = value.shape
    index = index_value(indices, value.device)
    if index is None or index.dtype is dtypes.bool_:
        found = getattr(indices, "dtype", type(indices).__name__)
        raise IndexError(f"the indices of {operation} must be an integer array, not {found}")
    axis = layout.as_axis(axis, len(shape))
    if len(index.shape) != len(shape):
        raise ValueError(
            f"the indices of {operation} must have as many dimensions as the array, but the shapes are "
            f"{index.shape} and {shape}"
        )
    ramps, selected = _lines(shape, index.shape, axis)
    key: list[Index] = [*ramps]
    key[axis] = index
    return index, key, selected


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    """From each line of `arr` along `axis`, the elements at the matching line of `indices`."""
    value = value_of(arr, indices._value.device if isinstance(indices, Array) else None)
    if axis is None:
        value, axis = flattened(value), 0
    index, key, selected = _along_axis(value, indices, axis, "take_along_axis")
    executor = placement.executor_for(INDEXED_WORK * size_of(selected), value, index)
    return wrap(executor.gather(value, key, "take_along_axis"))


def put_along_axis(arr: Array, indices: Any, values: Any, axis: int | None = -1) -> None:
    """Writes `values` where `take_along_axis` would read. Among repeated indices the last wins."""
    if not isinstance(arr, Array):
        raise TypeError(f"put_along_axis writes in place, so it needs a greed_array array, not {type(arr).__name__}")
    target = memory.own_view(arr)
    if axis is None:
        if np.ndim(indices) != 1:
            raise ValueError("when axis=None, `indices` must have a single dimension")
        with selecting.flat_target(target) as flat:
            return put_along_axis(wrap(flat), indices, values, 0)
    index, key, selected = _along_axis(target, indices, axis, "put_along_axis")
    source = fitted(assigned_value(values, target), selected, target.dtype)
    with lock:
        memory.begin_write(0, target, source, index).scatter(target, key, source, "put_along_axis")
