"""Counts and totals by label, and reductions over ranges. Each `op` is the name of one of `COMBINERS`."""

from .._core import dtypes, elementwise, memory, placement
from .._core.bounds import check_bounds
from .._core.combiners import COMBINERS, canonical_combiner, identity
from .._core.elementwise import apply, as_dtype, widened
from .._core.locking import lock
from .._core.ops import OPS
from .._core.values import Scalar, Value, View
from .indexing import INDEXED_WORK, combine_at
from .positions import taken

__all__ = ["COMBINERS", "bin_counts", "bin_totals", "combine_at", "reduce_at", "reduce_ranges"]


def _capped(labels: Value, bins: int) -> Value:
    """`labels` as int32, with `bins` for any out of range. As unsigned, a negative one is too great."""
    if not dtypes.holds(dtypes.int32, bins):
        raise MemoryError(f"there can be at most {2**31 - 1:,} bins, not {bins:,}")
    unsigned = widened(labels, dtypes.uint32 if labels.dtype.itemsize < 8 else dtypes.uint64)
    return widened(apply(OPS["minimum"], unsigned, bins), dtypes.int32)


def bin_counts(labels: Value, bins: int) -> View:
    """How often each of 0 to `bins` - 1 occurs among the integer `labels`, as int64. Other labels are skipped."""
    capped = _capped(labels, bins)
    return placement.executor_for(labels.size + bins, capped).count(capped, bins)


def bin_totals(op: str, labels: Value, terms: Value, bins: int) -> View:
    """For each of 0 to `bins` - 1, `op` over the `terms` with that label, or its identity. Others are skipped."""
    dtype, capped = terms.dtype, _capped(labels, bins)
    totals = memory.empty_beside(terms, (bins + 1,), dtype)
    memory.assign(totals, Scalar(identity(op, dtype), dtype))
    with lock:
        executor = memory.begin_write(INDEXED_WORK * labels.size, totals, capped, terms)
        executor.combine(totals, canonical_combiner(op, dtype), [capped], terms, "")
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
