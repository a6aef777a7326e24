"""The host's side of shaders/ndimage/window.wgsl: a window's axes merged, its table, and the grid of tiles."""

from math import prod
from typing import NamedTuple

import numpy as np

from ...._core import dtypes, layout
from ...._core.layout import Shape
from ...._core.values import View
from ...._core.windows import Window, folded
from ...context import Context

_THREADS = 256
_LANES = 4
# A dispatch reads about this many elements at most, which keeps it short of a watchdog.
READS_PER_DISPATCH = 1 << 32
_TERMS_PER_DISPATCH = range(16, 8192)


class Tiling(NamedTuple):
    """`parameters` follow the source's offset."""

    moving: tuple[bool, ...]
    groups: int
    table: View
    parameters: tuple[int, ...]


class _Axis(NamedTuple):
    extent: int
    places: int
    # The axis of the window, or None for a run of axes that it only carries over.
    moving: int | None


def _merged(shape: Shape, window: Window) -> list[_Axis]:
    axes: list[_Axis] = []
    for axis, extent in enumerate(shape):
        if window.moves_along(axis, extent):
            axes.append(_Axis(extent, window.shape[axis], axis))
        elif extent > 1:
            run = extent * (axes.pop().extent if axes and axes[-1].moving is None else 1)
            axes.append(_Axis(run, run, None))
    return axes or [_Axis(1, 1, None)]


def width_shift(rows: int, width: int, tile: int, preferred: int) -> int:
    """The logarithm of the width of a tile of `tile` elements: `preferred`, unless the rows are short or few."""
    return min(max(preferred, tile // rows).bit_length() - 1, (width - 1).bit_length(), _THREADS.bit_length() - 1)


def tiling(gpu: Context, shape: Shape, window: Window) -> Tiling:
    """For a row-major array of `shape`. Neither it nor the result is empty."""
    axes = _merged(shape, window)
    rows, width = prod(axis.places for axis in axes[:-1]), axes[-1].places
    tile = _THREADS * _LANES
    # Tiles are square where windows overlap from row to row.
    shift = width_shift(rows, width, tile, 32 if any(axis.moving is not None for axis in axes[:-1]) else 128)
    across = -(-width >> shift)
    groups = -(-width // tile) if len(axes) == 1 else across * -(-rows // (tile >> shift))

    taps, tap_strides = window.flat_taps(), layout.contiguous_strides(window.span)
    distances = np.zeros_like(taps)
    parts = [distances]
    parameters = [window.count, rows, across, shift]
    for (extent, places, axis), stride in zip(axes, layout.contiguous_strides(tuple(each.extent for each in axes))):
        parameters += places, stride
        if axis is not None:
            start, span = window.start[axis], window.span[axis]
            positions = taps // tap_strides[axis] % span
            distances += positions * stride
            before = folded(np.arange(start, 0), extent, window.boundary)
            after = folded(np.arange(extent, window.stop(axis)), extent, window.boundary)
            used = sum(map(len, parts))
            parameters += start, extent, max(extent - span + 1, 0), used, used + len(positions) + len(before)
            parts += positions, before, after
    table = gpu.upload(np.concatenate(parts), dtypes.int32)
    return Tiling(tuple(axis.moving is not None for axis in axes), groups, table, tuple(parameters))


def runs_of_terms(terms: int, places: int) -> list[tuple[int, int]]:
    """The terms of a window, split among as many dispatches as they need."""
    step = min(max(READS_PER_DISPATCH // places, _TERMS_PER_DISPATCH.start), _TERMS_PER_DISPATCH.stop)
    return [(first, min(first + step, terms)) for first in range(0, terms, step)]
