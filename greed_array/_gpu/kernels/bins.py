"""Counts and combines terms by bin, with the same bits on every run.

Integer atomics fill a table, as shaders/bins/entries.wgsl describes. What they cannot do is sorted by bin instead.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from ..._core import dtypes, layout, ops
from ..._core.deferred import defer
from ..._core.dtypes import DType, int32
from ..._core.elementwise import apply, widened
from ..._core.layout import Shape, Strides
from ..._core.locking import lock
from ..._core.ops import OPS
from ..._core.values import Ramp, Scalar, Value, View
from ..codegen.expression import Access, Expression, Step
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .addresses import addresses_of, check_known, fault_word, located
from .indexing import gather, report_only, scatter
from .ranges import reduce_ranges
from .search import search
from .sort import argsort

_THREADS = 256
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 60
# Enough workgroups to fill a large GPU. Each adds its own slots to the table, so more would cost.
_WANTED_GROUPS = 768
# More workgroup memory than this would leave too few workgroups on a core.
_SLOT_BYTES = 1 << 15
# The logarithm of the most slots that one bin gets: one for each bank of workgroup memory.
_MAX_SPREAD = 5
# A table pays while it has at most this many bins for each term, or this many in all.
_BINS_PER_TERM, _FEW_BINS = 16, 1 << 20


class _Stage(NamedTuple):
    name: str
    words: int


_COUNT = _Stage("count", 1)
_BITWISE = {"add": "sum", "bitwise_and": "or", "bitwise_or": "or", "bitwise_xor": "xor"}


def count(gpu: Context, labels: Value, bins: int) -> View:
    return _counted(gpu, labels, bins, "")


def combine(
    gpu: Context, target: View, op: str, indices: Sequence[Value], value: Value | Scalar, operation: str, axis: int = 0
) -> None:
    stop = axis + len(indices)
    batch = layout.broadcast_shapes(*[index.shape for index in indices])
    checked = operation if check_known(target.shape, indices, batch, axis, operation) else ""
    shape = (*target.shape[:axis], *batch, *target.shape[stop:])
    if 0 in shape:
        if checked:
            report_only(gpu, target.shape[axis:stop], indices, operation)
        return
    in_parts = op == "add" and target.dtype.kind == "c"
    stages = _stages(op, dtypes.real_of(target.dtype) if in_parts else target.dtype)
    table_bytes = 4 * target.size * max(sum(stage.words for stage in stages), 2)
    if not stages or target.size > max(_BINS_PER_TERM * prod(shape), _FEW_BINS) or table_bytes > gpu.max_bytes:
        return _combine_sorted(gpu, target, op, indices, _terms(gpu, value, shape), checked, axis)

    bins = _bins(gpu, target.shape, indices, axis)
    if op == "add" and isinstance(value, Scalar) and not in_parts:
        counts = _counted(gpu, bins, target.size, checked).in_shape(target.shape)
        sums = apply(OPS["add"], target, apply(OPS["multiply"], widened(counts, target.dtype), value.number))
        return gpu.assign(target, apply(OPS["where"], counts, sums, target))
    terms = _terms(gpu, value, shape)
    for own, addends in [(target.part(k), terms.part(k)) for k in (0, 1)] if in_parts else [(target, terms)]:
        _combine_in_table(gpu, own, op, stages, bins, addends, checked)


def _stages(op: str, dtype: DType) -> tuple[_Stage, ...]:
    """How a table takes in terms. Empty if it cannot."""
    words = -(-dtype.itemsize // 4)
    if op == "multiply" or dtype.kind == "c":
        return ()
    if op == "add" and dtype.kind == "f":
        return _Stage("scale", 1), _Stage("fixed", words + 1)
    if op in _BITWISE:
        return (_Stage(_BITWISE[op], words),)
    return (_Stage("top", 1), _Stage("rest", 1))[:words]


def _terms(gpu: Context, value: Value | Scalar, shape: Shape) -> View:
    if isinstance(value, Scalar):
        return gpu.fill(gpu.empty((), value.dtype), value.number).broadcast(shape)
    return gpu.resident(value).broadcast(shape)


def _bins(gpu: Context, shape: Shape, indices: Sequence[Value], axis: int) -> Value:
    """For each term, the row-major position in `shape` that it goes to, or -1."""
    stop, strides = axis + len(indices), layout.contiguous_strides(shape)
    bins = addresses_of(gpu, indices, shape[axis:stop], strides[axis:stop], 0)
    if len(indices) == len(shape):
        return bins
    rank = len(bins.shape)
    others = Ramp((*shape[:axis], *(1,) * rank, *shape[stop:]), (*strides[:axis], *(0,) * rank, *strides[stop:]))
    positions = defer(gpu.device, ops.conversion(int32, int32), (others,), others.shape)
    return located(gpu, positions, prod(shape), 1, gpu.resident(bins)[(..., *(None,) * (len(shape) - stop))])


def _counted(gpu: Context, labels: Value, bins: int, operation: str) -> View:
    counts = gpu.zeros((bins,), dtypes.int64)
    if bins and (size := labels.size):
        expression = gpu.expression(labels, size, own_buffers=2)
        plan = gpu.plan(_plan_tally, expression.steps, expression.accesses, labels.shape, bins, _COUNT, "add", int32)
        _tally(gpu, plan, expression, [counts], operation, 2, 0, ())
    return counts


def _combine_in_table(
    gpu: Context, target: View, op: str, stages: tuple[_Stage, ...], bins: Value, terms: View, operation: str
) -> None:
    size, pitch = target.size, sum(stage.words for stage in stages)
    table = gpu.zeros((size, pitch), dtypes.uint32)
    expression = gpu.expression(bins, terms.size, own_buffers=4)
    accesses = (*expression.accesses, Access(None, int32, terms.shape, terms.strides))
    for number, stage in enumerate(stages):
        plan = gpu.plan(_plan_tally, expression.steps, accesses, terms.shape, size, stage, op, target.dtype)
        _tally(gpu, plan, expression, [terms, *[table] * (number + 1)], operation, pitch, number, (terms.offset,))
    kernel, parameters = gpu.plan(_plan_apply, target.shape, target.strides, stages, op, target.dtype)
    kernel.launch(-(-size // _THREADS), [table, target], size, terms.size.bit_length(), *parameters, target.offset)


class _Tally(NamedTuple):
    kernel: Kernel
    groups: int
    # The elements, the tiles of a workgroup and the bins.
    sizes: tuple[int, int, int]
    parameters: tuple[int, ...]


def _tally(
    gpu: Context,
    plan: _Tally,
    bins: Expression,
    buffers: list[View],
    operation: str,
    pitch: int,
    first_word: int,
    offsets: tuple[int, ...],
) -> None:
    with lock:
        fault, code = fault_word(gpu, operation) if operation else (buffers[-1], 0)
        operand = (*plan.parameters, *bins.offsets, *offsets, *bins.numbers)
        plan.kernel.launch(
            plan.groups, [*bins.buffers, *buffers, fault], code, *plan.sizes, pitch, first_word, *operand
        )


def _plan_tally(
    gpu: Context,
    steps: tuple[Step, ...],
    accesses: tuple[Access, ...],
    shape: Shape,
    bins: int,
    stage: _Stage,
    op: str,
    dtype: DType,
) -> _Tally:
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)))
    slot_bits = (min(gpu.traits.workgroup_bytes, _SLOT_BYTES) // (4 * stage.words + 4)).bit_length() - 1
    turns = 1 if gpu.is_heavy(steps, _HEAVY) else 4
    kernel = gpu.kernel(
        "bins/tally",
        operand=fused,
        stage=stage.name,
        words=stage.words,
        op=op,
        T=dtype,
        slots=1 << slot_bits,
        turns=turns,
    )
    size = prod(shape)
    tiles = -(-size // (_THREADS * turns))
    span = -(-tiles // _WANTED_GROUPS)
    spread = min(max(slot_bits - (bins - 1).bit_length(), 0), _MAX_SPREAD)
    return _Tally(kernel, -(-tiles // span), (size, span, bins), (spread, size.bit_length(), *parameters))


def _plan_apply(
    gpu: Context, shape: Shape, strides: Strides, stages: tuple[_Stage, ...], op: str, dtype: DType
) -> tuple[Kernel, tuple[int, ...]]:
    walk = gpu.expression(defer(gpu.device, ops.conversion(int32, int32), (Ramp(shape, strides),), shape), 0, 2)
    fused, parameters = lay_out(walk.steps, walk.accesses, shape, (), range(len(shape)))
    pitch = sum(stage.words for stage in stages)
    return gpu.kernel("bins/apply", operand=fused, stage=stages[-1].name, pitch=pitch, op=op, T=dtype), parameters


def _combine_sorted(
    gpu: Context, target: View, op: str, indices: Sequence[Value], terms: View, operation: str, axis: int
) -> None:
    """Gives each index the total of all that equal it, so that they all write the same thing."""
    stop = axis + len(indices)
    extents = target.shape[axis:stop]
    addresses = gpu.copy(addresses_of(gpu, indices, extents, layout.contiguous_strides(extents), 0))
    flat = addresses.in_shape((addresses.size,))
    order = argsort(gpu, flat, False)
    ascending = gather(gpu, flat, [order], "")
    rows = (*target.shape[:axis], flat.size, *target.shape[stop:])
    grouped = gather(gpu, terms.reshaped(rows) or gpu.copy(terms).in_shape(rows), [order], "", axis)
    starts, stops = (search(gpu, ascending, flat, right) for right in (False, True))
    totals = reduce_ranges(gpu, op, grouped, starts, stops, axis).in_shape(terms.shape)
    combined = apply(OPS[op], gather(gpu, target, indices, operation, axis), totals)
    scatter(gpu, target, indices, combined, "", axis, distinct=True)
