"""Counts and combines terms by bin in a table of integer atomics, as shaders/bins/entries.wgsl describes."""

from functools import cache
from math import prod
from typing import NamedTuple

from ..._core import dtypes
from ..._core.dtypes import DType, int32
from ..._core.layout import Shape, Strides
from ..._core.values import Value, View
from ..codegen.expression import Access, Form
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .addresses import fault_word, ramp_of

_THREADS = 256
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 60
# Enough workgroups to fill a large GPU. Each adds its own slots to the table, so more would cost.
_WANTED_GROUPS = 1024
# Down to this many, they are as few as gives each these terms for every word that it adds.
_FEWEST_GROUPS, _TERMS_PER_WORD = 256, 8
# The tiles that repay setting up a workgroup, and those that bound a thread's loop.
_MIN_SPAN, _MAX_SPAN = 4, 512
# A workgroup's slots come in these steps, up to a limit: the more it has, the fewer workgroups share a core.
_SLOT_STEP, _MAX_SLOTS = 2048, 8192
# For a table that they cannot hold.
_CACHE_SLOTS = 1024
# The logarithm of the most slots that one word gets: one for each bank of workgroup memory.
_MAX_SPREAD = 5
# From this many floats on, looking for a common scale costs less than finding each bin's.
_WORTH_SURVEYING = 1 << 20
_BITWISE = {"add": "sum", "bitwise_and": "or", "bitwise_or": "or", "bitwise_xor": "xor"}


class _Stage(NamedTuple):
    name: str
    # Of an entry, those that the stage fills.
    words: int = 1
    pieces: int = 1


class Scheme(NamedTuple):
    """How a table takes in terms."""

    op: str
    dtype: DType
    pitch: int
    stages: tuple[_Stage, ...]

    @property
    def is_scaled(self) -> bool:
        return self.stages[0].name == "scale"

    def words_for(self, bins: int) -> int:
        return bins * self.pitch + (2 + bins) * self.is_scaled


# The table is the int64 result. No count needs its upper word.
_COUNTING = Scheme("add", int32, 2, (_Stage("count"),))


@cache
def scheme_for(op: str, dtype: DType) -> Scheme | None:
    """None if no table can."""
    words = -(-dtype.itemsize // 4)
    if op == "multiply" or dtype.kind == "c":
        return None
    if op == "add" and dtype.kind == "f":
        return Scheme(op, dtype, 3 + words, (_Stage("scale"), _Stage("digits", 3 + words, 2 * words)))
    if op == "add" and words == 2:
        return Scheme(op, dtype, 3, (_Stage("digits", 3, 3),))
    if op in _BITWISE:
        return Scheme(op, dtype, words, (_Stage(_BITWISE[op], words, words),))
    return Scheme(op, dtype, words, (_Stage("top"), _Stage("rest"))[:words])


def count(gpu: Context, labels: Value, bins: int, operation: str = "", least: int = 0) -> View:
    """The primitive; or with an `operation`, any other label is its fault. The first bin is that of `least`."""
    counts = gpu.zeros((bins,), dtypes.int64)
    if bins and labels.size:
        _tally(gpu, _COUNTING, labels, None, counts, bins, operation, least)
    return counts


def combine_in_table(gpu: Context, target: View, scheme: Scheme, labels: Value, terms: View, operation: str) -> None:
    """`labels` are row-major positions in `target`, and broadcast to the shape of `terms`."""
    _through_table(gpu, target, scheme, labels, terms, operation, is_new=False)


def sum_in_table(gpu: Context, labels: Value, terms: View, bins: int, dtype: DType) -> View:
    """The sums of floats by label. A table holds more digits than any `dtype` has."""
    scheme, sums = scheme_for("add", terms.dtype), gpu.empty((bins,), dtype)
    assert scheme is not None
    _through_table(gpu, sums, scheme, labels, terms, "", is_new=True)
    return sums


def _through_table(
    gpu: Context, target: View, scheme: Scheme, labels: Value, terms: View, operation: str, is_new: bool
) -> None:
    bins = target.size
    table = gpu.zeros((scheme.words_for(bins),), dtypes.uint32)
    if scheme.is_scaled and terms.size >= _WORTH_SURVEYING:
        _survey(gpu, terms, table, bins * scheme.pitch, is_target=False)
        if not is_new:
            _survey(gpu, target, table, bins * scheme.pitch, is_target=True)
    _tally(gpu, scheme, labels, terms, table, bins, operation)
    kernel, parameters = gpu.plan(_plan_apply, scheme, target.dtype, target.shape, target.strides, is_new)
    kernel.launch(-(-bins // _THREADS), [*[table] * (1 + scheme.is_scaled), target], bins, *parameters, target.offset)


def words_of(least: int) -> tuple[int, int]:
    """The parameters of shaders/bins/labels.wgsl."""
    return least & 0xFFFFFFFF, least >> 32 & 0xFFFFFFFF


def grid_for(size: int, tile: int, words: int = 1) -> tuple[int, int]:
    """The workgroups, and the tiles of each. Each ends by adding as many `words` of its own to a table."""
    tiles, groups = -(-size // tile), min(max(size // (_TERMS_PER_WORD * words), _FEWEST_GROUPS), _WANTED_GROUPS)
    span = min(max(-(-tiles // groups), _MIN_SPAN), _MAX_SPAN, tiles)
    return -(-tiles // span), span


def _survey(gpu: Context, floats: View, table: View, place: int, is_target: bool) -> None:
    fused = gpu.expression(floats, floats.size, own_buffers=1)
    kernel, parameters = gpu.plan(_plan_survey, fused.form, floats.shape, floats.dtype)
    groups, span = grid_for(floats.size, 4 * _THREADS)
    operand = (*parameters, *fused.offsets, *fused.numbers)
    kernel.launch(groups, [*fused.buffers, table], floats.size, span, place, is_target, *operand)


def _plan_survey(gpu: Context, form: Form, shape: Shape, dtype: DType) -> tuple[Kernel, tuple[int, ...]]:
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)))
    return gpu.kernel("bins/survey", T=dtype, operand=fused), parameters


def _tally(
    gpu: Context,
    scheme: Scheme,
    labels: Value,
    terms: View | None,
    table: View,
    bins: int,
    operation: str,
    least: int = 0,
) -> None:
    shape = (terms or labels).shape
    fused = gpu.expression(labels, prod(shape), own_buffers=4)
    operand = (*fused.offsets, *([terms.offset] if terms else []), *fused.numbers, *words_of(least))
    for stage in scheme.stages:
        kernel, groups, parameters = gpu.plan(
            _plan_tally, scheme, stage, fused.form, shape, terms and terms.strides, bins
        )
        reads_table = scheme.is_scaled or stage.name == "rest"
        buffers = [*fused.buffers, *([terms] if terms else []), *[table] * (1 + reads_table)]
        fault, code = fault_word(gpu, operation) if operation and stage is scheme.stages[-1] else (table, 0)
        kernel.launch(groups, [*buffers, fault], *parameters, *operand, code)


def _plan_tally(
    gpu: Context, scheme: Scheme, stage: _Stage, form: Form, shape: Shape, term_strides: Strides | None, bins: int
) -> tuple[Kernel, int, tuple[int, ...]]:
    walks = () if term_strides is None else (Access(None, int32, shape, term_strides),)
    fused, parameters = lay_out(form.steps, (*form.accesses, *walks), shape, (), range(len(shape)))
    # A float's top word only takes carries.
    held = stage.words - (scheme.is_scaled and stage.name == "digits")
    words = bins * held
    slots = -(-words // _SLOT_STEP) * _SLOT_STEP
    # Workgroup memory holds a flag besides.
    fits = slots <= _MAX_SLOTS and 4 * slots < gpu.traits.workgroup_bytes
    # The compilers that lack 64-bit integers, SwiftShader's and FXC, take minutes over several copies of the atomics.
    turns = 1 if gpu.is_heavy(form.steps, _HEAVY) or not gpu.traits.native_int64 else 4
    kernel = gpu.kernel(
        "bins/tally",
        stage=stage.name,
        op=scheme.op,
        T=scheme.dtype,
        operand=fused,
        pitch=scheme.pitch,
        words=stage.words,
        held=held,
        pieces=stage.pieces,
        fits=fits,
        slots=slots if fits else _CACHE_SLOTS,
        turns=turns,
    )
    groups, span = grid_for(prod(shape), turns * (_THREADS if fits else _THREADS // stage.pieces), words if fits else 1)
    spread = min((slots // words).bit_length() - 1, _MAX_SPREAD) if fits else 0
    return kernel, groups, (prod(shape), span, bins, spread, *parameters)


def _plan_apply(
    gpu: Context, scheme: Scheme, dtype: DType, shape: Shape, strides: Strides, is_new: bool
) -> tuple[Kernel, tuple[int, ...]]:
    walk = gpu.expression(ramp_of(gpu, shape, strides), 0, own_buffers=3)
    fused, parameters = lay_out(walk.steps, walk.accesses, shape, (), range(len(shape)))
    options = {"stage": scheme.stages[-1].name, "op": scheme.op, "T": scheme.dtype, "pitch": scheme.pitch}
    return gpu.kernel("bins/apply", operand=fused, O=dtype, is_new=is_new, **options), parameters
