"""The standard's indexing functions, and `put_along_axis`."""

from math import prod
from typing import Any

import numpy as np

from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, layout, memory, placement
from .._core.locking import lock
from .._core.values import Value, host_view
from .._ops import selecting
from .._ops.conversion import assigned_value, value_of
from .._ops.indexing import INDEXED_WORK
from .._ops.positions import common_shape, fitted, gpu_ramp, index_value
from .._ops.shaping import flattened

__all__ = ["put_along_axis", "take", "take_along_axis"]


def take(a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise") -> Array:
    """The elements at `indices`, of any shape, along `axis`. No axis means `a` flattened.

    An index out of range raises IndexError: at once if the host holds it, else by the next read or `synchronize`.
    `mode` "wrap" or "clip" brings it into range instead.
    """
    return delivered(selecting.picked(a, indices, axis, mode), out)


def _along_axis(value: Value, indices: Any, axis: int, operation: str) -> list[Value]:
    """An index for every axis of `value`: `indices` for `axis`, and each position in turn for the others."""
    shape, device = value.shape, value.device
    index = index_value(indices, device)
    if index is None or index.dtype is dtypes.bool_:
        found = getattr(indices, "dtype", type(indices).__name__)
        raise IndexError(f"the indices of {operation} must be an integer array, not {found}")
    axis = layout.as_axis(axis, len(shape))
    if len(index.shape) != len(shape):
        raise ValueError(
            f"the indices of {operation} must have as many dimensions as the array, but the shapes are "
            f"{index.shape} and {shape}"
        )
    on_host = placement.executor_for(0, value, index) is device._host

    def whole(each: int) -> Value:
        column = (shape[each],) + (1,) * (len(shape) - 1 - each)
        if on_host:
            return host_view(device, np.arange(shape[each], dtype=np.int64).reshape(column), dtypes.int64)
        return gpu_ramp(device, column)

    return [index if each == axis else whole(each) for each in range(len(shape))]


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    """From each line of `arr` along `axis`, the elements at the matching line of `indices`."""
    value = value_of(arr, indices.device if isinstance(indices, Array) else None)
    if axis is None:
        value, axis = flattened(value), 0
    key = _along_axis(value, indices, axis, "take_along_axis")
    executor = placement.executor_for(INDEXED_WORK * prod(common_shape(key)), value, *key)
    return wrap(executor.gather(value, key, "take_along_axis"))


def put_along_axis(arr: Array, indices: Any, values: Any, axis: int | None = -1) -> None:
    """Writes `values` where `take_along_axis` would read. Among repeated indices the last wins."""
    if not isinstance(arr, Array):
        raise TypeError(f"put_along_axis writes in place, so it needs a greed_array array, not {type(arr).__name__}")
    target = memory.as_view(arr._value)
    if axis is None:
        if np.ndim(indices) != 1:
            raise ValueError("when axis=None, `indices` must have a single dimension")
        with selecting.flat_target(target) as flat:
            return put_along_axis(wrap(flat), indices, values, 0)
    key = _along_axis(target, indices, axis, "put_along_axis")
    source = fitted(assigned_value(values, target), common_shape(key), target.dtype)
    with lock:
        memory.begin_write(0, target, source, *key).scatter(target, key, source, "put_along_axis")
