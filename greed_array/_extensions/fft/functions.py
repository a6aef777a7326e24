"""The Fourier transforms, with NumPy's arguments. Real input is taken everywhere; integers become the default float."""

import operator
from collections.abc import Sequence
from typing import Any

from ..._array.array import Array, wrap
from ..._array.outputs import delivered
from ..._core import dtypes, layout
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._core.elementwise import apply, as_dtype, convert, ramp
from ..._core.ops import OPS
from ..._core.values import Value
from ..._ops.conversion import value_of
from ..._ops.devices import resolve_device
from ..._standard.manipulation import roll
from .transforming import Norm, along_axes, along_axis

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Sizes = Sequence[int] | None


def fft(a: Any, n: int | None = None, axis: int = -1, norm: Norm = "backward", out: Any = None) -> Array:
    """The transform along `axis`, after cutting or padding it with zeros to length `n`."""
    return delivered(along_axis(value_of(a), "complex", n, axis, norm, inverse=False), out)


def ifft(a: Any, n: int | None = None, axis: int = -1, norm: Norm = "backward", out: Any = None) -> Array:
    """The inverse of `fft`."""
    return delivered(along_axis(value_of(a), "complex", n, axis, norm, inverse=True), out)


def fftn(a: Any, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward", out: Any = None) -> Array:
    """The transform along each of `axes`, at the lengths `s`. By default, all axes or the last `len(s)`."""
    return delivered(along_axes(value_of(a), "complex", s, axes, norm, inverse=False), out)


def ifftn(a: Any, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward", out: Any = None) -> Array:
    """The inverse of `fftn`."""
    return delivered(along_axes(value_of(a), "complex", s, axes, norm, inverse=True), out)


def rfft(a: Any, n: int | None = None, axis: int = -1, norm: Norm = "backward", out: Any = None) -> Array:
    """The first `n // 2 + 1` terms of the transform of real input. The rest are their conjugates."""
    return delivered(along_axis(value_of(a), "from_real", n, axis, norm, inverse=False), out)


def irfft(a: Any, n: int | None = None, axis: int = -1, norm: Norm = "backward", out: Any = None) -> Array:
    """The inverse of `rfft`, of length `n`. By default that is even: twice the number of terms, less 2."""
    return delivered(along_axis(value_of(a), "to_real", n, axis, norm, inverse=True), out)


def rfftn(a: Any, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward", out: Any = None) -> Array:
    """`rfft` along the last of `axes`, and `fft` along the others."""
    return delivered(along_axes(value_of(a), "from_real", s, axes, norm, inverse=False), out)


def irfftn(a: Any, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward", out: Any = None) -> Array:
    """The inverse of `rfftn`. `s` gives the lengths of the result."""
    return delivered(along_axes(value_of(a), "to_real", s, axes, norm, inverse=True), out)


def fft2(a: Any, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = "backward", out: Any = None) -> Array:
    """`fftn` over the last two axes by default."""
    return fftn(a, s, axes, norm, out)


def ifft2(a: Any, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = "backward", out: Any = None) -> Array:
    """`ifftn` over the last two axes by default."""
    return ifftn(a, s, axes, norm, out)


def rfft2(a: Any, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = "backward", out: Any = None) -> Array:
    """`rfftn` over the last two axes by default."""
    return rfftn(a, s, axes, norm, out)


def irfft2(a: Any, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = "backward", out: Any = None) -> Array:
    """`irfftn` over the last two axes by default."""
    return irfftn(a, s, axes, norm, out)


def hfft(a: Any, n: int | None = None, axis: int = -1, norm: Norm = "backward", out: Any = None) -> Array:
    """The real transform, of length `n`, of a Hermitian sequence whose first half is `a`."""
    return delivered(along_axis(_conjugated(value_of(a)), "to_real", n, axis, norm, inverse=False), out)


def ihfft(a: Any, n: int | None = None, axis: int = -1, norm: Norm = "backward", out: Any = None) -> Array:
    """The inverse of `hfft`."""
    return delivered(_conjugated(along_axis(value_of(a), "from_real", n, axis, norm, inverse=True)), out)


def fftfreq(n: int, d: float = 1.0, device: Device | str | None = None, *, dtype: DType | None = None) -> Array:
    """The frequency of each term of `fft`, for samples `d` apart. Unlike in NumPy, the dtype is the default float."""
    n = _sample_count(n)
    terms = ramp(resolve_device(device), (n,), (1,))
    signed = apply(OPS["where"], apply(OPS["less"], terms, (n + 1) // 2), terms, apply(OPS["subtract"], terms, n))
    return _frequencies(signed, n * float(d), dtype)


def rfftfreq(n: int, d: float = 1.0, device: Device | str | None = None, *, dtype: DType | None = None) -> Array:
    """The frequency of each term of `rfft`, for samples `d` apart. Unlike in NumPy, the dtype is the default float."""
    n = _sample_count(n)
    return _frequencies(ramp(resolve_device(device), (n // 2 + 1,), (1,)), n * float(d), dtype)


def fftshift(x: Any, axes: int | Sequence[int] | None = None) -> Array:
    """Moves the zero frequency to the middle of each of `axes`, or of all axes."""
    return _shifted(value_of(x), axes, 1)


def ifftshift(x: Any, axes: int | Sequence[int] | None = None) -> Array:
    """The inverse of `fftshift`."""
    return _shifted(value_of(x), axes, -1)


def _conjugated(value: Value) -> Value:
    return apply(OPS["conj"], value) if value.dtype.kind == "c" else value


def _sample_count(n: int) -> int:
    if not hasattr(n, "__index__") or operator.index(n) < 0:
        raise ValueError(f"n should be a positive integer, not {n!r}")
    return operator.index(n)


def _frequencies(terms: Value, duration: float, dtype: DType | None) -> Array:
    dtype = dtypes.default_for(float) if dtype is None else dtypes.canonical(dtype)
    if dtype.kind != "f":
        raise ValueError(f"frequencies need a real floating dtype, not {dtype}")
    return wrap(as_dtype(apply(OPS["multiply"], convert(terms, dtypes.float64), 1 / duration), dtype))


def _shifted(value: Value, axes: int | Sequence[int] | None, direction: int) -> Array:
    shape = value.shape
    chosen = tuple(range(len(shape))) if axes is None else layout.as_integers(axes)
    shifts = tuple(direction * (shape[layout.as_axis(axis, len(shape))] // 2) for axis in chosen)
    return roll(wrap(value), shifts, axis=chosen)
