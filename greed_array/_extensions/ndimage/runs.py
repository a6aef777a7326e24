"""Sums and extremes of runs of elements along one axis."""

import operator
from dataclasses import replace
from math import isqrt
from typing import Literal, NamedTuple

from ..._array.array import Array, wrap
from ..._core import layout
from ..._core.dtypes import DType, Number
from ..._core.windows import Boundary, Combiner
from .arguments import Integers, Modes, boundary_of, for_each_axis, line_window, placed, start_of
from .results import cast, computed_as
from .sliding import combined

# A longer run is made of blocks, which takes about twice the root of its size in reads for each element.
_LONGEST_DIRECT = 64


class Run(NamedTuple):
    """The `size` elements that begin `start` from each."""

    axis: int
    size: int
    start: int
    boundary: Boundary


def box_runs(size: Integers, origin: Integers, mode: Modes, axes: tuple[int, ...], flipped: bool = False) -> list[Run]:
    """A box as a run along each axis where it is longer than 1."""
    given = {"size": size, "origin": origin, "mode": mode}
    return [
        Run(axis, int(length), start_of(int(length), shift, flipped), boundary_of(edge))
        for axis, length, shift, edge in zip(axes, *(for_each_axis(given[name], len(axes), name) for name in given))
        if length > 1
    ]


def line_run(x: Array, size: int, axis: int, origin: int, mode: str) -> Run:
    axis = layout.as_axis(axis, x.ndim)
    if operator.index(size) < 1:
        raise RuntimeError(f"incorrect filter size: {size} is less than 1")
    return Run(axis, int(size), start_of(int(size), origin), boundary_of(mode))


def over_runs(
    x: Array, what: Literal["mean", "minimum", "maximum"], run: Run, fill: Number, working: DType, dtype: DType
) -> Array:
    axis, size, start, boundary = run
    combiner: Combiner = "sum" if what == "mean" else what
    divisor = size if what == "mean" else 1
    if size <= _LONGEST_DIRECT or not x.size:
        window = line_window(x.shape, axis, size, start, boundary)
        return computed_as(
            lambda to: combined(x._value, window, combiner, None, fill, working, to, divisor), working, dtype
        )

    def runs(source: Array, places: int, span: int, start: int, taps: list[int] | None = None) -> Array:
        window = replace(
            line_window(x.shape, axis, span, start, boundary, taps), shape=placed([places], [axis], x.shape)
        )
        return wrap(combined(source._value, window, combiner, None, fill, working, working))

    extent, block = x.shape[axis], isqrt(size)
    last, rest = size - block, size % block
    blocks = runs(x, extent + last, block, start)
    taps = list(range(0, last + 1, block))
    if what != "mean":
        return cast(runs(blocks, extent, last + 1, 0, [*taps, last]), dtype)
    total = runs(blocks, extent, last + 1, 0, taps)
    return cast((total + runs(x, extent, rest, start + size - rest) if rest else total) / size, dtype)
