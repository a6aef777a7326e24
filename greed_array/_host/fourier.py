"""Fourier transforms in NumPy."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from .._core.values import HostArray, Value, View
from .support import array_of, result_like


def _transformed(
    transform: Callable[..., HostArray],
    value: Value,
    axis: int,
    length: int,
    unscaled: Literal["backward", "forward"],
    scale: float,
) -> View:
    array = array_of(value)
    if not array.shape[axis]:
        # NumPy's irfft reads a first term even when there is none.
        array = np.zeros((*array.shape[:axis], 1, *array.shape[axis + 1 :]), array.dtype)
    result = transform(array, length, axis, unscaled)
    if scale != 1:
        # Part by part, because a complex product turns one infinite part into NaN in the other.
        for part in (result.real, result.imag) if result.dtype.kind == "c" else (result,):
            part *= scale
    return result_like(value, result)


def fft(value: Value, axis: int, length: int, inverse: bool, scale: float) -> View:
    if inverse:
        return _transformed(np.fft.ifft, value, axis, length, "forward", scale)
    return _transformed(np.fft.fft, value, axis, length, "backward", scale)


def rfft(value: Value, axis: int, length: int, scale: float) -> View:
    return _transformed(np.fft.rfft, value, axis, length, "backward", scale)


def irfft(value: Value, axis: int, length: int, scale: float) -> View:
    return _transformed(np.fft.irfft, value, axis, length, "forward", scale)
