"""Writing through integer indices. The last of equal ones wins, which is settled in one of three ways:

among few rows by the kernel that writes them; among single elements that cover much of the target by a table of each
one's latest index, which the target then pulls from; and otherwise by a stored copy of the addresses, less the losers.
"""

from collections.abc import Sequence
from math import gcd, prod
from typing import Literal, NamedTuple

import numpy as np

from ..._core import dtypes, layout
from ..._core.dtypes import DType, int32
from ..._core.elementwise import gpu_operand
from ..._core.executor import Index
from ..._core.layout import Shape, Strides
from ..._core.values import Scalar, Value, View, size_of
from ..codegen.expression import Form
from ..codegen.fusion import divisor, lay_out
from ..context import Context
from .addresses import Frame, Pattern, check_known, expression_apart, fault_word, pattern_of, pointer_of, ramp_of
from .indexing import THREADS, Plan, report_only, turns_for

# Every workgroup compares its own rows with up to this many.
_FEW_ROWS = 2 * THREADS
# A table has a slot for every address while that takes at most this many for each index.
_DIRECT_SLOTS = 8
# One workgroup settles this many tiles of indices in less time than a second dispatch takes.
_LONE_TILES = 12

# A layout's shape, its strides, and its offset modulo 16.
_Layout = tuple[Shape, Strides, int]


class _Plan(NamedTuple):
    method: Literal["push", "pull", "claim"]
    # What fills the table, unless the method is "push"; and what writes.
    settling: Plan | None
    writing: Plan
    slots: int = 0
    # The address of the first slot, from the target's offset.
    low: int = 0


def scatter(
    gpu: Context,
    target: View,
    indices: Sequence[Index],
    value: Value | Scalar,
    operation: str,
    axis: int = 0,
    distinct: bool = False,
) -> None:
    pattern, batch = pattern_of(indices)
    unchecked = check_known(target.shape, indices, batch, axis, operation)
    if 0 in batch or 0 in target.shape:
        if unchecked:
            report_only(gpu, target.shape[axis:], indices, operation)
        return
    source = value if isinstance(value, Scalar) else gpu_operand(value)
    if isinstance(source, Scalar):
        sources, source_layout, source_offsets = [], None, []
        bits = np.array([source.number] * (16 // target.dtype.itemsize), target.dtype).view(np.uint32).tolist()
    else:
        view = gpu.resident(source)
        view = gpu.copy(view) if view.overlaps(target) else view
        sources, source_layout, source_offsets = [view], (view.shape, view.strides, view.offset & 15), [view.offset]
        bits = []
    pointer, offset = pointer_of(gpu, target, indices, axis)
    fused = expression_apart(gpu, pointer, target, size_of(batch), 3)
    target_layout = target.shape, target.strides, target.offset & 15
    method, settling, (kernel, groups, parameters), slots, low = gpu.plan(
        _plan, fused.form, target.dtype, target_layout, source_layout, axis, pattern, batch, distinct
    )
    if settling is None:
        fault, code = fault_word(gpu, operation) if unchecked else (target, 0)
        fields = [0, groups, *bits, *parameters, *fused.offsets, offset, *source_offsets, *fused.numbers, code]
        return kernel.launch_with(groups, [*fused.buffers, *sources, target, fault], fields)

    settle, settling_groups, own = settling
    lowest, operand = target.offset + low, (*fused.offsets, offset, *fused.numbers)
    if method == "pull":
        table = gpu.zeros((slots,), dtypes.uint32)
        fault, code = fault_word(gpu, operation) if unchecked else (table, 0)
        settle.launch(settling_groups, [*fused.buffers, table, fault], lowest, *own, *operand, code)
        return kernel.launch(groups, [table, *sources, target], lowest, *parameters, *source_offsets)
    addresses = gpu.empty(batch, int32)
    buffers = [*fused.buffers, addresses, gpu.empty((slots,), dtypes.uint32)]
    for phases in [(True, False), (False, True)] if settling_groups > 1 else [(True, True)]:
        settle.launch(settling_groups, buffers, lowest, *phases, *own, *operand)
    fault, code = fault_word(gpu, operation) if unchecked else (target, 0)
    kernel.launch(groups, [addresses, *sources, target, fault], *parameters, 0, 0, *source_offsets, code)


def _plan(
    gpu: Context,
    form: Form,
    dtype: DType,
    target: _Layout,
    source: _Layout | None,
    axis: int,
    pattern: Pattern,
    batch: Shape,
    distinct: bool,
) -> _Plan:
    shape, strides, misalignment = target
    indexed = slice(axis, axis + len(pattern))
    frame, alignments = Frame.over(shape, strides, axis, pattern, batch), [misalignment, *strides[indexed]]
    if source is not None:
        walk = layout.broadcast_strides(*source[:2], len(frame.walks[0]))
        frame, alignments = frame._replace(walks=(*frame.walks, walk)), [*alignments, source[2]]
    frame = frame.joining(dtype, *alignments)
    # Repeats do no harm if they all write the same thing.
    may_conflict = not distinct and source is not None and any(walk[axis : axis + len(batch)])
    if not may_conflict or frame.rows <= _FEW_ROWS:
        return _Plan("push", None, _plan_push(gpu, form, dtype, frame, may_conflict))

    count, (low, high) = prod(batch), layout.reach(shape[indexed], strides[indexed])
    indices_alone = Frame((), batch, (), (frame.walks[0][axis : axis + len(batch)],), frame.indexed)
    # A thread that pulls takes a whole word.
    granule = frame.joined if frame.joined * dtype.itemsize < 4 else gcd(*strides[indexed]) or 1
    slots, most = (high - low) // granule + 1, min(_DIRECT_SLOTS * count, gpu.max_bytes // 4)
    if _LONE_TILES * THREADS < count == frame.rows * frame.length and slots <= most:
        latest = _plan_latest(gpu, form, indices_alone, granule, slots)
        return _Plan("pull", latest, _plan_pull(gpu, dtype, frame, granule, slots), slots, low)

    granule = gcd(*strides[indexed]) or 1
    slots = (high - low) // granule + 1
    # The table's size follows the number of addresses, not that of the indexed array.
    slots, granule = (slots, granule) if slots <= most else (2 * count, 0)
    stored = gpu.expression(gpu.empty((), int32).restrided(batch, layout.contiguous_strides(batch)), 0, 3).form
    unindexed = (*frame.walks[0][:axis], *(0,) * len(batch), *frame.walks[0][axis + len(batch) :])
    writing = _plan_push(gpu, stored, dtype, frame._replace(walks=(unindexed, *frame.walks[1:]), indexed=None), False)
    return _Plan("claim", _plan_claims(gpu, form, indices_alone, granule, slots), writing, slots, low)


def _plan_push(gpu: Context, form: Form, dtype: DType, frame: Frame, has_rivals: bool) -> Plan:
    nbytes, length = frame.joined * dtype.itemsize, frame.length
    # Narrow units that lie side by side in the target are written a word at a time.
    is_dense = layout.contiguous_strides(frame.after) == tuple(
        step // frame.joined for step in frame.walks[0][len(frame.before + frame.batch) :]
    )
    in_words = nbytes < 4 <= length and is_dense
    visits = (length - 2) // (4 // nbytes) + 2 if in_words else length
    turns = 1 if in_words else turns_for(gpu, form, nbytes)
    options, parameters = frame.laid_out(form, visits)
    kernel = gpu.kernel(
        "indexing/scatter",
        nbytes=nbytes,
        turns=turns,
        in_words=in_words,
        rivals=_FEW_ROWS * has_rivals,
        is_constant=len(frame.walks) == 1,
        **options,
    )
    return kernel, -(-frame.rows * visits // (THREADS * turns)), (length, *parameters)


def _plan_latest(gpu: Context, form: Form, frame: Frame, granule: int, slots: int) -> Plan:
    turns = turns_for(gpu, form, 4)
    options, parameters = frame.laid_out(form, 1)
    kernel = gpu.kernel("indexing/latest", turns=turns, **options)
    return kernel, -(-frame.rows // (THREADS * turns)), (*divisor(granule)[1:], frame.rows > 2 * slots, *parameters)


def _plan_pull(gpu: Context, dtype: DType, frame: Frame, granule: int, slots: int) -> Plan:
    nbytes, first = frame.joined * dtype.itemsize, len(frame.before)
    walk = gpu.expression(ramp_of(gpu, frame.batch, frame.walks[1][first : first + len(frame.batch)]), 0, 3)
    fused, parameters = lay_out(walk.steps, walk.accesses, frame.batch, (), range(len(frame.batch)))
    turns = 4 // nbytes if nbytes < 4 else min(4, 32 // nbytes)
    kernel = gpu.kernel("indexing/pull", operand=fused, nbytes=nbytes, turns=turns)
    # The first word may begin before the first slot.
    return kernel, -(-(slots + 3) // (THREADS * turns)), (slots, granule, frame.joined.bit_length() - 1, *parameters)


def _plan_claims(gpu: Context, form: Form, frame: Frame, granule: int, slots: int) -> Plan:
    tiles = -(-frame.rows // THREADS)
    groups, span = (1, tiles) if tiles <= _LONE_TILES else (tiles, 1)
    options, parameters = frame.laid_out(form, 1)
    sizes = (slots, granule, span, -(-slots // (groups * THREADS)))
    return gpu.kernel("indexing/claim", **options), groups, (*sizes, *parameters)
