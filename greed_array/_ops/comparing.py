"""Operands that are compared, and so must not be rounded on the way to a common dtype."""

from typing import Any

import numpy as np

from .._core import dtypes, elementwise
from .._core.device import Device
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.values import ArrayBase, Value
from .conversion import arrays_in, from_object, value_of
from .devices import resolve_device


def exact_operands(x1: Any, x2: Any) -> tuple[Value, Value]:
    """The values of two arguments that will be compared. Python numbers are not rounded to the default float."""
    if not isinstance(x1, ArrayBase) and isinstance(x2, ArrayBase):
        return _exact_operand(x1, x2._value.dtype, x2._value.device), x2._value
    first = _exact_operand(x1, dtypes.int64, None)
    return first, _exact_operand(x2, first.dtype, first.device)


def _exact_operand(obj: Any, other: DType, device: Device | None) -> Value:
    if type(obj) in NUMBER_TYPES:
        dtype = dtypes.common([other, type(obj)])
        if other.kind in "fc" or (dtype.kind in "iu" and dtypes.holds(dtype, obj)):
            return elementwise.full(resolve_device(device), (), obj, dtype)
        obj = np.asarray(obj)
    value = value_of(obj, device)
    if isinstance(obj, list | tuple) and value.dtype.kind == "i" and value.size and _are_exact_in(obj, other):
        return elementwise.as_dtype(value, other)
    if isinstance(obj, list | tuple) and value.dtype.kind in "fc":
        dtype = dtypes.promote(value.dtype, other if other.kind in "fc" else dtypes.narrowed(dtypes.float64))
        if dtype is not value.dtype:
            return from_object(obj, dtype, device)
    return value


def _are_exact_in(integers: Any, dtype: DType) -> bool:
    """Then the other operand, which may be far larger, need not be widened."""
    if next(arrays_in(integers), None) is not None or dtype.kind not in "iuf":
        return False
    exact = np.asarray(integers)
    ends = int(exact.min()), int(exact.max())
    if dtype.kind == "f":
        return max(map(abs, ends)) <= 1 << int(np.finfo(dtype).nmant)
    return all(dtypes.holds(dtype, end) for end in ends)


def comparison_dtype(a: Value, b: Value) -> DType:
    """NumPy's promotion: ours would round long integers that meet a float32."""
    return dtypes.canonical(np.promote_types(a.dtype, b.dtype))
