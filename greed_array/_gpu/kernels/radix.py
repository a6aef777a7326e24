"""Radix passes over long rows: count each tile's digits, accumulate the counts, and move the elements."""

from typing import NamedTuple

from ..._core import dtypes
from ..._core.values import View
from .keys import Ordering
from .script import Member, Script

_THREADS = 256
_DIGITS = 256
# The elements of a tile for each thread: as many as four-bit counters can count, except on a software adapter,
# where that many take seconds to compile.
_ITEMS, _SOFTWARE_ITEMS = 15, 3
_HISTOGRAM_COPIES = 4
# One workgroup of accumulate.wgsl takes this many digits, and each of its threads this many blocks.
_ACCUMULATED_DIGITS, _STRETCH = 4, 16
_MAX_BLOCKS = _THREADS // _ACCUMULATED_DIGITS * _STRETCH
# With so few blocks in a row, adding them up in every tile costs less than a dispatch for it.
_FEW_BLOCKS = 16
# With so few tiles in all, that holds for more blocks, and dispatches take longer than the work, so it has only those.
_FEW_TILES, _BLOCKS_OF_FEW_TILES = 640, 64
# The most workgroups of a survey, and the elements that one takes at a time.
_SURVEY_PARTS, _SURVEY_TILE = 1024, 4 * _THREADS


class _Grid(NamedTuple):
    """The leading members of shaders/sort/params.wgsl."""

    rows: int
    length: int
    tiles: int
    span: int
    blocks: int
    accumulated: bool


def radix_sort(
    script: Script, source: View, order: Ordering, values: View, positions: View | None, keeps_values: bool
) -> None:
    """One pass for each byte of the key that matters, from the least significant. `values` serves as scratch too."""
    # These seldom have enough bytes to spare to repay a survey.
    if source.dtype.itemsize < 4 or source.dtype is dtypes.float32:
        passes = _Passes(script, source, order, values, "bytes", source)
    else:
        passes = _Passes(script, source, order, values, "surveyed", _survey(script, source, order))
    passes.run(source.dtype.itemsize, positions, keeps_values)


def counting_sort(script: Script, source: View, order: Ordering, out: View) -> None:
    """Sorts elements of one byte."""
    passes = _Passes(script, source, order, out, "bytes", source)
    parameters = (*passes.parameters, 0, True, True)
    passes.count(source, parameters)
    fill = script.gpu.kernel("sort/fill", items=passes.items)
    script.launch(fill, passes.grid.rows * passes.grid.blocks, [passes.counts, out], *parameters)


def split(script: Script, source: View, order: Ordering, pivots: View, values: View, positions: View | None) -> None:
    """Orders each row only by where its elements lie among its `pivots`, which have the dtype of `values`."""
    _Passes(script, source, order, values, "pivots", pivots).run(1, positions, positions is None)


def _survey(script: Script, source: View, order: Ordering) -> View:
    size, nbytes = source.size, source.dtype.itemsize
    parts = min(-(-size // _SURVEY_TILE), _SURVEY_PARTS)
    findings, guide = script.empty((parts, 3, nbytes // 4), dtypes.uint32), script.empty((3 + nbytes,), dtypes.uint32)
    kernel = script.gpu.kernel("sort/survey", T=order.dtype)
    for groups, joining in ((parts, False), (1, True)):
        script.launch(kernel, groups, [source, findings, guide], size, source, *order.flips, parts, joining)
    return guide


class _Passes:
    """The kernels and the table of counts for one array. `digits` and `guide` are as in shaders/sort/digit.wgsl."""

    def __init__(self, script: Script, source: View, order: Ordering, values: View, digits: str, guide: View) -> None:
        self._script, self._source, self._values, self._guide = script, source, values, guide
        gpu = script.gpu
        self.items = _ITEMS if gpu.traits.is_hardware else _SOFTWARE_ITEMS
        length = source.shape[-1]
        rows, tiles = source.size // length, -(-length // (_THREADS * self.items))
        most = _BLOCKS_OF_FEW_TILES if rows * tiles <= _FEW_TILES else _MAX_BLOCKS
        span = min(tiles, -(-rows * tiles // most))
        blocks = -(-tiles // span)
        self.grid = _Grid(rows, length, tiles, span, blocks, blocks > _FEW_BLOCKS and most == _MAX_BLOCKS)
        self.parameters = (*self.grid, source, *order.flips)
        self.counts = script.empty((rows, tiles + blocks * self.grid.accumulated, _DIGITS), dtypes.uint32)
        self._options = {
            "T": order.dtype,
            "O": order.held_in(values),
            "items": self.items,
            "digits": digits,
            "pivots": guide.shape[-1] if digits == "pivots" else 0,
        }
        self._count = gpu.kernel("sort/count", copies=_HISTOGRAM_COPIES, **self._options)
        self._accumulate = gpu.kernel(
            "sort/accumulate", digits=_ACCUMULATED_DIGITS, stretch=_STRETCH, surveyed=digits == "surveyed"
        )

    def count(self, previous: View, parameters: tuple[Member, ...]) -> None:
        grid, guide, counts = self.grid, self._guide, self.counts
        self._script.launch(self._count, grid.rows * grid.blocks, [guide, self._source, previous, counts], *parameters)
        if grid.accumulated:
            groups = grid.rows * _DIGITS // _ACCUMULATED_DIGITS
            self._script.launch(self._accumulate, groups, [guide, counts], *parameters)

    def run(self, steps: int, positions: View | None, keeps_values: bool) -> None:
        script, source = self._script, self._source
        # Steps write to the two of each pair in turn, and the last step to the first. A lone step reads neither.
        values = [self._values, script.empty(source.shape, self._values.dtype) if steps > 1 else source]
        origins = [positions, script.empty(source.shape, dtypes.uint32) if steps > 1 else source] if positions else []
        scatter = script.gpu.kernel("sort/scatter", positions=bool(origins), **self._options)
        for step in range(steps):
            side, last = (steps - 1 - step) % 2, step == steps - 1
            parameters = (*self.parameters, step, last, keeps_values or not last)
            self.count(values[1 - side], parameters)
            buffers = [self._guide, source, values[1 - side], self.counts, values[side]]
            if origins:
                buffers += [origins[1 - side], origins[side], origins[side]]
            script.launch(scatter, self.grid.rows * self.grid.tiles, buffers, *parameters)
