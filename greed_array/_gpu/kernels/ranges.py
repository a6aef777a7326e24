"""Reductions over ranges of an axis. With a pyramid of block totals, no range takes a thread long."""

from math import prod

import numpy as np

from ..._core import dtypes
from ..._core.combiners import identity
from ..._core.values import Value, View
from ..context import Context

_THREADS = 256
_FAN_BITS = 4
# A level this short is read directly.
_TOP_LENGTH = 64


def reduce_ranges(gpu: Context, op: str, value: Value, starts: Value, stops: Value, axis: int) -> View:
    shape, dtype = value.shape, value.dtype
    out = gpu.empty((*shape[:axis], starts.size, *shape[axis + 1 :]), dtype)
    if not out.size:
        return out
    outer, length, pitch = prod(shape[:axis]), shape[axis], prod(shape[axis + 1 :])
    source, starts, stops = gpu.contiguous(value), gpu.contiguous(starts), gpu.contiguous(stops)
    levels = [length]
    while levels[-1] > _TOP_LENGTH:
        levels.append(levels[-1] >> _FAN_BITS)
    pyramid = gpu.empty((outer, sum(levels[1:]), pitch, -(-dtype.itemsize // 4)), dtypes.uint32)
    neutral = np.frombuffer(np.array(identity(op, dtype), dtype).tobytes().ljust(16, b"\0"), np.uint32).tolist()
    kernel = gpu.kernel("bins/ranges", T=dtype, op=op, fan_bits=_FAN_BITS)
    for level, results in enumerate([*levels[1:], starts.size]):
        count = outer * results * pitch
        kernel.launch(
            -(-count // _THREADS),
            [source, starts, stops, pyramid, out],
            *(count, results, length, pitch, outer, source.offset, level, level < len(levels) - 1),
            *(starts.offset, stops.offset, *neutral),
        )
    return out
