"""Functions of arrays of indices."""

import operator
from math import prod
from typing import Literal

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, layout, placement
from .._core.elementwise import as_dtype
from .._host import shortcuts
from .._ops.conversion import from_object, value_of
from .._ops.positions import taken
from .._standard import statistical
from .._standard.creation import arange, empty_like, zeros
from .._standard.data_types import astype
from .._standard.elementwise import maximum
from .._standard.searching import where
from .._standard.sorting import argsort, searchsorted, sort


def _as_indices(obj: Array, operation: str) -> tuple[Array, int]:
    """`obj` as integers, and one more than the greatest. Waits for the device."""
    value = value_of(obj)
    if not value.size and (value.dtype.kind in "biu" or isinstance(obj, list | tuple)):
        return wrap(as_dtype(value, dtypes.int64)), 0
    if value.dtype.kind not in "biu":
        raise TypeError(f"{operation} takes integers, not {value.dtype}")
    # As unsigned, a negative number is greater than any other, so one reduction finds both faults.
    unsigned = as_dtype(value, dtypes.canonical(f"u{value.dtype.itemsize}"))
    greatest = int(statistical.max(wrap(unsigned)))
    if value.dtype.kind == "i" and not dtypes.holds(value.dtype, greatest):
        raise ValueError(f"{operation} takes no negative indices, but got {int(statistical.min(wrap(value)))}")
    return wrap(value), greatest + 1


def bincount(x: Array, /, weights: Array | None = None, minlength: int = 0) -> Array:
    """How often each of 0, 1, ... occurs in `x`, or the float64 sum of its `weights`: the same bits on every run."""
    labels, bins = _as_indices(x, "bincount")
    if labels.ndim != 1:
        raise ValueError(f"bincount takes a one-dimensional array, not one of shape {labels.shape}")
    if operator.index(minlength) < 0:
        raise ValueError(f"minlength must not be negative, but is {minlength}")
    terms = None if weights is None else _as_weights(weights, labels)
    operands = [each._value for each in (labels, terms) if each is not None]
    if bins and placement.executor_for(labels.size + max(bins, minlength), *operands) is labels.device._host:
        return wrap(shortcuts.bincount(minlength, *operands))
    result = zeros(max(bins, minlength), dtype=dtypes.int64 if terms is None else terms.dtype, device=labels.device)
    if not bins:
        return result

    # The sort makes one pass for each byte.
    labels = astype(labels, np.min_scalar_type(bins), copy=False)
    order = None if terms is None else argsort(labels)
    labels = sort(labels) if order is None else _take(labels, order)
    bounds = searchsorted(labels, arange(bins + 1, dtype=labels.dtype, device=labels.device))
    counts = bounds[1:] - bounds[:-1]
    if terms is None or order is None:
        result[:bins] = counts
    else:
        totals = _running_totals(_take(terms, order), labels, int(statistical.max(counts)))
        result[:bins] = where(counts > 0, _take(totals, maximum(bounds[1:] - 1, 0)), 0)
    return result


def _take(x: Array, positions: Array) -> Array:
    return wrap(taken(value_of(x), value_of(positions)))


def _as_weights(weights: Array, labels: Array) -> Array:
    dtype = dtypes.narrowed(dtypes.float64)
    value = value_of(weights, labels.device)
    if value.dtype.kind == "c":
        raise TypeError(f"weights must be real, not {value.dtype}")
    if value.shape != labels.shape:
        raise ValueError(f"the weights have shape {value.shape}, but the indices have shape {labels.shape}")
    return wrap(
        from_object(weights, dtype, labels.device) if isinstance(weights, list | tuple) else as_dtype(value, dtype)
    )


def _running_totals(terms: Array, labels: Array, longest: int) -> Array:
    """Running sums within each run of equal labels. Differences of one long sum would lose the small bins."""
    spare = empty_like(terms)
    for level in range((longest - 1).bit_length()):
        reach = 1 << level
        spare[:reach] = terms[:reach]
        spare[reach:] = terms[reach:] + where(labels[reach:] == labels[:-reach], terms[:-reach], 0)
        terms, spare = spare, terms
    return terms


def unravel_index(indices: Array, shape: int | tuple[int, ...], order: Literal["C", "F"] = "C") -> tuple[Array, ...]:
    """The coordinates in `shape` of positions in the flattened array. Waits for the device, to check their range."""
    extents = layout.as_shape(shape)
    if order not in ("C", "F"):
        raise ValueError(f"order must be 'C' or 'F', not {order!r}")
    flat, needed = _as_indices(indices, "unravel_index")
    if needed > prod(extents):
        raise ValueError(f"index {needed - 1} is out of bounds for an array of shape {extents}")
    flat = astype(flat, dtypes.int64, copy=False)
    strides = layout.contiguous_strides(extents) if order == "C" else layout.contiguous_strides(extents[::-1])[::-1]
    return tuple(flat // stride % extent for stride, extent in zip(strides, extents))
