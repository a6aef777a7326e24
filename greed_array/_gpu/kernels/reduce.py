"""Reductions of a fused operand over any axes."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from math import nan, prod
from typing import NamedTuple

from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.executor import Reducer
from ..._core.layout import Shape, Strides
from ..._core.values import Value, View
from ..codegen.expression import OUTPUT, Access, Expression, Form, cost_of
from ..codegen.fusion import Fused, lay_out, strides_of
from ..codegen.templates import substituted, with_related_types
from ..context import Context
from ..runtime.kernel import Kernel
from ..runtime.runtime import MAX_BYTES
from ..schedule.commands import Reduction
from .reduce_order import THREADS, Pass, can_share_totals, first_pass, merging_pass, runs_along_rows, unit_width

# A thread starts loading this many units before it needs the first, unless an element's cost is past `_HEAVY`.
_TURNS = 2
_HEAVY = 60
# Up to this cost, a sum waits only for memory.
_LIGHT = 8
# The kernels for particular rows are compiled for a class of lengths, which fewer elements do not repay.
_WORTH_SPECIALISING = 1 << 19
# What one thread keeps in registers: elements, bytes of its operands, and the cost of its copies of the expression.
_MAX_HELD, _MAX_HELD_BYTES, _MAX_HELD_COST = 32, 256, 3200
# Up to this many elements for each thread, the kernel is compiled for their number.
_EXACTLY_HELD = 8
# The pairs that one thread takes, the fewest columns in a table of them, and the most lanes that it stands in for.
_HEIGHT, _MIN_PAIRED, _MAX_PAIRED_LANES = 4, 8, 8
_POSITIONS = ("argmin", "argmax")
_STATES = dict.fromkeys(_POSITIONS, "position") | {"var": "moments", "std": "moments", "norm": "norm"}
# A kernel that walks its rows several times holds several copies of its expression.
_MAX_SHARED_COST = 400
# With fewer threads on a row, single stores waste most of each memory transaction. They go through workgroup memory
# if they can. If not, for many elements they cost more than a second pass.
_COALESCED_LANES, _MANY_ELEMENTS = 8, 1 << 21
# What each of the files of states declares.
_STATE_NAMES = re.compile(r"\b(State|identity|lift|merge|finish|beats|divisor)\b")


class _Member(NamedTuple):
    """One of the reductions that a kernel makes."""

    number: int
    reducer: Reducer
    dtype: DType
    round: int

    @property
    def state(self) -> str:
        if self.reducer in ("min", "max") and self.dtype.kind == "f":
            return "extreme"
        return "product" if self.reducer == "prod" and self.dtype.kind in "fc" else _STATES.get(self.reducer, "fold")

    @property
    def is_one_value(self) -> bool:
        return self.state in ("fold", "extreme")

    @property
    def state_bytes(self) -> int:
        """No state is larger than three words or three times its widest member, and the padding after it."""
        return (1 if self.is_one_value else 3) * max(self.dtype.itemsize, 4) + 4

    @property
    def result_dtype(self) -> DType:
        return dtypes.int64 if self.reducer in _POSITIONS else self.dtype

    @property
    def divisor_dtype(self) -> DType:
        return dtypes.real_of(self.dtype) if self.dtype.kind in "fc" else dtypes.float32

    def specialised(self, text: str) -> str:
        """The file of its state, with its own dtypes and names."""
        options = with_related_types({"T": self.dtype, "O": self.result_dtype, "D": self.divisor_dtype})
        return _STATE_NAMES.sub(rf"\g<1>{self.number}", substituted(text, options))


class _Plan(NamedTuple):
    kernel: Kernel
    first: Pass
    merge: Pass | None
    # 0 for a kernel that binds no partial states.
    partial_words: int
    parameters: tuple[int, ...]


def reduce(gpu: Context, reducer: Reducer, value: Value, axes: tuple[int, ...], divisor: float = 1) -> View:
    """Reduces at once, for other planners. The executor's own `reduce` lets the scheduler choose the moment."""
    value, strides = gpu.scheduler.term_order(value)
    out = result_for(gpu, reducer, value, axes)
    reduce_into(gpu, out, reducer, value, axes, strides, divisor)
    return out


def result_for(gpu: Context, reducer: Reducer, value: Value, axes: tuple[int, ...]) -> View:
    return gpu.empty(_extents(value.shape, axes)[0], dtypes.int64 if reducer in _POSITIONS else value.dtype)


def reduce_into(
    gpu: Context, out: View, reducer: Reducer, value: Value, axes: tuple[int, ...], strides: Strides, divisor: float
) -> None:
    _, size, length = _extents(value.shape, axes)
    if not size:
        return fill_for_no_terms(gpu, out, reducer)
    # Rows and their elements are indexed apart, so the whole may be larger than either limit.
    expression = gpu.expression(value, size if size < MAX_BYTES else max(length, MAX_BYTES - 1), 2)
    plan = gpu.plan(_plan, expression.form, (reducer,), (0,), value.shape, axes, strides)
    assert plan is not None
    _launch(gpu, plan, expression, [out], (divisor, *plan.parameters, *expression.offsets, *expression.numbers))


def fill_for_no_terms(gpu: Context, out: View, reducer: Reducer) -> None:
    if out.size:
        undefined = complex(nan, nan) if out.dtype.kind == "c" else nan
        gpu.fill(out, {"sum": 0, "norm": 0, "prod": 1}.get(reducer, undefined))


def run_reductions(
    gpu: Context, expression: Expression, reductions: Sequence[Reduction], rounds: tuple[int, ...], target: View | None
) -> bool:
    first, reducers = reductions[0], tuple([each.reducer for each in reductions])
    outs = [each.out for each in reductions] + ([] if target is None else [target])
    if len(expression.buffers) + 1 + len(outs) > gpu.traits.storage_buffers:
        return False
    plan = gpu.plan(_plan, expression.form, reducers, rounds, first.value.shape, first.axes, first.strides)
    if plan is not None:
        offsets = expression.offsets if target is None else [*expression.offsets, target.offset]
        divisors = [each.divisor for each in reductions]
        _launch(gpu, plan, expression, outs, (*divisors, *plan.parameters, *offsets, *expression.numbers))
    return plan is not None


def _launch(gpu: Context, plan: _Plan, expression: Expression, outs: list[View], rest: tuple[float, ...]) -> None:
    kernel, first, merge, partial_words, _ = plan
    buffers = [*expression.buffers, *outs]
    if partial_words:
        buffers.append(gpu.empty((partial_words,), dtypes.uint32) if merge else outs[0])
    if merge:
        gpu.runtime.stream.hold_next()
    kernel.launch_with(first.groups, buffers, [0, *first, *rest])
    if merge:
        kernel.launch_with(merge.groups, buffers, [0, *merge, *rest])


@lru_cache(maxsize=1024)
def _extents(shape: Shape, axes: tuple[int, ...]) -> tuple[Shape, int, int]:
    """The result's shape, and the elements in all and in one row."""
    kept = tuple([1 if axis in axes else extent for axis, extent in enumerate(shape)])
    return kept, prod(shape), prod([shape[axis] for axis in axes])


def _plan(
    gpu: Context,
    form: Form,
    reducers: tuple[Reducer, ...],
    rounds: tuple[int, ...],
    shape: Shape,
    axes: tuple[int, ...],
    strides: Strides,
) -> _Plan | None:
    """None if the reductions, with any result that follows theirs, cannot share a kernel. One alone always can."""
    steps, accesses = form.steps, form.accesses
    kinds = [steps[position].dtype for position in form.results or (-1,)]
    members = tuple(_Member(number, *each) for number, each in enumerate(zip(reducers, kinds, rounds)))
    spread = kinds[-1] if len(kinds) > len(members) else None
    outer = [axis for axis in range(len(shape)) if axis not in axes]
    orders = [list(axes) if each.state == "position" else layout.memory_order(strides, axes) for each in members]
    first, width = first_pass(shape, axes, strides), unit_width(shape, axes, strides)
    along_rows = runs_along_rows(shape, axes, strides)
    state_bytes = sum(each.state_bytes for each in members)

    if form.results and (
        any(order != orders[0] for order in orders)
        or THREADS * state_bytes > gpu.traits.workgroup_bytes
        or gpu.is_heavy(steps, _MAX_SHARED_COST)
        or ((spread is not None or any(rounds)) and not can_share_totals(shape, axes, strides))
    ):
        return None
    if spread is not None:
        if spread.itemsize < 4 or (along_rows and outer + orders[0] != sorted(outer + orders[0])):
            return None
        # A row that ends inside a vector is stored by elements, as if it were misaligned.
        accesses += (Access(OUTPUT, spread, shape, layout.contiguous_strides(shape), first.length % 4),)

    fused, parameters = lay_out(steps, accesses, shape, outer, orders[0], width)
    fused = fused._replace(results=form.results)
    kernel_of = partial(
        gpu.kernel, reducers=" ".join(reducers), T=kinds[0], members=members, spread=spread, operand=fused
    )
    is_scattered = spread is not None and along_rows and width == 1 and first.lanes < _COALESCED_LANES
    # FXC's time grows faster than the code does.
    unrolls = not gpu.traits.through_hlsl

    if unrolls and along_rows and first.splits == 1 and prod(shape) >= _WORTH_SPECIALISING:
        is_plain = spread is None and not any(rounds)
        extents, across = layout.collapse(shape, strides_of(accesses, len(shape)), outer)
        is_paired = is_plain and _is_table_of_pairs(extents, across)
        # With few rows, so few threads would leave the GPU idle.
        has_rows = 16 * first.rows >= _WORTH_SPECIALISING
        if is_paired and has_rows and first.lanes <= _MAX_PAIRED_LANES and not gpu.is_heavy(steps, _HEAVY):
            repeated = tuple(leaf for leaf, own in enumerate(across) if not own[0])
            kernel = kernel_of("reduce/pairs", height=_HEIGHT, lanes=first.lanes, repeated=repeated)
            threads = -(-extents[0] // _HEIGHT) * extents[1]
            return _Plan(kernel, first._replace(groups=-(-threads // THREADS)), None, 0, parameters)

        held = _held(first, width)
        # Where arithmetic is the limit, the tree is too much of it, so each thread takes two lanes.
        is_busy = is_paired or cost_of(steps) > _LIGHT or not all(each.is_one_value for each in members)
        lanes_each = 2 if is_plain and is_busy and width == 1 and first.lanes >= 8 and held <= _EXACTLY_HELD else 1
        if _fits_registers(gpu, fused, lanes_each * held):
            room = gpu.traits.workgroup_bytes // THREADS - state_bytes
            tiled = spread is not None and is_scattered and held * spread.itemsize <= room
            stages, varying = _stages(fused, rounds), _varying(fused)
            kernel = kernel_of(
                "reduce/held", held=held, lanes_each=lanes_each, stages=stages, varying=varying, tiled=tiled
            )
            slots = lanes_each * first.slots
            return _Plan(kernel, first._replace(groups=-(-first.rows // slots), slots=slots), None, 0, parameters)

    if is_scattered and prod(shape) >= _MANY_ELEMENTS:
        return None
    turns = _TURNS if unrolls and not gpu.is_heavy(steps, _HEAVY) else 1
    # A plain sum of words is so little code that it can afford more.
    if unrolls and width > 1 and len(steps) == 1 and state_bytes <= 8:
        turns *= 2
    kernel = kernel_of("reduce/reduce", along_rows=along_rows, turns=turns)
    return _Plan(kernel, first, merging_pass(first), state_bytes // 4 * first.rows * first.splits, parameters)


def _is_table_of_pairs(extents: Shape, across: list[Strides]) -> bool:
    """Whether the rows have two axes, and no leaf moves along both."""
    return len(extents) == 2 and extents[0] >= _HEIGHT and extents[1] >= _MIN_PAIRED and all(0 in own for own in across)


def _held(first: Pass, width: int) -> int:
    """The most elements that a lane has, rounded up to their class."""
    held = -(-first.length // first.lanes)
    return held if width == 1 and held <= _EXACTLY_HELD else held + -held % 4


def _fits_registers(gpu: Context, fused: Fused, count: int) -> bool:
    nbytes = count * sum(max(leaf.dtype.itemsize, 4) for leaf in fused.inputs if leaf.walk != "constant")
    return count <= _MAX_HELD and nbytes <= _MAX_HELD_BYTES and not gpu.is_heavy(fused.steps, _MAX_HELD_COST // count)


def _stages(fused: Fused, rounds: tuple[int, ...]) -> tuple[int, ...]:
    """For each step, the round that first needs it. A result that is spread over the row comes after them all."""
    steps = fused.steps
    stages = [max(rounds) + 1] * len(steps)
    for position, stage in zip(fused.results or (-1,), rounds):
        stages[position] = min(stages[position], stage)
    for position in reversed(range(len(steps))):
        for operand in steps[position].operands:
            stages[operand] = min(stages[operand], stages[position])
    return tuple(stages)


def _varying(fused: Fused) -> tuple[bool, ...]:
    """For each step, whether its value changes along a row."""
    varying: list[bool] = []
    for step in fused.steps:
        is_walked = step.kind == "leaf" and fused.leaves[step.ordinal].walk != "constant"
        varying.append(is_walked or any(varying[operand] for operand in step.operands))
    return tuple(varying)
