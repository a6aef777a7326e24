"""Resampling by a bank of filters, one thread to an output."""

from ...._core import dtypes
from ...._core.values import HostArray, Value, View
from ...codegen.fusion import divisor
from ...codegen.watchdog import WORK_AT_ONCE
from ...context import Context
from ..products.plans import cost_of

_THREADS = 256
# The taps that one thread takes in one dispatch.
MAX_THREAD_TAPS = 1 << 14
# A tap's two loads take as long as this many multiply-adds.
_LOAD_COST = 32


def polyphase(gpu: Context, value: Value, bank: HostArray, lasts: HostArray, down: int, outputs: int) -> View:
    """Along the middle axis; shaders/signal/polyphase.wgsl says what the arguments mean."""
    source = gpu.contiguous(value)
    outer, length, inner = source.shape
    taps, up = bank.shape
    out = gpu.empty((outer, outputs, inner), value.dtype)
    views = [source, gpu.upload(bank, value.dtype), gpu.upload(lasts, dtypes.uint32), out]
    parameters = (out.size, *divisor(inner), *divisor(outputs), *divisor(up), down, length, source.offset)
    kernel = gpu.kernel("signal/polyphase", T=value.dtype, threads=_THREADS)
    at_once = min(MAX_THREAD_TAPS, WORK_AT_ONCE // (out.size * max(cost_of(gpu, value.dtype), _LOAD_COST)) or 1)
    for first in range(0, taps, at_once):
        kernel.launch(-(-out.size // _THREADS), views, *parameters, first, min(first + at_once, taps))
    return out
