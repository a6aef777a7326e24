"""Combines terms into the elements that indices name, with the same bits on every run.

Integer atomics do it in a table where they can. Otherwise the terms are sorted by index.
"""

from collections.abc import Sequence
from math import prod

from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.elementwise import apply, widened
from ..._core.labels import capped
from ..._core.layout import Shape
from ..._core.ops import OPS
from ..._core.values import Scalar, Value, View
from ..context import Context
from .addresses import addresses_of, check_known, located, ramp_of
from .indexing import gather, report_only
from .ranges import reduce_ranges
from .scatter import scatter
from .search import search
from .sort import argsort
from .tally import Scheme, combine_in_table, count, scheme_for, sum_in_table

# A table pays while it has at most this many bins for each term, or this many in all.
_BINS_PER_TERM, _FEW_BINS = 16, 1 << 20


def combine(
    gpu: Context, target: View, op: str, indices: Sequence[Value], value: Value | Scalar, operation: str, axis: int = 0
) -> None:
    stop = axis + len(indices)
    batch = layout.broadcast_shapes(*[index.shape for index in indices])
    checked = operation if check_known(target.shape, indices, batch, axis, operation) else ""
    shape = (*target.shape[:axis], *batch, *target.shape[stop:])
    if 0 in shape:
        if checked:
            report_only(gpu, target.shape[axis:stop], indices, operation)
        return
    in_parts = op == "add" and target.dtype.kind == "c"
    scheme = scheme_for(op, dtypes.real_of(target.dtype) if in_parts else target.dtype)
    if scheme is None or not _is_worth_a_table(gpu, scheme, target.size, prod(shape)):
        return _combine_sorted(gpu, target, op, indices, _terms(gpu, value, shape), checked, axis)

    bins = _bins(gpu, target.shape, indices, axis)
    if op == "add" and isinstance(value, Scalar) and not in_parts:
        counts = count(gpu, bins, target.size, checked).in_shape(target.shape)
        sums = apply(OPS["add"], target, apply(OPS["multiply"], widened(counts, target.dtype), value.number))
        return gpu.assign(target, apply(OPS["where"], counts, sums, target))
    terms = _terms(gpu, value, shape)
    for own, addends in [(target.part(k), terms.part(k)) for k in (0, 1)] if in_parts else [(target, terms)]:
        combine_in_table(gpu, own, scheme, bins, addends, checked)


def sums(gpu: Context, labels: Value, terms: Value, bins: int, dtype: DType) -> View:
    scheme = scheme_for("add", terms.dtype)
    if scheme and bins and terms.size and _is_worth_a_table(gpu, scheme, bins, terms.size):
        return sum_in_table(gpu, labels, gpu.resident(terms), bins, dtype)
    totals = gpu.zeros((bins + 1,), dtype)
    combine(gpu, totals, "add", [capped(labels, bins)], widened(terms, dtype), "")
    return totals[:bins]


def _is_worth_a_table(gpu: Context, scheme: Scheme, bins: int, terms: int) -> bool:
    fits = 4 * max(scheme.words_for(bins), 2 * bins) <= gpu.max_bytes
    return fits and bins <= max(_BINS_PER_TERM * terms, _FEW_BINS)


def _terms(gpu: Context, value: Value | Scalar, shape: Shape) -> View:
    if isinstance(value, Scalar):
        return gpu.fill(gpu.empty((), value.dtype), value.number).broadcast(shape)
    return gpu.resident(value).broadcast(shape)


def _bins(gpu: Context, shape: Shape, indices: Sequence[Value], axis: int) -> Value:
    """For each term, the row-major position in `shape` that it goes to, or -1."""
    stop, strides = axis + len(indices), layout.contiguous_strides(shape)
    bins = addresses_of(gpu, indices, shape[axis:stop], strides[axis:stop], 0)
    if len(indices) == len(shape):
        return bins
    rank = len(bins.shape)
    positions = ramp_of(
        gpu, (*shape[:axis], *(1,) * rank, *shape[stop:]), (*strides[:axis], *(0,) * rank, *strides[stop:])
    )
    return located(gpu, positions, prod(shape), 1, gpu.resident(bins)[(..., *(None,) * (len(shape) - stop))])


def _combine_sorted(
    gpu: Context, target: View, op: str, indices: Sequence[Value], terms: View, operation: str, axis: int
) -> None:
    """Gives each index the total of all that equal it, so that they all write the same thing."""
    stop = axis + len(indices)
    extents = target.shape[axis:stop]
    addresses = gpu.copy(addresses_of(gpu, indices, extents, layout.contiguous_strides(extents), 0))
    flat = addresses.in_shape((addresses.size,))
    order = argsort(gpu, flat, False)
    ascending = gather(gpu, flat, [order], "")
    rows = (*target.shape[:axis], flat.size, *target.shape[stop:])
    grouped = gather(gpu, terms.reshaped(rows) or gpu.copy(terms).in_shape(rows), [order], "", axis)
    starts, stops = (search(gpu, ascending, flat, right) for right in (False, True))
    totals = reduce_ranges(gpu, op, grouped, starts, stops, axis).in_shape(terms.shape)
    combined = apply(OPS[op], gather(gpu, target, indices, operation, axis), totals)
    scatter(gpu, target, indices, combined, "", axis, distinct=True)
