"""A window that slides over an array of any rank, and what it sees past the array's ends."""

from dataclasses import dataclass
from math import prod
from typing import Literal, TypeAlias

import numpy as np

from .layout import Shape
from .values import HostArray

# By `scipy.ndimage`'s names: `reflect` repeats the end element, and `mirror` does not.
Boundary: TypeAlias = Literal["constant", "nearest", "reflect", "mirror", "wrap"]
# How a window's elements become one. With weights, `sum` multiplies each by its own and the extremes add theirs.
# `even` and `odd` take the taps in pairs, and weight the sum or the difference of each pair.
Combiner: TypeAlias = Literal["sum", "even", "odd", "minimum", "maximum"]


@dataclass(frozen=True)
class Window:
    """Position `i` of a result of `shape` sees the box of `span` elements that begins at `i + start`."""

    shape: Shape
    span: Shape
    start: tuple[int, ...]
    boundary: Boundary
    # The elements of the box that count, by row-major position and in the order of combining. None is all of them.
    taps: tuple[int, ...] | None = None

    @property
    def count(self) -> int:
        return prod(self.span) if self.taps is None else len(self.taps)

    def flat_taps(self) -> HostArray:
        return np.arange(self.count) if self.taps is None else np.array(self.taps, np.intp)

    def moves_along(self, axis: int, extent: int) -> bool:
        """Whether the axis is more than carried over from an array that has this extent there."""
        return (self.shape[axis], self.span[axis], self.start[axis]) != (extent, 1, 0)

    def stop(self, axis: int) -> int:
        """One past the last position that is seen along an axis."""
        return self.start[axis] + self.shape[axis] + self.span[axis] - 1


def folded(positions: HostArray, extent: int, boundary: Boundary) -> HostArray:
    """The element that each position of an endless axis shows, or -1 for the constant."""
    if boundary == "constant":
        return np.where((positions >= 0) & (positions < extent), positions, -1)
    if boundary == "nearest":
        return np.asarray(np.clip(positions, 0, extent - 1))
    if boundary == "wrap":
        return positions % extent
    period = 2 * extent if boundary == "reflect" else max(2 * extent - 2, 1)
    within = positions % period
    return np.where(within < extent, within, period - within - (boundary == "reflect"))
