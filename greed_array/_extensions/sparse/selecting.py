"""Indexing a sparse matrix, with SciPy's rules."""

import operator
from typing import Any

from ..._array.array import Array
from ..._core import dtypes
from ..._core.device import Device
from ..._standard import statistical
from ..._standard.creation import arange, asarray
from ..._standard.data_types import astype
from ..._standard.manipulation import broadcast_arrays, broadcast_to, flip, reshape
from ..._standard.searching import nonzero, where
from ..._standard.sets import isin, unique_all
from .entries import Entries, together, triplets
from .reading import on_device


def split_key(key: Any, shape: tuple[int, ...], device: Device) -> list[Any]:
    """One index for each axis. A mask of both axes, dense or sparse, becomes its coordinates."""
    parts, ndim = list(key) if isinstance(key, tuple) else [key], len(shape)
    dots = [place for place, part in enumerate(parts) if part is Ellipsis]
    if len(dots) > 1:
        raise IndexError("an index can only have a single ellipsis")
    if any(part is None for part in parts):
        raise IndexError("None is not supported as an index of a sparse array")
    if len(parts) - len(dots) > ndim:
        raise IndexError(f"too many indices for a sparse array of {ndim} dimensions")
    given = [on_device(part, device) if isinstance(part, list) else part for part in parts if part is not Ellipsis]
    if len(given) == 1 and getattr(mask := given[0], "ndim", 0) == 2 and mask.dtype == dtypes.bool_:
        if mask.shape != shape:
            raise IndexError(f"a bool index must have the shape {shape}, not {mask.shape}")
        return list((mask.tocsr().sorted_indices() if hasattr(mask, "tocsr") else on_device(mask, device)).nonzero())
    place = dots[0] if dots else len(parts)
    parts[place : place + 1] = [slice(None)] * (ndim - len(parts) + len(dots))
    return parts


def _chosen(part: Any, extent: int, device: Device) -> Array:
    """An index as positions from the front, all in range."""
    if isinstance(part, slice):
        span = range(extent)[part]
        return arange(span.start, span.stop, span.step, device=device)
    if isinstance(part, int) and not -extent <= operator.index(part) < extent:
        raise IndexError(f"index ({part}) out of range")
    index = on_device(part, device)
    if index.dtype is dtypes.bool_:
        if index.shape != (extent,):
            raise IndexError(f"a bool index must have the shape ({extent},), not {index.shape}")
        return nonzero(index)[0]
    if index.size:
        if index.dtype.kind not in "iu":
            raise IndexError(f"a sparse array takes integers, slices and masks as indices, not {index.dtype}")
        for extreme in asarray([statistical.min(index), statistical.max(index)]).tolist():
            if not -extent <= extreme < extent:
                raise IndexError(f"index ({extreme}) out of range")
    index = astype(index, dtypes.int64)
    return where(index < 0, index + extent, index)


def _paired(rows: Array, columns: Array) -> tuple[Array, ...]:
    try:
        return tuple(broadcast_arrays(rows, columns))
    except ValueError as error:
        raise IndexError(f"number of row and column indices differ: {error}") from None


def selected(entries: Entries, key: list[Any]) -> Array | tuple[Entries, list[bool]]:
    """The elements that two paired indices pick; or else a block, and whether each axis had a single integer."""
    indices = [_chosen(part, extent, entries.data.device) for part, extent in zip(key, entries.shape)]
    rows, columns = indices
    is_outer = rows.ndim == 2 and rows.shape[1] == 1 and columns.shape in ((columns.size,), (1, columns.size))
    if not any(isinstance(part, slice) for part in key) and not is_outer:
        if rows.ndim == columns.ndim or max(rows.ndim, columns.ndim) > 1:
            return entries.values_at(*_paired(rows, columns))
    elif not is_outer and max(rows.ndim, columns.ndim) > 1:
        raise IndexError("index results in more than 2 dimensions")
    # The compressed axis goes first, since that needs no sort.
    for axis in (1, 0) if entries.is_flipped else (0, 1):
        if not (isinstance(key[axis], slice) and key[axis] == slice(None)):
            chosen = reshape(indices[axis], (-1,))
            entries = entries.T.rows_at(chosen).T if axis else entries.rows_at(chosen)
    return entries, [not each.ndim for each in indices]


def assigned(entries: Entries, key: list[Any], values: Array) -> Entries:
    """`entries` with `values` at the places that `key` picks. Among repeated places the last wins."""
    rows, columns = (_chosen(part, extent, values.device) for part, extent in zip(key, entries.shape))
    if any(isinstance(part, slice) for part in key) and rows.ndim and columns.ndim:
        rows, columns = reshape(rows, (-1, 1)), reshape(columns, (-1,))
    rows, columns = _paired(rows, columns)
    # As in SciPy, axes of length 1 need not line up.
    if [each for each in values.shape if each != 1] == [each for each in rows.shape if each != 1]:
        values = reshape(values, rows.shape)
    values, rows, columns = (flip(reshape(each, (-1,))) for each in (broadcast_to(values, rows.shape), rows, columns))
    written = unique_all(triplets(values, rows, columns, entries.shape).structure.keys())
    old = entries.canonical()
    structure, data = old.structure.kept(old.data, ~isin(old.structure.keys(), written.values))
    new = (values[written.indices], rows[written.indices], columns[written.indices])
    return together([(data, *structure.coordinates()), new], entries.shape).canonical()
