"""Order statistics and partitions of the last axis. A few ranks of long real rows are found without a sort."""

from collections.abc import Sequence

import numpy as np

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.values import Value, View, host_view
from ..context import Context
from .indexing import gather
from .keys import holder_for, narrowed, ordering
from .radix import split
from .script import Routine, Script
from .sort import argsort, sort

_THREADS = 256
_TURNS = 8
_WANTED_GROUPS = 1024
_MAX_RANKS = 4
# The words that shaders/sort/select.wgsl keeps for each row and byte.
_RECORD = _MAX_RANKS * (256 + 3)
# From this length on, the records take less memory than the rows.
_LONG_ROW = 4 * _RECORD


def select(gpu: Context, value: Value, ranks: Sequence[int]) -> View:
    if _is_worth_selecting(value, ranks):
        return _selected(gpu, gpu.contiguous(value), ranks, value.dtype)
    index = host_view(gpu.device, np.array(ranks, np.int32), dtypes.int32)
    return gather(gpu, sort(gpu, value, False), [index], "", len(value.shape) - 1)


def partition(gpu: Context, value: Value, ranks: Sequence[int], positions: bool) -> View:
    # One pass sorts bytes.
    if value.dtype.itemsize == 1 or not _is_worth_selecting(value, ranks):
        return (argsort if positions else sort)(gpu, value, False)
    source = gpu.contiguous(value)
    pivots = _selected(gpu, source, ranks, holder_for(gpu, value))
    routine = gpu.plan(_splitting, value.shape, value.dtype, pivots.shape, pivots.dtype, positions)
    (result,) = routine.run(source, pivots)
    return result if positions else narrowed(gpu, result, value.dtype)


def _splitting(gpu: Context, shape: Shape, dtype: DType, pivot_shape: Shape, holder: DType, positions: bool) -> Routine:
    script = Script(gpu)
    source, pivots = script.operand(shape, dtype), script.operand(pivot_shape, holder)
    values = script.empty(() if positions else shape, holder)
    origins = script.empty(shape, dtypes.int64) if positions else None
    split(script, source, ordering(dtype, False), pivots, values, origins)
    return script.returning(origins or values)


def _is_worth_selecting(value: Value, ranks: Sequence[int]) -> bool:
    return 0 < len(ranks) <= _MAX_RANKS and value.size >= value.shape[-1] >= _LONG_ROW and value.dtype.kind != "c"


def _selected(gpu: Context, source: View, ranks: Sequence[int], dtype: DType) -> View:
    length, steps, order = source.shape[-1], source.dtype.itemsize, ordering(source.dtype, False)
    rows, tiles = source.size // length, -(-length // (_THREADS * _TURNS))
    span = min(tiles, -(-rows * tiles // _WANTED_GROUPS))
    records = gpu.zeros((rows, steps, _RECORD), dtypes.uint32)
    out = gpu.empty((*source.shape[:-1], len(ranks)), dtype)
    kernel = gpu.kernel("sort/select", T=order.dtype, O=order.held_in(out), turns=_TURNS, record=_RECORD)
    wanted = (len(ranks), *ranks, *[ranks[-1]] * (_MAX_RANKS - len(ranks)))
    for step in range(steps + 1):
        blocks = -(-tiles // span) if step < steps else 1
        sizes = (length, blocks, span, source.offset)
        kernel.launch(rows * blocks, [source, records, out], *sizes, *order.flips, *wanted, step)
    return out
