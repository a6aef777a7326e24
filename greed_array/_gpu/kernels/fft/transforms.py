"""Fourier transforms of any length. An inverse is the forward transform between two conjugations."""

from math import prod
from typing import Any, Literal, NamedTuple, TypeAlias

from ...._core import dtypes, layout
from ...._core.dtypes import DType
from ...._core.layout import Shape, Strides
from ...._core.values import Value, View
from ...codegen.fusion import divisor
from ...context import Context
from ..script import Routine, Script
from .machine import THREADS, Machine, machine_for
from .passes import Pass, Reading, Writing, plan_convolution, plan_transform
from .schedule import padded_length, passes_of
from .tables import circle, fft_kernel, table

# Bluestein's padded sequences are worked on in pieces of about this size.
MAX_PIECE_BYTES = 1 << 28

_Kind: TypeAlias = Literal["forward", "inverse", "from_real", "to_real"]


class _Piece(NamedTuple):
    """The passes for some of the sequences, and where those start in the source and the result."""

    passes: list[Pass]
    # The shape of the data between passes.
    between: Shape
    source_offset: int = 0
    out_offset: int = 0


class _Plan(NamedTuple):
    pieces: list[_Piece]
    # The function that makes the table of weights, and its arguments.
    weights: tuple[Any, ...] = ()
    # The source's elements that are read as one.
    source_unit: int = 1
    # The workgroups and parameters of shaders/fft/untangle.wgsl, if it has to follow.
    untangling: tuple[Any, ...] = ()


class _Job(NamedTuple):
    """A routine that takes the source, and then these tables."""

    routine: Routine
    tables: tuple[tuple[Any, ...], ...]
    source_unit: int


def fft(gpu: Context, value: Value, axis: int, length: int, inverse: bool, scale: float) -> View:
    return _transform(gpu, value, "inverse" if inverse else "forward", axis, length, scale)


def rfft(gpu: Context, value: Value, axis: int, length: int, scale: float) -> View:
    return _transform(gpu, value, "from_real", axis, length, scale)


def irfft(gpu: Context, value: Value, axis: int, length: int, scale: float) -> View:
    return _transform(gpu, value, "to_real", axis, length, scale)


def _transform(gpu: Context, value: Value, kind: _Kind, axis: int, length: int, scale: float) -> View:
    shape = value.shape
    if 0 in shape:
        return gpu.zeros(*_result(kind, axis, length, value.dtype, shape))
    source = gpu.resident(value)
    job = gpu.plan(_job, kind, axis, length, scale, source.dtype, shape, source.strides, source.offset % 2)
    if job is None:
        return _transform(gpu, gpu.copy(source), kind, axis, length, scale)
    if job.source_unit > 1:
        source = source.restrided((), (), -source.offset // 2)
    return job.routine.run(source, *[table(gpu, *key) for key in job.tables])[0]


def _result(kind: _Kind, axis: int, length: int, dtype: DType, shape: Shape) -> tuple[Shape, DType]:
    count = length // 2 + 1 if kind == "from_real" else length
    return (*shape[:axis], count, *shape[axis + 1 :]), (dtypes.real_of if kind == "to_real" else dtypes.complex_of)(
        dtype
    )


def _job(
    gpu: Context, kind: _Kind, axis: int, length: int, scale: float, dtype: DType, shape: Shape, *placing: Any
) -> _Job | None:
    """`placing` is the source's strides and the parity of its offset."""
    plan = _plan(gpu, kind, axis, length, scale, dtype, shape, *placing)
    if plan is None:
        return None
    script, working = Script(gpu), dtypes.complex_of(dtype)
    source = script.operand(shape, dtype)
    keys = [each.roots for piece in plan.pieces for each in piece.passes] + [plan.weights] * bool(plan.weights)
    tables = {key: script.operand((), working) for key in dict.fromkeys(keys)}
    out = script.empty(*_result(kind, axis, length, dtype, shape))
    for passes, between, source_offset, out_offset in plan.pieces:
        data = source.restrided((), (), source_offset)
        for each in passes:
            target = out.restrided((), (), out_offset) if each is passes[-1] else script.empty(between, working)
            views = [data, tables[each.roots], tables[plan.weights or each.roots], target]
            script.launch(each.kernel, each.groups, views, *each.circle, data, target, *each.parameters)
            data = target
    if plan.untangling:
        kernel, groups, *parameters = plan.untangling
        script.launch(kernel, groups, [out], *parameters)
    return _Job(script.returning(out), tuple(tables), plan.source_unit)


def _plan(
    gpu: Context,
    kind: _Kind,
    axis: int,
    length: int,
    scale: float,
    dtype: DType,
    shape: Shape,
    strides: Strides,
    parity: int,
) -> _Plan | None:
    """None if the axes on either side of `axis` do not merge into one."""
    half = length // 2
    outer, inner = prod(shape[:axis]), prod(shape[axis + 1 :])
    count = min(shape[axis], half + 1 if kind == "to_real" else length)
    merged = layout.reshaped_strides((*shape[:axis], count, *shape[axis + 1 :]), strides, (outer, count, inner))
    if merged is None:
        return None
    halves = kind in ("from_real", "to_real") and length % 2 == 0 and length > 2
    extent = half if halves else length
    machine = machine_for(gpu.traits, dtypes.complex_of(dtype), outer * extent * inner if extent > 1 else 1)
    is_real, is_inverse = dtype.kind == "f", kind in ("inverse", "to_real")
    reading = Reading((outer, count, inner), merged, "real" if is_real else "complex", extent, is_inverse)
    out_shape = (outer, half + 1 if kind == "from_real" else length, inner)
    writing = Writing(out_shape, layout.contiguous_strides(out_shape), scale=scale, conjugates=is_inverse)

    if kind == "to_real" and halves:
        writing = writing._replace(form="pairs")
        if inner == 1:
            writing = writing._replace(form="complex", shape=(outer, half, 1), strides=(half, 1, 1))
        return _plan_sequences(gpu, machine, reading._replace(form="spectrum"), writing)
    if kind == "to_real":
        return _plan_sequences(gpu, machine, reading._replace(form="hermitian"), writing._replace(form="real"))
    if not halves:
        return _plan_sequences(gpu, machine, reading, writing._replace(starts_real=is_real))

    # Neighbouring reals move faster as complex numbers, if the layout allows that.
    unit = 2 if inner == merged[1] == 1 and (count | parity | merged[0] * (outer > 1)) % 2 == 0 else 1
    reading = reading._replace(form="pairs")
    if unit == 2:
        reading = Reading((outer, count // 2, 1), (merged[0] // 2, 1, 1), "complex", half)
    writing = writing._replace(scale=scale / 2)
    if len(passes_of(machine, half, inner > 1)) == 1:
        return _plan_sequences(gpu, machine, reading, writing._replace(form="spectrum"))._replace(source_unit=unit)
    pairs = half // 2 + 1
    tasks = outer * pairs * inner
    kernel = fft_kernel(gpu, "untangle", machine.dtype)
    untangling = (kernel, -(-tasks // THREADS), *circle(length), tasks, half, *divisor(inner), *divisor(pairs))
    plan = _plan_sequences(gpu, machine, reading, writing._replace(shape=(outer, half, inner)))
    return plan._replace(source_unit=unit, untangling=untangling)


def _plan_sequences(gpu: Context, machine: Machine, reading: Reading, writing: Writing) -> _Plan:
    length = reading.extent
    outer, _, inner = reading.shape
    if lengths := passes_of(machine, length, inner > 1):
        return _Plan([_Piece(plan_transform(gpu, machine, lengths, reading, writing), (outer, length, inner))])

    # Bluestein: the transform is a convolution with a chirp, between two multiplications by it.
    padded = padded_length(machine, length, inner > 1)
    lengths = passes_of(machine, padded, inner > 1)
    at_once = max(min(MAX_PIECE_BYTES, gpu.max_bytes) // (padded * machine.dtype.itemsize), 1)
    down, across = max(at_once // inner, 1), min(at_once, inner)
    pieces = []
    for row in range(0, outer, down):
        for column in range(0, inner, across):
            rows, columns = min(down, outer - row), min(across, inner - column)
            first = reading._replace(shape=(rows, reading.shape[1], columns), first_weight=0)
            last = writing._replace(conjugates=not writing.conjugates, weighs=True)
            offsets = [row * end.strides[0] + column * end.strides[2] for end in (reading, writing)]
            passes = plan_convolution(gpu, machine, lengths, first, length, last)
            pieces.append(_Piece(passes, (rows, padded, columns), *offsets))
    return _Plan(pieces, (_chirp_weights, machine.dtype, length, padded))


def _chirp_weights(gpu: Context, dtype: DType, length: int, padded: int) -> View:
    """The chirp's `length` values, and then its transform over `padded` points, normalised."""
    weights = gpu.empty((length + padded,), dtype)
    chirp = gpu.empty((padded,), dtype)
    fft_kernel(gpu, "chirp", dtype).launch(-(-padded // THREADS), [chirp], *circle(2 * length), length, padded)
    gpu.assign(weights[:length], chirp[:length])
    gpu.assign(weights[length:], fft(gpu, chirp, 0, padded, False, 1 / padded))
    return weights
