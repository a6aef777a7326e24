"""Decides whether the host or the GPU holds a new array and runs an operation.

Work is counted in the float32 additions that NumPy would do in the same time.
"""

import threading
from typing import Any, cast

from . import dtypes
from .device import Device
from .dtypes import DType
from .executor import Executor
from .host_stand_in import HostStandIn
from .layout import Shape
from .settings import settings
from .signature import Signature
from .values import Scalar, Storage, Value, View, size_of

# The time of a round trip to the GPU pays for queueing this many kernels, or for deferring this many operations.
_DISPATCHES_PER_ROUND_TRIP, _DEFERRALS_PER_ROUND_TRIP = 8, 128
# A chain moves once the GPU would have saved it this many round trips.
_TRIPS_TO_MOVE = 2
# Each read of a middling array is taken to foretell this many.
_READS_AHEAD = 3
# An emulated product pays for its transfers once each element takes part in this many multiplications.
_REUSE_WORTH_A_DOWNLOAD = 64


def born_on_host(device: Device, size: int, dtype: DType = dtypes.float32) -> bool:
    """Whether a new array of `size` elements starts on the host."""
    return (words(size, dtype) <= device._crossover.elements and settings.placement == "auto") or not device._has_gpu


def words(size: int, dtype: DType) -> int:
    """The work of copying `size` elements: a wide one counts as several."""
    return size if dtype.itemsize <= 4 else size * dtype.itemsize // 4


def runs_on_host(device: Device, work: float) -> bool:
    """Whether an operation whose operands are all on the host stays there."""
    return (work <= device._crossover.work and settings.placement == "auto") or not device._has_gpu


class _Waits(threading.local):
    """How often the host has reduced a middling array to one number, for which the GPU would have made it wait."""

    count = 0


_waits = _Waits()


def note_scalar(source: Value) -> None:
    """Called when the host reduces `source` to one number. Reads are not counted, so that they change no later bit."""
    if size_of(source.shape) * _DEFERRALS_PER_ROUND_TRIP > source.device._crossover.work:
        _waits.count += 1


def saving_of(view: View) -> float:
    """The work that the GPU would have saved on the chain of operations that led to a host array.

    Middling arrays are quicker on the host for one operation, and on the GPU for a chain or a loop, unless that
    stops for a number in every round. A chain moves when its saving passes the price of moving, so it never costs
    much more than the better of the two.
    """
    storage = view.storage
    saving = storage.saving
    if saving and (waits := _waits.count - storage.waits):
        saving -= view.device._crossover.work * abs(waits)
    return saving if saving > 0 else 0


def keep_saving(storage: Storage, saving: float) -> None:
    storage.saving, storage.credit, storage.waits = saving, 0, _waits.count


def saving_after(device: Device, work: float, saving: float) -> float:
    """A chain's saving after a step that would take a kernel of its own."""
    saving += work - device._crossover.work / _DISPATCHES_PER_ROUND_TRIP
    return saving if saving > 0 else 0


def carry_saving(target: View, value: View) -> None:
    """A loop that updates its arrays in place is one chain too."""
    saving = saving_after(target.device, words(target.size, target.dtype), max(saving_of(target), saving_of(value)))
    keep_saving(target.storage, min(saving, _TRIPS_TO_MOVE * target.device._crossover.work))


def credit_operands(operands: tuple[Any, ...], work: float) -> None:
    """An array that the host reads again and again is a loop's input, even if each round's chain is short.

    Results do not inherit this credit. Each round's chain would move a step sooner, and so compile another kernel.
    """
    for operand in operands:
        if type(operand) is View:
            round_trip = operand.device._crossover.work
            gain = _READS_AHEAD * (work - round_trip / _DISPATCHES_PER_ROUND_TRIP / 2)
            if gain > 0 and size_of(operand.shape) * _DEFERRALS_PER_ROUND_TRIP > round_trip:
                view, before = operand, saving_of(operand)
                inherited = max(before - view.storage.credit, 0)
                keep_saving(view.storage, min(before + gain, (_TRIPS_TO_MOVE + 1) * round_trip))
                view.storage.credit = view.storage.saving - inherited


def executor_for_reduction(work: float, value: Value) -> Executor:
    """As `executor_for`, where the result is more than one number, and so no wait need follow."""
    executor = executor_among(work, value, ())
    if executor is value.device._host and value.device._has_gpu and type(value) is View:
        if saving_after(value.device, work, saving_of(value)) > _TRIPS_TO_MOVE * value.device._crossover.work:
            return value.device._gpu
        credit_operands((value,), work)
    return executor


def elementwise_saving(device: Device, signature: Signature, shape: Shape, saving: float) -> float | None:
    """The saving of the result of an operation on host operands, or None if that is to run on the GPU."""
    if not device._has_gpu:
        return 0
    if settings.placement != "auto" or not signature.op.small_on_host:
        return None
    work, round_trip = size_of(shape) * signature.host_work, device._crossover.work
    saving += work - round_trip / _DEFERRALS_PER_ROUND_TRIP
    if saving <= 0:
        return 0
    return saving if work <= round_trip and saving <= _TRIPS_TO_MOVE * round_trip else None


def is_on_host(value: Value) -> bool:
    if type(value) is not View:
        return False
    view = value
    return view.storage.host is not None


def executor_for(work: float, first: Value, *others: Value | Scalar) -> Executor:
    """The executor for a primitive of this much `work` on these operands, which must share a device."""
    return executor_among(work, first, others)


def executor_among(work: float, first: Value, others: tuple[Value | Scalar, ...]) -> Executor:
    device, on_host = first.device, is_on_host(first)
    for other in others:
        if not isinstance(other, Scalar):
            if other.device is not device:
                raise mixed_devices(device, other.device)
            on_host = on_host and is_on_host(other)
    return device._host if on_host and runs_on_host(device, work) else device._gpu


def executor_for_factorisation(work: float, first: Value, *others: Value) -> Executor:
    """As `executor_for`, but the host also fetches what it factorises sooner: a small matrix, or an emulated one."""
    executor, device = executor_for(work, first, *others), first.device
    if executor is device._host or not (runs_on_host(device, 4 * work) or _is_slow_on_gpu(first)):
        return executor
    return cast(Executor, HostStandIn(device))


def executor_for_product(work: float, a: Value, b: Value, reuse: int) -> Executor:
    """As `executor_for`, but the host also fetches emulated operands whose elements are each used `reuse` times."""
    executor = executor_among(work, a, (b,))
    if executor is a.device._host or reuse < _REUSE_WORTH_A_DOWNLOAD or not _is_slow_on_gpu(a):
        return executor
    return cast(Executor, HostStandIn(a.device))


def _is_slow_on_gpu(value: Value) -> bool:
    return (
        dtypes.real_of(value.dtype) is dtypes.float64
        and settings.placement == "auto"
        and value.device._gpu.emulates(value.dtype)
    )


def mixed_devices(one: Device, other: Device) -> ValueError:
    return ValueError(f"the operands are on different devices, {one} and {other}; move one with to_device()")
