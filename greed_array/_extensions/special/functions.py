"""The elementwise special functions. As in SciPy, an integer array counts as an array of the default float."""

from typing import Any

from ..._array.array import Array, wrap
from ..._core import dtypes
from ..._core.elementwise import apply, as_dtype
from ..._ops.conversion import operands_of
from .table import SPECIAL_OPS

__all__ = [
    "betainc",
    "betaincc",
    "betaln",
    "chdtrc",
    "digamma",
    "entr",
    "erf",
    "erfc",
    "erfinv",
    "expit",
    "gamma",
    "gammainc",
    "gammaincc",
    "gammaln",
    "i0",
    "i0e",
    "i1",
    "i1e",
    "log_ndtr",
    "logit",
    "ndtr",
    "ndtri",
    "psi",
    "rel_entr",
    "stdtr",
    "xlog1py",
    "xlogy",
]


def _special(name: str, *objects: Any) -> Array:
    operands = operands_of(*objects)
    kinds = [getattr(each, "dtype", dtypes.bool_).kind for each in operands]
    if "i" in kinds or "u" in kinds:
        # Integers go straight to the result's precision.
        dtype = dtypes.common([dtypes.default_for(float), *(getattr(each, "dtype", type(each)) for each in operands)])
        operands = [as_dtype(each, dtype) if kind in "iu" else each for each, kind in zip(operands, kinds)]
    return wrap(apply(SPECIAL_OPS[name], *operands))


def betainc(a: Array | float, b: Array | float, x: Array | float, /) -> Array:
    """The regularised incomplete beta function: the beta distribution's probability below `x`."""
    return _special("betainc", a, b, x)


def betaincc(a: Array | float, b: Array | float, x: Array | float, /) -> Array:
    """`1 - betainc(a, b, x)`, accurate where that is tiny."""
    return _special("betaincc", a, b, x)


def betaln(a: Array | float, b: Array | float, /) -> Array:
    """The logarithm of the beta function's absolute value."""
    return _special("betaln", a, b)


def chdtrc(df: Array | float, x: Array | float, /) -> Array:
    """The chi-squared distribution's probability above `x`."""
    return _special("chdtrc", df, x)


def digamma(x: Array | float, /) -> Array:
    """The derivative of `gammaln`."""
    return _special("digamma", x)


def entr(x: Array | float, /) -> Array:
    """`-x * log(x)`; 0 at 0, and -inf for negative `x`."""
    return _special("entr", x)


def erf(x: Array | float, /) -> Array:
    """The error function."""
    return _special("erf", x)


def erfc(x: Array | float, /) -> Array:
    """`1 - erf(x)`, accurate where that is tiny."""
    return _special("erfc", x)


def erfinv(y: Array | float, /) -> Array:
    """The inverse of `erf`."""
    return _special("erfinv", y)


def expit(x: Array | float, /) -> Array:
    """The logistic sigmoid, `1 / (1 + exp(-x))`."""
    return _special("expit", x)


def gamma(x: Array | float, /) -> Array:
    """The gamma function; NaN at negative integers."""
    return _special("gamma", x)


def gammainc(a: Array | float, x: Array | float, /) -> Array:
    """The regularised lower incomplete gamma function: the gamma distribution's probability below `x`."""
    return _special("gammainc", a, x)


def gammaincc(a: Array | float, x: Array | float, /) -> Array:
    """`1 - gammainc(a, x)`, accurate where that is tiny."""
    return _special("gammaincc", a, x)


def gammaln(x: Array | float, /) -> Array:
    """The logarithm of the gamma function's absolute value."""
    return _special("gammaln", x)


def i0(x: Array | float, /) -> Array:
    """The modified Bessel function of the first kind and order 0."""
    return _special("i0", x)


def i0e(x: Array | float, /) -> Array:
    """`exp(-abs(x)) * i0(x)`, which does not overflow."""
    return _special("i0e", x)


def i1(x: Array | float, /) -> Array:
    """The modified Bessel function of the first kind and order 1."""
    return _special("i1", x)


def i1e(x: Array | float, /) -> Array:
    """`exp(-abs(x)) * i1(x)`, which does not overflow."""
    return _special("i1e", x)


def log_ndtr(x: Array | float, /) -> Array:
    """The logarithm of `ndtr`, accurate in both tails."""
    return _special("log_ndtr", x)


def logit(p: Array | float, /) -> Array:
    """`log(p / (1 - p))`, the inverse of `expit`."""
    return _special("logit", p)


def ndtr(x: Array | float, /) -> Array:
    """The standard normal distribution's probability below `x`."""
    return _special("ndtr", x)


def ndtri(p: Array | float, /) -> Array:
    """The inverse of `ndtr`."""
    return _special("ndtri", p)


def rel_entr(x: Array | float, y: Array | float, /) -> Array:
    """`x * log(x / y)`; 0 where `x` is 0 and `y` is not negative, and inf elsewhere outside the domain."""
    return _special("rel_entr", x, y)


def stdtr(df: Array | float, t: Array | float, /) -> Array:
    """Student's t distribution's probability below `t`."""
    return _special("stdtr", df, t)


def xlog1py(x: Array | complex, y: Array | complex, /) -> Array:
    """`x * log1p(y)`, but 0 where `x` is 0 and `y` is not NaN."""
    return _special("xlog1py", x, y)


def xlogy(x: Array | complex, y: Array | complex, /) -> Array:
    """`x * log(y)`, but 0 where `x` is 0 and `y` is not NaN."""
    return _special("xlogy", x, y)


psi = digamma
