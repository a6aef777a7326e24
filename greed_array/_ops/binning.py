"""Counts and totals by label, and reductions over ranges. Each `op` is the name of one of `COMBINERS`."""

from typing import Any

from .._core import dtypes, elementwise, memory, placement
from .._core.bounds import check_bounds
from .._core.combiners import COMBINERS, canonical_combiner, identity
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype, widened
from .._core.labels import capped
from .._core.locking import lock
from .._core.ops import OPS
from .._core.values import Scalar, Value, View
from .indexing import INDEXED_WORK, combine_at
from .positions import taken

__all__ = ["COMBINERS", "bin_counts", "bin_sums", "bin_totals", "combine_at", "range_of", "reduce_at", "reduce_ranges"]


def range_of(value: Value) -> tuple[Any, Any]:
    """The least and the greatest of real elements, which are not none, as Python numbers. Waits for the device."""
    value = widened(value, dtypes.uint8) if value.dtype is dtypes.bool_ else value
    executor = placement.executor_for(2 * value.size, value)
    if executor is value.device._host:
        placement.note_scalar(value)
    return executor.extremes(value)


def _check_bins(bins: int) -> None:
    if bins >= 1 << 31:
        raise MemoryError(f"there can be at most {2**31 - 1:,} bins, not {bins:,}")


def bin_counts(labels: Value, bins: int) -> View:
    """How often each of 0 to `bins` - 1 occurs among the integer `labels`, as int64. Other labels are skipped."""
    _check_bins(bins)
    return placement.executor_for(labels.size + bins, labels).count(labels, bins)


def bin_sums(labels: Value, terms: Value, bins: int, dtype: DType) -> View:
    """`bin_totals` for "add", of terms that have the labels' shape, in a `dtype` that is no narrower than theirs."""
    if terms.dtype.kind != "f" or dtype.kind != "f":
        return bin_totals("add", labels, as_dtype(terms, dtype), bins)
    _check_bins(bins)
    return placement.executor_for(INDEXED_WORK * labels.size + bins, labels, terms).sums(labels, terms, bins, dtype)


def bin_totals(op: str, labels: Value, terms: Value, bins: int) -> View:
    """For each of 0 to `bins` - 1, `op` over the `terms` with that label, or its identity. Others are skipped."""
    _check_bins(bins)
    dtype, index = terms.dtype, capped(labels, bins)
    totals = memory.empty_beside(terms, (bins + 1,), dtype)
    memory.assign(totals, Scalar(identity(op, dtype), dtype))
    with lock:
        executor = memory.begin_write(INDEXED_WORK * labels.size, totals, index, terms)
        executor.combine(totals, canonical_combiner(op, dtype), [index], terms, "")
    return totals[:bins]


def reduce_ranges(op: str, value: Value, starts: Value, stops: Value, axis: int) -> View:
    """`op` over each `starts[i]:stops[i]` of `axis`. Bounds are clipped to it; an empty range gives the identity."""
    starts, stops = as_dtype(starts, dtypes.int64), as_dtype(stops, dtypes.int64)
    executor = placement.executor_for(value.size + INDEXED_WORK * starts.size, value, starts, stops)
    return executor.reduce_ranges(canonical_combiner(op, value.dtype), value, starts, stops, axis)


def reduce_at(op: str, value: Value, starts: Value, axis: int) -> View:
    """NumPy's `op.reduceat`: each range ends at the next start, but holds at least one element."""
    length, operation = value.shape[axis], f"{op}.reduceat"
    starts = memory.as_view(as_dtype(starts, dtypes.int64))
    ones: Value | int = 1
    if not placement.is_on_host(starts):
        # Indexing a stand-in reports a bad start without a wait. There, a negative one would count from the end.
        stand_in = memory.as_view(elementwise.full(value.device, (), 1, dtypes.uint8)).broadcast((length,))
        ones = taken(stand_in, as_dtype(starts, dtypes.uint64), operation=operation)
    elif starts.size:
        check_bounds(starts.numpy(), length, axis, operation)
        if (least := starts.numpy().min()) < 0:
            raise IndexError(f"index {least} is out of bounds for axis {axis} with size {length} in {operation}")
    least_stops = memory.as_view(apply(OPS["add"], starts, ones))
    stops = memory.empty_beside(starts, starts.shape, dtypes.int64)
    memory.assign(stops[:-1], apply(OPS["maximum"], starts[1:], least_stops[:-1]))
    memory.assign(stops[-1:], Scalar(length, dtypes.int64))
    return reduce_ranges(op, value, starts, stops, axis)
