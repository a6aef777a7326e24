"""Parts of views and expressions, in the form that kernels take. Everything here needs `lock`.

The copies of expressions are nobody's readers, and a view of a piece does not know of its storage. So neither may
outlive the primitive that made it.
"""

from collections.abc import Callable
from math import prod
from typing import Any, TypeVar, cast

from ..._core import dtypes, layout, ops
from ..._core.dtypes import DType
from ..._core.elementwise import apply
from ..._core.layout import Shape
from ..._core.values import LongRamp, Node, Operand, Ramp, Scalar, Table, Value, View
from ..context import Context
from ..schedule.graph import through_window
from .boxes import MOST_POSITIONS, Box, Track, whole_box

Source = TypeVar("Source", bound=Value | Scalar)
Result = TypeVar("Result")


def calculated(name: str, *operands: Any) -> Value:
    return apply(ops.OPS[name], *operands)


def prepared(gpu: Context, value: Value, size: int | None = None) -> Value:
    """`value` with all its views on computed GPU storages, to be worked through over `size` positions."""
    gpu.scheduler.catch_up()
    if isinstance(value, View) and value.storage.host is not None:
        return gpu.upload(value.numpy(), value.dtype, divisible=True)
    return cast(Value, _prepared(gpu, value, value.size if size is None else size, {}))


def _prepared(gpu: Context, operand: Operand, size: int, copies: dict[Operand, Operand]) -> Operand:
    if operand in copies:
        return copies[operand]
    copy = operand
    if isinstance(operand, Node):
        if operand.stored is None:
            gpu.scheduler.consider(operand, size)
        copy = operand.stored or _like(operand, [_prepared(gpu, arg, size, copies) for arg in operand.args])
    elif isinstance(operand, View) and (base := operand.storage.pending) is not None:
        gpu.scheduler.consider(base, size)
        if mapped := through_window(operand):
            mapped.sources = base.sources
            copy = _prepared(gpu, mapped, size, copies)
        else:
            gpu.scheduler.store(base)
    copies[operand] = copy
    return copy


def _like(node: Node, args: list[Operand], shape: Shape | None = None) -> Node:
    copy = Node(node.device, node.signature, args, node.shape if shape is None else shape)
    copy.weight, copy.sources = node.weight, node.sources
    return copy


def computed(gpu: Context, value: Value) -> View:
    """`value` on a computed GPU storage, which may be in pieces."""
    view = gpu.scheduler.store(value) if isinstance(value, Node) else value
    gpu.scheduler.compute([view])
    return cast(View, prepared(gpu, view))


def leaves(value: Operand) -> list[View | Ramp | Table]:
    found, seen = [value], {value}
    for each in found:
        if isinstance(each, Node):
            fresh = [arg for arg in ([each.stored] if each.stored else each.args) if arg not in seen]
            found += fresh
            seen.update(fresh)
    return [each for each in found if not isinstance(each, Node | Scalar)]


def _period(view: View) -> int | None:
    pieces = view.storage.pieces
    return None if pieces is None else pieces[0].buffer.used_bytes // view.dtype.itemsize


def tracks_of(value: Operand, ndim: int) -> list[Track]:
    """What limits a box of a prepared value, in a space of `ndim` axes that it is broadcast over."""
    tracks = []
    for leaf in leaves(value):
        if isinstance(leaf, View | LongRamp):
            period = _period(leaf) if isinstance(leaf, View) else MOST_POSITIONS + 1
            if period is not None:
                tracks.append(Track(layout.broadcast_strides(leaf.shape, leaf.strides, ndim), leaf.offset, period))
    return list(dict.fromkeys(tracks))


def row_major_tracks(gpu: Context, shape: Shape, dtype: DType) -> list[Track]:
    """The tracks that a new array would have."""
    if prod(shape) * dtype.itemsize <= gpu.piece_bytes:
        return []
    return [Track(layout.contiguous_strides(shape), 0, gpu.piece_length(shape) // dtype.itemsize)]


def part(value: Source, box: Box) -> Source:
    """A box of a prepared value, which stays 1 long where it is broadcast. Views within one piece are moved onto it."""
    device = None if isinstance(value, Scalar) else value.device
    return cast(Source, _part(device, value, box, {}))


def _part(device: Any, operand: Operand, box: Box, copies: dict[Operand, Operand]) -> Operand:
    if isinstance(operand, Scalar | Table):
        return operand
    if isinstance(operand, Node) and operand.stored is not None:
        operand = operand.stored
    if operand not in copies:
        own = list(zip(operand.shape, box[len(box) - len(operand.shape) :]))
        shape = tuple([1 if extent == 1 else each.stop - each.start for extent, each in own])
        if isinstance(operand, Node):
            copies[operand] = _like(operand, [_part(device, arg, box, copies) for arg in operand.args], shape)
        else:
            shift = sum([each.start * stride for (extent, each), stride in zip(own, operand.strides) if extent != 1])
            copies[operand] = (
                _on_piece(operand.restrided(shape, operand.strides, shift))
                if isinstance(operand, View)
                else _shortened(device, type(operand)(shape, operand.strides, operand.offset + shift))
            )
    return copies[operand]


def _on_piece(view: View) -> View:
    pieces, period = view.storage.pieces, _period(view)
    if pieces is None or period is None:
        return view
    if 0 in view.shape:
        return View(view.device, pieces[0], view.dtype, view.shape, layout.contiguous_strides(view.shape))
    low, high = layout.reach(view.shape, view.strides)
    number = (view.offset + low) // period
    if number != (view.offset + high) // period:
        return view
    # A stride that is never taken may not fit a kernel's parameter.
    strides = tuple([stride if abs(stride) < period else 0 for stride in view.strides])
    return View(view.device, pieces[number], view.dtype, view.shape, strides, view.offset - number * period)


def _shortened(device: Any, ramp: Ramp) -> Operand:
    """A long ramp as its start plus a short one, if it spans little enough."""
    low, high = layout.reach(ramp.shape, ramp.strides)
    if not isinstance(ramp, LongRamp) or high - low > MOST_POSITIONS:
        return ramp
    steps = Node(device, ops.conversion(dtypes.int32, ramp.dtype), [Ramp(ramp.shape, ramp.strides)], ramp.shape)
    adding = ops.OPS["add"].resolve([ramp.dtype, ramp.dtype])
    return Node(device, adding, [steps, Scalar(ramp.offset, ramp.dtype)], ramp.shape)


def _suits_kernels(value: Value) -> bool:
    return not any(
        isinstance(leaf, LongRamp) or (isinstance(leaf, View) and (leaf.storage.pieces or leaf.storage.pending))
        for leaf in leaves(value)
    )


def in_one_buffer(gpu: Context, value: Value) -> Value:
    """`value` as a kernel can read it: in place if each of its views lies within a piece, or else copied."""
    if _suits_kernels(value):
        return value
    value = part(prepared(gpu, value), whole_box(value.shape))
    if _suits_kernels(value):
        return value
    if isinstance(value, Node):
        return gpu.copy(value)
    distinct = value[tuple([slice(None if stride else 1) for stride in value.strides])]
    return gpu.copy(distinct).broadcast(value.shape)


def undivided(gpu: Context, planner: Callable[..., Result], /, *arguments: Any, **named: Any) -> Result:
    """Runs a planner on operands that each fit one buffer. Its own arrays may be as large as a buffer can be."""

    def gathered(argument: Any) -> Any:
        if type(argument) is list:
            return list(map(gathered, argument))
        return in_one_buffer(gpu, argument) if isinstance(argument, View | Node) else argument

    operands = gathered(list(arguments))
    gpu.scheduler.catch_up()
    configured, gpu.piece_bytes = gpu.piece_bytes, gpu.max_bytes
    try:
        return planner(gpu, *operands, **named)
    finally:
        gpu.piece_bytes = configured
