"""Convolution and correlation in any rank."""

from collections.abc import Sequence
from math import prod
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..._array.arguments import as_arrays
from ..._array.array import Array, wrap
from ..._core import dtypes
from ..._core.dtypes import DType, Number
from ..._core.layout import Shape
from ..._core.windows import Boundary
from ..._ops.conversion import value_of
from ..._standard import elementwise, statistical
from ..._standard.creation import empty
from ..._standard.data_types import astype
from ..._standard.manipulation import flip
from ..fft.cosine import distinct_axes
from ..fft.functions import fftn, ifftn, irfftn, rfftn
from ..ndimage.sliding import correlated
from .lines import chosen, on_host

__all__ = ["convolve", "convolve2d", "correlate", "correlate2d", "fftconvolve"]

Mode: TypeAlias = Literal["full", "same", "valid"]
Method: TypeAlias = Literal["auto", "direct", "fft"]

_MODES = ("full", "same", "valid")
_BOUNDARIES: dict[str, Boundary] = {
    "fill": "constant",
    "pad": "constant",
    "wrap": "wrap",
    "circular": "wrap",
    "symm": "reflect",
    "symmetric": "reflect",
}
# The transforms take about as long as this many products for each element of the full result.
_FFT_PRODUCTS = 100
# A direct sum goes at the pace of one thread if it has few outputs, so it counts as having at least this many.
_FEWEST_OUTPUTS = 1 << 13
# Transforms in double precision round to the right integers while the sums stay below this.
_EXACT_SUMS = 2.0**44


def convolve(in1: ArrayLike, in2: ArrayLike, mode: Mode = "full", method: Method = "auto") -> Array:
    """The convolution of arrays of one rank: all of it, its middle in the shape of `in1`, or where they fully overlap.

    `method="auto"` takes transforms for large kernels. One NaN or infinity then spoils the whole result, and unlike
    SciPy this gives no warning, since that would wait for the device.
    """
    a, b = _operands(in1, in2)
    mode, method = chosen("mode", mode, _MODES), chosen("method", method, ("auto", "direct", "fft"))
    if not a.size or not b.size:
        raise ValueError(f"cannot convolve an empty array; the shapes are {a.shape} and {b.shape}")
    if not a.ndim:
        return a * b
    starts, shape = _part(a.shape, b.shape, mode, range(a.ndim))
    if method == "direct" or (method == "auto" and not _suits_transforms(a, b, shape)):
        return _direct(a, b, starts, shape)
    if a.dtype.kind in "fc":
        return fftconvolve(a, b, mode)
    sums = elementwise.round(fftconvolve(astype(a, dtypes.float64), astype(b, dtypes.float64), mode))
    # Narrow integers wrap around, as they do in a direct sum.
    return astype(sums if a.dtype is dtypes.uint64 else astype(sums, dtypes.int64), a.dtype)


def correlate(in1: ArrayLike, in2: ArrayLike, mode: Mode = "full", method: Method = "auto") -> Array:
    """The cross-correlation of two arrays of one rank: the convolution of `in1` with `in2` reversed and conjugated."""
    a, b = _operands(in1, in2)
    return convolve(a, _mirrored(b), mode, method)


def convolve2d(
    in1: ArrayLike, in2: ArrayLike, mode: Mode = "full", boundary: str = "fill", fillvalue: Any = 0
) -> Array:
    """The direct convolution of two matrices. Past its edges, `in1` is `fillvalue`, wrapped or mirrored."""
    return _in_plane(*_operands(in1, in2), mode, boundary, fillvalue, mirrors=False)


def correlate2d(
    in1: ArrayLike, in2: ArrayLike, mode: Mode = "full", boundary: str = "fill", fillvalue: Any = 0
) -> Array:
    """The direct cross-correlation of two matrices, with the options of `convolve2d`."""
    return _in_plane(*_operands(in1, in2), mode, boundary, fillvalue, mirrors=True)


def fftconvolve(in1: ArrayLike, in2: ArrayLike, mode: Mode = "full", axes: int | Sequence[int] | None = None) -> Array:
    """The convolution over `axes`, by Fourier transforms. Other axes broadcast, and integers take the default float."""
    a, b = _operands(in1, in2)
    mode = chosen("mode", mode, _MODES)
    if not a.ndim:
        return a * b
    if not a.size or not b.size:
        return empty(0, dtype=dtypes.floating(a.dtype), device=a.device)
    asked = range(a.ndim) if axes is None else distinct_axes(axes, a.ndim)
    if not asked:
        raise ValueError("when provided, axes cannot be empty")
    summed = [axis for axis in asked if a.shape[axis] > 1 and b.shape[axis] > 1]
    if any(1 < n != m > 1 for axis, (n, m) in enumerate(zip(a.shape, b.shape)) if axis not in summed):
        raise ValueError(f"incompatible shapes for in1 and in2: {a.shape} and {b.shape}")
    starts, shape = _part(a.shape, b.shape, mode, summed)
    if summed:
        # The circle need only be so long that nothing wraps around into the part that is kept.
        needed = [max(a.shape[axis] + b.shape[axis] - 1 - starts[axis], b.shape[axis]) for axis in summed]
        sizes = [_quick_length(length) for length in needed]
        there, back = (fftn, ifftn) if a.dtype.kind == "c" else (rfftn, irfftn)
        whole = back(there(a, s=sizes, axes=summed) * there(b, s=sizes, axes=summed), s=sizes, axes=summed)
    else:
        whole = a * b
    return astype(whole[tuple(slice(start, start + extent) for start, extent in zip(starts, shape))], whole.dtype)


def _operands(in1: ArrayLike, in2: ArrayLike) -> tuple[Array, Array]:
    a, b = as_arrays(in1, in2)
    if a.ndim != b.ndim:
        raise ValueError(f"in1 and in2 should have the same dimensionality, but have shapes {a.shape} and {b.shape}")
    dtype = dtypes.promote(a.dtype, b.dtype)
    return astype(a, dtype, copy=False), astype(b, dtype, copy=False)


def _mirrored(x: Array) -> Array:
    return flip(elementwise.conj(x) if x.dtype.kind == "c" else x)


def _part(first: Shape, second: Shape, mode: str, axes: Sequence[int]) -> tuple[Shape, Shape]:
    """Where the result starts in the full convolution over `axes`, and its shape."""
    full = tuple(n + m - 1 if axis in axes else max(n, m) for axis, (n, m) in enumerate(zip(first, second)))
    shape = first if mode == "same" else full
    if mode == "valid":
        excess = [first[axis] - second[axis] for axis in axes]
        if excess and min(excess) < 0 < max(excess):
            raise ValueError(
                "For 'valid' mode, one must be at least as large as the other in every dimension; "
                f"the shapes are {first} and {second}"
            )
        shape = tuple(abs(first[axis] - second[axis]) + 1 if axis in axes else n for axis, n in enumerate(full))
    return tuple((whole - kept) // 2 for whole, kept in zip(full, shape)), shape


def _quick_length(least: int) -> int:
    """An even length with small factors. There are few, so that their kernels serve many shapes."""
    return min(odd << max((least - 1) // odd, 1).bit_length() for odd in (1, 3, 5, 9, 15, 25))


def _suits_transforms(a: Array, b: Array, shape: Shape) -> bool:
    taps = min(a.size, b.size)
    full = prod(n + m - 1 for n, m in zip(a.shape, b.shape))
    if max(prod(shape), _FEWEST_OUTPUTS) * taps <= _FFT_PRODUCTS * max(full, _FEWEST_OUTPUTS):
        return False
    if a.dtype.kind in "fc":
        return True
    norms = [statistical.sum(astype(each, dtypes.float32) ** 2) ** 0.5 for each in (a, b)]
    return float(norms[0] * norms[1]) < _EXACT_SUMS


def _direct(
    a: Array, b: Array, starts: Shape, shape: Shape, boundary: Boundary = "constant", fill: Number = 0
) -> Array:
    if boundary == "constant" and fill == 0 and b.size > a.size:
        a, b = b, a
    first = tuple(start + 1 - taps for start, taps in zip(starts, b.shape))
    return wrap(correlated(value_of(a), value_of(flip(b)), shape, first, boundary, fill))


def _in_plane(a: Array, b: Array, mode: str, boundary: str, fillvalue: Any, mirrors: bool) -> Array:
    if a.ndim != 2 or not a.size or not b.size:
        raise ValueError(f"the inputs must both be 2-D arrays, and not empty; the shapes are {a.shape} and {b.shape}")
    mode, extension = chosen("mode", mode, _MODES), _BOUNDARIES[chosen("boundary", boundary, _BOUNDARIES)]
    fill = _fill(fillvalue, a.dtype) if extension == "constant" else 0
    starts, shape = _part(a.shape, b.shape, mode, (0, 1))
    if mirrors and mode == "same":
        # Here alone, SciPy centres a kernel of even size on the other side of its middle.
        starts = tuple(taps // 2 for taps in b.shape)
    b = _mirrored(b) if mirrors else b
    return _direct(a, b, starts, shape) if mode == "valid" else _direct(a, b, starts, shape, extension, fill)


def _fill(fillvalue: Any, dtype: DType) -> Number:
    fill = on_host(fillvalue, "fillvalue")
    if fill.size != 1:
        raise ValueError(f"`fillvalue` must be scalar or an array with one element, not of shape {fill.shape}")
    if fill.dtype.kind == "c" and dtype.kind != "c":
        raise ValueError(f"could not cast `fillvalue` directly to the output type, {dtype}")
    return dtypes.coerce(np.asarray(fill, dtype).item(), dtype)
