"""What the functions that work along one axis of a signal share."""

from collections.abc import Collection
from math import prod
from typing import Any

import numpy as np

from ..._array.array import Array
from ..._core.values import HostArray
from ..._numpy.padding import pad
from ..._standard.manipulation import reshape

# SciPy's ways of extending a signal, as `pad` knows them.
_EXTENSIONS: dict[str, dict[str, Any]] = {
    "even": {"mode": "reflect"},
    "odd": {"mode": "reflect", "reflect_type": "odd"},
    "constant": {"mode": "edge"},
    "zeros": {},
}


def chosen(name: str, option: Any, options: Collection[str | None]) -> Any:
    """One of `options`, which may have been given in any letter case."""
    found = option.lower() if isinstance(option, str) else option
    if not isinstance(found, str | None) or found not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {option!r}")
    return found


def on_host(numbers: Any, name: str) -> HostArray:
    """A filter's coefficients or a window, which the host plans with."""
    array = np.from_dlpack(numbers, device="cpu") if isinstance(numbers, Array) else np.asarray(numbers)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"{name} must hold numbers, not {array.dtype}")
    return array


def as_lines(x: Array, axis: int) -> Array:
    """Indexed (outer, position along `axis`, inner)."""
    return reshape(x, (prod(x.shape[:axis]), x.shape[axis], prod(x.shape[axis + 1 :])))


def padded(x: Array, axis: int, before: int, after: int, **options: Any) -> Array:
    widths = [(0, 0)] * x.ndim
    widths[axis] = (before, after)
    return pad(x, widths, **options) if before or after else x


def extended(x: Array, axis: int, width: int, kind: str) -> Array:
    """With `width` more samples at each end."""
    if kind in ("even", "odd") and width >= x.shape[axis]:
        raise ValueError(f"the extension length ({width}) must be less than the signal's ({x.shape[axis]})")
    return padded(x, axis, width, width, **_EXTENSIONS[kind])
