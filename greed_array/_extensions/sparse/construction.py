"""Sparse arrays built from diagonals and from other arrays. CSR stands in for SciPy's default of DIA."""

import operator
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from ..._array.arguments import as_array, as_arrays
from ..._array.array import Array
from ..._core import dtypes
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._standard.creation import asarray, ones, zeros
from ..._standard.data_types import astype
from ..._standard.manipulation import broadcast_to, reshape
from .base import Sparse, checked_format, made
from .entries import Entries, together, triplets
from .formats import coo_array
from .reading import checked_shape, is_scipys
from .structure import positions

__all__ = ["diags", "diags_array", "eye", "eye_array", "hstack", "identity", "kron", "vstack"]


def _format(format: str | None, default: str = "csr") -> str:
    return checked_format(default if format is None else format)


def _diagonal(values: Array, offset: int, shape: tuple[int, int]) -> tuple[Array, Array, Array]:
    length = min(shape[0] + offset, shape[1] - offset, *shape)
    if length < 0:
        raise ValueError(f"Offset {offset} out of bounds for the shape {shape}")
    if values.ndim != 1 or (values.size != 1 and values.size < length):
        raise ValueError(f"Diagonal length {values.shape} at offset {offset} does not agree with array size {shape}")
    steps = positions(length, values)
    return broadcast_to(values[:length], (length,)), steps + max(-offset, 0), steps + max(offset, 0)


def _banded(diagonals: Any, offsets: Any, shape: Any, dtype: DType | None, device: Device | str | None) -> Entries:
    if np.ndim(offsets) == 0:
        if len(diagonals) and np.ndim(diagonals[0]):
            raise ValueError("Different number of diagonals and offsets.")
        diagonals, offsets = [diagonals], [offsets]
    offsets = [operator.index(each) for each in offsets]
    if len(diagonals) != len(offsets):
        raise ValueError("Different number of diagonals and offsets.")
    if len(set(offsets)) < len(offsets):
        raise ValueError("offset array contains duplicates")
    bands = as_arrays(*diagonals) if dtype is None else [as_array(each, dtype) for each in diagonals]
    dtype = dtypes.common([float, *(each.dtype for each in bands)]) if dtype is None else dtype
    bands = [asarray(each if each.ndim else each[None], dtype=dtype, device=device) for each in bands]
    height, width = checked_shape((bands[0].size + abs(offsets[0]),) * 2 if shape is None else shape)
    if not bands:
        bands, offsets = [zeros(1, dtype=dtype, device=device)], [0]
    parts = [_diagonal(values, offset, (height, width)) for values, offset in zip(bands, offsets)]
    return together(parts, (height, width)).without_zeros()


def diags_array(
    diagonals: Any,
    /,
    *,
    offsets: int | Sequence[int] = 0,
    shape: tuple[int, int] | None = None,
    format: str | None = None,
    dtype: DType | None = None,
    device: Device | str | None = None,
) -> Any:
    """An array with these `diagonals` at these `offsets`. A scalar fills its diagonal, and integers become floats."""
    return made(_banded(diagonals, offsets, shape, dtype, device), _format(format), is_matrix=False)


def diags(
    diagonals: Any,
    offsets: int | Sequence[int] = 0,
    shape: tuple[int, int] | None = None,
    format: str | None = None,
    dtype: DType | None = None,
    *,
    device: Device | str | None = None,
) -> Any:
    """`diags_array`, as a matrix."""
    return made(_banded(diagonals, offsets, shape, dtype, device), _format(format), is_matrix=True)


def _unit_band(m: int, n: int | None, k: int, dtype: DType | None, device: Device | str | None) -> Entries:
    height, width = checked_shape((int(m), int(m if n is None else n)))
    offset, one = operator.index(k), ones(1, dtype=dtype, device=device)
    values, rows, columns = _diagonal(one, offset, (height, width))
    return triplets(asarray(values, copy=True), rows, columns, (height, width), is_canonical=True)


def eye_array(
    m: int,
    n: int | None = None,
    *,
    k: int = 0,
    dtype: DType | None = None,
    format: str | None = None,
    device: Device | str | None = None,
) -> Any:
    """An array of `m` rows and `n` columns with ones on diagonal `k`, by default of the default float dtype."""
    return made(_unit_band(m, n, k, dtype, device), _format(format), is_matrix=False)


def eye(
    m: int,
    n: int | None = None,
    k: int = 0,
    dtype: DType | None = None,
    format: str | None = None,
    *,
    device: Device | str | None = None,
) -> Any:
    """`eye_array`, as a matrix."""
    return made(_unit_band(m, n, k, dtype, device), _format(format), is_matrix=True)


def identity(
    n: int, dtype: DType | None = None, format: str | None = None, *, device: Device | str | None = None
) -> Any:
    """The identity matrix."""
    return eye(n, dtype=dtype, format=format, device=device)


def _blocks(given: Sequence[Any]) -> tuple[list[Entries], bool]:
    """Each operand's entries, and whether the result is a matrix: as in SciPy, unless an operand is a sparse array."""
    device = next((each.device for each in given if isinstance(each, Sparse | Array)), None)
    entries = [(each if isinstance(each, Sparse) else coo_array(each, device=device))._entries for each in given]
    names = [type(each).__name__ for each in given if is_scipys(each)]
    arrays = [each for each in given if isinstance(each, Sparse) and not each._is_matrix]
    return entries, not arrays and not any(name.endswith("_array") for name in names)


def kron(A: Any, B: Any, format: str | None = None) -> Any:
    """The Kronecker product of two sparse or dense matrices, by default in the COO format."""
    format, ((a, b), is_matrix) = _format(format, "coo"), _blocks([A, B])
    rows, columns = (
        reshape(astype(outer, dtypes.int64)[:, None] * extent + inner, (-1,))
        for outer, inner, extent in zip(a.coordinates(), b.coordinates(), b.shape)
    )
    shape = a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]
    return made(triplets(reshape(a.data[:, None] * b.data, (-1,)), rows, columns, shape), format, is_matrix)


def _stacked(blocks: Sequence[Any], format: str | None, dtype: DType | None, sideways: bool) -> Any:
    entries, is_matrix = _blocks(blocks)
    entries = [each.T if sideways else each for each in entries]
    if len(widths := {each.shape[1] for each in entries}) != 1:
        raise ValueError(f"there must be blocks, and of one {'height' if sideways else 'width'}, not {sorted(widths)}")
    *starts, height = accumulate((each.shape[0] for each in entries), initial=0)
    parts = [
        (each.data, rows + start, columns)
        for each, start in zip(entries, starts)
        for rows, columns in [each.coordinates()]
    ]
    whole = together(parts, (height, widths.pop()))
    formats = {getattr(each, "format", "coo") for each in blocks}
    default = formats.pop() if formats in ({"csr"}, {"csc"}) else "coo"
    result = made(whole.T if sideways else whole, _format(format, default), is_matrix)
    return result if dtype is None else result.astype(dtype, copy=False)


def vstack(blocks: Sequence[Any], format: str | None = None, dtype: DType | None = None) -> Any:
    """Sparse arrays of one width, one below the other."""
    return _stacked(blocks, format, dtype, sideways=False)


def hstack(blocks: Sequence[Any], format: str | None = None, dtype: DType | None = None) -> Any:
    """Sparse arrays of one height, side by side."""
    return _stacked(blocks, format, dtype, sideways=True)
