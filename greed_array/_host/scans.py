"""Running totals in NumPy."""

from typing import Literal

import numpy as np

from .._core.values import Value, View
from .reductions import SHORT_SUM, WIDE
from .support import array_of, result_like


def scan(reducer: Literal["sum", "prod"], value: Value, axis: int, include_initial: bool) -> View:
    array = array_of(value)
    fold, dtype = np.add if reducer == "sum" else np.multiply, array.dtype
    running = WIDE.get(dtype, dtype) if reducer == "sum" and array.shape[axis] > SHORT_SUM else dtype
    totals = fold.accumulate(array, axis, running).astype(dtype, copy=False)
    if include_initial:
        initial = np.full((*array.shape[:axis], 1, *array.shape[axis + 1 :]), fold.identity, dtype)
        totals = np.concatenate([initial, totals], axis)
    return result_like(value, totals)
