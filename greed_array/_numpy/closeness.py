"""Comparisons of whole arrays, and comparisons within a tolerance."""

from .._array.array import Array, wrap
from .._core import dtypes
from .._core.elementwise import as_dtype
from .._ops.comparing import comparison_dtype, exact_operands
from .._standard import utility
from .._standard.elementwise import isfinite, isnan


def isclose(
    a: Array | complex,
    b: Array | complex,
    rtol: Array | float = 1e-05,
    atol: Array | float = 1e-08,
    equal_nan: bool = False,
) -> Array:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`. An infinity is close only to itself."""
    values = exact_operands(a, b)
    dtype = comparison_dtype(*values)
    x, y = (wrap(as_dtype(value, dtype if dtype.kind in "fc" else dtypes.float64)) for value in values)
    close = ((abs(x - y) <= abs(y) * rtol + atol) & isfinite(y)) | (x == y)
    return close | (isnan(x) & isnan(y)) if equal_nan else close


def allclose(
    a: Array | complex,
    b: Array | complex,
    rtol: Array | float = 1e-05,
    atol: Array | float = 1e-08,
    equal_nan: bool = False,
) -> bool:
    """Whether `isclose` holds everywhere. Waits for the device."""
    return bool(utility.all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1: Array | complex, a2: Array | complex, equal_nan: bool = False) -> bool:
    """Whether the shapes and all elements are equal. Waits for the device."""
    values = exact_operands(a1, a2)
    if values[0].shape != values[1].shape:
        return False
    # `==` compares any two integer dtypes exactly.
    is_exact = all(value.dtype.kind in "iu" for value in values)
    x, y = (wrap(value if is_exact else as_dtype(value, comparison_dtype(*values))) for value in values)
    return bool(utility.all((x == y) | (isnan(x) & isnan(y)) if equal_nan else x == y))
