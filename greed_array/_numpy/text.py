"""NumPy's routines that spell numbers and arrays out. Each is one call to NumPy's, which works on the host."""

from typing import Any

import numpy as np

from .._array.array import Array
from .files import downloaded, on_host
from .operands import ArrayLike

__all__ = [
    "array2string",
    "array_repr",
    "array_str",
    "base_repr",
    "binary_repr",
    "format_float_positional",
    "format_float_scientific",
    "get_printoptions",
    "printoptions",
    "set_printoptions",
]

# Our arrays print by NumPy's own options.
get_printoptions, printoptions, set_printoptions = np.get_printoptions, np.printoptions, np.set_printoptions


def _scalar(number: Any) -> Any:
    """A 0-d array as NumPy's scalar, which keeps its precision."""
    return downloaded(number)[()] if isinstance(number, Array) else number


def array2string(a: ArrayLike, *args: Any, **options: Any) -> str:
    """The elements as text, formatted on the host by `numpy.array2string` with any of its arguments."""
    return str(on_host(np.array2string, a, *args, **options))


def array_repr(
    arr: ArrayLike, max_line_width: int | None = None, precision: int | None = None, suppress_small: bool | None = None
) -> str:
    """NumPy's `repr` of a copy on the host."""
    return str(on_host(np.array_repr, arr, max_line_width, precision, suppress_small))


def array_str(
    a: ArrayLike, max_line_width: int | None = None, precision: int | None = None, suppress_small: bool | None = None
) -> str:
    """NumPy's `str` of a copy on the host."""
    return str(on_host(np.array_str, a, max_line_width, precision, suppress_small))


def base_repr(number: Any, base: int = 2, padding: int = 0) -> str:
    """An integer's digits in any base up to 36."""
    return np.base_repr(_scalar(number), base, padding)


def binary_repr(num: Any, width: int | None = None) -> str:
    """An integer's binary digits; with a `width`, a negative one's are its two's complement."""
    return np.binary_repr(_scalar(num), width)


def format_float_positional(x: Any, *args: Any, **options: Any) -> str:
    """One number with no exponent, by `numpy.format_float_positional` with any of its arguments."""
    return np.format_float_positional(_scalar(x), *args, **options)


def format_float_scientific(x: Any, *args: Any, **options: Any) -> str:
    """One number with an exponent, by `numpy.format_float_scientific` with any of its arguments."""
    return np.format_float_scientific(_scalar(x), *args, **options)
