"""Applies elementwise operations and fills to values: promotion, broadcasting and placement."""

from math import prod
from typing import Any

from . import dtypes, ops, placement
from .deferred import defer
from .device import Device
from .dtypes import DType, Number, coerce
from .layout import Shape, Strides, broadcast_shapes
from .ops import Op
from .settings import settings
from .values import Node, Operand, Ramp, Scalar, Value, View, ramp_over, size_of


def apply(op: Op, *operands: Any) -> Value:
    """`op` over values and Python scalars, at least one of them a value."""
    return applied(op, operands)


def applied(op: Op, operands: tuple[Any, ...]) -> Value:
    """`apply`, which compiled code can call directly. A floating `Scalar` promotes as an array does."""
    branch = _branch(op.resolved, settings.default_float)
    device: Any = None
    shape: Shape = ()
    saving = inherited = 0.0
    # Whether any operand is on the GPU, on the host, or perhaps of fewer elements than the result.
    on_gpu = on_host = grows = False
    for operand in operands:
        if type(operand) is View:
            view = operand
            if view.storage.host is None:
                on_gpu = True
                # A broadcast view may stand for more elements than the device holds.
                grows = grows or 0 in view.strides
            else:
                on_host = True
                if view.storage.saving > inherited:
                    own = placement.saving_of(view)
                    saving, inherited = max(saving, own), max(inherited, own - view.storage.credit)
            own_device, own_shape, dtype = view.device, view.shape, view.dtype
        elif type(operand) is Node:
            node, on_gpu = operand, True
            own_device, own_shape, dtype = node.device, node.shape, node.dtype
        else:
            branch = _branch(branch, _type_of(operand))
            continue
        branch = _branch(branch, dtype)
        if device is None:
            device, shape = own_device, own_shape
        elif own_device is not device:
            raise placement.mixed_devices(device, own_device)
        elif own_shape and own_shape is not shape and own_shape != shape:
            shape, grows = broadcast_shapes(shape, own_shape), True
    signature = branch.get(None)
    if signature is None:
        signature = branch[None] = op.resolve([_type_of(operand) for operand in operands])

    if not on_gpu and (saved := placement.elementwise_saving(device, signature, shape, saving)) is not None:
        result: View = device._host.map(device, signature, operands, shape)
        if saved:
            placement.keep_saving(result.storage, max(saved - saving + inherited, 0))
            placement.credit_operands(operands, size_of(shape) * signature.host_work)
        return result

    args: list[Operand] = []
    inputs = signature.inputs
    for operand in operands:
        dtype = inputs[len(args)]
        if type(operand) is not View and type(operand) is not Node:
            operand = Scalar(coerce(operand.number if type(operand) is Scalar else operand, dtype), dtype)
        else:
            own_dtype = _type_of(operand)
            if on_host:
                operand = gpu_operand(operand)
            if own_dtype is not dtype:
                operand, grows = defer(device, ops.conversion(operand.dtype, dtype), (operand,), operand.shape), True
        args.append(operand)
    if grows or on_host:
        device._gpu.check_size(shape, signature.output)
    return defer(device, signature, args, shape)


def _branch(tree: dict[Any, Any], key: object) -> dict[Any, Any]:
    branch = tree.get(key)
    return tree.setdefault(key, {}) if branch is None else branch  # type: ignore[no-any-return]


def _type_of(operand: Any) -> Any:
    if type(operand) is Node:
        node = operand
        return node.dtype
    if type(operand) is View:
        view = operand
        return view.dtype
    return operand.dtype if type(operand) is Scalar else type(operand)


def gpu_operand(value: Value) -> Value | Scalar:
    """A host value as a kernel takes it: one element as a parameter, more as a snapshot."""
    if type(value) is not View:
        return value
    view = value
    if view.storage.host is None:
        return view
    if size_of(view.shape) == 1:
        return Scalar(view.numpy().item(), view.dtype)
    return view.device._gpu.mirror(view)


def convert(value: Value, dtype: DType, must_fit: bool = True) -> Value:
    """A copy of `value` as `dtype`. Unless it `must_fit` the device, its size is checked only if it gets stored."""
    device, signature = value.device, ops.conversion(value.dtype, dtype)
    if type(value) is View and value.storage.host is not None:
        work = placement.words(prod(value.shape), dtype)
        if placement.runs_on_host(device, work):
            result = device._host.map(device, signature, (value,), value.shape)
            if value.storage.saving:
                placement.keep_saving(result.storage, placement.saving_of(value))
            return result
    if must_fit and value.shape:
        device._gpu.check_size(value.shape, dtype)
    return defer(device, signature, (gpu_operand(value),), value.shape)


def as_dtype(value: Value, dtype: DType) -> Value:
    """`value` itself if it has `dtype`, else a converted copy."""
    return value if value.dtype is dtype else convert(value, dtype)


def widened(value: Value, dtype: DType) -> Value:
    """`as_dtype` for an operand that is only consumed, such as the int64 terms of a sum of bools."""
    return value if value.dtype is dtype else convert(value, dtype, must_fit=False)


def full(device: Device, shape: Shape, number: Number, dtype: DType) -> Value:
    """`number` at every position."""
    return _fill(device, Scalar(coerce(number, dtype), dtype), shape)


def ramp(device: Device, shape: Shape, strides: Strides) -> Value:
    """Each element is the dot product of its position with `strides`, as int32 if that holds it. It takes no memory."""
    return _fill(device, ramp_over(shape, strides), shape)


def progression(
    device: Device, count: int, start: Number, step: Number, wide: DType, dtype: DType, last: Number | None = None
) -> Value:
    """`start + step * i` for i below `count`, or `last` at the end, computed in `wide` and converted to `dtype`."""
    if placement.born_on_host(device, count, dtype):
        return device._host.progression(device, count, start, step, wide, dtype, last)
    device._gpu.check_size((count,), dtype, True)
    positions = Ramp((count,), (1,))

    def node(name: str, *args: Operand) -> Value:
        return defer(device, ops.OPS[name].resolve([arg.dtype for arg in args]), args, (count,))

    # These steps skip `apply`'s size check: only the result has to fit the device.
    indices = defer(device, ops.conversion(positions.dtype, wide), (positions,), (count,))
    terms = node("add", node("multiply", indices, Scalar(coerce(step, wide), wide)), Scalar(coerce(start, wide), wide))
    if last is not None:
        terms = node(
            "where",
            node("equal", positions, Scalar(count - 1, positions.dtype)),
            Scalar(coerce(last, wide), wide),
            terms,
        )
    return convert(node("floor", terms) if wide.kind == "f" and dtype.kind in "iu" else terms, dtype)


def check_size(device: Device, shape: Shape, dtype: DType) -> None:
    """Raises MemoryError if a new array would be born on the GPU and not fit there."""
    if not placement.born_on_host(device, prod(shape), dtype):
        device._gpu.check_size(shape, dtype, True)


def _fill(device: Device, source: Scalar | Ramp, shape: Shape) -> Value:
    signature = ops.conversion(source.dtype, source.dtype)
    if placement.born_on_host(device, prod(shape), source.dtype):
        return device._host.map(device, signature, (source,), shape)
    # A ramp is mostly consumed by a comparison, so only its count has to fit.
    is_number = type(source) is Scalar
    device._gpu.check_size(shape, source.dtype if is_number else dtypes.bool_, is_number)
    return defer(device, signature, (source,), shape)
