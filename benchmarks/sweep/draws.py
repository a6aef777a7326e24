"""The random choices behind one case."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from ..harness.inputs import Noise

T = TypeVar("T")

# A name appears as often as it should be drawn.
FLOATS = ("float32", "float32", "float32", "float64")
INEXACT = (*FLOATS, "complex64")
INTEGERS = ("int32", "int64", "uint8", "int16")
REALS = (*FLOATS, *FLOATS, *INTEGERS)
ANY = (*REALS, "bool", "complex64")
LAYOUTS = ("contiguous",) * 5 + ("transposed", "transposed", "sliced", "strided")


class Draw:
    """Makes choices, and notes them for the case's name."""

    def __init__(self, seed: int, index: int, elements: Sequence[float]) -> None:
        self._rng = np.random.default_rng([seed, index])
        self.index, self._operands = index, 0
        self.notes: list[str] = []
        self.elements = self.between(*elements)
        self.dtype, self.shape = "float32", (self.elements,)

    def one_of(self, choices: Sequence[T]) -> T:
        return choices[self._rng.integers(len(choices))]

    def between(self, low: float, high: float) -> int:
        """An integer whose logarithm is uniform."""
        return round(math.exp(self._rng.uniform(math.log(low), math.log(max(low, high)))))

    def noted(self, name: str, value: T) -> T:
        self.notes.append(f"{name}={value}")
        return value

    def extents(self, rank: int) -> tuple[int, ...]:
        """A shape of about `self.elements` elements, whose extents are often far apart."""
        shares = self._rng.dirichlet([1.5] * rank)
        others = [max(2, round(self.elements**share)) for share in sorted(shares)[:-1]]
        return tuple(self._rng.permutation([*others, max(2, self.elements // math.prod(others))]).tolist())

    def choose(self, dtypes: Sequence[str], ranks: Sequence[int] = (1, 2, 2, 3, 3, 4)) -> None:
        self.dtype, self.shape = self.one_of(dtypes), self.extents(self.one_of(ranks))

    def axis(self) -> int:
        return self.noted("axis", self.one_of(range(len(self.shape))))

    def axis_or_all(self) -> int | None:
        return self.noted("axis", self.one_of([None, *range(len(self.shape)), *range(len(self.shape))]))

    def operand(self, shape: Sequence[int] = (), layouts: Sequence[str] = LAYOUTS, **values: Any) -> Noise:
        """An array of the chosen dtype, by default of the chosen shape, in a random layout."""
        shape, layout = tuple(shape or self.shape), self.one_of(layouts)
        if layout == "transposed" and len(shape) > 1:
            order = np.roll(range(len(shape)), self._rng.integers(1, len(shape)))
            stored = tuple(shape[axis] for axis in order)
            values["finish"] = lambda xp, x: xp.permute_dims(x, tuple(np.argsort(order).tolist()))
        elif layout == "sliced":
            stored, values["finish"] = (*shape[:-1], shape[-1] + 2), lambda xp, x: x[..., 1:-1]
        elif layout == "strided":
            stored, values["finish"] = (*shape[:-1], 2 * shape[-1]), lambda xp, x: x[..., ::2]
        else:
            stored, layout = shape, "contiguous"
        self.notes.append(layout)
        if np.dtype(self.dtype).kind in "iu":
            values.setdefault("scale", min(np.iinfo(self.dtype).max, self.between(100, 1e7)))
        self._operands += 1
        return Noise(stored, self.dtype, 101 * self._operands, **values)
