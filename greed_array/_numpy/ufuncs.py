"""NumPy's ufuncs beyond the standard, and its other names for those of the standard."""

from typing import Any, Unpack

from .._array.array import Array, wrap
from .._array.ufunc import BinaryUfunc, Options, UnaryUfunc, ufunc
from .._core import dtypes
from .._core.dtypes import NUMBER_TYPES
from .._core.elementwise import apply, as_dtype, full
from .._core.ops import OPS
from .._core.values import Value
from .._ops.conversion import operands_for
from .._standard import elementwise

__all__ = [
    "absolute",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "bitwise_count",
    "bitwise_not",
    "cbrt",
    "conjugate",
    "deg2rad",
    "degrees",
    "divmod",
    "exp2",
    "fabs",
    "float_power",
    "fmax",
    "fmin",
    "fmod",
    "frexp",
    "gcd",
    "heaviside",
    "invert",
    "lcm",
    "ldexp",
    "left_shift",
    "logaddexp2",
    "mod",
    "modf",
    "power",
    "rad2deg",
    "radians",
    "right_shift",
    "rint",
    "true_divide",
    "ufunc",
]


def _dtype(operand: Any) -> Any:
    return type(operand) if type(operand) in NUMBER_TYPES else operand.dtype


def _divmod(a: Any, b: Any) -> tuple[Value, Value]:
    return apply(OPS["floor_divide"], a, b), apply(OPS["remainder"], a, b)


class _DoubleUfunc(BinaryUfunc):
    """Python's floats reach it unrounded, whatever the default float."""

    def __call__(self, x1: Any, x2: Any, /, out: Any = None, **options: Unpack[Options]) -> Array:  # type: ignore[override]
        a, b = (
            each if type(each) in NUMBER_TYPES else wrap(each) for each in operands_for((x1, x2), (), dtypes.float64)
        )
        return super().__call__(a, b, out, **options)


def _float_power(a: Any, b: Any) -> Value:
    wide = dtypes.complex128 if dtypes.common((_dtype(a), _dtype(b))).kind == "c" else dtypes.float64
    return apply(OPS["pow"], *[each if type(each) in NUMBER_TYPES else as_dtype(each, wide) for each in (a, b)])


def _frexp(x: Value) -> tuple[Value, Value]:
    return apply(OPS["frexp_fraction"], x), apply(OPS["frexp_exponent"], x)


def _ldexp(x: Any, exponent: Any) -> Value:
    if (kind := dtypes.common([_dtype(exponent)])).kind not in "biu":
        raise TypeError(f"the exponents of ldexp must be integers, not {kind}")
    if type(x) in NUMBER_TYPES:
        x = full(exponent.device, (), x, dtypes.floating(dtypes.default_for(type(x))))
    return apply(OPS["times_power_of_two"], x, exponent)


def _modf(x: Value) -> tuple[Value, Value]:
    x = as_dtype(x, dtypes.floating(x.dtype))
    # The fraction of an infinity is 0.
    fraction = apply(OPS["where"], apply(OPS["isinf"], x), 0, apply(OPS["subtract"], x, apply(OPS["trunc"], x)))
    return apply(OPS["copysign"], fraction, x), apply(OPS["trunc"], x)


bitwise_count = UnaryUfunc("bitwise_count", "How many bits are set in an integer's absolute value, as uint8.")
cbrt = UnaryUfunc("cbrt", "The real cube root.")
deg2rad = radians = UnaryUfunc("deg2rad", "Degrees as radians.")
divmod = ufunc("divmod", "`x1 // x2` and `x1 % x2`.", _divmod, nin=2, nout=2)
exp2 = UnaryUfunc("exp2", "2 to the power `x`.")
fabs = UnaryUfunc("fabs", "The absolute value of a real number, as a float.")
float_power = _DoubleUfunc("float_power", "`x1 ** x2` in double precision.", _float_power)
fmax = BinaryUfunc("fmax", "The greater of the two; NaN only if both are.")
fmin = BinaryUfunc("fmin", "The lesser of the two; NaN only if both are.")
fmod = BinaryUfunc("fmod", "The remainder of a division that rounds toward zero, with the sign of `x1`.")
frexp = ufunc("frexp", "The fraction, of a size from 0.5 up to 1, and the int32 exponent of two.", _frexp, nout=2)
gcd = BinaryUfunc("gcd", "The greatest common divisor of two integers' absolute values.")
heaviside = BinaryUfunc("heaviside", "0 where `x1` is negative, 1 where it is positive, and `x2` where it is 0.")
lcm = BinaryUfunc("lcm", "The least common multiple of two integers' absolute values.")
ldexp = BinaryUfunc("ldexp", "`x1 * 2**x2` for integers `x2`, correctly rounded.", _ldexp)
logaddexp2 = BinaryUfunc("logaddexp2", "`log2(2**x1 + 2**x2)`, with no overflow on the way.")
modf = ufunc("modf", "The fractional and the whole part, both with the sign of `x`.", _modf, nout=2)
rad2deg = degrees = UnaryUfunc("rad2deg", "Radians as degrees.")
rint = UnaryUfunc("rint", "Rounds to the nearest whole number, and halves to the even one. The result is floating.")

absolute = elementwise.abs
arccos, arccosh = elementwise.acos, elementwise.acosh
arcsin, arcsinh = elementwise.asin, elementwise.asinh
arctan, arctan2, arctanh = elementwise.atan, elementwise.atan2, elementwise.atanh
bitwise_not = invert = elementwise.bitwise_invert
conjugate = elementwise.conj
left_shift, right_shift = elementwise.bitwise_left_shift, elementwise.bitwise_right_shift
mod, power, true_divide = elementwise.remainder, elementwise.pow, elementwise.divide
