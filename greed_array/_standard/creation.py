"""The standard's creation functions. Fills are deferred, so one that is only consumed takes no memory."""

import math
import operator
from typing import Any, Literal

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, elementwise, layout, memory
from .._core.device import Device
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.elementwise import apply, as_dtype, convert, ramp
from .._core.layout import Shape
from .._core.ops import OPS
from .._core.values import Value, host_view
from .._ops.conversion import from_object, host_dtype, moved, value_of
from .._ops.devices import resolve_device

__all__ = [
    "arange",
    "asarray",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tril",
    "triu",
    "zeros",
    "zeros_like",
]

DeviceArgument = Device | str | None


def _dtype_or(dtype: DType | None, number_type: type) -> DType:
    return dtypes.default_for(number_type) if dtype is None else dtypes.canonical(dtype)


def _number(obj: Any) -> Any:
    """A Python scalar from one of those, a NumPy scalar or a 0-d array."""
    number = (
        obj
        if type(obj) in NUMBER_TYPES
        else (memory.to_host(obj._value) if isinstance(obj, Array) else np.asarray(obj)).item()
    )
    if type(number) not in NUMBER_TYPES:
        raise TypeError(f"expected a number, not {obj!r}")
    return number


def _like(x: Array, dtype: DType | None, device: DeviceArgument) -> tuple[Shape, dict[str, Any]]:
    value = value_of(x)
    return value.shape, {"dtype": value.dtype if dtype is None else dtype, "device": device or value.device}


def arange(
    start: int | float,
    /,
    stop: int | float | None = None,
    step: int | float = 1,
    *,
    dtype: DType | None = None,
    device: DeviceArgument = None,
) -> Array:
    """Numbers from `start` up to but not including `stop`. Floats are computed in double precision, then rounded."""
    start, stop, step = map(_number, (0, start, step) if stop is None else (start, stop, step))
    if step == 0:
        raise ZeroDivisionError("the step of arange cannot be 0")
    whole = all(isinstance(number, int) for number in (start, stop, step))
    dtype = _dtype_or(dtype, int if whole else float)
    span = -((start - stop) // step) if whole else (stop - start) / step
    if not math.isfinite(span):
        raise ValueError(f"arange cannot count from {start} to {stop} by {step}")
    count, target = max(math.ceil(span), 0), resolve_device(device)
    if whole and dtype.kind in "iu":
        first = dtypes.coerce(start if count else 0, dtype)
        # A step that the dtype cannot hold, such as a negative one, acts as its wrapped value does.
        wrapped = np.array(step % (1 << 64), np.uint64).astype(dtype).item()
        return wrap(elementwise.progression(target, count, first, wrapped, dtype, dtype))
    return wrap(elementwise.progression(target, count, float(start), float(step), dtypes.float64, dtype))


def asarray(
    obj: Any, /, *, dtype: DType | None = None, device: DeviceArgument = None, copy: bool | None = None
) -> Array:
    """An array from an array, a scalar, nested sequences, a buffer, or a NumPy or pandas object.

    NumPy input keeps its dtype; Python floats take the default float. Host data is copied, so `copy=False` refuses
    it, except for a writable C-contiguous buffer on the `cpu` device.
    """
    dtype = None if dtype is None else dtypes.canonical(dtype)
    if not isinstance(obj, Array):
        return wrap(_shared(obj, dtype, resolve_device(device)) if copy is False else from_object(obj, dtype, device))
    value = obj._value
    target = value.device if device is None else resolve_device(device)
    dtype = value.dtype if dtype is None else dtype
    if target is value.device and dtype is value.dtype:
        return wrap(convert(value, dtype)) if copy else obj
    if copy is False:
        raise ValueError(f"an array of {value.dtype} on {value.device} needs a copy to become {dtype} on {target}")
    return wrap(as_dtype(moved(value, target), dtype))


def _shared(obj: Any, dtype: DType | None, device: Device) -> Value:
    if not device._has_gpu:
        array = np.asarray(obj, copy=False)
        dtype = host_dtype(array.dtype) if dtype is None else dtype
        if array.dtype == dtype and array.flags.c_contiguous and array.flags.writeable:
            return host_view(device, array, dtype)
    raise ValueError(f"a {type(obj).__name__} cannot become an array on {device} without a copy; pass copy=None")


def empty(shape: int | tuple[int, ...], *, dtype: DType | None = None, device: DeviceArgument = None) -> Array:
    """An array of arbitrary values."""
    return wrap(memory.empty(resolve_device(device), layout.as_shape(shape), _dtype_or(dtype, float)))


def empty_like(x: Array, /, *, dtype: DType | None = None, device: DeviceArgument = None) -> Array:
    """`empty` with the shape, dtype and device of `x`."""
    shape, options = _like(x, dtype, device)
    return empty(shape, **options)


def _diagonal_offsets(device: Device, rows: int, columns: int, k: int) -> tuple[Value, int]:
    """Each position's column less its row, and `k` brought within the range of those."""
    return ramp(device, (rows, columns), (-1, 1)), max(-rows, min(operator.index(k), columns))


def eye(
    n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: DType | None = None, device: DeviceArgument = None
) -> Array:
    """Ones on diagonal `k`, and zeros elsewhere."""
    rows, columns = layout.as_shape((n_rows, n_rows if n_cols is None else n_cols))
    dtype, target = _dtype_or(dtype, float), resolve_device(device)
    elementwise.check_size(target, (rows, columns), dtype)
    return wrap(as_dtype(apply(OPS["equal"], *_diagonal_offsets(target, rows, columns, k)), dtype))


def full(
    shape: int | tuple[int, ...],
    fill_value: complex | Array,
    *,
    dtype: DType | None = None,
    device: DeviceArgument = None,
) -> Array:
    """`fill_value` at every position. It may also be an array that broadcasts to `shape`."""
    shape = layout.as_shape(shape)
    if isinstance(fill_value, np.generic):
        fill_value, dtype = _number(fill_value), host_dtype(fill_value.dtype) if dtype is None else dtype
    if not isinstance(fill_value, Array) and type(fill_value) in NUMBER_TYPES:
        return wrap(elementwise.full(resolve_device(device), shape, fill_value, _dtype_or(dtype, type(fill_value))))
    source = asarray(fill_value, dtype=dtype, device=device)._value
    if not layout.broadcasts_to(source.shape, shape):
        raise ValueError(f"could not broadcast a fill value of shape {source.shape} into shape {shape}")
    result = memory.empty(source.device, shape, source.dtype)
    memory.assign(result, source)
    return wrap(result)


def full_like(
    x: Array, /, fill_value: complex | Array, *, dtype: DType | None = None, device: DeviceArgument = None
) -> Array:
    """`full` with the shape, dtype and device of `x`."""
    shape, options = _like(x, dtype, device)
    return full(shape, fill_value, **options)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DType | None = None,
    device: DeviceArgument = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced numbers, computed in double precision and then rounded. The end points are exact."""
    start, stop, count = _number(start), _number(stop), operator.index(num)
    if count < 0:
        raise ValueError(f"the number of samples must be non-negative, not {count}")
    number_type = complex if complex in (type(start), type(stop)) else float
    dtype, target = _dtype_or(dtype, number_type), resolve_device(device)
    intervals = max(count - bool(endpoint), 1)
    step = (stop - start) / intervals
    if not np.isfinite(step):
        step = stop / intervals - start / intervals
    wide = dtypes.canonical(number_type)
    last = stop if endpoint and count > 1 else None
    return wrap(elementwise.progression(target, count, start, step, wide, dtype, last))


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Coordinate arrays over the grid of the given vectors. They are copies, deferred until needed."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    vectors = [memory.reshaped(value, (value.size,)) for value in map(value_of, arrays)]
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    shape = tuple(vectors[axis].size for axis in axes)
    grids = (vector[(..., *[None] * (len(axes) - 1 - axis))].broadcast(shape) for vector, axis in zip(vectors, axes))
    return tuple(wrap(convert(grid, grid.dtype)) for grid in grids)


def ones(shape: int | tuple[int, ...], *, dtype: DType | None = None, device: DeviceArgument = None) -> Array:
    """An array of ones."""
    return full(shape, 1.0, dtype=dtype, device=device)


def ones_like(x: Array, /, *, dtype: DType | None = None, device: DeviceArgument = None) -> Array:
    """`ones` with the shape, dtype and device of `x`."""
    return full_like(x, 1, dtype=dtype, device=device)


def _triangle(x: Array, k: int, comparison: str) -> Array:
    value = value_of(x)
    if len(value.shape) < 2:
        raise ValueError(f"a triangle needs at least two dimensions, but the shape is {value.shape}")
    inside = apply(OPS[comparison], *_diagonal_offsets(value.device, value.shape[-2], value.shape[-1], k))
    return wrap(apply(OPS["where"], inside, value, False))


def tril(x: Array, /, *, k: int = 0) -> Array:
    """The matrices of `x` with zeros above diagonal `k`."""
    return _triangle(x, k, "less_equal")


def triu(x: Array, /, *, k: int = 0) -> Array:
    """The matrices of `x` with zeros below diagonal `k`."""
    return _triangle(x, k, "greater_equal")


def zeros(shape: int | tuple[int, ...], *, dtype: DType | None = None, device: DeviceArgument = None) -> Array:
    """An array of zeros."""
    return full(shape, 0.0, dtype=dtype, device=device)


def zeros_like(x: Array, /, *, dtype: DType | None = None, device: DeviceArgument = None) -> Array:
    """`zeros` with the shape, dtype and device of `x`."""
    return full_like(x, 0, dtype=dtype, device=device)
