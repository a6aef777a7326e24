"""Creating, storing, reading and writing values, wherever they live."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from . import layout, placement
from .deferred import promised_view
from .device import Device
from .dtypes import DType
from .elementwise import convert, gpu_operand
from .executor import Executor
from .layout import Shape
from .locking import lock
from .quiet import QUIET
from .values import ArrayBase, HostArray, Scalar, Value, View, host_view, row_major


def empty(device: Device, shape: Shape, dtype: DType) -> View:
    """Uninitialised elements."""
    if placement.born_on_host(device, prod(shape), dtype):
        return host_view(device, np.empty(shape, dtype), dtype)
    return device._gpu.empty(shape, dtype, True)


def empty_beside(source: Value, shape: Shape, dtype: DType) -> View:
    """Uninitialised elements that are to be filled from `source`, and so start on the GPU if it is there."""
    device = source.device
    return empty(device, shape, dtype) if placement.is_on_host(source) else device._gpu.empty(shape, dtype, True)


def from_host(device: Device, array: HostArray, dtype: DType) -> View:
    """A copy of a NumPy array, as `dtype`."""
    if not placement.born_on_host(device, array.size, dtype):
        return device._gpu.upload(array, dtype, True)
    return host_view(device, QUIET.copy().run(np.array, array, dtype, order="C"), dtype)


def to_host(value: Value) -> HostArray:
    """A NumPy copy that the caller owns."""
    if type(value) is View and value.storage.host is not None:
        return value.numpy().copy()
    return value.device._gpu.download(value)


def item(value: Value) -> Any:
    """The one element of `value`, as a Python number."""
    if type(value) is View and value.storage.host is not None:
        return value.numpy().item()
    return value.device._gpu.item(value)


def element(view: View) -> Value:
    """A copy of a 0-d view, as NumPy's indexing gives."""
    if view.storage.host is None or not placement.runs_on_host(view.device, 1):
        return convert(view, view.dtype)
    return view.device._host.element(view)


def as_view(value: Value) -> View:
    """`value` as a view. That of a deferred value is computed when a kernel needs its bytes, or before a write."""
    if isinstance(value, View):
        return value
    node = value
    return node.stored or promised_view(node)


def own_view(array: ArrayBase) -> View:
    """`as_view` of an array, for writing. Until a view exists, a write by another thread may replace its value."""
    value = array._value
    if isinstance(value, View):
        return value
    with lock:
        return as_view(array._value)


def launch_one(value: Value) -> None:
    """Queues the work behind `value`."""
    if not placement.is_on_host(value):
        value.device._gpu.scheduler.compute((value,))


def launch(values: Sequence[Value]) -> None:
    """Queues the work behind `values`, together where they have operands in common."""
    if len(values) == 1:
        return launch_one(values[0])
    on_gpu = [value for value in values if not placement.is_on_host(value)]
    for device in {value.device for value in on_gpu}:
        device._gpu.scheduler.compute([value for value in on_gpu if value.device is device])


def reshaped(value: Value, shape: Shape) -> View:
    """The same elements in another shape: a view where the layout allows one, else a copy."""
    view = as_view(value).reshaped(shape)
    return view or as_view(convert(value, value.dtype)).in_shape(shape)


def begin_write(work: float, target: View, *operands: Value | Scalar) -> Executor:
    """Readies `target` for a primitive that writes to it, and returns the executor to run that on.

    Unless no other thread has `target`, hold `lock` until the write is done, or its storage may move in between.
    """
    executor = writer(work, target, operands)
    if executor is not target.device._host:
        target.device._gpu.scheduler.settle(target)
    return executor


def writer(work: float, target: View, operands: tuple[Value | Scalar, ...]) -> Executor:
    """The executor for a write, with the target's storage moved there."""
    if target.is_read_only:
        raise ValueError("assignment destination is read-only; set its flags.writeable, or write to a copy")
    if target.strides != row_major(target.shape) and layout.repeats_elements(target.shape, target.strides):
        raise ValueError(
            f"assignment destination of shape {target.shape} is read-only: it is a broadcast or a sliding window, "
            "whose positions share elements; write to a copy"
        )
    executor = placement.executor_among(work, target, operands)
    storage = target.storage
    storage.writes += 1
    if storage.host is not None:
        storage.mirror = None
        if executor is not target.device._host:
            target.device._gpu.adopt(storage)
    return executor


def assign(target: View, value: Value | Scalar) -> None:
    """Writes `value`, broadcast and converted, into `target`."""
    if type(value) is View and value.coincides(target):
        return
    if value.shape != target.shape and not layout.broadcasts_to(value.shape, target.shape):
        extra = len(value.shape) - len(target.shape)
        # NumPy lets the value have more axes than the target, if they lead and have length 1.
        if (
            isinstance(value, Scalar)
            or extra <= 0
            or not layout.broadcasts_to(value.shape, (1,) * extra + target.shape)
        ):
            raise ValueError(f"could not broadcast input array from shape {value.shape} into shape {target.shape}")
        value = as_view(value)[(0,) * extra]
    if not isinstance(value, Scalar) and value.dtype is not target.dtype:
        value = convert(value, target.dtype)
    # A host target is small, so it moves only for a GPU value.
    with lock:
        executor = writer(0, target, (value,))
        if executor is target.device._host:
            assign_on_host(target, value)
        else:
            target.device._gpu.scheduler.write(target, value if isinstance(value, Scalar) else gpu_operand(value))


def assign_on_host(target: View, value: Value | Scalar) -> None:
    """The last step of `assign`, for a target that `begin_write` has readied and a value of its dtype."""
    target.device._host.assign(target, value)
    if type(value) is View and (value.storage.saving or target.storage.saving):
        placement.carry_saving(target, value)
