"""Sums, extremes and ranks of sliding windows."""

from functools import cache
from math import prod

import numpy as np

from ...._core import dtypes, elementwise
from ...._core.dtypes import DType, Number
from ...._core.values import HostArray, Value, View
from ...._core.windows import Combiner, Window
from ...context import Context
from ...runtime.kernel import Kernel
from .tiling import runs_of_terms, tiling

# A window's keys stay in registers up to this many bytes.
_NETWORK_BYTES = 512


def _constants(gpu: Context, data: bytes, dtype: DType) -> View:
    return gpu.upload(np.frombuffer(data, dtype), dtype)


def combine_windows(
    gpu: Context,
    source: Value,
    window: Window,
    combiner: Combiner,
    weights: Value | HostArray | None,
    fill: Number,
    divisor: int,
    working: DType,
    dtype: DType,
) -> Value:
    source = gpu.contiguous(source)
    tiles = gpu.plan(tiling, source.shape, window)
    if isinstance(weights, np.ndarray):
        weights = gpu.plan(_constants, weights.tobytes(), working)
    operands = [] if weights is None else [gpu.contiguous(weights)]
    terms = window.count // 2 if combiner in ("even", "odd") else window.count
    runs = runs_of_terms(terms, prod(window.shape))
    # Other conversions are left to fuse with what follows, and add no kernels here.
    out = gpu.empty(window.shape, dtype if len(runs) == 1 and dtype is source.dtype else working)
    options = {"S": source.dtype, "T": working, "D": out.dtype, "combiner": combiner, "weighted": bool(operands)}
    fills = (fill.real, fill.imag)
    for first, last in runs:
        kernel = gpu.kernel("ndimage/combine", moving=tiles.moving, divides=divisor != 1 and last == terms, **options)
        own = (first, last, operands[0].offset if operands else 0, divisor, *fills)
        kernel.launch(tiles.groups, [source, tiles.table, *operands, out], source.offset, *tiles.parameters, *own)
    return elementwise.as_dtype(out, dtype)


@cache
def _sorting_network(count: int) -> list[tuple[int, int]]:
    """Batcher's merge exchange."""
    pairs = []
    top = 1 << (count - 1).bit_length() >> 1
    bit = top
    while bit:
        reach, side, gap = top, 0, bit
        while gap:
            pairs += [(low, low + gap) for low in range(count - gap) if low & bit == side]
            reach, side, gap = reach >> 1, bit, reach - bit
        bit >>= 1
    return pairs


def _network_kernel(gpu: Context, dtype: DType, moving: tuple[bool, ...], count: int, rank: int) -> Kernel:
    """Holds only the comparisons that bear on the wanted rank."""
    needed, kept = {rank}, []
    for pair in reversed(_sorting_network(count)):
        if needed.intersection(pair):
            needed.update(pair)
            kept.append(pair)
    options = {"moving": moving, "count": count, "wanted": rank, "comparisons": tuple(reversed(kept))}
    return gpu.kernel("ndimage/rank_network", S=dtype, T=dtype, **options)


def rank_in_windows(gpu: Context, source: Value, window: Window, rank: int, fill: Number) -> Value:
    source, dtype = gpu.contiguous(source), source.dtype
    tiles = gpu.plan(tiling, source.shape, window)
    out = gpu.empty(window.shape, dtype)
    key = dtypes.uint64 if dtype.itemsize == 8 else dtypes.uint32
    shared = (source.offset, *tiles.parameters)
    if window.count * key.itemsize <= _NETWORK_BYTES:
        kernel = gpu.plan(_network_kernel, dtype, tiles.moving, window.count, rank)
        kernel.launch(tiles.groups, [source, tiles.table, out], *shared, fill)
        return out
    runs = runs_of_terms(window.count, prod(window.shape))
    found, counts = gpu.empty(window.shape, key), gpu.empty(window.shape if len(runs) > 1 else (1,), dtypes.uint32)
    kernel = gpu.kernel("ndimage/rank_bit", S=dtype, T=dtype, moving=tiles.moving)
    for bit in reversed(range(8 * dtype.itemsize)):
        for run in runs:
            kernel.launch(tiles.groups, [source, tiles.table, found, counts, out], *shared, *run, bit, rank, fill)
    return out
