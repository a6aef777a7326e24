"""The standard's indexing functions, and `put_along_axis`."""

from math import prod
from typing import Any

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, layout, memory, placement
from .._core.elementwise import as_dtype
from .._core.locking import lock
from .._core.values import Value, host_view
from .._ops.conversion import assigned_value, value_of
from .._ops.indexing import INDEXED_WORK
from .._ops.positions import common_shape, fitted, gpu_ramp, index_value

__all__ = ["put_along_axis", "take", "take_along_axis"]


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    """The elements at `indices` along `axis`. As in NumPy, they may have any shape, and no axis means `x` flattened.

    An index out of range raises IndexError: at once if the host holds it, else by the next read or `synchronize`.
    """
    value = value_of(x)
    index = index_value(indices, value.device)
    if index is None:
        raise TypeError(f"take needs integer indices, not {getattr(indices, 'dtype', type(indices).__name__)}")
    if index.dtype is dtypes.bool_:
        index = as_dtype(index, dtypes.uint8)
    if axis is None or not value.shape:
        value = value if len(value.shape) == 1 else memory.reshaped(value, (value.size,))
    axis = 0 if axis is None else layout.as_axis(axis, len(value.shape))
    work = INDEXED_WORK * index.size * value.size // max(value.shape[axis], 1)
    return wrap(placement.executor_for(work, value, index).gather(value, [index], "take", axis))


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


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    """From each line of `x` along `axis`, the elements at the matching line of `indices`."""
    value = value_of(x)
    if axis is None:
        value, axis = memory.reshaped(value, (value.size,)), 0
    key = _along_axis(value, indices, axis, "take_along_axis")
    executor = placement.executor_for(INDEXED_WORK * prod(common_shape(key)), value, *key)
    return wrap(executor.gather(value, key, "take_along_axis"))


def put_along_axis(x: Array, indices: Array, /, values: Array | complex, axis: int | None = -1) -> None:
    """Writes `values` where `take_along_axis` would read. Among repeated indices the last wins."""
    if not isinstance(x, Array):
        raise TypeError(f"put_along_axis writes in place, so it needs a greed_array array, not {type(x).__name__}")
    whole = target = memory.stored(x._value)
    if axis is None:
        target, axis = memory.reshaped(whole, (whole.size,)), 0
    key = _along_axis(target, indices, axis, "put_along_axis")
    source = fitted(assigned_value(values, target), common_shape(key), target.dtype)
    with lock:
        memory.begin_write(0, target, source, *key).scatter(target, key, source, "put_along_axis")
    if target.storage is not whole.storage:
        memory.assign(whole, memory.reshaped(target, whole.shape))
