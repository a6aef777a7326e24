"""Elementwise functions for which NumPy's own differs from the standard, or from the GPU."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.dtypes import DType
from .._core.values import HostArray
from . import complex_cases


def _integer_pow(base: HostArray, exponent: HostArray) -> Any:
    """NumPy refuses a negative exponent; a kernel cannot, so both round the true power toward zero."""
    negative = exponent < 0
    power = np.power(base, np.where(negative, exponent & 1, exponent))
    return np.where(negative & (np.abs(base) != 1), 0, power)


def _real_pow(base: HostArray, exponent: HostArray) -> Any:
    """For a broadcast exponent of 0.5 NumPy takes a square root, which differs from the power at -0 and -inf."""
    halves = exponent == 0.5
    if halves.any():
        base = np.where(halves & ((base == 0) | np.isinf(base)), np.abs(base), base)
    return np.power(base, exponent)


def _real_floor_divide(a: HostArray, b: HostArray) -> Any:
    """With an infinite operand the standard asks for the plain quotient, where NumPy gives NaN or -1."""
    infinite = np.isinf(a) | np.isinf(b)
    floored = np.floor_divide(a, b)
    return np.where(infinite, a / b, floored) if infinite.any() else floored


def _through_double(function: np.ufunc) -> Callable[[HostArray], Any]:
    """NumPy's float32 exp and log err by more than the 2 ulp that we promise."""
    return lambda x: function(x, dtype=np.float64).astype(x.dtype, copy=False)


def truncated(x: HostArray, dtype: DType) -> HostArray:
    """Floats as integers. Out of range NumPy's result depends on the processor, so this follows convert.wgsl."""
    width = max(dtype.itemsize, 4)
    half = 2.0 ** (8 * width - 1)
    # As Python floats, because float16 does not hold the limits.
    if not x.size or (float(x.min()) > (-1 if dtype.kind == "u" else -half) and float(x.max()) < half):
        return (x if width == dtype.itemsize else x.astype(np.int32)).astype(dtype, order="C")
    x = x.astype(np.float64)
    signed = np.where(np.abs(x) < half, x, -half).astype(f"i{width}").astype(dtype, order="C")
    if dtype.kind == "i" or width != dtype.itemsize:
        return signed
    return np.asarray(np.where(x < 0, signed, np.where((x >= 0) & (x < 2 * half), x, 0).astype(dtype)), order="C")


def _scaled(x: HostArray, count: HostArray) -> Any:
    return np.ldexp(x, np.clip(count, -4096, 4096).astype(np.int32))


_Table = dict[str, Callable[..., Any]]
_PARTS: _Table = {"imag": lambda x: x.imag.copy(), "real": lambda x: x.real.copy()}
_UNSIGNED: _Table = _PARTS | {"round": np.copy}
_REAL: _Table = {
    "complex": complex_cases.from_parts,
    "exp": _through_double(np.exp),
    "floor_divide": _real_floor_divide,
    "frexp_exponent": lambda x: np.frexp(x)[1],
    "frexp_fraction": lambda x: np.frexp(x)[0],
    "log": _through_double(np.log),
    "pow": _real_pow,
    "times_power_of_two": _scaled,
}
_REPLACEMENTS: dict[str, _Table] = {
    "b": _UNSIGNED,
    "u": _UNSIGNED,
    "i": _UNSIGNED | {"pow": _integer_pow},
    "f": _PARTS | _REAL,
    "c": _PARTS | complex_cases.REPLACEMENTS,
}


def replacement(name: str, kind: str) -> Callable[..., Any] | None:
    """Our version of an operation for a dtype kind, if NumPy's will not do."""
    return _REPLACEMENTS[kind].get(name)
