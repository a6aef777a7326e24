"""Turns each form that SciPy's constructors take into entries, and checks every index."""

import operator
import sys
from typing import Any

from ..._array.array import Array, wrap
from ..._core import dtypes
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._core.errors import UnsupportedError
from ..._ops.conversion import from_object, moved
from ..._standard import statistical, utility
from ..._standard.creation import asarray, zeros
from ..._standard.data_types import astype
from ..._standard.indexing import take
from ..._standard.manipulation import reshape
from ..._standard.searching import nonzero
from .entries import Entries, triplets
from .structure import INDEX, MAX_INDEX, Structure


def is_scipys(obj: Any) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(obj))


def on_device(obj: Any, device: Device | None, dtype: DType | None = None) -> Array:
    if not isinstance(obj, Array):
        return wrap(from_object(obj, dtype, device))
    array = obj if device in (None, obj.device) else wrap(moved(obj._value, device))
    return array if dtype is None else astype(array, dtype, copy=False)


def checked_shape(shape: Any) -> tuple[int, ...]:
    extents = tuple(map(operator.index, shape))
    if len(extents) > 2:
        raise UnsupportedError(f"a sparse array has one or two dimensions here, not the shape {extents}")
    if not extents or not all(0 <= extent <= MAX_INDEX for extent in extents):
        raise ValueError(f"'shape' elements cannot be negative or above {MAX_INDEX:,}, but the shape is {extents}")
    return extents


def _as_matrix(shape: tuple[int, ...]) -> tuple[int, int]:
    return (1, shape[0]) if len(shape) == 1 else (shape[0], shape[1])


def _index_array(obj: Any, name: str, device: Device) -> Array:
    indices = on_device(obj, device, dtypes.int64 if isinstance(obj, list | tuple | range) else None)
    if indices.ndim != 1:
        raise ValueError(f"{name} should be 1-D, not of shape {indices.shape}")
    return indices if indices.dtype.kind in "iu" else astype(indices, dtypes.int64)


def _extent(indices: Array, name: str, given: int | None) -> int:
    """The length of the axis that `indices` point into: `given`, or else the least that holds them."""
    if not indices.size:
        if given is None:
            raise ValueError("cannot infer dimensions from zero sized index arrays")
        return given
    least, greatest = asarray([statistical.min(indices), statistical.max(indices)]).tolist()
    if least < 0:
        raise ValueError(f"negative {name} index: {least}")
    if greatest >= (limit := MAX_INDEX if given is None else given):
        raise ValueError(f"{name} index {greatest} exceeds matrix dimension {limit}")
    return int(greatest) + 1 if given is None else given


def from_dense(dense: Array) -> Entries:
    shape = _as_matrix(checked_shape(dense.shape))
    flat = reshape(dense, (-1,))
    (places,) = nonzero(flat)
    return triplets(take(flat, places), places // max(shape[1], 1), places % max(shape[1], 1), shape, is_canonical=True)


def from_coordinates(data: Array, coordinates: Any, shape: tuple[int, ...] | None) -> tuple[Entries, int]:
    axes = [_index_array(each, "coordinates", data.device) for each in coordinates]
    if any(each.shape != data.shape for each in axes):
        raise ValueError("all index and data arrays must have the same length, and be 1-D")
    if shape is not None and len(shape) != len(axes):
        raise ValueError(f"mismatching number of index arrays for shape; got {len(axes)}, expected {len(shape)}")
    shape = checked_shape([_extent(each, f"axis {axis}", shape and shape[axis]) for axis, each in enumerate(axes)])  # type: ignore[arg-type]
    rows = astype(axes[0], INDEX) if len(axes) == 2 else zeros(data.shape, dtype=INDEX, device=data.device)
    return triplets(data, rows, astype(axes[-1], INDEX), _as_matrix(shape)), len(shape)


def from_compressed(data: Array, indices: Any, indptr: Any, shape: tuple[int, ...] | None, by_columns: bool) -> Entries:
    minors, pointers = _index_array(indices, "indices", data.device), _index_array(indptr, "indptr", data.device)
    major, minor = (pointers.size - 1, None) if shape is None else _as_matrix(shape)[:: -1 if by_columns else 1]
    if minors.shape != data.shape:
        raise ValueError("indices and data should have the same size, and be 1-D")
    if pointers.size != major + 1 or not pointers.size:
        raise ValueError(f"index pointer size {pointers.size} should be {max(major, 0) + 1}")
    first, count, descents = asarray([pointers[0], pointers[-1], utility.any(pointers[1:] < pointers[:-1])]).tolist()
    if first:
        raise ValueError("index pointer should start with 0")
    if descents:
        raise ValueError("indptr must be a non-decreasing sequence")
    if count > data.size:
        raise ValueError("Last value of index pointer should be less than the size of index and data arrays")
    extents = major, _extent(minors[:count], "row" if by_columns else "column", minor)
    structure = Structure(extents, astype(pointers, INDEX), astype(minors[:count], INDEX), is_compressed=True)
    return Entries(structure, data if count == data.size else data[:count], by_columns)


def read(
    source: Any, shape: tuple[int, ...] | None, dtype: DType | None, device: Device | None, format: str
) -> tuple[Entries, int]:
    """The entries and the number of dimensions. Index arrays are always copied, and an array of values is not."""
    if is_scipys(source):
        if source.format in ("csr", "csc"):
            parts, format = (source.data, source.indices, source.indptr), source.format
            return read(parts, source.shape, dtype, device, format)
        listed = source.tocoo()
        return from_coordinates(on_device(listed.data, device, dtype), listed.coords, checked_shape(listed.shape))
    if not isinstance(source, tuple):
        dense = on_device(source, device, dtype)
        if not dense.ndim:
            raise ValueError("a sparse array cannot be made from a scalar")
        return from_dense(dense), dense.ndim
    if all(hasattr(each, "__index__") and not getattr(each, "ndim", 0) for each in source):
        shape, data = checked_shape(source), zeros(0, dtype=dtype, device=device)
        nowhere = astype(data.real, INDEX)
        return triplets(data, nowhere, nowhere, _as_matrix(shape), is_canonical=True), len(shape)
    device = device or next((each.device for each in source if isinstance(each, Array)), None)
    if len(source) == 2:
        return from_coordinates(on_device(source[0], device, dtype), source[1], shape)
    if len(source) == 3 and format != "coo":
        entries = from_compressed(on_device(source[0], device, dtype), source[1], source[2], shape, format == "csc")
        return entries, 2 if shape is None else len(shape)
    raise (TypeError if format == "coo" else ValueError)(
        f"unrecognized {format} constructor input: invalid input format"
    )
