"""Joins and rolls. On the GPU they are deferred, and the consumer's kernel fetches each element from where it lies."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product

import numpy as np

from .._core import dtypes, elementwise, layout, memory, ops, placement
from .._core.deferred import defer
from .._core.device import Device
from .._core.dtypes import DType, int32
from .._core.elementwise import gpu_operand
from .._core.errors import PastOneBufferError
from .._core.fixed_ops import FETCH, fetching
from .._core.layout import Shape, Strides
from .._core.locking import lock
from .._core.settings import settings
from .._core.signature import Signature
from .._core.values import LongRamp, Node, Operand, Ramp, Scalar, Table, Value, size_of
from .._host import shortcuts

# Every element pays for choosing among the parts, so more than this are written one after another.
_MAX_FUSED_PARTS = 6
_NOWHERE = Scalar(0, int32)


@cache
def _choosing(dtype: DType) -> Signature:
    return ops.OPS["where"].resolve((dtypes.bool_, dtype, dtype))


_ADD, _LESS = ops.OPS["add"].resolve((int32, int32)), ops.OPS["less"].resolve((int32, int32))
_CHOOSE_ADDRESS = _choosing(int32)


class _Displacement:
    """Copies expressions into `shape`, with each element taken from another position. Needs `lock`.

    `address` gives the new addresses of an operand with some strides. Elements where `before` holds, or where `within`
    does not, are arbitrary.
    """

    def __init__(
        self,
        device: Device,
        shape: Shape,
        address: Callable[[Strides], Operand],
        before: Node | None = None,
        within: Node | None = None,
    ) -> None:
        self._device, self._shape, self._address, self._before, self._within = device, shape, address, before, within
        self._copies: dict[Operand, Operand] = {}

    def of(self, value: Value | Scalar) -> Operand:
        if isinstance(value, Node) and value.stored is None and self._device._gpu.scheduler.is_worth_repeating(value):
            return self._copy(value)
        return value if isinstance(value, Scalar) else self._displaced(memory.as_view(value))

    def _copy(self, operand: Operand) -> Operand:
        if operand not in self._copies:
            self._copies[operand] = self._displaced(operand.stored or operand if type(operand) is Node else operand)
        return self._copies[operand]

    def _displaced(self, operand: Operand) -> Operand:
        if isinstance(operand, Node) and operand.signature is ops.conversion(operand.dtype, operand.dtype):
            return self._copy(operand.args[0])
        if isinstance(operand, (Scalar, Table)) or size_of(operand.shape) == 1:
            return operand
        if isinstance(operand, Node):
            args = list(map(self._copy, operand.args))
            if operand.signature.op is FETCH:
                args[1] = self._guarded(args[1])
            return defer(self._device, operand.signature, args, self._shape)
        if isinstance(operand, LongRamp):
            raise PastOneBufferError("a fetch takes 32-bit addresses")
        address = self._address(layout.broadcast_strides(operand.shape, operand.strides, len(self._shape)))
        if isinstance(operand, Ramp):
            return defer(self._device, _ADD, (address, Scalar(operand.offset, int32)), self._shape)
        table = Table(self._device._gpu.resident(operand))
        return defer(self._device, fetching(operand.dtype), (table, self._guarded(address)), self._shape)

    def _guarded(self, address: Operand) -> Operand:
        if self._before is not None:
            address = defer(self._device, _CHOOSE_ADDRESS, (self._before, _NOWHERE, address), self._shape)
        if self._within is not None:
            address = defer(self._device, _CHOOSE_ADDRESS, (self._within, address, _NOWHERE), self._shape)
        return address


def _positions(shape: Shape, axis: int) -> Ramp:
    return Ramp(shape, (0,) * axis + (1,) + (0,) * (len(shape) - axis - 1))


def _as_node(device: Device, operand: Operand, dtype: DType, shape: Shape) -> Node:
    """A new deferred value, which no other array stands for."""
    return defer(device, ops.conversion(operand.dtype, dtype), (operand,), shape)


def _fused(values: Sequence[Value], shape: Shape, axis: int, dtype: DType, is_stack: bool) -> Node:
    """The values, none of them empty, end to end along `axis`, which they lack if this is a stack."""
    device, positions = values[0].device, _positions(shape, axis)
    result: Operand | None = None
    start, before = 0, None
    with lock:
        for value in values:
            stop = start + (1 if is_stack else value.shape[axis])
            # Each choice keeps the earlier parts, so a part need only stay within its own elements.
            within = None if stop == shape[axis] else defer(device, _LESS, (positions, Scalar(stop, int32)), shape)
            address = partial(_spread, shape, axis) if is_stack else partial(_shifted, shape, axis, start)
            part = _Displacement(device, shape, address, before, within).of(gpu_operand(value))
            part = part if part.dtype is dtype else _as_node(device, part, dtype, shape)
            if result is not None and before is not None:
                part = defer(device, _choosing(dtype), (before, result, part), shape)
            result, start, before = part, stop, within
        assert isinstance(result, Node)
        return result


def _shifted(shape: Shape, axis: int, start: int, strides: Strides) -> Ramp:
    return Ramp(shape, strides, -start * strides[axis])


def _spread(shape: Shape, axis: int, strides: Strides) -> Ramp:
    return Ramp(shape, (*strides[1 : axis + 1], 0, *strides[axis + 1 :]))


def _is_one_piece(device: Device, shape: Shape, dtype: DType) -> bool:
    return size_of(shape) * dtype.itemsize <= device._gpu.piece_bytes


def _assembled(values: Sequence[Value], shape: Shape, axis: int, is_stack: bool) -> Value:
    device, types = values[0].device, {value.dtype for value in values}
    dtype = values[0].dtype if len(types) == 1 else dtypes.common(types)
    if placement.executor_among(0, values[0], tuple(values)) is device._host:
        elementwise.check_size(device, shape, dtype)
        result = shortcuts.joined(np.stack if is_stack else np.concatenate, values, axis, dtype)
        if not placement.born_on_host(device, result.size):
            device._gpu.adopt(result.storage)
        return result
    parts = [value for value in values if 0 not in value.shape]
    if 2 <= len(parts) <= _MAX_FUSED_PARTS and settings.fusion and _is_one_piece(device, shape, dtype):
        try:
            return _fused(parts, shape, axis, dtype, is_stack)
        except PastOneBufferError:
            pass
    result = device._gpu.empty(shape, dtype, True)
    start = 0
    for part in parts:
        stop = start + (1 if is_stack else part.shape[axis])
        memory.assign(result[(slice(None),) * axis + (start if is_stack else slice(start, stop),)], part)
        start = stop
    return result


def joined(values: Sequence[Value], axis: int) -> Value:
    """The values end to end along `axis`."""
    first = values[0].shape
    for value in values:
        shape = value.shape
        if len(shape) != len(first) or shape[:axis] != first[:axis] or shape[axis + 1 :] != first[axis + 1 :]:
            raise ValueError(f"cannot concatenate shapes {first} and {shape} along axis {axis}")
    shape = (*first[:axis], sum([value.shape[axis] for value in values]), *first[axis + 1 :])
    return _assembled(values, shape, axis, is_stack=False)


def stacked(values: Sequence[Value], axis: int) -> Value:
    """Values of one shape, along a new `axis`."""
    shape = values[0].shape
    return _assembled(values, (*shape[:axis], len(values), *shape[axis:]), axis, is_stack=True)


def rolled(value: Value, shifts: Sequence[int]) -> Value:
    """`value` with its elements shifted along each axis, wrapping around."""
    device, shape = value.device, value.shape
    cuts = {
        axis: shift % extent for axis, (shift, extent) in enumerate(zip(shifts, shape)) if extent and shift % extent
    }
    if not cuts or 0 in shape:
        return elementwise.convert(value, value.dtype)
    if placement.executor_among(value.size, value, ()) is device._host:
        return shortcuts.rolled(value, cuts)
    if _is_one_piece(device, shape, value.dtype):
        try:
            return _fused_roll(value, cuts)
        except PastOneBufferError:
            pass
    source, result = memory.as_view(value), device._gpu.empty(shape, value.dtype, True)
    moves = [
        [(slice(cut, None), slice(-cut)), (slice(cut), slice(-cut, None))] if cut else [(slice(None), slice(None))]
        for cut in map(cuts.get, range(len(shape)))
    ]
    for corner in product(*moves):
        destination, origin = zip(*corner)
        memory.assign(result[destination], source[origin])
    return result


def _wrapped(device: Device, shape: Shape, wraps: list[tuple[int, int, Node]], strides: Strides) -> Operand:
    """The addresses of a roll. `wraps` has each axis, its shift, and whether an element comes from the far end."""
    offset = -sum([cut * strides[axis] for axis, cut, _ in wraps])
    total: Operand = Ramp(shape, strides, offset)
    for axis, _, is_from_end in wraps:
        # Addresses wrap around in 32 bits.
        lap = (shape[axis] * strides[axis] + 2**31) % 2**32 - 2**31
        if type(total) is Ramp:
            lapped: Operand = Ramp(shape, strides, offset + lap)
        else:
            lapped = defer(device, _ADD, (total, Scalar(lap, int32)), shape)
        total = defer(device, _CHOOSE_ADDRESS, (is_from_end, lapped, total), shape)
    return total


def _fused_roll(value: Value, cuts: dict[int, int]) -> Node:
    device, shape = value.device, value.shape
    with lock:
        wraps = [
            (axis, cut, defer(device, _LESS, (_positions(shape, axis), Scalar(cut, int32)), shape))
            for axis, cut in cuts.items()
        ]
        result = _Displacement(device, shape, partial(_wrapped, device, shape, wraps)).of(value)
        if isinstance(result, Node) and result.shape == shape:
            return result
        return _as_node(device, result, value.dtype, shape)
