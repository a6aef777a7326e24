"""Picking, placing and repeating elements, with NumPy's arguments, under the functions and methods of those names."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._core import dtypes, layout, memory, placement
from .._core.dtypes import NUMBER_TYPES
from .._core.elementwise import apply, as_dtype, convert, ramp
from .._core.ops import OPS
from .._core.values import ArrayBase, Scalar, Value, View, size_of
from .._host import shortcuts
from . import indexing
from .conversion import assigned_value, in_common_dtype, operands_for, value_of
from .positions import gpu_ramp, index_value, taken, true_positions
from .reducing import reduced
from .shaping import flattened, with_axis

# Counts are capped at this, so that their sum cannot wrap.
_TOO_MANY = 1 << 31


def _integers(indices: Any, like: Value, operation: str) -> Value:
    index = index_value(indices, like.device)
    if index is None:
        raise TypeError(f"{operation} needs integer indices, not {getattr(indices, 'dtype', type(indices).__name__)}")
    return as_dtype(index, dtypes.uint8) if index.dtype is dtypes.bool_ else index


def _in_mode(index: Value, extent: int, mode: str) -> Value:
    """Indices into an axis of this extent, wrapped around it or clipped to it if NumPy's `mode` says so."""
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode == "raise" or not extent:
        return index
    if not dtypes.holds(index.dtype, extent):
        index = as_dtype(index, dtypes.int64)
    if mode == "wrap":
        return apply(OPS["remainder"], index, extent)
    return apply(OPS["minimum"], apply(OPS["maximum"], index, 0), extent - 1)


def picked(a: Any, indices: Any, axis: int | None, mode: str = "raise") -> View:
    """NumPy's `take`."""
    value, axis = with_axis(value_of(a, indices._value.device if isinstance(indices, ArrayBase) else None), axis)
    return _gathered(value, _in_mode(_integers(indices, value, "take"), value.shape[axis], mode), axis, "take")


def _gathered(value: Value, index: Value, axis: int, operation: str) -> View:
    work = indexing.INDEXED_WORK * size_of(index.shape + value.shape) // (value.shape[axis] or 1)
    return placement.executor_for(work, value, index).gather(value, [index], operation, axis)


def compressed(condition: Any, a: Any, axis: int | None) -> View:
    """NumPy's `compress`."""
    value, axis = with_axis(value_of(a, condition._value.device if isinstance(condition, ArrayBase) else None), axis)
    mask = value_of(condition, value.device)
    if len(mask.shape) != 1:
        raise ValueError(f"the condition must have one dimension, but its shape is {mask.shape}")
    (index,) = true_positions(as_dtype(mask, dtypes.bool_), dtypes.int32)
    return _gathered(value, index, axis, "compress" if mask.size > value.shape[axis] else "")


def nonzero(value: Value) -> list[Value]:
    if not value.shape:
        raise ValueError("nonzero needs an array with at least one dimension, but the shape is ()")
    return true_positions(as_dtype(value, dtypes.bool_), dtypes.int64)


def chosen(a: Any, choices: Any, mode: str) -> Value:
    """NumPy's `choose`. In mode "raise" it waits for the device, to check the indices."""
    if not len(choices):
        raise ValueError("choose needs at least one choice")
    options = operands_for(list(choices), [a])
    device = next(each.device for each in options if type(each) not in NUMBER_TYPES)
    selector = value_of(a, device)
    if selector.dtype.kind not in "biu":
        raise TypeError(f"choose needs integer indices, not {selector.dtype}")
    index = _in_mode(as_dtype(selector, dtypes.int64), len(options), mode)
    if mode == "raise" and index.size:
        # As unsigned, a negative index is a huge one.
        greatest = reduced("max", convert(index, dtypes.uint64), None, keepdims=False)
        if memory.to_host(greatest) >= len(options):
            raise ValueError(f"invalid entry in choice array: there are {len(options)} choices")
    options = in_common_dtype(options)
    result = options[0]
    for at, option in enumerate(options):
        result = apply(OPS["where"], apply(OPS["equal"], index, at), option, result)
    return result


@contextmanager
def flat_target(whole: View) -> Iterator[View]:
    """`whole` along one axis, to be written to. If that takes a copy, it is written back."""
    flat = memory.reshaped(whole, (whole.size,))
    yield flat
    if flat.storage is not whole.storage:
        memory.assign(whole, memory.reshaped(flat, whole.shape))


def put(target: View, indices: Any, values: Any, mode: str = "raise") -> None:
    """NumPy's `put`: writes `values`, repeated as needed, at flat positions."""
    index = flattened(_in_mode(_integers(indices, target, "put"), target.size, mode))
    source = assigned_value(values, target)
    if not index.size or 0 in source.shape:
        return
    if not isinstance(source, Scalar):
        source = flattened(source)
        if source.size not in (1, index.size):
            source = taken(source, apply(OPS["remainder"], ramp(target.device, index.shape, (1,)), source.size))
    key = ArrayBase()
    key._value = index
    with flat_target(target) as flat:
        indexing.put(flat, key, source)


def repeated(a: Any, repeats: Any, axis: int | None) -> View:
    """NumPy's `repeat`."""
    value, axis = with_axis(value_of(a, repeats._value.device if isinstance(repeats, ArrayBase) else None), axis)
    if type(repeats) is int and repeats < _TOO_MANY:
        return _repeated_evenly(memory.as_view(value), repeats, axis)
    counts = index_value(int(repeats) if type(repeats) is float else repeats, value.device)
    if counts is None:
        raise TypeError(f"repeats must be integers, not {getattr(repeats, 'dtype', type(repeats).__name__)}")
    if not layout.broadcasts_to(counts.shape, (value.shape[axis],)):
        raise ValueError(f"repeats of shape {counts.shape} do not broadcast to axis {axis} of shape {value.shape}")
    if counts.size == 1:
        return _repeated_evenly(memory.as_view(value), int(memory.to_host(counts).item()), axis)
    return _repeated(value, as_dtype(counts, dtypes.int64), axis)


def _check_count(count: int) -> None:
    if count < 0:
        raise ValueError(f"repeats may not be negative, but one is {count}")


def _repeated_evenly(view: View, count: int, axis: int) -> View:
    _check_count(count)
    before, after = view.shape[: axis + 1], view.shape[axis + 1 :]
    copies = view.restrided((*before, count, *after), (*view.strides[: axis + 1], 0, *view.strides[axis + 1 :]))
    return memory.as_view(convert(copies, view.dtype)).in_shape((*before[:-1], before[-1] * count, *after))


def _repeated(value: Value, counts: Value, axis: int) -> View:
    device = value.device
    if placement.is_on_host(counts):
        known = memory.as_view(counts).numpy()
        _check_count(int(known.min(initial=0)))
        total = int(known.sum(dtype=float))
    else:
        # One read-back serves for both the total and the check: as unsigned, a negative count is a huge one.
        capped = apply(OPS["minimum"], convert(counts, dtypes.uint64), _TOO_MANY)
        total = int(memory.to_host(reduced("sum", capped, None, keepdims=False)))
        if total >= _TOO_MANY:
            _check_count(int(memory.to_host(reduced("min", counts, None, keepdims=False))))
            total = int(memory.to_host(reduced("sum", convert(counts, dtypes.float64), None, keepdims=False)))
    shape = (*value.shape[:axis], total, *value.shape[axis + 1 :])
    if placement.executor_for(size_of(shape), value, counts) is device._host:
        return shortcuts.repeat(value, counts, axis)
    gpu = device._gpu
    gpu.check_size(shape, value.dtype)
    if 0 in shape:
        return gpu.empty(shape, value.dtype)
    wide = dtypes.counting(total)
    ends = gpu.scan("sum", convert(counts, wide), 0, include_initial=False)
    return gpu.gather(value, [gpu.search(ends, as_dtype(gpu_ramp(device, (total,)), wide), right=True)], "", axis)
