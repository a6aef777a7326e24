"""NumPy's routines that make arrays of indices, and that iterate over positions."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from math import prod
from typing import Any, Literal

import numpy as np

from .._array.arguments import as_array, as_arrays
from .._array.array import Array
from .._core import dtypes, layout
from .._core.layout import Shape, Strides
from .._standard import utility
from .._standard.creation import arange, ones
from .._standard.elementwise import clip
from .._standard.manipulation import reshape
from .._standard.searching import nonzero
from .creation import tri
from .operands import ArrayLike, DeviceLike, as_integer_array, cast, extremes, flat
from .shapes import shape as shape_of

__all__ = [
    "diag_indices",
    "diag_indices_from",
    "index_exp",
    "ix_",
    "mask_indices",
    "ndenumerate",
    "ndindex",
    "ravel_multi_index",
    "s_",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "unravel_index",
]

# These make tuples and slices, and touch no array.
index_exp, ndindex, s_ = np.index_exp, np.ndindex, np.s_


def ndenumerate(arr: ArrayLike) -> Iterator[tuple[tuple[int, ...], Array]]:
    """Each position in row-major order, with the element there."""
    x = as_array(arr)
    return zip(np.ndindex(x.shape), flat(x))


def ix_(*args: ArrayLike) -> tuple[Array, ...]:
    """Vectors of positions, or masks, each along an axis of its own. As an index they select every combination."""
    lines = []
    for axis, (given, line) in enumerate(zip(args, as_arrays(*args))):
        if line.ndim != 1:
            raise ValueError(f"Cross index must be 1 dimensional, but one has shape {line.shape}")
        if line.dtype is dtypes.bool_:
            (line,) = nonzero(line)
        elif not line.size and not hasattr(given, "dtype"):
            line = cast(line, dtypes.int64)
        lines.append(reshape(line, (1,) * axis + (line.size,) + (1,) * (len(args) - 1 - axis)))
    return tuple(lines)


def _device_of(arr: ArrayLike) -> DeviceLike:
    return arr.device if isinstance(arr, Array) else None


def diag_indices(n: int, ndim: int = 2, *, device: DeviceLike = None) -> tuple[Array, ...]:
    """The index of the main diagonal of an array with `ndim` axes of length `n`."""
    return (arange(n, device=device),) * ndim


def diagonal_length(shape: Shape) -> int:
    if len(shape) < 2:
        raise ValueError(f"input array must be at least 2-d, but its shape is {shape}")
    if len(set(shape)) > 1:
        raise ValueError(f"All dimensions of input must be of equal length, but the shape is {shape}")
    return shape[0]


def diag_indices_from(arr: ArrayLike) -> tuple[Array, ...]:
    """The index of the main diagonal of `arr`, whose axes have one length."""
    shape = shape_of(arr)
    return diag_indices(diagonal_length(shape), len(shape), device=_device_of(arr))


def mask_indices(
    n: int, mask_func: Callable[[Array, Any], ArrayLike], k: Any = 0, *, device: DeviceLike = None
) -> tuple[Array, ...]:
    """The positions in an `n` by `n` matrix that a function such as `triu` keeps."""
    return nonzero(mask_func(ones((n, n), dtype=dtypes.int64, device=device), k))


def tril_indices(n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None) -> tuple[Array, ...]:
    """The rows and the columns of the positions on and below diagonal `k` of an `n` by `m` matrix."""
    return nonzero(tri(n, m, k, dtypes.bool_, device=device))


def triu_indices(n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None) -> tuple[Array, ...]:
    """The rows and the columns of the positions on and above diagonal `k` of an `n` by `m` matrix."""
    return nonzero(~tri(n, m, operator.index(k) - 1, dtypes.bool_, device=device))


def _matrix_shape(arr: ArrayLike) -> Shape:
    if len(shape := shape_of(arr)) != 2:
        raise ValueError(f"input array must be 2-d, but its shape is {shape}")
    return shape


def tril_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    """`tril_indices` for the shape of a matrix."""
    rows, columns = _matrix_shape(arr)
    return tril_indices(rows, k, columns, device=_device_of(arr))


def triu_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    """`triu_indices` for the shape of a matrix."""
    rows, columns = _matrix_shape(arr)
    return triu_indices(rows, k, columns, device=_device_of(arr))


def _strides(shape: Shape, order: str) -> Strides:
    if order not in ("C", "F", "c", "f"):
        raise ValueError(f"order must be 'C' or 'F', not {order!r}")
    if not dtypes.holds(dtypes.int64, prod(shape)):
        raise ValueError(f"an array of shape {shape} has more positions than int64 can number")
    return layout.contiguous_strides(shape) if order in "Cc" else layout.contiguous_strides(shape[::-1])[::-1]


def unravel_index(
    indices: ArrayLike, shape: int | tuple[int, ...], order: Literal["C", "F"] = "C"
) -> tuple[Array, ...]:
    """The coordinates in `shape` of positions in the flattened array. Waits for the device, to check their range."""
    extents = layout.as_shape(shape)
    strides = _strides(extents, order)
    index = as_integer_array(indices, None, "indices")
    for end in extremes(index) if index.size else ():
        if not 0 <= end < prod(extents):
            raise ValueError(f"index {end} is out of bounds for array with size {prod(extents)}")
    if not extents and index.ndim:
        raise ValueError("multiple indices are not supported for 0d arrays")
    index = cast(index, dtypes.int64)
    return tuple(index // stride % extent for stride, extent in zip(strides, extents))


def ravel_multi_index(
    multi_index: Sequence[ArrayLike],
    dims: int | tuple[int, ...],
    mode: str | Sequence[str] = "raise",
    order: Literal["C", "F"] = "C",
) -> Array:
    """The positions in the flattened array of coordinates in shape `dims`.

    Coordinates out of range "wrap", "clip" or "raise", by one mode or by one for each axis. "raise" waits to check.
    """
    extents, given = layout.as_shape(dims), list(multi_index)
    strides = _strides(extents, order)
    modes = [mode] * len(extents) if isinstance(mode, str) else list(mode)
    if len(given) != len(extents) or len(modes) != len(extents):
        raise ValueError(f"parameters multi_index and mode must be sequences of length {len(extents)}")
    if not set(modes) <= {"raise", "wrap", "clip"}:
        raise ValueError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    device = next((each.device for each in given if isinstance(each, Array)), None)
    coordinates = [cast(as_integer_array(each, device, "indices"), dtypes.int64) for each in given]
    if 0 in extents and 0 not in layout.broadcast_shapes(*(each.shape for each in coordinates)):
        raise ValueError(f"cannot ravel coordinates in the empty shape {extents}")
    terms, faults = [], []
    for index, extent, stride, rule in zip(coordinates, extents, strides, modes):
        if rule == "raise":
            faults.append((index < 0) | (index >= extent))
        terms.append(
            (index if rule == "raise" else index % extent if rule == "wrap" else clip(index, 0, extent - 1)) * stride
        )
    if faults and utility.any(reduce(operator.or_, faults)):
        raise ValueError(f"invalid entry in coordinates array: it is out of bounds for shape {extents}")
    return reduce(operator.add, terms) if terms else as_array(0)
