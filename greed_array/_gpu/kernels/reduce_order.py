"""Shares a reduction's elements out among threads. That fixes the order of a sum, so only the layout has a say."""

from functools import lru_cache
from math import prod
from typing import NamedTuple

from ..._core import layout
from ..._core.layout import Shape, Strides

THREADS = 256
# Enough workgroups to fill a large GPU several times over.
_WANTED_GROUPS = 4096
# The units of four elements that one thread combines in a long row. The upper bound also bounds the rounding error.
_MIN_UNITS, _MAX_UNITS = 8, 64
# The threads of a row with fewer units than this, and so its bits, do not depend on how many rows there are.
_FEW_UNITS = 8
# Up to this height and size, a second launch costs more than reading a table's columns a few to a workgroup.
_SMALL_HEIGHT, _SMALL_SIZE = 12_000, 1 << 20
# Columns are worth reading again and storing if a workgroup has this many neighbours, which the cache can keep;
# or else in the smallest tables.
_COALESCED_SLOTS, _CACHED_HEIGHT = 32, 256
_TINY_HEIGHT, _TINY_SIZE = 1 << 12, 1 << 18


class Pass(NamedTuple):
    """A launch's workgroups, and then the first parameters of shaders/reduce/members.wgsl."""

    groups: int
    rows: int
    length: int
    slots: int
    lanes: int
    splits: int
    chunk: int
    merging: bool


def runs_along_rows(shape: Shape, axes: tuple[int, ...], strides: Strides) -> bool:
    """Whether neighbours in memory go to the same total."""
    return prod(shape[axis] for axis in axes) == prod(shape) or layout.fastest_axis(shape, strides) in axes


def unit_width(shape: Shape, axes: tuple[int, ...], strides: Strides) -> int:
    """4 if a unit's elements are neighbours, which suits wide loads. Else 1: they lie a row's threads apart."""
    length = prod(shape[axis] for axis in axes)
    return 4 if runs_along_rows(shape, axes, strides) and (length % 4 == 0 or length == prod(shape)) else 1


def first_pass(shape: Shape, axes: tuple[int, ...], strides: Strides) -> Pass:
    length = prod(shape[axis] for axis in axes)
    rows, units = prod(shape) // length, -(-length // 4)
    if runs_along_rows(shape, axes, strides):
        # Two units a thread: more would scatter the stores of a row. Wide ones bear four, which shortens the tree.
        lanes = 1 << ((units - 1) // 2).bit_length()
        if length % 4 == 0 and lanes > 4:
            lanes //= 2
        if units >= _FEW_UNITS:
            # A few rows would leave the GPU idle.
            lanes = max(lanes, (1 << min(units, THREADS * THREADS // rows).bit_length()) // 2)
        lanes = min(lanes, THREADS)
        return _split(rows, length, THREADS // lanes, lanes)

    run = layout.collapse(shape, [strides], [axis for axis in range(len(shape)) if axis not in axes])[0][-1]
    lanes = max(1, min(THREADS // run if run <= THREADS // 2 else 4, units // 4))
    slots = min(THREADS // lanes, rows)
    slots -= slots % run if slots > run else 0
    first = _split(rows, length, slots, lanes)
    if first.splits > 1 and length <= _SMALL_HEIGHT and prod(shape) <= _SMALL_SIZE:
        slots = min(max(rows // 64, 1), 8)
        return _split(rows, length, slots, THREADS // slots)
    return first


def _split(rows: int, length: int, slots: int, lanes: int) -> Pass:
    per_thread = -(-length // (4 * lanes))
    blocks = -(-rows // slots)
    per_split = min(max(per_thread * blocks // _WANTED_GROUPS, _MIN_UNITS), _MAX_UNITS)
    # A second launch costs more than a somewhat longer first one.
    if per_thread <= min(2 * per_split, _MAX_UNITS) or (per_thread <= _MAX_UNITS and blocks >= _WANTED_GROUPS // 8):
        per_split = per_thread
    splits = -(-per_thread // per_split)
    return Pass(blocks * splits, rows, length, slots, lanes, splits, 4 * lanes * per_split, False)


def merging_pass(first: Pass) -> Pass | None:
    """The launch that joins the parts of rows, if `first` splits them."""
    if first.splits == 1:
        return None
    lanes = min(THREADS, 1 << (first.splits // 4).bit_length())
    slots = THREADS // lanes
    return Pass(-(-first.rows // slots), first.rows, first.splits, slots, lanes, 1, 0, True)


@lru_cache(maxsize=1024)
def can_share_totals(shape: Shape, axes: tuple[int, ...], strides: Strides) -> bool:
    """Whether the kernel that makes the totals of rows may go on to use them."""
    first = first_pass(shape, axes, strides)
    if first.splits > 1 or runs_along_rows(shape, axes, strides):
        return first.splits == 1
    # Results are stored in row-major order.
    if layout.fastest_axis(shape, strides) != layout.fastest_axis(shape, layout.contiguous_strides(shape)):
        return False
    is_tiny = first.length <= _TINY_HEIGHT and prod(shape) <= _TINY_SIZE
    return is_tiny or (first.slots >= _COALESCED_SLOTS and first.length <= _CACHED_HEIGHT)
