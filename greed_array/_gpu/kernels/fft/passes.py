"""Plans the passes of a transform, each of which is one launch."""

from collections.abc import Hashable
from math import prod
from typing import Any, Literal, NamedTuple, TypeAlias

from ...._core import layout
from ...._core.layout import Shape, Strides
from ...codegen.fusion import divisor
from ...context import Context
from ...runtime.kernel import Kernel
from .machine import THREADS, Machine, compiles_quickly
from .schedule import general_points, general_radices
from .stages import Ends, fixed_roots, root_count, stages_for
from .tables import circle, fft_kernel, general_roots
from .tiles import inner_length, tile_for

# How stored elements make up a complex sequence; see shaders/fft/ends.wgsl.
Form: TypeAlias = Literal["complex", "real", "pairs", "hermitian", "spectrum"]


class Reading(NamedTuple):
    """How a transform takes its input, which is indexed (outer, position, inner)."""

    shape: Shape
    strides: Strides
    form: Form
    # The length of the sequence, which is padded with zeros to that of the transform.
    extent: int
    conjugates: bool = False
    # Where the weights that multiply the sequence start, if it has any.
    first_weight: int | None = None


class Writing(NamedTuple):
    """How a transform leaves its result: times the conjugate weights if `weighs`, and then conjugated if asked."""

    shape: Shape
    strides: Strides
    form: Form = "complex"
    scale: float = 1.0
    conjugates: bool = False
    weighs: bool = False
    starts_real: bool = False


class Pass(NamedTuple):
    kernel: Kernel
    groups: int
    # The function that makes its table of roots, and the arguments.
    roots: tuple[Any, ...]
    # Those before the offsets of the source and the result, and those after.
    circle: tuple[float, ...]
    parameters: tuple[float, ...]


class _Switches(NamedTuple):
    """Constants in a kernel for a fixed length, and parameters of the general one."""

    twiddles: bool
    weighs_input: bool
    weighs_output: bool
    reads_across: bool
    writes_across: bool


class _Step(NamedTuple):
    """A pass's place in a transform: it joins `length` transforms of length `done`, in each of `columns` lines."""

    length: int
    done: int
    columns: int
    # Where a filter starts among the weights, if the pass goes on to multiply by it and to start the transform back.
    first_filter: int | None = None


class _Choice(NamedTuple):
    kernel: Kernel
    # The lines in each workgroup.
    slots: int
    roots: tuple[Any, ...]
    parameters: tuple[int, ...] = ()


def plan_transform(
    gpu: Context, machine: Machine, lengths: tuple[int, ...], reading: Reading, writing: Writing
) -> list[Pass]:
    """Passes of these lengths, which write as many terms as the result has room for."""
    return _plan_steps(gpu, machine, _steps(lengths), reading, writing)


def plan_convolution(
    gpu: Context, machine: Machine, lengths: tuple[int, ...], reading: Reading, first_filter: int, writing: Writing
) -> list[Pass]:
    """A transform, and then that of its conjugate times the weights from `first_filter` on."""
    there, back = _steps(lengths), _steps(lengths[::-1])
    if machine.fixes_lengths and len(lengths) > 1:
        # The last pass there and the first pass back take the same lines, so one kernel does both.
        steps = [*there[:-1], there[-1]._replace(first_filter=first_filter), *back[1:]]
        return _plan_steps(gpu, machine, steps, reading, writing)
    spectrum, filtered = _between(reading, prod(lengths))
    filtered = filtered._replace(conjugates=True, first_weight=first_filter)
    return _plan_steps(gpu, machine, there, reading, spectrum) + _plan_steps(gpu, machine, there, filtered, writing)


def _steps(lengths: tuple[int, ...]) -> list[_Step]:
    return [_Step(length, prod(lengths[:at]), prod(lengths) // length) for at, length in enumerate(lengths)]


def _between(reading: Reading, length: int) -> tuple[Writing, Reading]:
    """How whole sequences go from one pass to the next."""
    shape = (reading.shape[0], length, reading.shape[2])
    strides = layout.contiguous_strides(shape)
    return Writing(shape, strides), Reading(shape, strides, "complex", length)


def _plan_steps(gpu: Context, machine: Machine, steps: list[_Step], reading: Reading, writing: Writing) -> list[Pass]:
    passed, taken = _between(reading, steps[0].length * steps[0].columns)
    readings, writings = [reading] + [taken] * (len(steps) - 1), [passed] * (len(steps) - 1) + [writing]
    return [_plan_pass(gpu, machine, *each) for each in zip(steps, readings, writings)]


def _plan_pass(gpu: Context, machine: Machine, step: _Step, reading: Reading, writing: Writing) -> Pass:
    (outer, count, inner), strides = reading.shape, reading.strides
    length, done, columns, first_filter = step
    lines = outer * columns * inner
    line_step = strides[2] if inner > 1 else strides[1] if columns > 1 else strides[0]
    switches = _Switches(
        twiddles=done > 1,
        weighs_input=reading.first_weight is not None,
        weighs_output=writing.weighs,
        reads_across=lines > 1 and abs(line_step) < columns * abs(strides[1]),
        writes_across=inner > 1 or (done > 1 and first_filter is None),
    )
    choose = _fixed if machine.fixes_lengths else _general
    choice = choose(gpu, machine, step, reading, writing, switches)
    parameters = (
        *(lines, length, *divisor(inner), *divisor(columns), *divisor(done)),
        *(stride & 0xFFFFFFFF for stride in strides),
        *(count, reading.extent, *writing.strides, _points_stored(writing)),
        *(-1 if reading.conjugates else 1, reading.first_weight or 0, first_filter or 0, writing.starts_real),
        *(*switches, writing.scale, -writing.scale if writing.conjugates else writing.scale),
        *choice.parameters,
    )
    order = 2 * reading.extent if reading.form == "spectrum" else done * length
    return Pass(choice.kernel, -(-lines // choice.slots), choice.roots, circle(order), parameters)


def _points_stored(end: Reading | Writing) -> int:
    return end.shape[1] // 2 if end.form == "pairs" else end.shape[1] - (end.form == "spectrum")


def _general(
    gpu: Context, machine: Machine, step: _Step, reading: Reading, writing: Writing, switches: _Switches
) -> _Choice:
    points = general_points(machine, step.length)
    options: dict[str, Hashable] = {
        "reads": reading.form,
        "writes": writing.form,
        "radices": machine.radices,
        "threads": THREADS,
        "points_in": points,
        "points_out": points,
        "unrolled": compiles_quickly(gpu.traits) and len(machine.radices) > 1,
    }
    known = {"length": None, "switches": None, "clips": True, "in_rows": False, "convolves": False}
    kernel = fft_kernel(gpu, "any_length", machine.dtype, **options, **known)
    lanes = -(-step.length // points)
    slots = THREADS // lanes
    # Threads along a line would meet in one bank if the interleaved lines were a multiple of four.
    slots -= slots % 4 == 0 and not (switches.reads_across and switches.writes_across)
    radices = general_radices(step.length, machine.radices)
    packed = int.from_bytes(bytes(radices), "little")
    words = [packed >> at & 0xFFFFFFFF for at in (0, 32, 64)]
    return _Choice(kernel, slots, (general_roots, machine.dtype, radices), (slots, lanes, *words))


def _fixed(
    gpu: Context, machine: Machine, step: _Step, reading: Reading, writing: Writing, switches: _Switches
) -> _Choice:
    length, whole = step.length, step.length * step.columns
    inner = inner_length(machine, length)
    ends = Ends(
        switches.reads_across,
        switches.writes_across,
        reads_spectrum=reading.form == "spectrum" and length == reading.extent == whole,
        writes_spectrum=writing.form == "spectrum",
        convolves=step.first_filter is not None,
    )
    tile = tile_for(machine, inner, ends.reads_across or ends.writes_across, 1 + (ends.convolves or inner != length))
    stages = stages_for(machine, length, tile, ends)
    kernel = fft_kernel(
        gpu,
        "fixed_length",
        machine.dtype,
        reads=reading.form,
        writes=writing.form,
        length=length,
        radices=tile.radices,
        tile=tile,
        stages=stages,
        cell_count=max((tile.slots * stage.grid.pitch for stage in stages if stage.grid), default=1),
        points_in=min(-(-length // stages[0].tasks), stages[0].radix),
        points_out=min(-(-length // stages[-1].tasks), stages[-1].radix),
        chirped=inner != length,
        first_chirp=root_count(stages),
        convolves=ends.convolves,
        switches=switches,
        clips=inner != length or min(_points_stored(reading), _points_stored(writing)) < whole,
        in_rows=step.columns == reading.shape[2] == reading.strides[1] == writing.strides[1] == 1,
        unrolled=True,
    )
    rooted = tuple((0 if stage.mirrors else stage.radix, stage.span) for stage in stages)
    return _Choice(kernel, tile.slots, (fixed_roots, machine.dtype, length, inner, rooted))
