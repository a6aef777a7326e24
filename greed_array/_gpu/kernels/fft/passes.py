"""Plans and launches the passes of a transform whose length has only small prime factors."""

from collections.abc import Hashable
from typing import Literal, NamedTuple, TypeAlias

from ...._core import dtypes, layout
from ...._core.dtypes import DType
from ...._core.layout import Shape, Strides
from ...._core.values import View
from ...codegen.fusion import divisor
from ...context import Context
from ...runtime.kernel import Kernel
from .schedule import GENERAL_THREADS, Machine, Tile, passes_of, stages_of, tile_for
from .tables import circle, fft_kernel, stage_roots, table

# How stored elements make up a complex sequence; see shaders/fft/ends.wgsl.
Form: TypeAlias = Literal["complex", "real", "pairs", "hermitian", "spectrum"]

# This many neighbouring lines are worth moving together.
MIN_ACROSS = 4


class Reading(NamedTuple):
    """How a transform takes its input."""

    form: Form
    # The length of the sequence, which is padded with zeros to that of the transform.
    extent: int
    conjugates: bool = False
    # Where the weights that multiply the sequence start, if it has any.
    first_weight: int | None = None


class Writing(NamedTuple):
    """How a transform leaves its result: times the conjugate weights if `weighs`, and then conjugated if asked."""

    form: Form = "complex"
    conjugates: bool = False
    weighs: bool = False
    starts_real: bool = False


class _Switches(NamedTuple):
    """Constants in a specialised kernel, and parameters of the general one."""

    twiddles: bool
    weighs_input: bool
    weighs_output: bool
    reads_across: bool
    writes_across: bool


class _Pass(NamedTuple):
    kernel: Kernel
    groups: int
    stages: tuple[int, ...]
    # Those before the offsets and the scale, and those after.
    parameters: tuple[float, ...]
    tile_parameters: tuple[int, ...]


# The shape and strides of sequences: (outer, position, inner).
_Layout: TypeAlias = tuple[Shape, Strides]


def run_passes(
    gpu: Context,
    machine: Machine,
    length: int,
    source: View,
    reading: Reading,
    out: View,
    writing: Writing,
    scale: float,
    weights: View | None = None,
) -> None:
    """Transforms the middle axis of `source`, and writes as many terms as `out` has room for."""
    dtype = dtypes.complex_of(out.dtype)
    outer, _, inner = source.shape
    layouts = (source.shape, source.strides), (out.shape, out.strides)
    passes = gpu.plan(_plan, machine, dtype, length, reading, writing, *layouts)
    for each in passes:
        is_last = each is passes[-1]
        target = out if is_last else gpu.empty((outer, length, inner), dtype)
        scales = (scale, -scale if writing.conjugates else scale) if is_last else (1, 1)
        roots = table(gpu, stage_roots, dtype, each.stages)
        each.kernel.launch(
            each.groups,
            [source, roots, weights or roots, target],
            *each.parameters,
            *(source.offset, target.offset, *scales),
            *each.tile_parameters,
        )
        source = target


def _plan(
    gpu: Context,
    machine: Machine,
    dtype: DType,
    length: int,
    reading: Reading,
    writing: Writing,
    source: _Layout,
    out: _Layout,
) -> list[_Pass]:
    outer, _, inner = source[0]
    shape = (outer, length, inner)
    between = shape, layout.contiguous_strides(shape)
    passes, done = [], 1
    for radix in passes_of(machine, length, inner >= MIN_ACROSS):
        start = (reading, source) if done == 1 else (Reading("complex", length), between)
        end = (writing, out) if done * radix == length else (Writing(), between)
        passes.append(_plan_pass(gpu, machine, dtype, radix, done, length // radix, *start, *end))
        done *= radix
    return passes


def _plan_pass(
    gpu: Context,
    machine: Machine,
    dtype: DType,
    length: int,
    done: int,
    columns: int,
    reading: Reading,
    source: _Layout,
    writing: Writing,
    out: _Layout,
) -> _Pass:
    (outer, count, inner), strides = source
    lines = outer * columns * inner
    line_step = strides[2] if inner > 1 else strides[1] if columns > 1 else strides[0]
    switches = _Switches(
        twiddles=done > 1,
        weighs_input=reading.first_weight is not None,
        weighs_output=writing.weighs,
        reads_across=lines > 1 and MIN_ACROSS * abs(line_step) <= columns * abs(strides[1]),
        writes_across=done * inner >= MIN_ACROSS,
    )
    tile = tile_for(machine, length, switches.reads_across or switches.writes_across)
    assert tile is not None
    points_in = count // 2 if reading.form == "pairs" else count - (reading.form == "spectrum")
    points_out = out[0][1] // (2 if writing.form == "pairs" else 1)
    clips = not tile.specialised or min(points_in, points_out) < columns * length
    choose = _specialised if tile.specialised else _general
    kernel, slots, stages, tile_parameters = choose(
        gpu, machine, dtype, length, tile, switches, reads=reading.form, writes=writing.form, clips=clips
    )
    parameters = (
        *circle(2 * reading.extent if reading.form == "spectrum" else done * length),
        *(lines, length, *divisor(inner), *divisor(columns), *divisor(done)),
        *(stride & 0xFFFFFFFF for stride in strides),
        *(count, reading.extent, *out[1], points_out),
        *(-1 if reading.conjugates else 1, reading.first_weight or 0, writing.starts_real, *switches),
    )
    return _Pass(kernel, -(-lines // slots), stages, parameters, tile_parameters)


# A kernel, the lines in each of its workgroups, its stages and its own parameters.
_Choice: TypeAlias = tuple[Kernel, int, tuple[int, ...], tuple[int, ...]]


def _general(
    gpu: Context, machine: Machine, dtype: DType, length: int, tile: Tile, switches: _Switches, **ends: Hashable
) -> _Choice:
    kernel = fft_kernel(
        gpu,
        "any_length",
        dtype,
        radices=machine.radices,
        threads=GENERAL_THREADS,
        points=tile.points,
        switches=None,
        unrolled=gpu.traits.is_hardware and len(machine.radices) > 1,
        **ends,
    )
    # Threads along a line would meet in one bank if the interleaved lines were a multiple of four.
    slots = tile.slots - (tile.slots % 4 == 0 and not (switches.reads_across and switches.writes_across))
    stages = stages_of(length, machine.radices)
    packed = int.from_bytes(bytes(stages), "little")
    return kernel, slots, stages, (slots, -(-length // tile.points), *(packed >> at & 0xFFFFFFFF for at in (0, 32, 64)))


def _specialised(
    gpu: Context, machine: Machine, dtype: DType, length: int, tile: Tile, switches: _Switches, **ends: Hashable
) -> _Choice:
    whole, bits = divmod(length.bit_length() - 1, 4)
    stages = (16,) * whole + (1 << bits,) * (bits > 0)
    kernel = fft_kernel(
        gpu,
        "power_of_two",
        dtype,
        radices=(2, 4, 8, 16),
        stages=stages,
        length=length,
        slots=tile.slots,
        points=tile.points,
        switches=switches,
        unrolled=True,
        **ends,
    )
    return kernel, tile.slots, stages, ()
