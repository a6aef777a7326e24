"""Selection by a mask. The mask and the value are each fused, and each read once."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.bounds import check_fit
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.values import Node, Storage, Value, View
from ..._core.weak_map import WeakMap
from ..codegen.expression import Form, result_dtype
from ..codegen.fusion import divisor, lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .addresses import expression_apart

_THREADS = 256
_TILE = 32 * _THREADS
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 30
# Of one launch of shaders/scan/coordinates.wgsl.
_AXES = 6
# Up to this many, adding up the tiles' counts in every workgroup, and on the host, costs less than a dispatch for it.
_FEW_TILES = 2048

Plan = tuple[Kernel, tuple[int, ...]]


class Marks(NamedTuple):
    """A mask as shaders/scan/marked.wgsl reads it, and how many of its elements are true."""

    bits: View
    counts: View
    total: int

    def launch(self, kernel: Kernel, before: list[View], after: list[View], *members: Any) -> None:
        """Runs a kernel that declares other buffers `before` and `after` that file's. Its one member comes last."""
        (tiles,) = self.counts.shape
        kernel.launch(tiles, [*before, self.bits, self.counts, *after], *members, tiles > _FEW_TILES)


def tiles_for(size: int) -> int:
    return -(-size // _TILE)


def counted(gpu: Context, bits: View, counts: View) -> Marks:
    """The marks, given each tile's count. Waits for the device."""
    (tiles,) = counts.shape
    if tiles <= _FEW_TILES:
        return Marks(bits, counts, int(np.add.reduce(gpu.download(counts))))
    gpu.runtime.stream.hold_next()
    gpu.kernel("scan/ends").launch(1, [counts], tiles, -(-tiles // _THREADS))
    return Marks(bits, counts, int(gpu.download(counts.restrided((), (), tiles - 1))))


def marks_of(gpu: Context, mask: Value, room: int) -> Marks:
    """`mask`, padded to at least `room` elements. Waits for the device."""
    size, tiles = mask.size, tiles_for(room)
    if not size:
        return Marks(gpu.zeros((tiles * _THREADS,), dtypes.uint32), gpu.zeros((tiles,), dtypes.uint32), 0)
    marks = gpu.expression(mask, size, 2)
    bits, counts = gpu.empty((tiles * _THREADS,), dtypes.uint32), gpu.empty((tiles,), dtypes.uint32)
    kernel, parameters = gpu.plan(_plan_marks, marks.form, mask.shape)
    # The launch shares the download's submit.
    gpu.runtime.stream.hold_next()
    kernel.launch(tiles, [*marks.buffers, bits, counts], size, *parameters, *marks.offsets, *marks.numbers)
    return counted(gpu, bits, counts)


def _latest_marks(gpu: Context) -> WeakMap[Node | Storage, tuple[object, Marks]]:
    """As a plan, this lasts until the caches are emptied."""
    return WeakMap()


def _remembered_marks(gpu: Context, mask: Value) -> Marks:
    """Programs select several arrays by one mask, as in `x[mask] = f(x[mask], y[mask])`. Only the first waits."""
    owner: Node | Storage
    state: tuple[object, ...]
    if isinstance(mask, Node):
        owner, state = mask, (0 if mask.stored is None else mask.stored.storage.writes,)
    else:
        mask = mask if mask.storage.host is None else gpu.resident(mask)
        owner, state = mask.storage, (mask.storage.writes, mask.shape, mask.strides, mask.offset)
    latest = gpu.plan(_latest_marks)
    known = latest.get(owner)
    if known is None or known[0] != state:
        known = latest[owner] = state, marks_of(gpu, mask, mask.size)
    return known[1]


def compacted(gpu: Context, marks: Marks, value: Value) -> View:
    out = gpu.empty((marks.total,), value.dtype)
    if marks.total:
        source = gpu.expression(value, value.size, 3)
        kernel, parameters = gpu.plan(_plan_compaction, source.form, value.shape, False)
        marks.launch(kernel, source.buffers, [out], *parameters, *source.offsets, *source.numbers)
    return out


def compress(gpu: Context, mask: Value, value: Value) -> View:
    return compacted(gpu, _remembered_marks(gpu, mask), value)


def expand(gpu: Context, line: View, mask: Value, value: Value) -> None:
    marks = _remembered_marks(gpu, mask)
    # The line may hold the mask, which was counted after this write had been. A fallback may yet do the writing.
    line.storage.writes += 1
    check_fit(value.shape, (marks.total,))
    source = expression_apart(gpu, value, line, marks.total, 3)
    kernel, parameters = gpu.plan(_plan_compaction, source.form, value.shape, True)
    operand = (*parameters, *source.offsets, *source.numbers)
    marks.launch(kernel, source.buffers, [line], line.offset, line.strides[0], *operand)


def nonzero(gpu: Context, mask: Value, dtype: DType) -> list[Value]:
    return coordinates(gpu, _remembered_marks(gpu, mask), mask.shape, dtype)


def coordinates(gpu: Context, marks: Marks, shape: Shape, dtype: DType) -> list[Value]:
    outs = [gpu.empty((marks.total,), dtype) for _ in shape]
    for kernel, axes, parameters in gpu.plan(_plan_coordinates, shape, dtype) if marks.total else ():
        marks.launch(kernel, [], [outs[axis] for axis in axes], *parameters)
    return [*outs]


def _plan_coordinates(gpu: Context, shape: Shape, dtype: DType) -> list[tuple[Kernel, range, list[int]]]:
    """The launches, each with its axes from the fastest on."""
    launches = []
    for stop in range(len(shape), 0, -_AXES):
        axes = range(stop)[::-1][:_AXES]
        extents = (prod(shape[stop:]), *[shape[axis] for axis in axes])
        kernel = gpu.kernel("scan/coordinates", T=dtype, axes=len(axes))
        launches.append((kernel, axes, [number for extent in extents for number in divisor(extent)]))
    return launches


def _plan_marks(gpu: Context, form: Form, shape: Shape) -> Plan:
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)), 4)
    return gpu.kernel("scan/mark", operand=fused), parameters


def _plan_compaction(gpu: Context, form: Form, shape: Shape, expands: bool) -> Plan:
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)))
    turns = 2 if gpu.is_heavy(form.steps, _HEAVY) else 8
    return gpu.kernel(
        "scan/compact", T=result_dtype(form.steps), operand=fused, turns=turns, expands=expands
    ), parameters
