"""Functions whose result's length depends on the data. On the GPU they wait for it, and read back that length."""

from math import prod

from .._array.array import Array, wrap
from .._core import dtypes, layout, memory, placement
from .._core.elementwise import apply, as_dtype, convert
from .._core.ops import OPS
from .._core.values import Value, View
from .._host import shortcuts
from .._ops.conversion import value_of
from .._ops.positions import gpu_ramp, index_value, true_positions
from .._ops.reducing import reduced

__all__ = ["nonzero", "repeat"]

# More elements than any buffer holds.
_TOO_MANY = 1 << 31


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """For each axis, the positions of the elements that are not zero, in row-major order."""
    value = value_of(x)
    if not value.shape:
        raise ValueError("nonzero needs an array with at least one dimension, but the shape is ()")
    return tuple(map(wrap, true_positions(as_dtype(value, dtypes.bool_), dtypes.int64)))


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    """Each element along `axis`, or of `x` flattened, `repeats` times over. An array gives each its own count."""
    value = value_of(x)
    if axis is None or not value.shape:
        value = value if len(value.shape) == 1 else memory.reshaped(value, (value.size,))
    axis = 0 if axis is None else layout.as_axis(axis, len(value.shape))
    counts = index_value(repeats, value.device)
    if counts is None:
        raise TypeError(f"repeats must be integers, not {getattr(repeats, 'dtype', type(repeats).__name__)}")
    if not layout.broadcasts_to(counts.shape, (value.shape[axis],)):
        raise ValueError(f"repeats of shape {counts.shape} do not broadcast to axis {axis} of shape {value.shape}")
    if counts.size == 1:
        return wrap(_repeated_evenly(memory.stored(value), int(memory.to_host(counts).item()), axis))
    return wrap(_repeated(value, as_dtype(counts, dtypes.int64), axis))


def _check_count(count: int) -> None:
    if count < 0:
        raise ValueError(f"repeats may not be negative, but one is {count}")


def _repeated_evenly(view: View, count: int, axis: int) -> View:
    _check_count(count)
    before, after = view.shape[: axis + 1], view.shape[axis + 1 :]
    copies = view[(slice(None),) * (axis + 1) + (None,)].broadcast((*before, count, *after))
    return memory.reshaped(convert(copies, view.dtype), (*before[:-1], before[-1] * count, *after))


def _repeated(value: Value, counts: Value, axis: int) -> View:
    device = value.device
    if placement.is_on_host(counts):
        known = memory.stored(counts).numpy()
        _check_count(int(known.min(initial=0)))
        total = int(known.sum(dtype=float))
    else:
        # One read-back serves for both the total and the check: as unsigned, a negative count is a huge one.
        capped = apply(OPS["minimum"], convert(counts, dtypes.uint64), _TOO_MANY)
        total = int(memory.to_host(reduced("sum", capped, None, keepdims=False)))
        if total >= _TOO_MANY:
            _check_count(int(memory.to_host(reduced("min", counts, None, keepdims=False))))
    shape = (*value.shape[:axis], total, *value.shape[axis + 1 :])
    if placement.executor_for(prod(shape), value, counts) is device._host:
        return shortcuts.repeat(value, counts, axis)
    gpu = device._gpu
    gpu.check_size(shape, value.dtype)
    if 0 in shape:
        return gpu.empty(shape, value.dtype)
    ends = gpu.scan("sum", convert(counts, dtypes.int32), 0, include_initial=False)
    return gpu.gather(value, [gpu.search(ends, gpu_ramp(device, (total,)), right=True)], "", axis)
