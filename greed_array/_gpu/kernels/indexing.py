"""Reading through integer indices."""

from collections.abc import Sequence
from math import prod

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.executor import Index
from ..._core.layout import Shape, Strides
from ..._core.values import Ramp, Value, View, size_of
from ..codegen.expression import Form
from ..codegen.fusion import divisor
from ..context import Context
from ..runtime.kernel import Kernel
from .addresses import Frame, Pattern, check_known, fault_word, pattern_of, pointer_of

THREADS = 256
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 60
# The threads that stay together in going across lines, and how many such runs a line needs for that.
_RUN, _LONG_LINE_RUNS = 32, 8

# A kernel, its workgroups and its layout's parameters.
Plan = tuple[Kernel, int, tuple[int, ...]]


def gather(gpu: Context, source: Value, indices: Sequence[Index], operation: str, axis: int = 0) -> View:
    shape, dtype = source.shape, source.dtype
    pattern, batch = pattern_of(indices)
    unchecked = check_known(shape, indices, batch, axis, operation)
    out = gpu.empty(shape[:axis] + batch + shape[axis + len(indices) :], dtype)
    if 0 in out.shape:
        if unchecked:
            report_only(gpu, shape[axis:], indices, operation)
        return out
    view = gpu.resident(source)
    pointer, offset = pointer_of(gpu, view, indices, axis)
    fused = gpu.expression(pointer, size_of(batch), 3)
    kernel, groups, parameters = gpu.plan(
        _plan, fused.form, dtype, shape, view.strides, view.offset & 15, axis, pattern, batch
    )
    fault, code = fault_word(gpu, operation, False) if unchecked else (out, 0)
    fields = [0, groups, *parameters, *fused.offsets, offset, *fused.numbers, code]
    kernel.launch_with(groups, [*fused.buffers, view, out, fault], fields)
    return out


def report_only(gpu: Context, extents: Shape, indices: Sequence[Index], operation: str) -> None:
    """Checks indices that select rows of no elements, by gathering from a stand-in."""
    kept = {axis: index for axis, index in enumerate(indices) if type(index) is not Ramp}
    stand_in = gpu.empty((), dtypes.uint8).broadcast(tuple(extents[axis] for axis in kept))
    gather(gpu, stand_in, list(kept.values()), operation)


def turns_for(gpu: Context, form: Form, nbytes: int) -> int:
    """How many units of `nbytes` a thread moves."""
    return 1 if gpu.is_heavy(form.steps, _HEAVY) else min(4, 32 // nbytes)


def _plan(
    gpu: Context,
    form: Form,
    dtype: DType,
    shape: Shape,
    strides: Strides,
    misalignment: int,
    axis: int,
    pattern: Pattern,
    batch: Shape,
) -> Plan:
    frame = Frame.over(shape, strides, axis, pattern, batch)
    frame = frame.joining(dtype, misalignment, *strides[axis : axis + len(pattern)])
    nbytes = frame.joined * dtype.itemsize
    turns = 4 // nbytes if nbytes < 4 else turns_for(gpu, form, nbytes)
    options, parameters = frame.laid_out(form, frame.length)
    count, run = frame.rows * frame.length, _RUN * max(4 // nbytes, 1)
    lines, pitch = _lines_of(pattern, batch)
    across = lines > 1 and pitch >= _LONG_LINE_RUNS * run
    if across:
        runs = -(-pitch // run)
        parameters = (*divisor(lines), *divisor(runs), pitch, count // pitch * runs, *parameters)
        count = count // pitch * runs * run
    kernel = gpu.kernel("indexing/gather", nbytes=nbytes, turns=turns, across=across, **options)
    return kernel, -(-count // (THREADS * turns)), parameters


def _lines_of(pattern: Pattern, batch: Shape) -> tuple[int, int]:
    """For indices among ramps: their extent along their axis, and the elements of the axes after it."""
    along = [axis for axis, each in enumerate(pattern) if not isinstance(each, Ramp)]
    return (batch[along[0]], prod(batch[along[0] + 1 :])) if len(along) < len(pattern) else (1, 1)
