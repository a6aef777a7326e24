"""Masks, and integer indices, which are routed to the pieces that they point into."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes, layout
from ..._core.bounds import check_bounds, check_fit
from ..._core.deferred import defer
from ..._core.dtypes import DType
from ..._core.elementwise import widened
from ..._core.executor import Index, Reducer
from ..._core.labels import capped
from ..._core.layout import Shape
from ..._core.ops import conversion
from ..._core.values import Ramp, Scalar, Value, View, ramp_over
from ..context import Context
from ..kernels import bins as binning
from ..kernels import compress as masking
from ..kernels import indexing, tally
from ..kernels import scatter as scattering
from ..kernels.addresses import check_known
from .boxes import Box, boxes, shape_of
from .elementwise import joined
from .operands import calculated, computed, part, prepared, row_major_tracks, tracks_of, undivided
from .reductions import reduce

# The most that a kernel keeps for one index: its address, and its place in tables or in a sort.
_INDEX_BYTES = 16
_ENDS: tuple[Reducer, ...] = ("min", "max")


def _compress_part(gpu: Context, mask: Value, value: Value) -> View:
    """Counts the mask anew: a piece does not know of the writes to its storage."""
    return masking.compacted(gpu, masking.marks_of(gpu, mask, mask.size), value)


def _nonzero_part(gpu: Context, mask: Value, dtype: DType) -> list[Value]:
    """Counts the mask anew, as `_compress_part` does."""
    return masking.coordinates(gpu, masking.marks_of(gpu, mask, mask.size), mask.shape, dtype)


def compress(gpu: Context, mask: Value, value: Value) -> View:
    mask, value = prepared(gpu, mask), prepared(gpu, value)
    cuts = boxes(value.shape, row_major_tracks(gpu, value.shape, value.dtype))
    return joined(gpu, [undivided(gpu, _compress_part, part(mask, box), part(value, box)) for box in cuts], value.dtype)


def expand(gpu: Context, line: View, mask: Value, value: Value) -> None:
    (positions,) = nonzero(gpu, _reshaped(gpu, computed(gpu, mask), line.shape), dtypes.int32)
    check_fit(value.shape, positions.shape)
    scatter(gpu, line, [positions], value, "", distinct=True)


def nonzero(gpu: Context, mask: Value, dtype: DType) -> list[Value]:
    """The positions are wider than `dtype` if they must be."""
    mask, dtype = prepared(gpu, mask), dtypes.promote(dtype, dtypes.counting(max(mask.shape)))
    lines: list[list[Value]] = [[] for _ in mask.shape]
    for box in boxes(mask.shape, row_major_tracks(gpu, mask.shape, dtype)):
        for line, found, own in zip(lines, undivided(gpu, _nonzero_part, part(mask, box), dtype), box):
            line.append(calculated("add", found, own.start))
    return [joined(gpu, line, dtype) for line in lines]


def count(gpu: Context, labels: Value, bins: int) -> View:
    labels = prepared(gpu, labels)
    totals = gpu.fill(gpu.empty((bins + 1,), dtypes.int64, divisible=True), 0)
    if totals.storage.pieces is not None:
        combine(gpu, totals, "add", [capped(labels, bins)], Scalar(1, dtypes.int64), "")
        return totals[:bins]
    for box in boxes(labels.shape, tracks_of(labels, len(labels.shape))):
        gpu.assign(
            totals[:bins], calculated("add", totals[:bins], undivided(gpu, tally.count, part(labels, box), bins))
        )
    return totals[:bins]


def extremes(gpu: Context, value: Value) -> tuple[Any, Any]:
    least, greatest = (reduce(gpu, end, value, tuple(range(len(value.shape))), 1) for end in _ENDS)
    return gpu.download(least).item(), gpu.download(greatest).item()


def sums(gpu: Context, labels: Value, terms: Value, bins: int, dtype: DType) -> View:
    totals = gpu.fill(gpu.empty((bins + 1,), dtype, divisible=True), 0)
    combine(gpu, totals, "add", [capped(labels, bins)], widened(terms, dtype), "")
    return totals[:bins]


class _Route(NamedTuple):
    """Those of some indices that point into one box of the indexed array."""

    # That box, and the indices as they count from its corner.
    window: View
    indices: list[Value]
    # Which of the indices these are, unless they are all of them.
    chosen: Value | None
    # The box's slices of the axes before and after the indexed ones.
    before: Box
    after: Box


class _Routing:
    """Indices into some axes of a view, taken a run at a time. A bad one is an IndexError at once."""

    def __init__(self, gpu: Context, view: View, indices: Sequence[Value], operation: str, axis: int) -> None:
        self._gpu, self._view, self._axis, self._stop = gpu, view, axis, axis + len(indices)
        self.batch = layout.broadcast_shapes(*[index.shape for index in indices])
        self.before, self.after = view.shape[:axis], view.shape[self._stop :]
        is_unchecked = check_known(view.shape, indices, self.batch, axis, operation)
        self._indices = [prepared(gpu, index) for index in indices]
        for each, index in enumerate(self._indices if is_unchecked else (), axis):
            check_bounds(np.array(extremes(gpu, index), index.dtype), view.shape[each], each, operation)

    def runs(self) -> Iterator[Box]:
        """Boxes of the indices, in row-major order."""
        row_bytes = prod(self.before + self.after) * self._view.dtype.itemsize
        return boxes(self.batch, most=self._gpu.piece_bytes // max(row_bytes, _INDEX_BYTES)) if row_bytes else iter(())

    def routes(self, run: Box) -> Iterator[_Route]:
        gpu, view, axis, stop = self._gpu, self._view, self._axis, self._stop
        extents = view.shape[axis:stop]
        positions = [self._positions(index, extent, run) for index, extent in zip(self._indices, extents)]
        for box in boxes(view.shape, tracks_of(view, len(view.shape)), gpu.max_bytes // view.dtype.itemsize):
            own: list[Value] = [calculated("subtract", each, cut.start) for each, cut in zip(positions, box[axis:stop])]
            inside, chosen = None, None
            for each, length, extent in zip(own, shape_of(box[axis:stop]), extents):
                if length < extent:
                    # As unsigned, a negative position is a huge one.
                    within = calculated("less", widened(each, dtypes.uint64), length)
                    inside = within if inside is None else calculated("logical_and", inside, within)
            if inside is not None:
                (chosen,) = undivided(gpu, _nonzero_part, inside, dtypes.int32)
                if not chosen.size:
                    continue
                own = [
                    calculated("subtract", undivided(gpu, indexing.gather, each, [chosen], ""), cut.start)
                    for each, cut in zip(positions, box[axis:stop])
                ]
            yield _Route(part(view, box), own, chosen, box[:axis], box[stop:])

    def _positions(self, index: Value, extent: int, run: Box) -> View:
        """A run of indices as a line of int64 that count from the front."""
        wide, out = widened(part(index, run), dtypes.int64), self._gpu.empty(shape_of(run), dtypes.int64)
        self._gpu.assign(out, calculated("where", calculated("less", wide, 0), calculated("add", wide, extent), wide))
        return out.in_shape((out.size,))


def _spelled_out(gpu: Context, indices: Sequence[Index]) -> list[Value]:
    """The indices, with a value for each ramp."""
    sized = [ramp_over(index.shape, index.strides) if isinstance(index, Ramp) else index for index in indices]
    return [
        defer(gpu.device, conversion(each.dtype, each.dtype), (each,), each.shape) if isinstance(each, Ramp) else each
        for each in sized
    ]


def gather(gpu: Context, source: Value, indices: Sequence[Index], operation: str, axis: int = 0) -> View:
    routing = _Routing(gpu, computed(gpu, source), _spelled_out(gpu, indices), operation, axis)
    out = gpu.empty((*routing.before, *routing.batch, *routing.after), source.dtype, divisible=True)
    rows, start = out.in_shape((*routing.before, prod(routing.batch), *routing.after)), 0
    for run in routing.runs():
        stop = start + prod(shape_of(run))
        for window, own, chosen, before, after in routing.routes(run):
            found = undivided(gpu, indexing.gather, window, own, "", axis)
            target = part(rows, (*before, slice(start, stop), *after))
            if chosen is None:
                gpu.assign(target, found)
            elif target.storage.pieces is None:
                undivided(gpu, scattering.scatter, target, [chosen], found, "", axis, True)
            else:
                scatter(gpu, target, [chosen], found, "", axis, distinct=True)
        start = stop
    return out


def scatter(
    gpu: Context,
    target: View,
    indices: Sequence[Index],
    value: Value | Scalar,
    operation: str,
    axis: int = 0,
    distinct: bool = False,
) -> None:
    def write(window: View, own: list[Value], terms: Value | Scalar) -> None:
        undivided(gpu, scattering.scatter, window, own, terms, "", axis, distinct)

    _deliver(gpu, write, target, _spelled_out(gpu, indices), value, operation, axis)


def combine(
    gpu: Context, target: View, op: str, indices: Sequence[Value], value: Value | Scalar, operation: str, axis: int = 0
) -> None:
    def write(window: View, own: list[Value], terms: Value | Scalar) -> None:
        undivided(gpu, binning.combine, window, op, own, terms, "", axis)

    _deliver(gpu, write, target, indices, value, operation, axis)


def _deliver(
    gpu: Context,
    write: Callable[[View, list[Value], Value | Scalar], None],
    target: View,
    indices: Sequence[Value],
    value: Value | Scalar,
    operation: str,
    axis: int,
) -> None:
    """Takes each term to the piece that it goes into. Those for one element keep their order."""
    routing = _Routing(gpu, target, [_apart(gpu, index, target) for index in indices], operation, axis)
    shape = (*routing.before, *routing.batch, *routing.after)
    source = value if isinstance(value, Scalar) else _apart(gpu, value, target).broadcast(shape)
    for run in routing.runs():
        rows = source
        if isinstance(source, View):
            flat = (*routing.before, prod(shape_of(run)), *routing.after)
            rows = _reshaped(gpu, source[(*(slice(None),) * axis, *run)], flat)
        for window, own, chosen, before, after in routing.routes(run):
            terms = rows[(*before, slice(None), *after)] if isinstance(rows, View) else rows
            if chosen is not None and isinstance(terms, View):
                terms = undivided(gpu, indexing.gather, terms, [chosen], "", axis)
            write(window, own, terms)


def _apart(gpu: Context, value: Value, target: View) -> View:
    """`value` where no write to `target` changes it."""
    view = computed(gpu, value)
    return gpu.copy(view, divisible=True) if view.overlaps(target) else view


def _reshaped(gpu: Context, view: View, shape: Shape) -> View:
    return view.reshaped(shape) or gpu.copy(view, divisible=True).in_shape(shape)
