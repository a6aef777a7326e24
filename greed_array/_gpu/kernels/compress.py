"""Selection by a mask. The mask and the value are each fused, and each read once."""

from math import prod
from typing import Any, NamedTuple

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..codegen.expression import Form, result_dtype
from ..codegen.fusion import divisor, lay_out
from ..context import Context
from ..runtime.kernel import Kernel

_THREADS = 256
_TILE = 32 * _THREADS
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 30
# Of one launch of shaders/scan/coordinates.wgsl.
_AXES = 3

Plan = tuple[Kernel, tuple[int, ...]]


class Marks(NamedTuple):
    """A mask as shaders/scan/marked.wgsl reads it, and how many of its elements are true."""

    bits: View
    ends: View
    total: int

    def launch(self, kernel: Kernel, before: list[View], after: list[View], *members: Any) -> None:
        """Runs a kernel that declares other buffers `before` and `after` that file's."""
        kernel.launch(self.ends.size, [*before, self.bits, self.ends, *after], *members)


def marks_of(gpu: Context, mask: Value, room: int) -> Marks:
    """`mask`, padded to at least `room` elements. Waits for the device."""
    size, tiles = mask.size, -(-room // _TILE)
    if not size:
        return Marks(gpu.zeros((tiles * _THREADS,), dtypes.uint32), gpu.zeros((tiles,), dtypes.uint32), 0)
    marks = gpu.expression(mask, size, own_buffers=2)
    bits, ends = gpu.empty((tiles * _THREADS,), dtypes.uint32), gpu.empty((tiles,), dtypes.uint32)
    kernel, parameters = gpu.plan(_plan_marks, marks.form, mask.shape)
    # Both launches share the download's submit.
    gpu.runtime.stream.hold_next()
    kernel.launch(tiles, [*marks.buffers, bits, ends], size, *parameters, *marks.offsets, *marks.numbers)
    if tiles > 1:
        gpu.runtime.stream.hold_next()
        gpu.kernel("scan/ends").launch(1, [ends], tiles, -(-tiles // _THREADS))
    return Marks(bits, ends, int(gpu.download(ends.restrided((), (), tiles - 1))))


def compacted(gpu: Context, marks: Marks, value: Value) -> View:
    out = gpu.empty((marks.total,), value.dtype)
    if marks.total:
        source = gpu.expression(value, value.size, own_buffers=3)
        kernel, parameters = gpu.plan(_plan_compaction, source.form, value.shape)
        marks.launch(kernel, source.buffers, [out], *parameters, *source.offsets, *source.numbers)
    return out


def compress(gpu: Context, mask: Value, value: Value) -> View:
    return compacted(gpu, marks_of(gpu, mask, mask.size), value)


def nonzero(gpu: Context, mask: Value, dtype: DType) -> list[Value]:
    shape, marks = mask.shape, marks_of(gpu, mask, mask.size)
    outs = [gpu.empty((marks.total,), dtype) for _ in shape]
    for stop in range(len(shape), 0, -_AXES) if marks.total else ():
        # Spare places repeat the last axis, and are not written.
        axes = [max(stop - 1 - each, 0) for each in range(_AXES)]
        extents = (prod(shape[stop:]), *[shape[axis] for axis in axes])
        divisors = [number for extent in extents for number in divisor(extent)]
        kernel = gpu.kernel("scan/coordinates", T=dtype)
        marks.launch(kernel, [], [outs[axis] for axis in axes], min(stop, _AXES), *divisors)
    return [*outs]


def _plan_marks(gpu: Context, form: Form, shape: Shape) -> Plan:
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)), 4)
    return gpu.kernel("scan/mark", operand=fused), parameters


def _plan_compaction(gpu: Context, form: Form, shape: Shape) -> Plan:
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)))
    turns = 2 if gpu.is_heavy(form.steps, _HEAVY) else 8
    return gpu.kernel("scan/compact", T=result_dtype(form.steps), operand=fused, turns=turns), parameters
