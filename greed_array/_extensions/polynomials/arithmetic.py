"""Arithmetic and calculus on coefficients, and a polynomial's values."""

import operator

from ..._array.arguments import as_array, as_arrays
from ..._array.array import Array
from ..._core import dtypes
from ..._numpy.convolution import convolve
from ..._numpy.operands import ArrayLike, cast, in_common_dtype, positions
from ..._numpy.padding import pad
from ..._numpy.shapes import with_axes
from ..._standard.creation import zeros, zeros_like
from ..._standard.manipulation import concat


def coefficients(p: Array) -> Array:
    if p.ndim > 1:
        raise ValueError(f"a polynomial's coefficients have one dimension, not shape {p.shape}")
    return with_axes(p, 1)


def _of_one_degree(a1: ArrayLike, a2: ArrayLike) -> list[Array]:
    parts = [with_axes(each, 1) for each in as_arrays(a1, a2)]
    length = max(map(len, parts))
    return [each if len(each) == length else pad(each, {0: (length - len(each), 0)}) for each in parts]


def _from_first(p: Array, significant: Array) -> Array:
    """`p` from its first significant coefficient on, or else its last one alone. Waits for the device."""
    if not p.size:
        return zeros(1, dtype=p.dtype, device=p.device)
    return p[int((significant | (positions(p.device, p.size) == p.size - 1)).argmax()) :]


def polyadd(a1: ArrayLike, a2: ArrayLike) -> Array:
    """The sum of two polynomials."""
    first, second = _of_one_degree(a1, a2)
    return first + second


def polysub(a1: ArrayLike, a2: ArrayLike) -> Array:
    """The difference of two polynomials."""
    first, second = _of_one_degree(a1, a2)
    return first - second


def polymul(a1: ArrayLike, a2: ArrayLike) -> Array:
    """The product of two polynomials. Waits for the device, to drop their leading zeros."""
    first, second = map(coefficients, as_arrays(a1, a2))
    return convolve(_from_first(first, first != 0), _from_first(second, second != 0))


def polydiv(u: ArrayLike, v: ArrayLike) -> tuple[Array, Array]:
    """The quotient and the remainder of two polynomials. Waits, to drop the remainder's leading zeros."""
    rest, divisor = (coefficients(each * 1.0) for each in in_common_dtype((u, v)))
    steps = rest.size - divisor.size + 1
    quotient = zeros(max(steps, 1), dtype=rest.dtype, device=rest.device)
    for step in range(steps):
        quotient[step] = rest[step] / divisor[0]
        rest[step : step + divisor.size] -= quotient[step] * divisor
    rest[: max(steps, 0)] = 0
    return quotient, _from_first(rest, ~(abs(rest) <= 1e-8))


def _order(m: int) -> int:
    if operator.index(m) < 0:
        raise ValueError(f"the order must not be negative, but is {m}")
    return operator.index(m)


def _powers(p: Array, lowest: int) -> Array:
    return cast(p.size - 1 + lowest - positions(p.device, p.size), dtypes.int64)


def polyder(p: ArrayLike, m: int = 1) -> Array:
    """The `m`-th derivative of a polynomial."""
    result = coefficients(as_array(p))
    for _ in range(min(_order(m), result.size)):
        result = result[:-1] * _powers(result[:-1], 1)
    return result


def polyint(p: ArrayLike, m: int = 1, k: ArrayLike | None = None) -> Array:
    """The `m`-th antiderivative of a polynomial. `k` is one constant of integration, or one for each in turn."""
    result, constants = map(coefficients, as_arrays(p, 0 if k is None else k))
    if constants.size != 1 and constants.size < _order(m):
        raise ValueError("k must be a scalar or a rank-1 array of length 1 or >m.")
    for step in range(_order(m)):
        result = concat([result / _powers(result, 1), constants[step % constants.size, None]])
    return result


def polyval(p: ArrayLike, x: ArrayLike) -> Array:
    """The polynomial's values at `x`, by Horner's rule. Further axes of `p` broadcast with those of `x`."""
    factors, points = as_arrays(p, x)
    result = zeros_like(points)
    for index in range(len(factors)):
        result = result * points + factors[index, ...]
    return result
