"""Stores an elementwise expression into a view."""

from math import prod

from ..._core import layout
from ..._core.layout import Strides
from ..._core.values import Scalar, Value, View
from ..codegen.expression import Access, Expression, Step
from ..codegen.fusion import lay_out, strides_of
from ..context import Context
from ..runtime.kernel import Kernel

_THREADS = 256
# Past this cost an element's arithmetic hides its loads, and more elements per thread only lengthen the compile.
_HEAVY = 120
# Tiles pay when both the output's fast axis and an operand's are at least this long.
_MIN_TILED_EXTENT = 12
# The output takes this place among an expression's buffers.
_OUTPUT = -1

Plan = tuple[Kernel, int, tuple[int, ...]]


def assign(gpu: Context, target: View, value: Value | Scalar) -> None:
    size = prod(target.shape)
    if not size:
        return
    expression = gpu.expression(value, size, own_buffers=1)
    for buffer in expression.buffers:
        if buffer.storage is target.storage and _reads_other_positions(expression, target):
            assert not isinstance(value, Scalar)
            return assign(gpu, target, gpu.copy(value))
    output = Access(_OUTPUT, target.dtype, target.shape, target.strides, target.offset & 3)
    kernel, groups, parameters = gpu.plan(_plan, expression.steps, (*expression.accesses, output))
    kernel.launch(
        groups, [*expression.buffers, target], *parameters, *expression.offsets, target.offset, *expression.numbers
    )


def _reads_other_positions(expression: Expression, target: View) -> bool:
    return any(
        type(leaf) is View and leaf.overlaps(target) and not leaf.coincides(target) for leaf in expression.leaves
    )


def _plan(gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...]) -> Plan:
    _, dtype, shape, _, _ = accesses[-1]
    strides = strides_of(accesses, len(shape))
    order = layout.memory_order(strides[-1], range(len(shape)))
    if tiled := _plan_tiles(gpu, steps, accesses, strides, order):
        return tiled

    heavy = gpu.is_heavy(steps, _HEAVY)
    widest = max(access[1].itemsize for access in accesses)
    # Whole words of a packed output need no atomics.
    width = max(1 if heavy else min(16 // widest, 4), 4 // dtype.itemsize)
    fused, parameters = lay_out(steps, accesses, shape, (), order, width)
    # Neighbouring elements in one thread suit wide loads and broadcasts, but spread out any other operand's loads.
    spread = any(
        leaf.walk in ("dense", "strided")
        and leaf.buffer is not None
        and prod(access[2]) == prod(shape)
        and 0 not in access[3]
        for leaf, access in zip(fused.leaves, accesses)
    )
    per_thread = width
    if fused.leaves[-1].walk != "vector" or (spread and dtype.itemsize >= 4):
        per_thread = 1 if heavy else 4
        fused, parameters = lay_out(steps, accesses, shape, (), order)
    kernel = gpu.kernel(
        "map/vectors" if fused.width > 1 else "map/elements", T=dtype, operand=fused, per_thread=per_thread
    )
    size = prod(shape)
    return kernel, -(-size // (_THREADS * per_thread)), (size, *parameters)


def _plan_tiles(
    gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...], strides: list[Strides], order: list[int]
) -> Plan | None:
    """A plan that passes transposed operands through workgroup memory, if there are any."""
    _, dtype, shape, _, _ = accesses[-1]
    long_axes = [axis for axis in order if shape[axis] > 1]
    if len(long_axes) < 2 or shape[long_axes[-1]] < _MIN_TILED_EXTENT:
        return None
    fast = long_axes[-1]
    crosswise = {
        leaf: axis
        for leaf, (access, own) in enumerate(zip(accesses, strides))
        if access[0] is not None
        and own[fast]
        and (axis := layout.fastest_axis(shape, own)) != fast
        and shape[axis] >= _MIN_TILED_EXTENT
    }
    if not crosswise:
        return None
    across = next(iter(crosswise.values()))
    side = 32 if max(accesses[leaf][1].itemsize for leaf in crosswise) <= 8 else 16
    room = gpu.traits.workgroup_bytes
    tiled = []
    for leaf, axis in crosswise.items():
        room -= side * (side + 1) * max(accesses[leaf][1].itemsize, 4)
        if axis == across and room >= 0:
            tiled.append(leaf)
    outer = [axis for axis in order if axis not in (across, fast)] + [across]
    fused, parameters = lay_out(steps, accesses, shape, outer, [fast])
    rows, columns = prod(shape) // shape[fast], shape[fast]
    kernel = gpu.kernel("map/tiles", T=dtype, operand=fused, tiled=tuple(tiled), side=side)
    return kernel, -(-rows // side) * -(-columns // side), (rows, columns, *parameters)
