"""What the chapters share in reading their arguments."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from .._array.arguments import as_arrays
from .._array.array import Array, wrap
from .._core import dtypes, elementwise, layout
from .._core.device import Device
from .._core.dtypes import DType
from .._core.errors import UnsupportedError
from .._ops.binning import range_of
from .._ops.conversion import from_object, value_of
from .._ops.devices import resolve_device
from .._ops.positions import taken
from .._standard.manipulation import reshape

# Anything that `asarray` takes.
ArrayLike: TypeAlias = Any
# Anything that NumPy reads as a dtype.
DTypeLike: TypeAlias = Any
DeviceLike: TypeAlias = Device | str | None


def as_exact_arrays(objects: Iterable[ArrayLike]) -> list[Array]:
    """Arguments that will be compared, so that Python floats are not rounded to the default float."""
    objects = list(objects)
    device = next((obj.device for obj in objects if isinstance(obj, Array)), None)
    return [obj if isinstance(obj, Array) else wrap(from_object(obj, None, device, double=True)) for obj in objects]


def in_common_dtype(objects: Iterable[ArrayLike]) -> list[Array]:
    arrays = as_arrays(*objects)
    dtype = dtypes.common([each.dtype for each in arrays])
    return [cast(each, dtype) for each in arrays]


def beside(x: Array, obj: ArrayLike, dtype: DType | None = None) -> Array:
    """`obj` as an array on the device of `x`. Python floats are rounded once to `dtype`, and without one not at all."""
    if isinstance(obj, Array):
        return obj if dtype is None else cast(obj, dtype)
    return wrap(from_object(obj, dtype, x.device, double=True))


def as_integer_array(obj: ArrayLike, device: Device | None, name: str) -> Array:
    """An argument that holds integers. An empty list does."""
    x = obj if isinstance(obj, Array) else wrap(value_of(obj, device))
    if x.dtype.kind in "biu":
        return x
    if x.size or hasattr(obj, "dtype"):
        raise TypeError(f"{name} must be integers, not {x.dtype}; only int indices are permitted")
    return cast(x, dtypes.int64)


def is_sequence(obj: Any) -> bool:
    """Whether an argument has items, which a 0-d array has not."""
    return hasattr(obj, "__len__") and getattr(obj, "ndim", 1) > 0


def destination(obj: Any, operation: str) -> Array:
    if not isinstance(obj, Array):
        refusal = UnsupportedError if isinstance(obj, np.ndarray) else TypeError
        raise refusal(f"{operation} writes in place, so it needs a greed_array array, not {type(obj).__name__}")
    return obj


def device_for(device: DeviceLike, like: Any = None) -> Device:
    """Where a creation function puts its result."""
    return like.device if device is None and isinstance(like, Array) else resolve_device(device)


def dtype_or(dtype: DTypeLike, default: DType) -> DType:
    return default if dtype is None else dtypes.canonical(dtype)


def cast(x: Array, dtype: DType) -> Array:
    """`x` itself if it has `dtype`, else a converted copy."""
    return x if x.dtype is dtype else wrap(elementwise.convert(x._value, dtype))


def copied(x: Array) -> Array:
    return wrap(elementwise.convert(x._value, x.dtype))


def unrounded_dtype(dtype: DType) -> DType:
    """The floating dtype to compute in. float32 would round wide integers, and lose the spread of timestamps."""
    return dtypes.float64 if dtype.kind in "iu" and dtype.itemsize > 2 else dtypes.floating(dtype)


def unrounded(x: Array) -> Array:
    return cast(x, unrounded_dtype(x.dtype))


def floating_result(*arrays: Array) -> DType:
    """The dtype of a result that NumPy gives in double precision: never narrower than the default float."""
    return dtypes.common([dtypes.default_for(float), *(each.dtype for each in arrays)])


def flat(x: Array) -> Array:
    return x if x.ndim == 1 else reshape(x, (x.size,))


def flat_unless(x: Array, axis: int | None) -> tuple[Array, int]:
    """NumPy takes no axis to mean the array flattened."""
    x = flat(x) if axis is None or not x.ndim else x
    return x, 0 if axis is None else layout.as_axis(axis, x.ndim)


def along(axis: int, key: Any) -> tuple[Any, ...]:
    """The index that applies `key` to one axis."""
    return (*(slice(None),) * axis, key, ...)


def positions(device: Device, count: int) -> Array:
    """0, 1, ... as int32. Fused into what reads it, it takes no memory."""
    return wrap(elementwise.ramp(device, (count,), (1,)))


def picked(x: Array, *indices: Array) -> Array:
    """`x[*indices]`, for indices that are known to be in range."""
    return wrap(taken(x._value, *(each._value for each in indices)))


def extremes(x: Array) -> tuple[Any, Any]:
    """The least and the greatest element as Python numbers, for one wait."""
    return range_of(x._value)
