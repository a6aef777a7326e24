"""Rounding and clipping, under the functions and the methods of those names."""

import operator
from math import inf
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.elementwise import apply, as_dtype, convert
from .._core.ops import OPS
from .._core.values import Value
from .conversion import each_value, operands_of


def rounded(value: Value, decimals: int) -> Value:
    """Rounds to a multiple of `10 ** -decimals` in NumPy's way: scales, rounds halves to even, and scales back."""
    decimals, dtype = operator.index(decimals), value.dtype
    if not decimals or (decimals > 0 and dtype.kind in "biu"):
        return apply(OPS["round"], value)
    if dtype.kind == "c":
        return apply(OPS["complex"], *[rounded(apply(OPS[part], value), decimals) for part in ("real", "imag")])
    if dtype.kind != "f":
        return convert(rounded(convert(value, dtypes.float64), decimals), dtype)
    if decimals < 0:
        scale = min(_power_of_ten(-decimals), float(np.finfo(dtype).max))
        return apply(OPS["multiply"], apply(OPS["round"], apply(OPS["divide"], value, scale)), scale)
    scale = _power_of_ten(decimals)
    whole = apply(OPS["round"], apply(OPS["multiply"], value, scale))
    # A number that overflows when scaled has no such decimals.
    return apply(OPS["where"], apply(OPS["isfinite"], whole), apply(OPS["divide"], whole, scale), value)


def _power_of_ten(exponent: int) -> float:
    return 10.0**exponent if exponent <= 308 else inf


def clipped(a: Any, min: Any, max: Any, promotes: bool) -> Value:
    """Limits `a` to a range. Bounds of its own kind widen it only if it `promotes`, as in NumPy."""
    bounds = [False if bound is None else bound for bound in (min, max)]
    value, low, high = operands_of(a, *bounds)
    if type(value) in NUMBER_TYPES:
        value = each_value([a, *bounds])[0]
    if promotes:
        value = as_dtype(value, dtypes.common([each.dtype for each in (value, low, high) if hasattr(each, "dtype")]))
    dtype = value.dtype
    if dtype.kind in "iu":
        # A bound beyond the dtype's range limits nothing.
        min = None if type(low) is int and low < 0 and not dtypes.holds(dtype, low) else min
        max = None if type(high) is int and high > 0 and not dtypes.holds(dtype, high) else max
    result = value
    for bound, operand, name in ((min, low, "maximum"), (max, high, "minimum")):
        if bound is not None:
            result = apply(OPS[name], result, _saturated(operand, dtype))
    narrows = dtype.kind == "f" and result.dtype is not dtype
    return convert(result, dtype) if result is value or narrows else result


def _saturated(bound: Any, dtype: DType) -> Any:
    """An array of integer bounds in the integer `dtype`, with those beyond its range at its ends."""
    if type(bound) in dtypes.NUMBER_TYPES or bound.dtype.kind not in "iu" or dtype.kind not in "iu":
        return bound
    for name, end in (("maximum", np.iinfo(dtype).min), ("minimum", np.iinfo(dtype).max)):
        if bound.dtype is not dtype and dtypes.holds(bound.dtype, end):
            bound = apply(OPS[name], bound, end)
    return as_dtype(bound, dtype)
