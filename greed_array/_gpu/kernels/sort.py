"""Stable sorts of the last axis: a merge sort in workgroup memory for short rows, and a radix sort for long ones."""

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.values import Value, View
from ..context import Context
from .keys import Ordering, ordering

_THREADS = 256
# The elements that a thread merges, in rows that this many hold and in longer ones.
_FEW_ITEMS, _MANY_ITEMS = 9, 17

_DIGITS = 256
# The elements of a tile for each thread: as many as four-bit counters can count, except on a software adapter,
# where that many take seconds to compile.
_RADIX_ITEMS, _SOFTWARE_RADIX_ITEMS = 15, 3
_HISTOGRAM_COPIES = 4
# One workgroup of accumulate.wgsl takes this many digits, and each of its threads this many blocks.
_ACCUMULATED_DIGITS, _STRETCH = 4, 16
_MAX_BLOCKS = _THREADS // _ACCUMULATED_DIGITS * _STRETCH
# With so few blocks in a row, or tiles in all, adding up blocks in every tile costs less than a dispatch for it.
_FEW_BLOCKS, _FEW_TILES = 8, 64


def sort(gpu: Context, value: Value, descending: bool) -> View:
    return _sorted(gpu, value, descending, positions=False)


def argsort(gpu: Context, value: Value, descending: bool) -> View:
    return _sorted(gpu, value, descending, positions=True)


def _sorted(gpu: Context, value: Value, descending: bool, positions: bool) -> View:
    out = gpu.empty(value.shape, dtypes.int64 if positions else value.dtype)
    if out.size:
        method = _merge_sort if value.shape[-1] <= _THREADS * _most_items(gpu, value.dtype) else _radix_sort
        method(gpu, gpu.contiguous(value), out, ordering(value.dtype, descending), positions)
    return out


def _most_items(gpu: Context, dtype: DType) -> int:
    """The greatest odd number of keys and positions that workgroup memory holds for each thread, and a spare key."""
    key_bytes = max(dtype.itemsize, 4)
    fitting = (gpu.traits.workgroup_bytes - 16) // (_THREADS * (key_bytes + 4))
    return min((fitting - 1) | 1, _MANY_ITEMS)


def _merge_sort(gpu: Context, source: View, out: View, order: Ordering, positions: bool) -> None:
    length = source.shape[-1]
    rows = source.size // length
    items = _most_items(gpu, source.dtype)
    if length <= _THREADS * _FEW_ITEMS:
        items = min(items, _FEW_ITEMS)
    lanes = -(-length // items)
    slots = _THREADS // lanes
    kernel = gpu.kernel("sort/rows", T=order.dtype, items=items, positions=positions)
    kernel.launch(-(-rows // slots), [source, out], rows, length, slots, lanes, source.offset, *order.flips)


def _radix_sort(gpu: Context, source: View, out: View, order: Ordering, positions: bool) -> None:
    """One pass for each byte of the key, from the least significant. Rows are cut in tiles, grouped in blocks."""
    shape, length, passes = source.shape, source.shape[-1], source.dtype.itemsize
    rows = source.size // length
    items = _RADIX_ITEMS if gpu.traits.is_hardware else _SOFTWARE_RADIX_ITEMS
    tiles = -(-length // (_THREADS * items))
    span = min(tiles, -(-rows * tiles // _MAX_BLOCKS))
    blocks = -(-tiles // span)
    accumulated = blocks > _FEW_BLOCKS and rows * tiles > _FEW_TILES

    counts = gpu.empty((rows, tiles, _DIGITS), dtypes.uint32)
    totals = gpu.empty((rows, blocks, _DIGITS), dtypes.uint32) if accumulated else counts
    varying_pairs = gpu.empty((1,), dtypes.uint32)
    # Passes write to the second and the first of each pair in turn, so skipping two leaves the result in place.
    values = [gpu.empty(shape, source.dtype) if positions else out]
    origins = [out]
    if passes > 1:
        values.append(gpu.empty(shape, source.dtype))
        origins += [gpu.empty(shape, dtypes.uint32)] if positions else []

    count = gpu.kernel("sort/count", T=order.dtype, items=items, copies=_HISTOGRAM_COPIES)
    accumulate = gpu.kernel("sort/accumulate", digits=_ACCUMULATED_DIGITS, stretch=_STRETCH)
    scatter = gpu.kernel("sort/scatter", T=order.dtype, items=items, positions=positions)
    for byte in range(passes):
        side = (passes - 1 - byte) % 2
        grid = (length, tiles, span, blocks, byte)
        count.launch(rows * blocks, [source, counts, varying_pairs], *grid, source.offset, *order.flips)
        if accumulated:
            accumulate.launch(rows * _DIGITS // _ACCUMULATED_DIGITS, [counts, varying_pairs, totals], *grid)
        buffers = [source, counts, varying_pairs, totals, values[side]]
        if positions:
            # The first pass reads no origins.
            buffers += [origins[1 - side] if byte else counts, origins[side], origins[side]]
        scatter.launch(rows * tiles, buffers, *grid, source.offset, *order.flips, accumulated)
        source = values[side]
