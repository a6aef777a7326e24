"""Recursive filters.

A line is cut into blocks, one to a thread. A trial finds the state that each block would leave if it began at rest, a
scan makes those into the states that the blocks really begin with, and then the blocks are filtered side by side.
"""

import numpy as np

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.layout import Shape
from ...._core.values import HostArray, Value, View
from ...codegen.fusion import divisor
from ...context import Context
from ..fft.tables import table
from .transitions import carrying_powers

_THREADS = 64
_WIDE_THREADS = 256
# About this many blocks keep a large GPU busy.
_BLOCKS = 1 << 15
_MAX_BLOCK_LENGTH = 4096
# A block has at least this many samples for each number in its state, or the scan would cost more than the filter.
_MIN_SAMPLES_PER_STATE = 16
# The blocks that a round of the scan joins.
_RADIX = 8
# The taps that one thread, and that all together, take in one dispatch of the filter of any order.
MAX_THREAD_TAPS = 1 << 13
_DISPATCH_TAPS = 1 << 30


def _uploaded(gpu: Context, data: bytes, dtype: DType) -> View:
    return gpu.upload(np.frombuffer(data, dtype), dtype)


def _powers(gpu: Context, data: bytes, dtype: DType, shape: Shape, block_length: int, rounds: int) -> View:
    powers = carrying_powers(np.frombuffer(data, dtype).reshape(shape), block_length, _RADIX, rounds)
    return gpu.upload(powers, dtypes.real_of(dtype))


def recurse(gpu: Context, value: Value, cascade: HostArray, initial: Value) -> tuple[View, View]:
    """Filters the middle axis of `value`, and gives the final states too.

    `cascade` is indexed (section, numerator or denominator, tap), and the states (outer, inner, section, delay).
    """
    source, dtype = gpu.resident(value), value.dtype
    outer, length, inner = source.shape
    sections, _, taps = cascade.shape
    size, lines = sections * (taps - 1), outer * inner
    wanted = max(source.size // _BLOCKS, _MIN_SAMPLES_PER_STATE * size)
    block_length = min(1 << (wanted - 1).bit_length(), _MAX_BLOCK_LENGTH)
    blocks = -(-length // block_length)

    # Unrolled, emulated arithmetic takes long to compile.
    run = 1 if gpu.emulates(dtype) or not gpu.traits.is_hardware else 8 if size * dtype.itemsize <= 128 else 4
    kernel = gpu.kernel("signal/recurse", T=dtype, sections=sections, order=taps - 1, run=run, threads=_THREADS)
    coefficients = table(gpu, _uploaded, np.stack([cascade[:, 0], -cascade[:, 1]], axis=1).tobytes(), dtype)
    count = lines * blocks
    strides = (stride & 0xFFFFFFFF for stride in source.strides)
    parameters = (count, length, block_length, *divisor(inner), *divisor(blocks), source.offset, *strides)
    out, final, starts = gpu.empty(source.shape, dtype), gpu.empty(initial.shape, dtype), gpu.copy(initial)
    if blocks > 1:
        left = gpu.empty((count, size), dtype)
        kernel.launch(-(-count // _THREADS), [source, coefficients, starts, left, out], *parameters, True)
        starts = _carried(gpu, left, cascade, block_length, blocks)
    kernel.launch(-(-count // _THREADS), [source, coefficients, starts, final, out], *parameters, False)
    return out, final


def _carried(gpu: Context, states: View, cascade: HostArray, block_length: int, blocks: int) -> View:
    real = dtypes.real_of(states.dtype)
    size = states.shape[1] * states.dtype.itemsize // real.itemsize
    count = states.shape[0] * size
    rounds = next(rounds for rounds in range(1, blocks) if _RADIX**rounds >= blocks)
    powers = table(gpu, _powers, cascade.tobytes(), states.dtype, cascade.shape, block_length, rounds)
    kernel = gpu.kernel("signal/carry", T=real, radix=_RADIX, threads=_WIDE_THREADS)
    for done in range(rounds):
        out = gpu.empty((2, count), real)
        place = (_RADIX**done, done * (_RADIX - 1), done > 0)
        kernel.launch(
            -(-count // _WIDE_THREADS), [states, powers, out], count, *divisor(size), *divisor(blocks), *place
        )
        states = out
    return states


def feed_back(gpu: Context, value: Value, denominator: HostArray, length: int) -> View:
    """Filters the first `length` samples of each row by 1 / `denominator`, and adds the final state to the next."""
    lines = gpu.copy(value)
    order = denominator.size - 1
    coefficients = table(gpu, _uploaded, (-denominator).tobytes(), value.dtype)
    kernel = gpu.kernel("signal/feed_back", T=value.dtype, threads=_WIDE_THREADS)
    rows, pitch = lines.shape
    at_once = max(min(MAX_THREAD_TAPS // -(-order // _WIDE_THREADS), _DISPATCH_TAPS // (rows * order)), 1)
    for first in range(0, length, at_once):
        kernel.launch(rows, [coefficients, lines], pitch, first, min(first + at_once, length), order)
    return lines
