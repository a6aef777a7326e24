"""Checks the parameters of a distribution. One that is an array costs a wait for the device."""

from typing import Any, TypeAlias

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, layout
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.placement import mixed_devices
from ..._ops.conversion import value_of
from ..._standard import statistical, utility
from ..._standard.data_types import astype

Size: TypeAlias = int | tuple[int, ...] | None


def array_on(obj: Any, device: Device) -> Array:
    value = value_of(obj, device)
    if value.device is not device:
        raise mixed_devices(device, value.device)
    return wrap(value)


def real_parameter(obj: Any, device: Device) -> Any:
    """A Python number from any scalar, or else an array."""
    parameter = obj.item() if isinstance(obj, np.generic) else obj
    if isinstance(parameter, int | float):
        return parameter
    array = array_on(parameter, device)
    if array.dtype.kind == "c":
        raise TypeError(f"a distribution's parameters must be real, not {array.dtype}")
    return array


def anywhere(condition: Any) -> bool:
    return bool(utility.any(condition) if isinstance(condition, Array) else condition)


def shape_for(size: Size, *parameters: Any) -> Shape:
    """`size`, to which the parameters must broadcast, or without it their own shape."""
    own = layout.broadcast_shapes((), *(each.shape for each in parameters if isinstance(each, Array)))
    shape = own if size is None else layout.as_shape(size)
    if not layout.broadcasts_to(own, shape):
        raise ValueError(f"shape mismatch: parameters of shape {own} cannot be broadcast to size {shape}")
    return shape


def float_dtype(dtype: Any, *parameters: Any) -> DType:
    """`dtype`, or without it that of the floating arrays among the parameters, or else the default float."""
    if dtype is None:
        return dtypes.common([float, *(each.dtype for each in parameters if isinstance(each, Array))])
    chosen = dtypes.canonical(dtype)
    if chosen.kind != "f":
        raise TypeError(f"unsupported dtype {chosen}: this distribution gives float32 or float64")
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
