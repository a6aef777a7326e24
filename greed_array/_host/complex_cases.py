"""Complex functions for which NumPy's own differs from the standard, or loses accuracy that the GPU keeps."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.values import HostArray


def from_parts(re: Any, im: Any) -> HostArray:
    result = np.empty(np.broadcast_shapes(re.shape, im.shape), dtypes.complex_of(re.dtype))
    result.real, result.imag = re, im
    return result


def _ldexp(z: HostArray, exponent: Any) -> HostArray:
    return from_parts(np.ldexp(z.real, exponent), np.ldexp(z.imag, exponent))


def _exponent(z: HostArray) -> Any:
    return np.frexp(np.maximum(np.abs(z.real), np.abs(z.imag)))[1]


def _divide(a: HostArray, b: HostArray) -> Any:
    """NumPy's sums and reciprocal leave the range for operands near either end of it."""
    try:
        with np.errstate(over="raise", under="raise"):
            return np.divide(a, b)
    except FloatingPointError:
        info = np.finfo(a.dtype)
        margin = 2 * info.nmant + 2
        up, down = (
            np.select([each < info.minexp + margin, each > info.maxexp - 3], [margin, -3])
            for each in (_exponent(a), _exponent(b))
        )
        return _ldexp(np.divide(_ldexp(a, up), _ldexp(b, down)), down - up)


def _reciprocal(z: HostArray) -> Any:
    return _divide(np.ones((), z.dtype), z)


def _sign(z: HostArray) -> Any:
    """NumPy's modulus may overflow, and it lets infinity win over NaN."""
    return np.where(np.isnan(z), complex(np.nan, np.nan), np.sign(_ldexp(z, -_exponent(z))))


def _expm1(z: HostArray) -> Any:
    """NumPy's makes NaN of infinity times zero, and keeps the sign of a real -0."""
    return np.where(np.abs(z.real) < 1, from_parts(np.expm1(z).real + 0, np.exp(z).imag), np.exp(z) - 1)


def _log1p(z: HostArray) -> Any:
    """NumPy adds 1 first, which loses a small real part."""
    x, y = z.real, z.imag
    shifted = np.log(from_parts(1 + x, y))
    small = (x > -0.5) & (np.abs(z) < 2)
    return from_parts(np.where(small, np.log1p(x * (2 + x) + y * y) / 2, shifted.real), shifted.imag)


def _tanh(z: HostArray) -> Any:
    """At infinity, C gives the zero the sign of sin(2y), and the standard that of y. Old C libraries lose a real 0."""
    result = np.tanh(z)
    re = np.where(z.real == 0, z.real, result.real)
    return from_parts(re, np.where(np.isinf(z.real), np.copysign(0, z.imag), result.imag))


def _tan(z: HostArray) -> Any:
    turned = _tanh(from_parts(-z.imag, z.real))
    return from_parts(turned.imag, -turned.real)


def _pow(base: HostArray, exponent: HostArray) -> Any:
    """NumPy multiplies out an integer power even where the products leave the range."""
    result = np.power(base, exponent)
    if np.isfinite(result).all() and result.all():
        return result
    lost = (~np.isfinite(result) | (result == 0)) & np.isfinite(base) & (base != 0)
    return np.where(lost, np.exp(exponent * np.log(base)), result)


REPLACEMENTS: dict[str, Callable[..., Any]] = {
    "divide": _divide,
    "expm1": _expm1,
    "log1p": _log1p,
    "pow": _pow,
    "reciprocal": _reciprocal,
    "sign": _sign,
    "tan": _tan,
    "tanh": _tanh,
}
