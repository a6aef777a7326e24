"""Cosine and sine transforms, with the names and arguments of `scipy.fft`. Each is a real Fourier transform."""

import operator
from collections.abc import Sequence
from math import pi, sqrt
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike

from ..._array.arguments import as_array
from ..._array.array import Array
from ..._core import dtypes, layout
from ..._numpy.padding import pad
from ..._standard.creation import arange, empty, zeros_like
from ..._standard.data_types import astype
from ..._standard.elementwise import cos, imag, real, sin
from ..._standard.manipulation import concat, flip, reshape
from ..._standard.searching import where
from .functions import irfft, rfft
from .transforming import Norm, checked_norm, scale_of

__all__ = ["dct", "dctn", "dst", "dstn", "idct", "idctn", "idst", "idstn"]

Type: TypeAlias = Literal[1, 2, 3, 4]
Integers: TypeAlias = int | Sequence[int] | None


def dct(
    x: ArrayLike,
    type: Type = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The discrete cosine transform along `axis`, after cutting or padding it with zeros to length `n`.

    `overwrite_x` and `workers` are hints, which a GPU has no use for. Integers take the default float.
    """
    signal = as_array(x)
    return _transformed(signal, _step(signal, n, axis), type, norm, orthogonalize, sine=False, inverse=False)


def idct(
    x: ArrayLike,
    type: Type = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of `dct`."""
    signal = as_array(x)
    return _transformed(signal, _step(signal, n, axis), type, norm, orthogonalize, sine=False, inverse=True)


def dst(
    x: ArrayLike,
    type: Type = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The discrete sine transform along `axis`, with the arguments of `dct`."""
    signal = as_array(x)
    return _transformed(signal, _step(signal, n, axis), type, norm, orthogonalize, sine=True, inverse=False)


def idst(
    x: ArrayLike,
    type: Type = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of `dst`."""
    signal = as_array(x)
    return _transformed(signal, _step(signal, n, axis), type, norm, orthogonalize, sine=True, inverse=True)


def dctn(
    x: ArrayLike,
    type: Type = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """`dct` along each of `axes`, at the lengths `s`. By default, all axes or the last `len(s)`."""
    signal = as_array(x)
    return _transformed(signal, _steps(signal, s, axes), type, norm, orthogonalize, sine=False, inverse=False)


def idctn(
    x: ArrayLike,
    type: Type = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of `dctn`."""
    signal = as_array(x)
    return _transformed(signal, _steps(signal, s, axes), type, norm, orthogonalize, sine=False, inverse=True)


def dstn(
    x: ArrayLike,
    type: Type = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """`dst` along each of `axes`, with the arguments of `dctn`."""
    signal = as_array(x)
    return _transformed(signal, _steps(signal, s, axes), type, norm, orthogonalize, sine=True, inverse=False)


def idstn(
    x: ArrayLike,
    type: Type = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of `dstn`."""
    signal = as_array(x)
    return _transformed(signal, _steps(signal, s, axes), type, norm, orthogonalize, sine=True, inverse=True)


def along(x: Array, axis: int, start: int | None, stop: int | None = None, step: int | None = None) -> Array:
    """A slice of one axis, which is not negative."""
    return x[(*[slice(None)] * axis, slice(start, stop, step))]


def _integers(spec: Any, name: str) -> tuple[int, ...]:
    try:
        return layout.as_integers(spec)
    except TypeError as error:
        raise ValueError(f"{name} must be a scalar or iterable of integers, not {spec!r}") from error


def distinct_axes(axes: Any, ndim: int) -> list[int]:
    """As SciPy's transforms check them."""
    listed = _integers(axes, "axes")
    if any(not -ndim <= axis < ndim for axis in listed):
        raise ValueError(f"axes exceeds dimensionality of input: {listed} for rank {ndim}")
    if len({axis % ndim for axis in listed}) < len(listed):
        raise ValueError(f"all axes must be unique, but they are {listed}")
    return [axis % ndim for axis in listed]


def _step(x: Array, n: int | None, axis: int) -> list[tuple[int, int]]:
    axis = layout.as_axis(axis, x.ndim)
    return [(axis, x.shape[axis] if n is None else operator.index(n))]


def _steps(x: Array, s: Integers, axes: Integers) -> list[tuple[int, int]]:
    """Each axis, and the length of its transform."""
    sizes = None if s is None else _integers(s, "shape")
    chosen = distinct_axes(range(-(x.ndim if sizes is None else len(sizes)), 0) if axes is None else axes, x.ndim)
    if sizes is not None and len(sizes) != len(chosen):
        raise ValueError(f"when given, axes and shape arguments have to be of the same length, not {axes} and {s}")
    return [(axis, x.shape[axis] if size == -1 else size) for axis, size in zip(chosen, sizes or [-1] * len(chosen))]


def _transformed(
    x: Array, steps: list[tuple[int, int]], kind: int, norm: Norm, orthogonalize: bool | None, sine: bool, inverse: bool
) -> Array:
    if kind not in (1, 2, 3, 4):
        raise ValueError(f"invalid type {kind!r}; it should be 1, 2, 3 or 4")
    checked_norm(norm)
    if any(length < (2 if kind == 1 and not sine else 1) for _, length in steps):
        raise ValueError(f"invalid number of data points ({[length for _, length in steps]}) for type {kind}")
    if x.dtype.kind == "c":
        return _joined(
            *(_transformed(part(x), steps, kind, norm, orthogonalize, sine, inverse) for part in (real, imag))
        )
    x = astype(x, dtypes.floating(x.dtype), copy=not steps)
    kind = 5 - kind if inverse and kind in (2, 3) else kind
    orthogonal = norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    for axis, length in steps:
        period = 2 * (length if kind > 1 else length + 1 if sine else length - 1)
        scale = scale_of(period, norm, inverse)
        x = (_sine if sine else _cosine)(_resized(x, axis, length), axis, kind, orthogonal, scale)
    return x


def _resized(x: Array, axis: int, length: int) -> Array:
    if length <= x.shape[axis]:
        return x if length == x.shape[axis] else along(x, axis, 0, length)
    return pad(x, [(0, length - extent if each == axis else 0) for each, extent in enumerate(x.shape)])


def _joined(re: Array, im: Array) -> Array:
    """Part by part, because a complex product turns one infinite part into NaN in the other."""
    z = empty(re.shape, dtype=dtypes.complex_of(re.dtype), device=re.device)
    real(z)[...], imag(z)[...] = re, im
    return z


def _positions(x: Array, axis: int, dtype: dtypes.DType = dtypes.int32) -> Array:
    return reshape(arange(x.shape[axis], dtype=dtype, device=x.device), (-1, *[1] * (x.ndim - axis - 1)))


def _turns(x: Array, axis: int, step: float, scale: float) -> Array:
    """`scale * exp(i step k)` for each position k."""
    angles = _positions(x, axis, dtypes.real_of(x.dtype)) * step
    return cos(angles) * scale + sin(angles) * (1j * scale)


def _ends_times(x: Array, axis: int, factor: float, both: bool) -> Array:
    """The first element is multiplied, or both the first and the last."""
    positions = _positions(x, axis)
    return where((positions == 0) | (positions == (x.shape[axis] - 1) * both), x * factor, x)


def _cosine(x: Array, axis: int, kind: int, orthogonal: bool, scale: float) -> Array:
    length = x.shape[axis]
    if orthogonal and kind in (1, 3):
        x = _ends_times(x, axis, sqrt(2), kind == 1)
    if kind == 1:
        y = real(rfft(concat([x, along(x, axis, -2, 0, -1)], axis=axis), axis=axis)) * scale
    elif kind == 2:
        y = _second(x, axis, scale)
    elif kind == 3:
        y = _third(x, axis, scale)
    else:
        y = along(_second(_resized(x, axis, 2 * length), axis, 1), axis, 1, None, 2) * scale
    return _ends_times(y, axis, sqrt(0.5), kind == 1) if orthogonal and kind in (1, 2) else y


def _second(x: Array, axis: int, scale: float) -> Array:
    """Makhoul's way: the even elements and then the odd ones backwards, transformed and turned."""
    length = x.shape[axis]
    terms = rfft(
        concat([along(x, axis, 0, None, 2), flip(along(x, axis, 1, None, 2), axis=axis)], axis=axis), axis=axis
    )
    terms = terms * _turns(terms, axis, -pi / (2 * length), 2 * scale)
    return concat([real(terms), -along(imag(terms), axis, (length - 1) // 2, 0, -1)], axis=axis)


def _third(x: Array, axis: int, scale: float) -> Array:
    """The steps of `_second`, backwards."""
    length, half = x.shape[axis], x.shape[axis] // 2
    mirrors = concat([zeros_like(along(x, axis, 0, 1)), flip(along(x, axis, length - half), axis=axis)], axis=axis)
    terms = (along(x, axis, 0, half + 1) - 1j * mirrors) * _turns(mirrors, axis, pi / (2 * length), scale)
    shuffled = irfft(terms, n=length, axis=axis, norm="forward")
    y = empty(x.shape, dtype=x.dtype, device=x.device)
    along(y, axis, 0, None, 2)[...] = along(shuffled, axis, 0, length - half)
    along(y, axis, 1, None, 2)[...] = flip(along(shuffled, axis, length - half), axis=axis)
    return y


def _sine(x: Array, axis: int, kind: int, orthogonal: bool, scale: float) -> Array:
    if kind == 1:
        zero = zeros_like(along(x, axis, 0, 1))
        terms = rfft(concat([zero, x, zero, -flip(x, axis=axis)], axis=axis), axis=axis)
        return along(imag(terms), axis, 1, -1) * -scale
    # Reversing one side of a cosine transform alternates the signs of a sine transform's other side.
    signs = astype(1 - 2 * (_positions(x, axis) & 1), x.dtype)
    if kind == 2:
        return astype(flip(_cosine(x * signs, axis, kind, orthogonal, scale), axis=axis), x.dtype)
    return _cosine(flip(x, axis=axis), axis, kind, orthogonal, scale) * signs
