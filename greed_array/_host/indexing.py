"""Selection and indexing in NumPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.bounds import check_bounds, check_fit
from .._core.dtypes import DType
from .._core.executor import Index
from .._core.values import Ramp, Scalar, Value, View
from .support import array_of, positions_like, result_like

_ALL = slice(None)


def compress(mask: Value, value: Value) -> View:
    return result_like(value, array_of(value)[array_of(mask)])


def expand(line: View, mask: Value, value: Value) -> None:
    # Copies keep NumPy from reading what it has just written.
    truths = array_of(mask).flatten()
    check_fit(value.shape, (int(np.count_nonzero(truths)),))
    line.numpy()[truths] = array_of(value).copy()


def nonzero(mask: Value, dtype: DType) -> list[Value]:
    return [positions_like(mask, positions) for positions in array_of(mask).nonzero()]


def _key(shape: tuple[int, ...], indices: Sequence[Index], axis: int, operation: str) -> list[Any]:
    key: list[Any] = [_ALL] * axis
    for index in indices:
        array = np.arange(index.shape[0]).reshape(index.shape) if isinstance(index, Ramp) else array_of(index)
        # NumPy would wrap a huge unsigned index round to a negative one.
        if index.dtype is dtypes.uint64:
            check_bounds(array, shape[len(key)], len(key), operation)
        key.append(array)
    return key


def gather(source: Value, indices: Sequence[Index], operation: str, axis: int = 0) -> View:
    array = array_of(source)
    key = _key(source.shape, indices, axis, operation)
    try:
        # `take` is the faster, but first copies a strided source whole.
        if len(indices) == 1 and array.flags.c_contiguous and array.size:
            return result_like(source, array.take(key[-1], axis))
        return result_like(source, array[tuple(key)])
    except IndexError as error:
        raise IndexError(f"{error} in {operation}") from None


def scatter(
    target: View, indices: Sequence[Index], value: Value | Scalar, operation: str, axis: int = 0, distinct: bool = False
) -> None:
    key = _key(target.shape, indices, axis, operation)
    # Copies keep NumPy from reading what it has just written, and from choosing an order other than row-major.
    key[axis:] = [index.copy() for index in key[axis:]]
    try:
        target.numpy()[tuple(key)] = array_of(value).copy()
    except IndexError as error:
        raise IndexError(f"{error} in {operation}") from None


def combine(
    target: View, op: str, indices: Sequence[Value], value: Value | Scalar, operation: str, axis: int = 0
) -> None:
    key = _key(target.shape, indices, axis, operation)
    key[axis:] = [index.copy() for index in key[axis:]]
    # Copies keep NumPy from reading what it has just written.
    batch = np.broadcast_shapes(*[index.shape for index in indices])
    terms = np.broadcast_to(array_of(value), (*target.shape[:axis], *batch, *target.shape[len(key) :])).copy()
    try:
        getattr(np, op).at(target.numpy(), tuple(key), terms)
    except IndexError as error:
        raise IndexError(f"{error} in {operation}") from None
