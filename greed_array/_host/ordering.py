"""Scans, selection, indexing and sorting in NumPy."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from .._core import dtypes
from .._core.bounds import check_bounds
from .._core.values import HostArray, Scalar, Value, View
from .reductions import SHORT_SUM, WIDE
from .support import array_of, primitive, result_like

_ALL = slice(None)


def scan(reducer: Literal["sum", "prod"], value: Value, axis: int, include_initial: bool) -> View:
    array = array_of(value)
    fold, dtype = np.add if reducer == "sum" else np.multiply, array.dtype
    running = WIDE.get(dtype, dtype) if reducer == "sum" and array.shape[axis] > SHORT_SUM else dtype
    totals = fold.accumulate(array, axis, running).astype(dtype, copy=False)
    if include_initial:
        initial = np.full((*array.shape[:axis], 1, *array.shape[axis + 1 :]), fold.identity, dtype)
        totals = np.concatenate([initial, totals], axis)
    return result_like(value, totals)


def compress(mask: Value, value: Value) -> View:
    return result_like(value, array_of(value)[array_of(mask)])


def _key(shape: tuple[int, ...], indices: Sequence[Value], axis: int, operation: str) -> list[Any]:
    key: list[Any] = [_ALL] * axis
    for index in indices:
        array = array_of(index)
        # NumPy would wrap a huge unsigned index round to a negative one.
        if index.dtype is dtypes.uint64:
            check_bounds(array, shape[len(key)], len(key), operation)
        key.append(array)
    return key


def gather(source: Value, indices: Sequence[Value], operation: str, axis: int = 0) -> View:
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
    target: View, indices: Sequence[Value], value: Value | Scalar, operation: str, axis: int = 0, distinct: bool = False
) -> None:
    key = _key(target.shape, indices, axis, operation)
    # Copies keep NumPy from reading what it has just written, and from choosing an order other than row-major.
    key[axis:] = [index.copy() for index in key[axis:]]
    try:
        target.numpy()[tuple(key)] = array_of(value).copy()
    except IndexError as error:
        raise IndexError(f"{error} in {operation}") from None


def sort(value: Value, descending: bool) -> View:
    array = array_of(value)
    # Stability shows only among zeros and NaNs, and NumPy's other sorts are several times faster.
    distinguishable = array.dtype.kind == "c" or (array.dtype.kind == "f" and not (np.abs(array) > 0).all())
    ascending = np.sort(array[..., ::-1] if descending else array, stable=distinguishable or array.itemsize <= 2)
    return result_like(value, ascending[..., ::-1].copy() if descending else ascending)


def argsort(value: Value, descending: bool) -> View:
    array = array_of(value)
    if descending:
        return _positions(value, array.shape[-1] - 1 - np.argsort(array[..., ::-1], stable=True)[..., ::-1])
    return _positions(value, np.argsort(array, stable=True))


def search(haystack: Value, needles: Value, right: bool) -> View:
    return _positions(needles, np.searchsorted(array_of(haystack), array_of(needles), "right" if right else "left"))


def _positions(operand: Value, array: HostArray) -> View:
    return result_like(operand, np.asarray(array, np.int64))


# The GPU composes the rest from primitives. NumPy has them whole, and a small array's time is all overhead.


@primitive
def nonzero(mask: Value) -> list[Value]:
    return [_positions(mask, positions) for positions in array_of(mask).nonzero()]


@primitive
def repeat(value: Value, counts: Value, axis: int) -> View:
    return result_like(value, array_of(value).repeat(array_of(counts), axis))


@primitive
def fill(target: View, mask: Value, value: Value | Scalar) -> None:
    np.copyto(target.numpy(), array_of(value).copy(), where=array_of(mask).copy())
