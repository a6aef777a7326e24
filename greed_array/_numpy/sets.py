"""NumPy's set routines. Each waits for the length of its result."""

from math import prod
from typing import Any

from .._array.arguments import as_array, as_arrays
from .._array.array import Array
from .._core import dtypes, layout
from .._ops.comparing import comparison_dtype
from .._standard import statistical, utility
from .._standard.elementwise import isnan, minimum
from .._standard.manipulation import concat, moveaxis, reshape
from .._standard.searching import where
from .._standard.sets import isin, unique_all, unique_counts, unique_inverse, unique_values
from .._standard.sorting import argsort, searchsorted, sort
from .operands import ArrayLike, along, cast, flat, picked, positions

__all__ = ["intersect1d", "setdiff1d", "setxor1d", "union1d", "unique"]


def _distinct(x: Array, wanted: tuple[bool, bool, bool]) -> dict[str, Array]:
    """The fields of `unique_all`, or of the cheapest of its kin that has those wanted. Every NaN is distinct."""
    index, inverse, counts = wanted
    if not any(wanted):
        return {"values": unique_values(x)}
    return (unique_all if index or (inverse and counts) else unique_inverse if inverse else unique_counts)(x)._asdict()


def _merge_nans(found: dict[str, Array]) -> None:
    """NaNs sort last, so all but the first of them are cut off."""
    values = found["values"]
    if values.size < 2 or values.dtype.kind not in "fc":
        return
    first = values.size - int(statistical.sum(isnan(values), dtype=dtypes.counting(values.size)))
    if first >= values.size - 1:
        return
    if "counts" in found:
        found["counts"][first] = values.size - first
    for name, part in found.items():
        found[name] = minimum(part, first) if name == "inverse_indices" else part[: first + 1]


def _row_keys(rows: Array) -> Array:
    """An integer for each row of a matrix, in the rows' lexicographic order. A row with NaN equals no other."""
    numbers = positions(rows.device, rows.shape[0])[:, None]
    if not rows.size:
        return numbers[:, 0] * 0
    if rows.dtype.kind in "fc":
        found = unique_inverse(rows)._asdict()
        _merge_nans(found)
        apart = where(utility.any(isnan(rows), axis=1, keepdims=True), numbers, 0)
        rows = concat([found["inverse_indices"], apart], axis=1)
    # Each round ranks the entries and then merges neighbouring columns, so wide rows take few sorts.
    while rows.shape[1] > 1:
        values, ranks = unique_inverse(rows)
        rows = ranks[:, ::2] * values.size
        rows[:, : ranks.shape[1] // 2] += ranks[:, 1::2]
    return rows[:, 0]


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct elements, or the distinct slices along `axis`. They ascend, whatever `sorted`.

    On request a tuple adds where each first occurs, which one each element is, and how often each occurs.
    """
    x, wanted = as_array(ar), (return_index, return_inverse, return_counts)
    axis = None if axis is None else layout.as_axis(axis, x.ndim)
    if axis is None or x.ndim == 1:
        found = _distinct(x, wanted)
        if equal_nan:
            _merge_nans(found)
    else:
        slices = moveaxis(x, axis, 0)
        keys = _row_keys(reshape(slices, (slices.shape[0], prod(slices.shape[1:]))))
        found = _distinct(keys, (True, return_inverse, return_counts))
        found["values"] = x[along(axis, found["indices"])]
    extras = [found[name] for name, flag in zip(("indices", "inverse_indices", "counts"), wanted) if flag]
    return (found["values"], *extras) if extras else found["values"]


def _joined(one: Array, other: Array) -> Array:
    """End to end, in NumPy's common dtype: ours would round long integers that meet a float32."""
    dtype = comparison_dtype(one._value, other._value)
    return concat([cast(one, dtype), cast(other, dtype)], axis=None)


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    """The distinct elements of either array, ascending."""
    result: Array = unique(_joined(*as_arrays(ar1, ar2)))
    return result


def intersect1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False) -> Any:
    """The distinct elements of both arrays, ascending. On request, also where each first occurs in either."""
    one, other = map(flat, as_arrays(ar1, ar2))
    if not return_indices:
        merged = sort(_joined(*(each if assume_unique else unique_values(each) for each in (one, other))))
        return merged[:-1][merged[1:] == merged[:-1]]
    # The sort is stable, so a shared element's run passes from the first array to the second exactly once.
    both = _joined(one, other)
    order = argsort(both)
    merged = picked(both, order)
    crossing = (merged[1:] == merged[:-1]) & (order[:-1] < one.size) & (order[1:] >= one.size)
    shared = merged[:-1][crossing]
    return shared, picked(order, searchsorted(merged, shared)), order[1:][crossing] - one.size


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The distinct elements of `ar1` that are not in `ar2`: ascending, or with `assume_unique` in their order."""
    one, other = as_arrays(ar1, ar2)
    candidates: Array = flat(one) if assume_unique else unique(one)
    return candidates[isin(candidates, other, invert=True)]


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The distinct elements that are in exactly one of the arrays, ascending."""
    values, counts = unique_counts(_joined(*(each if assume_unique else unique(each) for each in as_arrays(ar1, ar2))))
    return values[counts == 1]
