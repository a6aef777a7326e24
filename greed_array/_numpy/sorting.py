"""NumPy's sorting routines beyond `sort` and `argsort`."""

from typing import Any

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._core import dtypes, layout
from .._ops import ordering
from .._standard.creation import zeros
from .._standard.indexing import take_along_axis
from .._standard.sorting import argsort, sort
from .operands import ArrayLike, as_exact_arrays, cast, flat_unless, floating_result

__all__ = ["argpartition", "lexsort", "partition", "sort_complex"]


def _partitioned(x: Array, kth: Any, axis: int, kind: str, order: None, positions: bool) -> Array:
    if kind != "introselect":
        raise ValueError(f"select kind must be 'introselect', not {kind!r}")
    ordering.check_sort_options(None, order)
    ranks = ordering.checked_ranks(kth, x.shape[layout.as_axis(axis, x.ndim)])
    return wrap(ordering.along_axis(lambda rows: ordering.partitioned(rows, ranks, positions), x._value, axis))


def partition(a: ArrayLike, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None) -> Array:
    """A copy whose `kth` elements are where a sort would put them, with none greater before and none less after."""
    x, axis = flat_unless(as_array(a), None) if axis is None else (as_array(a), axis)
    return _partitioned(x, kth, axis, kind, order, positions=False)


def argpartition(a: ArrayLike, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None) -> Array:
    """Positions that partition `a` as `partition` does."""
    x, axis = flat_unless(as_array(a), axis)
    return _partitioned(x, kth, axis, kind, order, positions=True)


def lexsort(keys: Any, axis: int = -1) -> Array:
    """The positions that sort by the last of several keys, ties by the key before it, and so on. It is stable."""
    columns = as_exact_arrays(keys)
    if not columns:
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    if any(each.shape != columns[0].shape for each in columns):
        raise ValueError(f"all keys need to be the same shape, not {[each.shape for each in columns]}")
    if not columns[0].ndim:
        return zeros((), dtype=dtypes.int64, device=columns[0].device)
    order = argsort(columns[0], axis=axis)
    for key in columns[1:]:
        order = take_along_axis(order, argsort(take_along_axis(key, order, axis=axis), axis=axis), axis=axis)
    return order


def sort_complex(a: ArrayLike) -> Array:
    """A complex copy, sorted by the real parts and then by the imaginary ones."""
    x = as_array(a)
    if x.dtype.kind == "c":
        return sort(x)
    is_narrow = x.dtype.kind in "iu" and x.dtype.itemsize <= 2
    return cast(sort(x), dtypes.complex64 if is_narrow else dtypes.complex_of(floating_result(x)))
