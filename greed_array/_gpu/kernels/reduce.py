"""Reductions of a fused operand over any axes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import nan, prod
from typing import NamedTuple

from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.executor import Reducer
from ..._core.layout import Shape, Strides
from ..._core.values import Value, View
from ..codegen.expression import OUTPUT, Access, Expression, Form
from ..codegen.fusion import lay_out
from ..codegen.templates import substituted, with_related_types
from ..context import Context
from ..runtime.kernel import Kernel
from ..runtime.runtime import MAX_BYTES
from ..schedule.commands import Reduction

_THREADS = 256
# Enough workgroups to fill a large GPU several times over.
_WANTED_GROUPS = 4096
# The units of four elements that one thread combines in a row. The upper bound also bounds the rounding error.
_MIN_UNITS, _MAX_UNITS = 8, 64
# A shorter row gets one thread, so its bits do not depend on how many rows there are.
_FEW_UNITS = 8
# A thread starts loading this many units before it needs the first, unless an element's cost is past `_HEAVY`.
_TURNS = 2
_HEAVY = 60
_POSITIONS = ("argmin", "argmax")
_STATES = dict.fromkeys(_POSITIONS, "position") | {"var": "moments", "norm": "norm"}
# A kernel that walks its rows several times holds several copies of its expression.
_MAX_SHARED_COST = 400
# With fewer threads on a row, single stores waste most of each memory transaction: for many elements, more than a
# second pass costs.
_COALESCED_LANES, _MANY_ELEMENTS = 32, 1 << 21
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
        return "product" if self.reducer == "prod" and self.dtype.kind in "fc" else _STATES.get(self.reducer, "fold")

    @property
    def state_bytes(self) -> int:
        """No state is larger than three words or three times its widest member, and the padding after it."""
        return (1 if self.state == "fold" else 3) * max(self.dtype.itemsize, 4) + 4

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


class _Pass(NamedTuple):
    """A launch's workgroups, and then the first parameters of shaders/reduce/reduce.wgsl."""

    groups: int
    rows: int
    length: int
    slots: int
    lanes: int
    splits: int
    chunk: int
    merging: bool


class _Plan(NamedTuple):
    kernel: Kernel
    first: _Pass
    merge: _Pass | None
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
    buffers = [*expression.buffers, gpu.empty((partial_words,), dtypes.uint32) if merge else outs[0], *outs]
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
    along_rows = prod(shape[axis] for axis in outer) == 1 or layout.fastest_axis(shape, strides) in axes
    first = _first_pass(shape, strides, outer, along_rows)
    state_bytes = sum(each.state_bytes for each in members)

    if form.results and (
        any(order != orders[0] for order in orders)
        or _THREADS * state_bytes > gpu.traits.workgroup_bytes
        or gpu.is_heavy(steps, _MAX_SHARED_COST)
        or ((spread is not None or any(rounds)) and not (along_rows and first.splits == 1))
    ):
        return None
    if spread is not None:
        if spread.itemsize < 4 or outer + orders[0] != sorted(outer + orders[0]):
            return None
        if first.length % 4 and first.lanes < _COALESCED_LANES and prod(shape) >= _MANY_ELEMENTS:
            return None
        # A row that ends inside a vector is stored by elements, as if it were misaligned.
        accesses += (Access(OUTPUT, spread, shape, layout.contiguous_strides(shape), first.length % 4),)

    fused, parameters = lay_out(steps, accesses, shape, outer, orders[0], 4 if along_rows else 1)
    kernel = gpu.kernel(
        "reduce/reduce",
        reducers=" ".join(reducers),
        T=kinds[0],
        members=members,
        spread=spread,
        operand=fused._replace(results=form.results),
        # FXC's time grows faster than the code does.
        turns=1 if gpu.traits.through_hlsl or gpu.is_heavy(steps, _HEAVY) else _TURNS,
    )
    rows, splits = first.rows, first.splits
    lanes = min(_THREADS, 1 << (splits // 4).bit_length())
    merge = _Pass(-(-rows // (_THREADS // lanes)), rows, splits, _THREADS // lanes, lanes, 1, 0, True)
    return _Plan(kernel, first, merge if splits > 1 else None, state_bytes // 4 * rows * splits, parameters)


def _first_pass(shape: Shape, strides: Strides, outer: list[int], along_rows: bool) -> _Pass:
    """Shares the elements out among threads, which fixes the order of a sum."""
    rows = prod(shape[axis] for axis in outer)
    length = prod(shape) // rows
    units = -(-length // 4)
    if along_rows:
        # Four units a thread hide the cost of the tree, unless that would leave the GPU idle.
        wanted = 1 if units < _FEW_UNITS else max(units // 4, min(units, _THREADS * _THREADS // rows))
        lanes = min(_THREADS, 1 << (wanted.bit_length() - 1))
        slots = _THREADS // lanes
    else:
        run = layout.collapse(shape, [strides], outer)[0][-1]
        lanes = max(1, min(_THREADS // run if run <= _THREADS // 2 else 4, units // 4))
        slots = min(_THREADS // lanes, rows)
        slots -= slots % run if slots > run else 0

    per_thread = -(-units // lanes)
    blocks = -(-rows // slots)
    per_split = min(max(per_thread * blocks // _WANTED_GROUPS, _MIN_UNITS), _MAX_UNITS)
    # A second launch costs more than a somewhat longer first one.
    if per_thread <= min(2 * per_split, _MAX_UNITS) or (per_thread <= _MAX_UNITS and blocks >= _WANTED_GROUPS // 8):
        per_split = per_thread
    splits = -(-per_thread // per_split)
    return _Pass(blocks * splits, rows, length, slots, lanes, splits, 4 * lanes * per_split, False)
