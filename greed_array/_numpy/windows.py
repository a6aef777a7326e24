"""NumPy's window functions. They are computed in double precision, and rounded to the default float."""

import math
from collections.abc import Callable

from .._array.array import Array
from .._core import dtypes
from .._standard.creation import arange, ones
from .._standard.elementwise import cos, sqrt
from .mathematics import i0
from .operands import DeviceLike, beside, cast

__all__ = ["bartlett", "blackman", "hamming", "hanning", "kaiser"]


def _window(length: float, device: DeviceLike, height: Callable[[Array], Array]) -> Array:
    """`height` at evenly spaced points from -1 to 1."""
    length = float(length)
    if length <= 1:
        return ones(int(length == 1), device=device)
    points = arange(1 - length, length, 2, dtype=dtypes.float64, device=device) / (length - 1)
    return cast(height(points), dtypes.default_for(float))


def bartlett(M: int, *, device: DeviceLike = None) -> Array:
    """The triangular window of `M` points."""
    return _window(M, device, lambda t: 1 - abs(t))


def blackman(M: int, *, device: DeviceLike = None) -> Array:
    """The Blackman window of `M` points."""
    return _window(M, device, lambda t: 0.42 + 0.5 * cos(math.pi * t) + 0.08 * cos(2 * math.pi * t))


def hamming(M: int, *, device: DeviceLike = None) -> Array:
    """The Hamming window of `M` points."""
    return _window(M, device, lambda t: 0.54 + 0.46 * cos(math.pi * t))


def hanning(M: int, *, device: DeviceLike = None) -> Array:
    """The Hann window of `M` points."""
    return _window(M, device, lambda t: 0.5 + 0.5 * cos(math.pi * t))


def kaiser(M: int, beta: float, *, device: DeviceLike = None) -> Array:
    """The Kaiser window of `M` points, which narrows as `beta` grows."""
    return _window(M, device, lambda t: i0(float(beta) * sqrt(1 - t**2)) / i0(beside(t, beta, t.dtype)))
