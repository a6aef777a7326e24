"""The standard's creation functions. Fills are deferred, so one that is only consumed takes no memory."""

import cmath
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, elementwise, layout, memory
from .._core.device import Device
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.elementwise import apply, as_dtype, convert, ramp
from .._core.errors import UnsupportedError
from .._core.layout import Shape
from .._core.ops import OPS
from .._core.quiet import QUIET
from .._core.values import Value, host_view
from .._ops.conversion import each_value, from_object, host_dtype, moved, refuse_missing, value_of
from .._ops.devices import resolve_device
from .._ops.memory_order import axes_in_order, copied, is_in_order, laid_out, new_in_order, order_letter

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
ShapeArgument = int | Sequence[int]


def _dtype_or(dtype: DType | None, number_type: type) -> DType:
    return dtypes.default_for(number_type) if dtype is None else dtypes.canonical(dtype)


def _number(obj: Any) -> Any:
    """A Python scalar from one of those, a NumPy scalar or a 0-d array."""
    if type(obj) in NUMBER_TYPES:
        return obj
    refuse_missing(obj)
    array = memory.to_host(obj._value) if isinstance(obj, Array) else np.asarray(obj)
    number = array.item() if array.dtype.kind not in "mM" else None
    if type(number) not in NUMBER_TYPES:
        raise UnsupportedError(f"expected a number, not {obj!r}")
    return number


def _like(
    make: Callable[[Device, Shape, DType], Value], a: Any, dtype: Any, order: Any, shape: Any, device: DeviceArgument
) -> Array:
    """What `make` gives for the shape, dtype and device of `a`, except for those that are given."""
    value, letter = value_of(a), order_letter(order)
    target = value.device if device is None else resolve_device(device)
    dtype = value.dtype if dtype is None else dtypes.canonical(dtype)
    shape = value.shape if shape is None else layout.as_shape(shape)
    if letter == "C":
        return wrap(make(target, shape, dtype))
    axes = axes_in_order(value, "A" if letter == "K" and len(shape) != len(value.shape) else letter)
    if len(shape) != len(axes):
        axes = sorted(range(len(shape)), reverse=letter == "F" or (letter == "A" and axes != sorted(axes)))
    return wrap(laid_out(lambda own: make(target, own, dtype), shape, axes))


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = 1,
    dtype: Any = None,
    *,
    device: DeviceArgument = None,
) -> Array:
    """Numbers from `start` up to but not including `stop`. Floats are computed in double precision, then rounded."""
    if start is None and stop is None:
        raise TypeError("arange needs a stop")
    start, stop = (0, start) if stop is None else (0 if start is None else start, stop)
    start, stop, step = map(_number, (start, stop, 1 if step is None else step))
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
    a: Any, dtype: Any = None, order: str | None = None, *, device: DeviceArgument = None, copy: bool | None = None
) -> Array:
    """An array from an array, a scalar, nested sequences, a buffer, or a NumPy or pandas object.

    NumPy input keeps its dtype; Python floats take the default float. Host data is copied, so `copy=False` refuses
    it, except for a writable C-contiguous buffer on the `cpu` device. A copy is row-major unless `order` is given.
    """
    dtype = None if dtype is None else dtypes.canonical(dtype)
    if not isinstance(a, Array):
        if order is not None:
            return _converted_in_order(a, dtype, order_letter(order), device, copy)
        return wrap(_shared(a, dtype, resolve_device(device)) if copy is False else from_object(a, dtype, device))
    value = a._value
    target = value.device if device is None else resolve_device(device)
    dtype = value.dtype if dtype is None else dtype
    if (
        not copy
        and target is value.device
        and dtype is value.dtype
        and (order is None or is_in_order(value, order_letter(order)))
    ):
        return a
    if copy is False:
        wanted = f"{dtype} on {target}" + (f" in order {order!r}" if order else "")
        raise ValueError(f"an array of {value.dtype} on {value.device} needs a copy to become {wanted}")
    if target is not value.device and order is None:
        return wrap(as_dtype(moved(value, target), dtype))
    return wrap(copied(moved(value, target), dtype, order_letter(order)))


def _converted_in_order(a: Any, dtype: DType | None, letter: str, device: DeviceArgument, copy: bool | None) -> Array:
    if letter != "C" and isinstance(a, np.ndarray) and a.flags.fnc:
        return asarray(a.T, dtype, device=device, copy=copy).T
    return asarray(asarray(a, dtype, device=device, copy=copy), order=letter, copy=None if copy else copy)


def _shared(obj: Any, dtype: DType | None, device: Device) -> Value:
    if not device._has_gpu:
        refuse_missing(obj, dtype)
        array = np.asarray(obj, copy=False)
        dtype = host_dtype(array.dtype) if dtype is None else dtype
        if array.dtype == dtype and array.flags.c_contiguous and array.flags.writeable:
            return host_view(device, array, dtype)
    raise ValueError(f"a {type(obj).__name__} cannot become an array on {device} without a copy; pass copy=None")


def empty(shape: ShapeArgument, dtype: Any = None, order: str | None = None, *, device: DeviceArgument = None) -> Array:
    """An array of arbitrary values."""
    return Array(shape, dtype, order=order, device=device)


def empty_like(
    prototype: Any,
    dtype: Any = None,
    order: str | None = None,
    subok: bool = True,
    shape: ShapeArgument | None = None,
    *,
    device: DeviceArgument = None,
) -> Array:
    """`empty` with the shape, dtype and device of `prototype`. It is row-major unless `order` is given."""
    return _like(memory.empty, prototype, dtype, order, shape, device)


def _diagonal_offsets(device: Device, rows: int, columns: int, k: int) -> tuple[Value, int]:
    """Each position's column less its row, and `k` brought within the range of those."""
    return ramp(device, (rows, columns), (-1, 1)), max(-rows, min(operator.index(k), columns))


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: Any = None,
    order: str | None = None,
    *,
    device: DeviceArgument = None,
) -> Array:
    """`N` rows and `M` columns, with ones on diagonal `k` and zeros elsewhere."""
    rows, columns = layout.as_shape((N, N if M is None else M))
    if order_letter(order, "CF") == "F":
        return eye(columns, rows, -operator.index(k), dtype, device=device).T
    dtype, target = _dtype_or(dtype, float), resolve_device(device)
    elementwise.check_size(target, (rows, columns), dtype)
    return wrap(as_dtype(apply(OPS["equal"], *_diagonal_offsets(target, rows, columns, k)), dtype))


def full(
    shape: ShapeArgument, fill_value: Any, dtype: Any = None, order: str | None = None, *, device: DeviceArgument = None
) -> Array:
    """`fill_value` at every position. It may also be an array that broadcasts to `shape`."""
    shape = layout.as_shape(shape)
    if isinstance(fill_value, np.generic):
        fill_value, dtype = _number(fill_value), host_dtype(fill_value.dtype) if dtype is None else dtype
    if type(fill_value) in NUMBER_TYPES:
        target, dtype = resolve_device(device), _dtype_or(dtype, type(fill_value))
        if order is None:
            return wrap(elementwise.full(target, shape, fill_value, dtype))
        return wrap(new_in_order(lambda own: elementwise.full(target, own, fill_value, dtype), shape, order))
    source = asarray(fill_value, dtype, device=device)
    return _filled(empty(shape, source.dtype, order, device=source.device), source)


def _filled(result: Array, source: Array) -> Array:
    if not layout.broadcasts_to(source.shape, result.shape):
        raise ValueError(f"could not broadcast a fill value of shape {source.shape} into shape {result.shape}")
    memory.assign(memory.as_view(result._value), source._value)
    return result


def full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: str | None = None,
    subok: bool = True,
    shape: ShapeArgument | None = None,
    *,
    device: DeviceArgument = None,
) -> Array:
    """`full` with the shape, dtype and device of `a`. It is row-major unless `order` is given."""
    if type(fill_value) in NUMBER_TYPES or isinstance(fill_value, np.generic):
        number = _number(fill_value)
        return _like(lambda on, own, kind: elementwise.full(on, own, number, kind), a, dtype, order, shape, device)
    result = empty_like(a, dtype, order, subok, shape, device=device)
    return _filled(result, asarray(fill_value, result.dtype, device=result.device))


def _precisions(start: Any, stop: Any) -> tuple[DType, DType]:
    """The dtype in which `linspace` computes between these ends, and its result's."""
    if type(start) in (int, float) and type(stop) in (int, float):
        return dtypes.float64, dtypes.default_for(float)
    types = [
        each if type(each) in NUMBER_TYPES else (each if isinstance(each, Array) else np.asarray(each)).dtype
        for each in (start, stop)
    ]
    wide = dtypes.canonical(np.promote_types(np.result_type(*types, 1.0), np.float32))
    own = [
        each.dtype if isinstance(each, Array) else host_dtype(each.dtype)
        for each in (start, stop)
        if isinstance(each, Array | np.ndarray)
    ]
    return wide, dtypes.common([*own, complex if wide.kind == "c" else float])


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
    *,
    device: DeviceArgument = None,
) -> Any:
    """`num` evenly spaced numbers with exact ends, and their step if `retstep`. Arrays as ends give them along `axis`.

    As in NumPy, they are computed in the precision of the ends, which is double for Python's numbers. The result has
    the default float, unless `dtype` is given or an end is a floating array.
    """
    count = operator.index(num)
    if count < 0:
        raise ValueError(f"the number of samples must be non-negative, not {count}")
    wide, natural = _precisions(start, stop)
    dtype = natural if dtype is None else dtypes.canonical(dtype)
    target = resolve_device(device or next((each.device for each in (start, stop) if isinstance(each, Array)), None))
    intervals, has_end = count - bool(endpoint), endpoint and count > 1
    if all(type(each) in NUMBER_TYPES or not np.ndim(each) for each in (start, stop)):
        layout.as_axis(axis, 1)
        first, last = _number(start), _number(stop)
        step = _step(first, last, max(intervals, 1), wide)
        result = wrap(elementwise.progression(target, count, first, step, wide, dtype, last if has_end else None))
    else:
        first, last = asarray(start, wide, device=target), asarray(stop, wide, device=target)
        step = (last - first) / max(intervals, 1)
        samples = arange(count, dtype=dtypes.real_of(wide), device=target)[(..., *[None] * step.ndim)] * step + first
        if has_end:
            samples[-1] = last
        moved_samples = memory.as_view(samples._value).moved(0, layout.as_axis(axis, samples.ndim))
        result = wrap(as_dtype(apply(OPS["floor"], moved_samples) if dtype.kind in "iu" else moved_samples, dtype))
    return (result, step if intervals > 0 else math.nan) if retstep else result


def _step(start: Any, stop: Any, intervals: int, dtype: DType) -> Any:
    """The step as a Python number, rounded as NumPy's is in `dtype`. Unlike NumPy's, it never overflows on the way."""
    first, last = dtype.type(start), dtype.type(stop)
    step = QUIET.copy().run(lambda: (last - first) / intervals).item()
    return step if cmath.isfinite(step) else stop / intervals - start / intervals


def meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: Literal["xy", "ij"] = "xy"
) -> tuple[Array, ...]:
    """Coordinate arrays over the grid of the given vectors. If `sparse`, each has length 1 along the others' axes.

    Copies are deferred until needed. Without `copy` they are views, and read-only where they repeat elements.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    vectors = [memory.reshaped(value, (value.size,)) for value in each_value(xi)]
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    shape = tuple(vectors[axis].size for axis in axes)
    lines = [vector[(*[None] * axis, ..., *[None] * (len(axes) - 1 - axis))] for vector, axis in zip(vectors, axes)]
    grids = lines if sparse else [line.broadcast(shape) for line in lines]
    return tuple(wrap(convert(grid, grid.dtype) if copy else grid) for grid in grids)


def ones(shape: ShapeArgument, dtype: Any = None, order: str | None = None, *, device: DeviceArgument = None) -> Array:
    """An array of ones."""
    return full(shape, 1.0, dtype, order, device=device)


def ones_like(
    a: Any,
    dtype: Any = None,
    order: str | None = None,
    subok: bool = True,
    shape: ShapeArgument | None = None,
    *,
    device: DeviceArgument = None,
) -> Array:
    """`ones` with the shape, dtype and device of `a`. It is row-major unless `order` is given."""
    return full_like(a, 1, dtype, order, subok, shape, device=device)


def _triangle(x: Any, k: int, comparison: str) -> Array:
    value = value_of(x)
    if not value.shape:
        raise ValueError("a triangle needs at least one dimension, but the shape is ()")
    # As in NumPy, a vector stands for the square matrix with that in each row.
    rows, columns = (value.shape * 2)[-2:]
    inside = apply(OPS[comparison], *_diagonal_offsets(value.device, rows, columns, k))
    return wrap(apply(OPS["where"], inside, value, False))


def tril(m: Any, k: int = 0) -> Array:
    """The matrices of `m` with zeros above diagonal `k`."""
    return _triangle(m, k, "less_equal")


def triu(m: Any, k: int = 0) -> Array:
    """The matrices of `m` with zeros below diagonal `k`."""
    return _triangle(m, k, "greater_equal")


def zeros(shape: ShapeArgument, dtype: Any = None, order: str | None = None, *, device: DeviceArgument = None) -> Array:
    """An array of zeros."""
    return full(shape, 0.0, dtype, order, device=device)


def zeros_like(
    a: Any,
    dtype: Any = None,
    order: str | None = None,
    subok: bool = True,
    shape: ShapeArgument | None = None,
    *,
    device: DeviceArgument = None,
) -> Array:
    """`zeros` with the shape, dtype and device of `a`. It is row-major unless `order` is given."""
    return full_like(a, 0, dtype, order, subok, shape, device=device)
