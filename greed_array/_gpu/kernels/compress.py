"""Selection by a mask. The mask and the value are each fused, and each read once."""

from typing import NamedTuple

from ..._core import dtypes
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..codegen.expression import Access, Step, result_dtype
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .scan import scan

_THREADS = 256
_TILE = 32 * _THREADS
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 30

Plan = tuple[Kernel, tuple[int, ...]]


class Marks(NamedTuple):
    """A mask as shaders/scan/marked.wgsl reads it, and how many of its elements are true."""

    bits: View
    ends: View
    total: int


def marks_of(gpu: Context, mask: Value, room: int) -> Marks:
    """`mask`, padded to at least `room` elements. Waits for the device."""
    size, tiles = mask.size, -(-room // _TILE)
    if not size:
        return Marks(gpu.zeros((tiles * _THREADS,), dtypes.uint32), gpu.zeros((tiles,), dtypes.uint32), 0)
    marks = gpu.expression(mask, size, own_buffers=2)
    bits, ends = gpu.empty((tiles * _THREADS,), dtypes.uint32), gpu.empty((tiles,), dtypes.uint32)
    kernel, parameters = gpu.plan(_plan_marks, marks.steps, marks.accesses, mask.shape)
    if tiles > 1:
        gpu.runtime.stream.hold_next()
    kernel.launch(tiles, [*marks.buffers, bits, ends], size, *parameters, *marks.offsets, *marks.numbers)
    if tiles > 1:
        ends = scan(gpu, "sum", ends, 0, include_initial=False)
    return Marks(bits, ends, int(gpu.download(ends[-1])))


def compress(gpu: Context, mask: Value, value: Value) -> View:
    bits, ends, total = marks_of(gpu, mask, mask.size)
    out = gpu.empty((total,), value.dtype)
    if total:
        source = gpu.expression(value, mask.size, own_buffers=3)
        kernel, parameters = gpu.plan(_plan_compaction, source.steps, source.accesses, mask.shape)
        kernel.launch(ends.size, [*source.buffers, bits, ends, out], *parameters, *source.offsets, *source.numbers)
    return out


def _plan_marks(gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...], shape: Shape) -> Plan:
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)), 4)
    return gpu.kernel("scan/mark", operand=fused), parameters


def _plan_compaction(gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...], shape: Shape) -> Plan:
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)))
    turns = 2 if gpu.is_heavy(steps, _HEAVY) else 8
    return gpu.kernel("scan/compact", T=result_dtype(steps), operand=fused, turns=turns), parameters
