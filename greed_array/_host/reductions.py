"""Reductions and matrix products in NumPy."""

from math import prod
from typing import Any

import numpy as np

from .._core import dtypes, placement
from .._core.executor import Reducer
from .._core.values import HostArray, Value, View
from .norms import euclidean_norm
from .support import array_of, result_like

_FOLDS: dict[str, np.ufunc] = {"prod": np.multiply, "min": np.minimum, "max": np.maximum}
WIDE = {dtypes.float32: dtypes.float64, dtypes.complex64: dtypes.complex128}
# NumPy adds pairwise only along the fastest axis. Past this many terms, a running float32 sum would lose digits.
SHORT_SUM = 256


def reduce(reducer: Reducer, value: Value, axes: tuple[int, ...], divisor: float = 1) -> View:
    array = array_of(value)
    if reducer in _FOLDS:
        result = _FOLDS[reducer].reduce(array, axes, array.dtype, keepdims=True)
    elif reducer == "sum":
        result = _sum(array, axes)
    elif reducer == "mean":
        total = np.asarray(_sum(array, axes))
        # Part by part: a complex division would turn an infinite part into two NaNs.
        result = (total.reshape(-1).view(dtypes.real_of(array.dtype)) / divisor).view(array.dtype).reshape(total.shape)
    elif reducer == "var":
        result = _variance(array, axes, divisor)
    elif reducer == "std":
        result = np.asarray(np.sqrt(_variance(array, axes, divisor)))
    elif reducer == "norm":
        result = euclidean_norm(array, axes)
    else:
        search: Any = array.argmin if reducer == "argmin" else array.argmax
        result = search(axes[0] if len(axes) == 1 else None, keepdims=True).astype(np.int64, copy=False)
    return _noted(value, result)


def _sum(array: HostArray, axes: tuple[int, ...]) -> HostArray:
    dtype = array.dtype
    pairwise = array.flags.c_contiguous and axes == tuple(range(array.ndim - len(axes), array.ndim))
    if dtype in WIDE and not pairwise and prod(array.shape[axis] for axis in axes) > SHORT_SUM:
        return np.asarray(np.add.reduce(array, axes, WIDE[dtype], keepdims=True), dtype)
    return np.asarray(np.add.reduce(array, axes, dtype, keepdims=True))


def _variance(array: HostArray, axes: tuple[int, ...], divisor: float) -> HostArray:
    """Relative to each row's first element, as on the GPU, so that a large mean costs no precision."""
    count = prod(array.shape[axis] for axis in axes)
    deviations = np.asarray(array - array[tuple(slice(1 if axis in axes else None) for axis in range(array.ndim))])
    mean = _sum(deviations, axes) / count
    deviations -= mean
    deviations *= deviations
    return np.asarray(_sum(deviations, axes) / divisor if count else mean)


def matmul(a: Value, b: Value) -> View:
    return _noted(a, np.matmul(array_of(a), array_of(b)))


def _noted(source: Value, result: HostArray) -> View:
    if result.size == 1:
        placement.note_scalar(source)
    return result_like(source, result)
