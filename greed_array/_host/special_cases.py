"""Elementwise functions for which NumPy's own differs from the standard, or from the GPU."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.values import HostArray


def _complex(re: HostArray, im: HostArray) -> HostArray:
    result = np.empty(np.broadcast_shapes(re.shape, im.shape), dtypes.complex_of(re.dtype))
    result.real, result.imag = re, im
    return result


def _integer_pow(base: HostArray, exponent: HostArray) -> Any:
    """NumPy refuses a negative exponent; a kernel cannot, so both round the true power toward zero."""
    negative = exponent < 0
    power = np.power(base, np.where(negative, exponent & 1, exponent))
    return np.where(negative & (np.abs(base) != 1), 0, power)


_REPLACEMENTS: dict[str, tuple[str, Callable[..., Any]]] = {
    "complex": ("f", _complex),
    "imag": ("biufc", lambda x: x.imag.copy()),
    "pow": ("i", _integer_pow),
    "real": ("biufc", lambda x: x.real.copy()),
    "round": ("biu", np.copy),
}


def replacement(name: str, kind: str) -> Callable[..., Any] | None:
    """Our version of an operation for a dtype kind, if NumPy's will not do."""
    kinds, function = _REPLACEMENTS.get(name, ("", None))
    return function if kind in kinds else None
