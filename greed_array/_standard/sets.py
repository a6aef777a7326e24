"""The standard's set functions, from a sort and the runs of equal elements in it."""

from typing import NamedTuple

from .._array.array import Array, wrap
from .._core import dtypes, elementwise, memory, placement
from .._core.elementwise import apply, as_dtype
from .._core.ops import OPS
from .._core.values import Scalar, Value, View
from .._ops.comparing import comparison_dtype, exact_operands
from .._ops.conversion import value_of
from .._ops.ordering import insertion_points, sorted_rows
from .._ops.positions import taken

__all__ = [
    "UniqueAllResult",
    "UniqueCountsResult",
    "UniqueInverseResult",
    "isin",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAllResult(NamedTuple):
    """What `unique_all` returns."""

    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    """What `unique_counts` returns."""

    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    """What `unique_inverse` returns."""

    values: Array
    inverse_indices: Array


class _Runs:
    """The runs of equal elements in a sorted copy of an array. Each NaN is a run of its own."""

    def __init__(self, x: Array, *, keep_order: bool) -> None:
        value = value_of(x)
        self._shape, size = value.shape, value.size
        flat = memory.reshaped(value, (size,))
        self._order = sorted_rows(flat, positions=True) if keep_order else None
        self._sorted = sorted_rows(flat) if self._order is None else taken(flat, self._order)

        changes = self._changes()
        positions = apply(OPS["add"], elementwise.ramp(value.device, changes.shape, (1,)), 1)
        cuts = placement.executor_for(size, changes, positions).compress(changes, positions)
        # Where each run starts, and then where the last one ends.
        self._bounds = memory.empty_beside(cuts, (cuts.size + 1 + bool(size),), dtypes.int32)
        memory.assign(self._bounds[0], Scalar(0, dtypes.int32))
        memory.assign(self._bounds[1:-1], cuts)
        memory.assign(self._bounds[-1], Scalar(size, dtypes.int32))

    def _changes(self) -> Value:
        return apply(OPS["not_equal"], self._sorted[1:], self._sorted[:-1])

    def _firsts(self, source: View) -> Array:
        return wrap(taken(source, self._bounds[:-1]))

    def values(self) -> Array:
        return self._firsts(self._sorted)

    def counts(self) -> Array:
        return wrap(as_dtype(apply(OPS["subtract"], self._bounds[1:], self._bounds[:-1]), dtypes.int64))

    def indices(self) -> Array:
        assert self._order is not None
        return self._firsts(self._order)

    def inverse(self) -> Array:
        assert self._order is not None
        size = self._order.size
        inverse = memory.empty_beside(self._order, (size,), dtypes.int32)
        if size:
            steps = as_dtype(self._changes(), dtypes.int32)
            ranks = placement.executor_for(size, steps).scan("sum", steps, 0, True)
            memory.begin_write(size, inverse, self._order, ranks).scatter(
                inverse, [self._order], ranks, "", distinct=True
            )
        return wrap(as_dtype(memory.reshaped(inverse, self._shape), dtypes.int64))


def unique_all(x: Array, /) -> UniqueAllResult:
    """`unique_values`, where each first occurs in the flattened `x`, which one each element is, and their counts."""
    runs = _Runs(x, keep_order=True)
    return UniqueAllResult(runs.values(), runs.indices(), runs.inverse(), runs.counts())


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """`unique_values`, and how often each occurs."""
    runs = _Runs(x, keep_order=False)
    return UniqueCountsResult(runs.values(), runs.counts())


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """`unique_values`, and which of them each element of `x` is."""
    runs = _Runs(x, keep_order=True)
    return UniqueInverseResult(runs.values(), runs.inverse())


def unique_values(x: Array, /) -> Array:
    """The distinct elements, always ascending, unlike NumPy's. Every NaN is distinct; of -0 and +0 the first stays."""
    return _Runs(x, keep_order=False).values()


def isin(
    element: Array | int,
    test_elements: Array | int,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each of `element` equals any of `test_elements`; with `invert`, whether it equals none.

    `assume_unique` and `kind` are hints in NumPy, and change nothing here.
    """
    if kind not in (None, "sort", "table"):
        raise ValueError(f"kind must be None, 'sort' or 'table', not {kind!r}")
    needles, members = exact_operands(element, test_elements)
    if kind == "table" and not (needles.dtype.kind in "biu" and members.dtype.kind in "biu"):
        raise ValueError(f"kind='table' needs bool or integer arrays, not {needles.dtype} and {members.dtype}")
    if not members.size:
        return wrap(elementwise.full(needles.device, needles.shape, bool(invert), dtypes.bool_))
    dtype = comparison_dtype(needles, members)
    # A signed integer and a uint64 would meet as floats. They are equal if their bits are and the top one is clear.
    mixed_signs = dtype.kind == "f" and needles.dtype.kind in "iu" and members.dtype.kind in "iu"
    dtype = dtypes.int64 if mixed_signs else dtype
    needles, members = as_dtype(needles, dtype), as_dtype(members, dtype)
    if members.size == 1:
        nearest = memory.reshaped(members, ())
    else:
        members = sorted_rows(memory.reshaped(members, (members.size,)))
        nearest = taken(members, insertion_points(members[:-1], needles))
    found = apply(OPS["equal"], needles, nearest)
    if mixed_signs:
        found = apply(OPS["logical_and"], found, apply(OPS["greater_equal"], needles, 0))
    return wrap(apply(OPS["logical_not"], found) if invert else found)
