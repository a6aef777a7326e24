"""Inputs that are the same in every process, and cheap to make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

Shape = int | Sequence[int]
_MOST_SKIPPED = 1024


class Stream:
    """The start of one sequence of uniform float32 numbers in [0, 1), kept wherever `place` puts it."""

    def __init__(self, place: Callable[[np.ndarray], Any] = np.asarray) -> None:
        self._place = place
        self._numbers: Any = np.empty(0, np.float32)

    def __call__(self, shape: Shape, skip: int = 0) -> Any:
        extents = tuple(np.atleast_1d(shape).tolist())
        count = prod(extents)
        if self._numbers.shape[0] < count + skip:
            step = min(1 << 25, 1 << (count + _MOST_SKIPPED).bit_length())
            length = -(-(count + _MOST_SKIPPED) // step) * step
            self._numbers = self._place(np.random.default_rng(0).random(length, np.float32))
        return self._numbers[skip : skip + count].reshape(extents)


noise = Stream()


@dataclass(frozen=True)
class Noise:
    """An array of `(noise + shift) * scale`. A library makes a large one on its device, which spares the upload."""

    shape: Shape
    dtype: str = "float32"
    skip: int = 0
    shift: float = 0
    scale: float = 1
    # Takes a namespace and the array, and returns the input itself, such as a view in another layout.
    finish: Callable[[Any, Any], Any] = lambda xp, x: x

    def values(self, stream: Stream) -> Any:
        """The array before its conversion to `dtype`. Each step is exactly rounded, so all libraries agree on it."""

        def part(skip: int) -> Any:
            numbers = stream(self.shape, skip)
            numbers = numbers + self.shift if self.shift else numbers
            return numbers * self.scale if self.scale != 1 else numbers

        kind, real = np.dtype(self.dtype).kind, part(self.skip)
        return real + 1j * part(self.skip + 7) if kind == "c" else real > 0.5 if kind == "b" else real


def arrays(count: int, dtype: str = "float32", **rest: Any) -> Callable[[Shape], list[Noise]]:
    """Inputs that all have the row's size as their shape."""
    return lambda shape: [Noise(shape, dtype, 101 * index, **rest) for index in range(count)]


def shaped(*shapes: Callable[[Any], Shape]) -> Callable[[Any], list[Noise]]:
    """Inputs whose shapes are functions of the size."""
    return lambda size: [Noise(shape(size), skip=101 * index) for index, shape in enumerate(shapes)]


def indices(shape: Shape, bound: int, dtype: str = "int64") -> Noise:
    """Integers from 0 to below `bound`."""
    # A product that float32 rounds up could reach a larger bound.
    return Noise(shape, dtype, skip=503, scale=float(np.float32(bound * (1 - 2**-22))))


def square_matrices(shape: Sequence[int], dtype: str = "float32", symmetric: bool = False) -> np.ndarray:
    """Well-conditioned matrices of order `shape[-1]`: positive definite ones, or ones that need pivoting."""
    *batch, order = shape
    matrices = (noise((*batch, order, order)) - 0.5).astype(dtype)
    diagonal = order**0.5 * np.eye(order, dtype=dtype)
    return matrices + matrices.mT + 2 * diagonal if symmetric else matrices + diagonal[::-1]
