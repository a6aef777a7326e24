"""The standard's elementwise functions. Integers given to a floating-point function become the default float."""

from typing import Any

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, memory
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype, convert
from .._core.ops import OPS
from .._ops import operators
from .._ops.conversion import operands_of, value_of

__all__ = [
    "abs",
    "acos",
    "acosh",
    "add",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "clip",
    "conj",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "greater",
    "greater_equal",
    "hypot",
    "imag",
    "isfinite",
    "isinf",
    "isnan",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "real",
    "reciprocal",
    "remainder",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "trunc",
]


def _unary(name: str, x: Any) -> Array:
    return wrap(apply(OPS[name], x._value if type(x) is Array else value_of(x)))


def _binary(name: str, x1: Any, x2: Any) -> Array:
    if type(x1) is Array:
        if type(x2) is Array:
            return wrap(operators.binary(OPS[name], x1._value, x2._value))
        if type(x2) in dtypes.NUMBER_TYPES:
            return wrap(operators.binary(OPS[name], x1._value, x2))
    return wrap(operators.binary(OPS[name], *operands_of(x1, x2)))


def abs(x: Array, /) -> Array:
    """The absolute value; real for complex input."""
    return _unary("abs", x)


def acos(x: Array, /) -> Array:
    """The inverse cosine."""
    return _unary("acos", x)


def acosh(x: Array, /) -> Array:
    """The inverse hyperbolic cosine."""
    return _unary("acosh", x)


def add(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 + x2`."""
    return _binary("add", x1, x2)


def asin(x: Array, /) -> Array:
    """The inverse sine."""
    return _unary("asin", x)


def asinh(x: Array, /) -> Array:
    """The inverse hyperbolic sine."""
    return _unary("asinh", x)


def atan(x: Array, /) -> Array:
    """The inverse tangent."""
    return _unary("atan", x)


def atan2(x1: Array | complex, x2: Array | complex, /) -> Array:
    """The angle of the point (x2, x1), from -pi to pi."""
    return _binary("atan2", x1, x2)


def atanh(x: Array, /) -> Array:
    """The inverse hyperbolic tangent."""
    return _unary("atanh", x)


def bitwise_and(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 & x2`."""
    return _binary("bitwise_and", x1, x2)


def bitwise_invert(x: Array, /) -> Array:
    """Flips every bit; for bool, the logical negation."""
    return _unary("bitwise_invert", x)


def bitwise_left_shift(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 << x2`; 0 once every bit is shifted out."""
    return _binary("bitwise_left_shift", x1, x2)


def bitwise_or(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 | x2`."""
    return _binary("bitwise_or", x1, x2)


def bitwise_right_shift(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 >> x2`, keeping the sign."""
    return _binary("bitwise_right_shift", x1, x2)


def bitwise_xor(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 ^ x2`."""
    return _binary("bitwise_xor", x1, x2)


def ceil(x: Array, /) -> Array:
    """Rounds toward plus infinity."""
    return _unary("ceil", x)


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """Limits `x` to a range; NaN in any operand gives NaN. Unlike in NumPy, bounds of its own kind never widen `x`."""
    value, low, high = operands_of(wrap(value_of(x)), *(0 if bound is None else bound for bound in (min, max)))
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
    return wrap(convert(result, dtype) if result is value or narrows else result)


def _saturated(bound: Any, dtype: DType) -> Any:
    """An array of integer bounds in the integer `dtype`, with those beyond its range at its ends."""
    if type(bound) in dtypes.NUMBER_TYPES or bound.dtype.kind not in "iu" or dtype.kind not in "iu":
        return bound
    for name, end in (("maximum", np.iinfo(dtype).min), ("minimum", np.iinfo(dtype).max)):
        if bound.dtype is not dtype and dtypes.holds(bound.dtype, end):
            bound = apply(OPS[name], bound, end)
    return as_dtype(bound, dtype)


def conj(x: Array, /) -> Array:
    """The complex conjugate."""
    return _unary("conj", x)


def copysign(x1: Array | complex, x2: Array | complex, /) -> Array:
    """The magnitude of `x1` with the sign bit of `x2`."""
    return _binary("copysign", x1, x2)


def cos(x: Array, /) -> Array:
    """The cosine, of radians of any size."""
    return _unary("cos", x)


def cosh(x: Array, /) -> Array:
    """The hyperbolic cosine."""
    return _unary("cosh", x)


def divide(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 / x2`. Unlike in NumPy, integers give the default float."""
    return _binary("divide", x1, x2)


def equal(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 == x2`."""
    return _binary("equal", x1, x2)


def exp(x: Array, /) -> Array:
    """e to the power `x`."""
    return _unary("exp", x)


def expm1(x: Array, /) -> Array:
    """`exp(x) - 1`, accurate near 0."""
    return _unary("expm1", x)


def floor(x: Array, /) -> Array:
    """Rounds toward minus infinity."""
    return _unary("floor", x)


def floor_divide(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 // x2`. An integer divided by 0 gives 0."""
    return _binary("floor_divide", x1, x2)


def greater(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 > x2`."""
    return _binary("greater", x1, x2)


def greater_equal(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 >= x2`."""
    return _binary("greater_equal", x1, x2)


def hypot(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`sqrt(x1**2 + x2**2)`, with no overflow on the way."""
    return _binary("hypot", x1, x2)


def imag(x: Array, /) -> Array:
    """A view of the imaginary parts; zeros for real input."""
    value = value_of(x)
    return wrap(memory.stored(value).part(1)) if value.dtype.kind == "c" else _unary("imag", x)


def isfinite(x: Array, /) -> Array:
    """Whether an element is neither infinite nor NaN."""
    return _unary("isfinite", x)


def isinf(x: Array, /) -> Array:
    """Whether an element, or either part of it, is infinite."""
    return _unary("isinf", x)


def isnan(x: Array, /) -> Array:
    """Whether an element, or either part of it, is NaN."""
    return _unary("isnan", x)


def less(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 < x2`."""
    return _binary("less", x1, x2)


def less_equal(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 <= x2`."""
    return _binary("less_equal", x1, x2)


def log(x: Array, /) -> Array:
    """The natural logarithm."""
    return _unary("log", x)


def log10(x: Array, /) -> Array:
    """The base-10 logarithm."""
    return _unary("log10", x)


def log1p(x: Array, /) -> Array:
    """`log(1 + x)`, accurate near 0."""
    return _unary("log1p", x)


def log2(x: Array, /) -> Array:
    """The base-2 logarithm."""
    return _unary("log2", x)


def logaddexp(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`log(exp(x1) + exp(x2))`, with no overflow on the way."""
    return _binary("logaddexp", x1, x2)


def logical_and(x1: Array | complex, x2: Array | complex, /) -> Array:
    """Whether both are non-zero."""
    return _binary("logical_and", x1, x2)


def logical_not(x: Array, /) -> Array:
    """Whether an element is zero."""
    return _unary("logical_not", x)


def logical_or(x1: Array | complex, x2: Array | complex, /) -> Array:
    """Whether either is non-zero."""
    return _binary("logical_or", x1, x2)


def logical_xor(x1: Array | complex, x2: Array | complex, /) -> Array:
    """Whether exactly one is non-zero."""
    return _binary("logical_xor", x1, x2)


def maximum(x1: Array | complex, x2: Array | complex, /) -> Array:
    """The greater of the two; NaN if either is."""
    return _binary("maximum", x1, x2)


def minimum(x1: Array | complex, x2: Array | complex, /) -> Array:
    """The lesser of the two; NaN if either is."""
    return _binary("minimum", x1, x2)


def multiply(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 * x2`."""
    return _binary("multiply", x1, x2)


def negative(x: Array, /) -> Array:
    """`-x`."""
    return _unary("negative", x)


def nextafter(x1: Array | complex, x2: Array | complex, /) -> Array:
    """The float next to `x1` in the direction of `x2`."""
    return _binary("nextafter", x1, x2)


def not_equal(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 != x2`."""
    return _binary("not_equal", x1, x2)


def positive(x: Array, /) -> Array:
    """A copy of `x`."""
    return _unary("positive", x)


def pow(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 ** x2`. Negative integers in an array of exponents give the power rounded toward zero; NumPy raises."""
    return _binary("pow", x1, x2)


def real(x: Array, /) -> Array:
    """A view of the real parts."""
    value = value_of(x)
    view = memory.stored(value)
    return wrap(view.part(0) if value.dtype.kind == "c" else view)


def reciprocal(x: Array, /) -> Array:
    """`1 / x`. Unlike in NumPy, integers give the default float."""
    return _unary("reciprocal", x)


def remainder(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 % x2`, with the sign of `x2`."""
    return _binary("remainder", x1, x2)


def round(x: Array, /) -> Array:
    """Rounds to the nearest whole number, and halves to the even one."""
    return _unary("round", x)


def sign(x: Array, /) -> Array:
    """-1, 0, 1 or NaN; `x / abs(x)` for complex input."""
    return _unary("sign", x)


def signbit(x: Array, /) -> Array:
    """Whether the sign bit is set, as it is for -0."""
    return _unary("signbit", x)


def sin(x: Array, /) -> Array:
    """The sine, of radians of any size."""
    return _unary("sin", x)


def sinh(x: Array, /) -> Array:
    """The hyperbolic sine."""
    return _unary("sinh", x)


def sqrt(x: Array, /) -> Array:
    """The square root, correctly rounded for real input."""
    return _unary("sqrt", x)


def square(x: Array, /) -> Array:
    """`x * x`."""
    return _unary("square", x)


def subtract(x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1 - x2`."""
    return _binary("subtract", x1, x2)


def tan(x: Array, /) -> Array:
    """The tangent, of radians of any size."""
    return _unary("tan", x)


def tanh(x: Array, /) -> Array:
    """The hyperbolic tangent."""
    return _unary("tanh", x)


def trunc(x: Array, /) -> Array:
    """Rounds toward zero."""
    return _unary("trunc", x)
