"""Running sums and products of a fused operand along one axis."""

from math import isqrt, prod
from typing import Literal, NamedTuple

from ..._core import dtypes, layout
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..codegen.expression import Form, result_dtype
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from ..schedule.scheduler import WORTH_TRANSPOSING

_THREADS = 256
# Enough workgroups to fill a large GPU. Each reads the totals of the splits before its own, so more would cost.
_WANTED_GROUPS = 1024
# With this many workgroups, or this few tiles, splitting rows would not repay reading them twice.
_ENOUGH_GROUPS, _FEW_TILES = 256, 4
# Bounds a running total's rounding error, and a thread's loop.
_MAX_TILES = 512
# Neighbouring threads take at least this many neighbouring columns.
_COLUMNS = 32


class _Plan(NamedTuple):
    kernel: Kernel
    groups: int
    # The words that the splits' totals take; 0 if rows are not split.
    scratch: int
    parameters: tuple[int, ...]


def scan(gpu: Context, reducer: Literal["sum", "prod"], value: Value, axis: int, include_initial: bool) -> View:
    shape, dtype, size = value.shape, value.dtype, value.size
    out = gpu.empty((*shape[:axis], shape[axis] + 1, *shape[axis + 1 :]) if include_initial else shape, dtype)
    if not size:
        return gpu.fill(out, reducer == "prod")
    if len(shape) > 1 and size >= WORTH_TRANSPOSING and isinstance(value, View) and _is_transposed(value):
        value = gpu.copy(value)
    expression = gpu.expression(value, size, 2)
    kernel, groups, scratch, parameters = gpu.plan(_plan, reducer, expression.form, shape, axis, include_initial)
    buffers = [*expression.buffers, gpu.empty((scratch,), dtypes.uint32) if scratch else out, out]
    fields = [0, groups, False, *parameters, *expression.offsets, *expression.numbers]
    if scratch:
        gpu.runtime.stream.hold_next()
        kernel.launch_with(groups, buffers, [0, groups, True, *fields[3:]])
    kernel.launch_with(groups, buffers, fields)
    return out


def _is_transposed(view: View) -> bool:
    axes = [axis for axis, extent in enumerate(view.shape) if extent > 1 and view.strides[axis]]
    return layout.memory_order(view.strides, axes)[-1:] != axes[-1:]


def _power_of_two_below(number: int) -> int:
    return 1 << (max(number, 1).bit_length() - 1)


def _plan(gpu: Context, reducer: str, form: Form, shape: Shape, axis: int, include_initial: bool) -> _Plan:
    steps, accesses, dtype = form.steps, form.accesses, result_dtype(form.steps)
    length, pitch = shape[axis], prod(shape[axis + 1 :])
    rows, units = prod(shape) // length, -(-length // 4)
    # Short rows give every unit a thread; long ones give each thread 64 bytes of a tile.
    turns = 1 if units <= 32 else 16 // max(dtype.itemsize, 4)
    needed = 1 << (-(-units // turns) - 1).bit_length()
    if pitch == 1:
        lanes = min(_THREADS, needed)
    else:
        # Where there are columns enough, each thread walks down its own.
        across = min(pitch, max(_COLUMNS, rows // _WANTED_GROUPS))
        lanes = min(_power_of_two_below(_THREADS // across), needed)
    slots = min(_THREADS // lanes, rows)
    if slots > pitch:
        slots -= slots % pitch

    blocks, tiles = -(-rows // slots), -(-units // (lanes * turns))
    splits = -(-tiles // _MAX_TILES)
    if blocks < _ENOUGH_GROUPS and tiles > _FEW_TILES:
        splits = max(splits, min(_WANTED_GROUPS // blocks, tiles, isqrt(length) // 2))
    per_split = -(-tiles // splits)
    splits = -(-tiles // per_split)

    outer = [each for each in range(len(shape)) if each != axis]
    fused, parameters = lay_out(steps, accesses, shape, outer, [axis], 4 if pitch == 1 else 1)
    kernel = gpu.kernel(
        "scan/scan",
        reducer=reducer,
        state="product" if reducer == "prod" and dtype.kind in "fc" else "plain",
        T=dtype,
        operand=fused,
        turns=turns,
        # One row may run over its end, because buffers are padded.
        wide_stores=pitch == 1 and not include_initial and (rows == 1 or length % 4 == 0),
    )
    # No state is larger than twice its dtype, or than two words.
    scratch = rows * splits * max(dtype.itemsize // 2, 2) if splits > 1 else 0
    sizes = (rows, length, pitch, int(include_initial), slots, lanes, 4 * lanes * turns * per_split)
    return _Plan(kernel, blocks * splits, scratch, (*sizes, *parameters))
