"""Stores an elementwise expression into a view."""

from collections.abc import Sequence
from math import prod

from ..._core import layout
from ..._core.dtypes import DType
from ..._core.layout import Shape, Strides
from ..._core.values import View, row_major
from ..codegen.expression import OUTPUT, Access, Expression, Form, Step, result_dtype
from ..codegen.fusion import lay_out, strides_of
from ..codegen.watchdog import elements_at_once
from ..context import Context
from ..runtime.kernel import Kernel

_THREADS = 256
# Past this cost an element's arithmetic hides its loads, and more elements per thread only lengthen the compile.
_HEAVY = 120
# Tiles pay when both the output's fast axis and an operand's are at least this long.
_MIN_TILED_EXTENT = 12
# A tile stores packed elements by atomics. In rows this short, the cache does a tile's job and whole words are stored.
_MAX_UNTILED_PACKED = 128

# A kernel, its workgroups, its first parameters, and the workgroups in each launch if there have to be several.
Plan = tuple[Kernel, int, tuple[int, ...], int]


def run_map(gpu: Context, expression: Expression, target: View, sides: Sequence[View]) -> None:
    shape = expression.line or target.shape
    kernel, groups, head, at_once = gpu.plan(
        _plan, expression.form, target.dtype, shape, target.strides, target.offset & 3
    )
    views = [*expression.buffers, target, *sides]
    fields = [0, groups, *head, *expression.offsets, target.offset, *expression.numbers]
    if expression.line is not None:
        fields[2] = target.shape[0]
        fields[1] = groups = (fields[2] * groups - 1) // shape[0] + 1
    if not at_once:
        kernel.launch_with(groups, views, fields)
        return
    for first in range(0, groups, at_once):
        kernel.launch(min(at_once, groups - first), views, first, *fields[2:])


def prepare_map(gpu: Context, expression: Expression, target: View) -> bool:
    pool, written = gpu.runtime.pool, 0
    for view in expression.buffers:
        buffer = view.storage.buffer
        if buffer.pool is not pool:
            return False
        written = written << 1 | (view.storage is target.storage)
    return gpu.plan(_compiles, expression.form, expression.line or target.shape, written, len(expression.buffers))


def _compiles(gpu: Context, form: Form, shape: Shape, written: int, count: int) -> bool:
    """`written` has a bit for each of `count` buffers, which is set if that is also the row-major target."""
    kernel, _, _, at_once = gpu.plan(_plan, form, result_dtype(form.steps), shape, row_major(shape), 0)
    return not at_once and kernel.compiles((*[bool(written >> bit & 1) for bit in reversed(range(count))], True))


def _plan(gpu: Context, form: Form, dtype: DType, shape: Shape, own: Strides, misalignment: int) -> Plan:
    steps, accesses = form.steps, (*form.accesses, Access(OUTPUT, dtype, shape, own, misalignment))
    sides = tuple(steps[position].dtype for position in form.results[1:])
    strides = strides_of(accesses, len(shape))
    order = layout.memory_order(strides[-1], range(len(shape)))
    size = prod(shape)
    parts = -(-size // elements_at_once(form, gpu.traits.native_float64))
    # An expression that takes so long is not waiting for its loads, and gains nothing from tiles.
    if not sides and parts <= 1 and (tiled := _plan_tiles(gpu, steps, accesses, strides, order)):
        return tiled

    if not sides:
        order = _with_short_axis_last(accesses, strides, order)
    heavy = gpu.is_heavy(steps, _HEAVY)
    widest = max(each.itemsize for each in (*sides, *(access.dtype for access in accesses)))
    # Whole words of a packed output need no atomics.
    width = max(1 if heavy else min(16 // widest, 4), 4 // dtype.itemsize)
    fused, parameters = lay_out(steps, accesses, shape, (), order, width)
    # Neighbouring elements in one thread suit wide loads and broadcasts, but spread out any other operand's loads.
    spread = any(step.kind == "fetch" for step in steps) or any(
        leaf.walk in ("dense", "strided")
        and leaf.buffer is not None
        and prod(access.shape) == prod(shape)
        and 0 not in access.strides
        for leaf, access in zip(fused.leaves, accesses)
    )
    per_thread = width
    if fused.leaves[-1].walk != "vector" or (spread and dtype.itemsize >= 4):
        per_thread = 1 if heavy else 4
        fused, parameters = lay_out(steps, accesses, shape, (), order)
    template = "map/vectors" if fused.width > 1 else "map/elements"
    operand = fused._replace(results=form.results)
    kernel = gpu.kernel(template, T=dtype, operand=operand, per_thread=per_thread, sides=sides, in_parts=parts > 1)
    groups = -(-size // (_THREADS * per_thread))
    return kernel, groups, (size, *parameters), -(-groups // parts) if parts > 1 else 0


def _with_short_axis_last(accesses: tuple[Access, ...], strides: list[Strides], order: list[int]) -> list[int]:
    """An operand's fast axis that is too short for tiles goes first, or each of its lines is fetched many times."""
    output = accesses[-1]
    for access, own in zip(accesses[:-1], strides):
        if access.buffer is not None and access.shape == output.shape and 0 not in own and output.dtype.itemsize >= 4:
            axis = layout.fastest_axis(output.shape, own)
            if axis >= 0 and output.shape[axis] < _MIN_TILED_EXTENT <= output.shape[order[-1]]:
                return [each for each in order if each != axis] + [axis]
    return order


def _plan_tiles(
    gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...], strides: list[Strides], order: list[int]
) -> Plan | None:
    """A plan that passes transposed operands through workgroup memory, if there are any."""
    dtype, shape = accesses[-1].dtype, accesses[-1].shape
    # A tile's rows run along the output's last axes: as many as it takes to fill one.
    fast = [axis for axis in order if shape[axis] > 1]
    while prod(shape[axis] for axis in fast[1:]) >= _MIN_TILED_EXTENT:
        del fast[0]
    crosswise = {
        leaf: axis
        for leaf, (access, own) in enumerate(zip(accesses, strides))
        if access.buffer is not None
        and any(own[each] for each in fast)
        and (axis := layout.fastest_axis(shape, own)) not in fast
        and shape[axis] >= _MIN_TILED_EXTENT
    }
    columns = prod(shape[axis] for axis in fast)
    if not crosswise or (dtype.itemsize < 4 and columns <= _MAX_UNTILED_PACKED):
        return None
    across = next(iter(crosswise.values()))
    side = 32 if max(accesses[leaf].dtype.itemsize for leaf in crosswise) <= 8 else 16
    room = gpu.traits.workgroup_bytes
    tiled = []
    for leaf, axis in crosswise.items():
        room -= side * (side + 1) * max(accesses[leaf].dtype.itemsize, 4)
        if axis == across and room >= 0:
            tiled.append(leaf)
    outer = [axis for axis in order if axis != across and axis not in fast] + [across]
    fused, parameters = lay_out(steps, accesses, shape, outer, fast)
    rows = prod(shape) // columns
    kernel = gpu.kernel("map/tiles", T=dtype, operand=fused, tiled=tuple(tiled), side=side)
    return kernel, -(-rows // side) * -(-columns // side), (rows, columns, *parameters), 0
