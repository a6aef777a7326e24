"""NumPy's logic functions: comparisons of whole arrays or within a tolerance, and tests of kinds of number."""

from math import inf
from typing import Any

import numpy as np

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes
from .._core.elementwise import as_dtype
from .._ops.comparing import comparison_dtype, exact_operands
from .._ops.conversion import arrays_in
from .._standard import utility
from .._standard.creation import zeros_like
from .._standard.elementwise import isfinite, isnan
from .operands import ArrayLike

__all__ = [
    "allclose",
    "array_equal",
    "array_equiv",
    "isclose",
    "iscomplex",
    "iscomplexobj",
    "isneginf",
    "isposinf",
    "isreal",
    "isrealobj",
    "isscalar",
    "iterable",
]

# These ask about Python objects, and read no element.
isscalar, iterable = np.isscalar, np.iterable


def isclose(
    a: ArrayLike, b: ArrayLike, rtol: ArrayLike = 1e-05, atol: ArrayLike = 1e-08, equal_nan: bool = False
) -> Array:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`. An infinity is close only to itself."""
    values = exact_operands(a, b)
    dtype = comparison_dtype(*values)
    x, y = (wrap(as_dtype(value, dtype if dtype.kind in "fc" else dtypes.float64)) for value in values)
    close: Array = ((abs(x - y) <= abs(y) * rtol + atol) & isfinite(y)) | (x == y)
    return close | (isnan(x) & isnan(y)) if equal_nan else close


def allclose(
    a: ArrayLike, b: ArrayLike, rtol: ArrayLike = 1e-05, atol: ArrayLike = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere. Waits for the device."""
    return bool(utility.all(isclose(a, b, rtol, atol, equal_nan)))


def _comparable(a1: ArrayLike, a2: ArrayLike) -> list[Array]:
    values = exact_operands(a1, a2)
    # `==` compares any two integer dtypes exactly.
    is_exact = all(value.dtype.kind in "iu" for value in values)
    return [wrap(value if is_exact else as_dtype(value, comparison_dtype(*values))) for value in values]


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    """Whether the shapes and all elements are equal. Waits for the device."""
    x, y = _comparable(a1, a2)
    return x.shape == y.shape and bool(utility.all((x == y) | (isnan(x) & isnan(y)) if equal_nan else x == y))


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    """Whether the shapes broadcast and all elements are then equal. Waits for the device."""
    x, y = _comparable(a1, a2)
    agree = all(m == n or 1 in (m, n) for m, n in zip(x.shape[::-1], y.shape[::-1]))
    return agree and bool(utility.all(x == y))


def iscomplex(x: ArrayLike) -> Array:
    """Whether each element has an imaginary part other than zero."""
    z = as_array(x)
    return z.imag != 0 if z.dtype.kind == "c" else zeros_like(z, dtype=dtypes.bool_)


def isreal(x: ArrayLike) -> Array:
    """Whether each element's imaginary part is zero."""
    return ~iscomplex(x)


def iscomplexobj(x: Any) -> bool:
    """Whether the dtype is complex, whatever the elements."""
    holds_arrays = isinstance(x, list | tuple) and next(arrays_in(x), None) is not None
    return as_array(x).dtype.kind == "c" if holds_arrays or isinstance(x, Array) else np.iscomplexobj(x)


def isrealobj(x: Any) -> bool:
    """Whether the dtype is not complex, whatever the elements."""
    return not iscomplexobj(x)


def _equals_infinity(x: ArrayLike, infinity: float, out: Array | None) -> Array:
    real = as_array(x)
    if real.dtype.kind == "c":
        raise TypeError(f"This operation is not supported for {real.dtype} values because it would be ambiguous")
    return delivered(real == infinity, out)


def isposinf(x: ArrayLike, out: Array | None = None) -> Array:
    """Whether each element is positive infinity."""
    return _equals_infinity(x, inf, out)


def isneginf(x: ArrayLike, out: Array | None = None) -> Array:
    """Whether each element is negative infinity."""
    return _equals_infinity(x, -inf, out)
