"""What the GPU composes from primitives, but NumPy has whole. A small array's time is all overhead."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from .._core.dtypes import DType
from .._core.values import Scalar, Value, View
from .support import array_of, primitive, result_like


@primitive
def repeat(value: Value, counts: Value, axis: int) -> View:
    return result_like(value, array_of(value).repeat(array_of(counts), axis))


@primitive
def fill(target: View, mask: Value, value: Value | Scalar) -> None:
    np.copyto(target.numpy(), array_of(value).copy(), where=array_of(mask).copy())


@primitive
def convolve(signal: Value, kernel: Value, mode: Literal["full", "same", "valid"]) -> View:
    return result_like(signal, np.convolve(array_of(signal), array_of(kernel), mode))


@primitive
def joined(join: Callable[..., Any], values: Sequence[Value], axis: int, dtype: DType) -> View:
    return result_like(values[0], join([array_of(value) for value in values], axis, dtype=dtype, casting="unsafe"))


@primitive
def rolled(value: Value, shifts: dict[int, int]) -> View:
    return result_like(value, np.roll(array_of(value), tuple(shifts.values()), tuple(shifts)))
