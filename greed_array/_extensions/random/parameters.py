"""Checks the parameters of a distribution. One that is an array costs a wait for the device."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, layout
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.placement import mixed_devices
from ..._ops.conversion import from_object, value_of
from ..._standard import statistical, utility
from ..._standard.data_types import astype

Size: TypeAlias = int | Sequence[int] | None
Parameter: TypeAlias = Array | float


class Rule(NamedTuple):
    """The values that a parameter may not take, and NumPy's words for them with `{0}` for its name."""

    is_broken: Callable[[Any], Any]
    words: str


# As in NumPy, NaN passes the first three, and gives NaN.
REAL = Rule(lambda x: False, "")
NON_NEGATIVE = Rule(lambda x: x < 0, "{0} < 0")
POSITIVE = Rule(lambda x: x <= 0, "{0} <= 0")
COUNT = Rule(lambda x: (x < 0) | (x != x), "{0} < 0 or {0} is NaN")
PROBABILITY = Rule(lambda x: (x < 0) | (x > 1) | (x != x), "{0} < 0, {0} > 1 or {0} is NaN")
POSITIVE_PROBABILITY = Rule(lambda x: (x <= 0) | (x > 1) | (x != x), "{0} <= 0, {0} > 1 or {0} is NaN")


def array_on(obj: Any, device: Device) -> Array:
    value = value_of(obj, device)
    if value.device is not device:
        raise mixed_devices(device, value.device)
    return wrap(value)


def real_parameter(obj: Any, device: Device) -> Any:
    """A Python number from any scalar, or else an array. The floats of a list keep their double precision."""
    parameter = obj.item() if isinstance(obj, np.generic) else obj
    if isinstance(parameter, int | float):
        return parameter
    if isinstance(parameter, list | tuple):
        parameter = wrap(from_object(parameter, None, device, double=True))
    array = array_on(parameter, device)
    if array.dtype.kind == "c":
        raise TypeError(f"a distribution's parameters must be real, not {array.dtype}")
    return array


def checked(name: str, obj: Any, rule: Rule, device: Device) -> Any:
    """`real_parameter`, after raising ValueError if it breaks `rule`."""
    parameter = real_parameter(obj, device)
    if anywhere(rule.is_broken(parameter)):
        raise ValueError(rule.words.format(name))
    return parameter


def whole_parameter(name: str, obj: Any, device: Device) -> Any:
    """A number of things, as a Python integer or an int64 array. As in NumPy, an array of floats is refused."""
    parameter = checked(name, obj, COUNT, device)
    if not isinstance(parameter, Array):
        return dtypes.coerce(parameter, dtypes.int64)
    if parameter.ndim and parameter.dtype.kind == "f" and not isinstance(obj, list | tuple):
        raise TypeError(f"{name} must hold integers, not {parameter.dtype}")
    return astype(parameter, dtypes.int64, copy=False)


def inexact(parameter: Any) -> Any:
    """An integer or bool array as floats, so that arithmetic on it neither wraps nor rounds."""
    is_exact = isinstance(parameter, Array) and parameter.dtype.kind != "f"
    return astype(parameter, dtypes.float64) if is_exact else parameter


def anywhere(condition: Any) -> bool:
    return bool(utility.any(condition) if isinstance(condition, Array) else condition)


def greatest(parameter: Parameter) -> float:
    """The greatest of values that are not negative: NaN if any is, and 0 if there are none."""
    if isinstance(parameter, Array):
        return float(statistical.max(parameter)) if parameter.size else 0.0
    return parameter


def shape_for(size: Size, *parameters: Any) -> Shape:
    """`size`, to which the parameters must broadcast, or without it their own shape."""
    own = layout.broadcast_shapes((), *(each.shape for each in parameters if isinstance(each, Array)))
    shape = own if size is None else layout.as_shape(size)
    if not layout.broadcasts_to(own, shape):
        raise ValueError(f"shape mismatch: parameters of shape {own} cannot be broadcast to size {shape}")
    return shape


def float_dtype(dtype: Any, device: Device, *given: Any) -> DType:
    """`dtype`, or without it that of the floating arrays among the `given` parameters, or else the default float."""
    if dtype is None:
        arrays = [value_of(each, device) for each in given if not isinstance(each, int | float | np.generic)]
        return dtypes.common([float, *(each.dtype for each in arrays)])
    chosen = dtypes.canonical(dtype)
    if chosen.kind != "f":
        raise TypeError(f"unsupported dtype {chosen}: this distribution gives float32 or float64")
    return chosen


def count_dtype(dtype: Any) -> DType:
    """The dtype asked of a distribution of counts. NumPy has only int64; CuPy takes any."""
    chosen = dtypes.int64 if dtype is None else dtypes.canonical(dtype)
    if chosen.kind == "c":
        raise TypeError(f"unsupported dtype {chosen}: counts are real")
    return chosen


def cast(parameter: Any, dtype: DType) -> Any:
    return astype(parameter, dtype, copy=False) if isinstance(parameter, Array) else dtypes.coerce(parameter, dtype)


def integer_bound(name: str, bound: Any, dtype: DType, excluded: bool) -> Any:
    """A bound of `integers`, less one if it is `excluded`, as `dtype`."""
    if isinstance(bound, Array):
        bound = astype(bound, dtypes.int64) if bound.dtype.kind in "bf" else bound
        extremes = [int(statistical.min(bound)), int(statistical.max(bound))]
    else:
        bound = int(bound)
        extremes = [bound]
    for extreme in extremes:
        included = extreme - excluded
        if not (included in (0, 1) if dtype.kind == "b" else dtypes.holds(dtype, included)):
            raise ValueError(f"{name} is out of bounds for {dtype}: {extreme}")
    if excluded:
        bound = (astype(bound, dtypes.summed(bound.dtype)) if isinstance(bound, Array) else bound) - 1
    return cast(bound, dtype)
