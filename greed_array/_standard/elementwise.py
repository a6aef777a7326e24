"""The standard's elementwise functions. Integers given to a floating-point function become the default float."""

from typing import Any, Unpack

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._array.ufunc import BinaryUfunc, Options, UnaryUfunc
from .._ops import rounding
from .._ops.conversion import value_of
from .._ops.ufunc_options import finished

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

abs = UnaryUfunc("abs", "The absolute value; real for complex input.")
acos = UnaryUfunc("acos", "The inverse cosine.")
acosh = UnaryUfunc("acosh", "The inverse hyperbolic cosine.")
add = BinaryUfunc("add", "`x1 + x2`.")
asin = UnaryUfunc("asin", "The inverse sine.")
asinh = UnaryUfunc("asinh", "The inverse hyperbolic sine.")
atan = UnaryUfunc("atan", "The inverse tangent.")
atan2 = BinaryUfunc("atan2", "The angle of the point (x2, x1), from -pi to pi.")
atanh = UnaryUfunc("atanh", "The inverse hyperbolic tangent.")
bitwise_and = BinaryUfunc("bitwise_and", "`x1 & x2`.")
bitwise_invert = UnaryUfunc("bitwise_invert", "Flips every bit; for bool, the logical negation.")
bitwise_left_shift = BinaryUfunc("bitwise_left_shift", "`x1 << x2`; 0 once every bit is shifted out.")
bitwise_or = BinaryUfunc("bitwise_or", "`x1 | x2`.")
bitwise_right_shift = BinaryUfunc("bitwise_right_shift", "`x1 >> x2`, keeping the sign.")
bitwise_xor = BinaryUfunc("bitwise_xor", "`x1 ^ x2`.")
ceil = UnaryUfunc("ceil", "Rounds toward plus infinity.")
conj = UnaryUfunc("conj", "The complex conjugate.")
copysign = BinaryUfunc("copysign", "The magnitude of `x1` with the sign bit of `x2`.")
cos = UnaryUfunc("cos", "The cosine, of radians of any size.")
cosh = UnaryUfunc("cosh", "The hyperbolic cosine.")
divide = BinaryUfunc("divide", "`x1 / x2`. Unlike in NumPy, integers give the default float.")
equal = BinaryUfunc("equal", "`x1 == x2`.")
exp = UnaryUfunc("exp", "e to the power `x`.")
expm1 = UnaryUfunc("expm1", "`exp(x) - 1`, accurate near 0.")
floor = UnaryUfunc("floor", "Rounds toward minus infinity.")
floor_divide = BinaryUfunc("floor_divide", "`x1 // x2`. An integer divided by 0 gives 0.")
greater = BinaryUfunc("greater", "`x1 > x2`.")
greater_equal = BinaryUfunc("greater_equal", "`x1 >= x2`.")
hypot = BinaryUfunc("hypot", "`sqrt(x1**2 + x2**2)`, with no overflow on the way.")
isfinite = UnaryUfunc("isfinite", "Whether an element is neither infinite nor NaN.")
isinf = UnaryUfunc("isinf", "Whether an element, or either part of it, is infinite.")
isnan = UnaryUfunc("isnan", "Whether an element, or either part of it, is NaN.")
less = BinaryUfunc("less", "`x1 < x2`.")
less_equal = BinaryUfunc("less_equal", "`x1 <= x2`.")
log = UnaryUfunc("log", "The natural logarithm.")
log10 = UnaryUfunc("log10", "The base-10 logarithm.")
log1p = UnaryUfunc("log1p", "`log(1 + x)`, accurate near 0.")
log2 = UnaryUfunc("log2", "The base-2 logarithm.")
logaddexp = BinaryUfunc("logaddexp", "`log(exp(x1) + exp(x2))`, with no overflow on the way.")
logical_and = BinaryUfunc("logical_and", "Whether both are non-zero.")
logical_not = UnaryUfunc("logical_not", "Whether an element is zero.")
logical_or = BinaryUfunc("logical_or", "Whether either is non-zero.")
logical_xor = BinaryUfunc("logical_xor", "Whether exactly one is non-zero.")
maximum = BinaryUfunc("maximum", "The greater of the two; NaN if either is.")
minimum = BinaryUfunc("minimum", "The lesser of the two; NaN if either is.")
multiply = BinaryUfunc("multiply", "`x1 * x2`.")
negative = UnaryUfunc("negative", "`-x`.")
nextafter = BinaryUfunc("nextafter", "The float next to `x1` in the direction of `x2`.")
not_equal = BinaryUfunc("not_equal", "`x1 != x2`.")
positive = UnaryUfunc("positive", "A copy of `x`.")
pow = BinaryUfunc(
    "pow", "`x1 ** x2`. Negative integers in an array of exponents give the power rounded toward zero; NumPy raises."
)
reciprocal = UnaryUfunc("reciprocal", "`1 / x`. Unlike in NumPy, integers give the default float.")
remainder = BinaryUfunc("remainder", "`x1 % x2`, with the sign of `x2`.")
sign = UnaryUfunc("sign", "-1, 0, 1 or NaN; `x / abs(x)` for complex input.")
signbit = UnaryUfunc("signbit", "Whether the sign bit is set, as it is for -0.")
sin = UnaryUfunc("sin", "The sine, of radians of any size.")
sinh = UnaryUfunc("sinh", "The hyperbolic sine.")
sqrt = UnaryUfunc("sqrt", "The square root, correctly rounded for real input.")
square = UnaryUfunc("square", "`x * x`.")
subtract = BinaryUfunc("subtract", "`x1 - x2`.")
tan = UnaryUfunc("tan", "The tangent, of radians of any size.")
tanh = UnaryUfunc("tanh", "The hyperbolic tangent.")
trunc = UnaryUfunc("trunc", "Rounds toward zero.")


def clip(
    a: Any,
    min: Any = None,
    max: Any = None,
    out: Any = None,
    *,
    a_min: Any = None,
    a_max: Any = None,
    **options: Unpack[Options],
) -> Array:
    """Limits `a` to a range; NaN in any operand gives NaN. Unlike in NumPy, bounds of its own kind never widen `a`."""
    result = finished(rounding.clipped(a, _bound(min, a_min), _bound(max, a_max), promotes=False), out, **options)
    return wrap(result) if out is None else result


def promoting_clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
    **options: Unpack[Options],
) -> Array:
    """`numpy.clip`, whose result has the dtype that `a` and the bounds promote to."""
    result = finished(rounding.clipped(a, _bound(min, a_min), _bound(max, a_max), promotes=True), out, **options)
    return wrap(result) if out is None else result


def _bound(one: Any, other: Any) -> Any:
    if one is not None and other is not None:
        raise ValueError("a bound of clip was given twice, as `min` or `max` and as `a_min` or `a_max`")
    return other if one is None else one


def imag(val: Any) -> Array:
    """A view of the imaginary parts; zeros for real input."""
    return as_array(val).imag


def real(val: Any) -> Array:
    """A view of the real parts."""
    return as_array(val).real


def round(a: Any, decimals: int = 0, out: Any = None) -> Array:
    """Rounds to this many decimals, and halves to the even neighbour."""
    return delivered(rounding.rounded(value_of(a), decimals), out)
