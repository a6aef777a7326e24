"""Reductions and scans: each box is folded into the totals of those before it.

The boxes of a floating sum follow from the value's own layout alone, so its bits do not depend on what is stored.
"""

from math import prod
from typing import Literal

from ..._core import dtypes, layout
from ..._core.combiners import identity
from ..._core.executor import Reducer
from ..._core.layout import Shape, Strides
from ..._core.values import Node, Value, View
from ..context import Context
from ..kernels import ranges
from ..kernels import reduce as reducing
from ..kernels import scan as scanning
from ..schedule import costs, graph
from ..schedule.commands import Reduction
from .batches import fitting
from .boxes import MOST_POSITIONS, Box, Track, boxes, collapsed, counted_boxes, replaced, shape_of, whole_box
from .operands import calculated, in_one_buffer, part, prepared, row_major_tracks, tracks_of, undivided

_FOLDS = {"sum": "add", "mean": "add", "prod": "multiply", "min": "minimum", "max": "maximum"}
# What finds the value at a position, and how that compares with the others.
_EXTREMES: dict[str, tuple[Reducer, str]] = {"argmin": ("min", "less"), "argmax": ("max", "greater")}


def is_split(gpu: Context, reducer: Reducer, value: Value, axes: tuple[int, ...]) -> bool:
    """Whether a reduction is too large for one kernel, or would be once the arrays in it were stored."""
    length = prod([value.shape[axis] for axis in axes])
    result_bytes = prod(_kept(value.shape, axes)) * _result_dtype(reducer, value).itemsize
    if result_bytes > gpu.piece_bytes or length > MOST_POSITIONS:
        return True
    if value.size * value.dtype.itemsize <= gpu.piece_bytes:
        return False
    root = value if isinstance(value, Node) else value.storage.pending
    if root is None or root.stored is not None:
        return isinstance(value, Node) or value.storage.pieces is not None
    nodes, views = graph.members(root)
    arrays = [node for node in nodes if costs.fits(node) or node.promised_storage or node.size > MOST_POSITIONS]
    return any(view.storage.pieces for view in views) or not all(map(costs.is_one_piece, arrays))


def _kept(shape: Shape, axes: tuple[int, ...]) -> Shape:
    return shape_of(collapsed(whole_box(shape), axes))


def _result_dtype(reducer: Reducer, value: Value) -> dtypes.DType:
    return dtypes.int64 if reducer in _EXTREMES else value.dtype


def reduce(gpu: Context, reducer: Reducer, value: Value, axes: tuple[int, ...], divisor: float) -> View:
    if reducer == "std":
        variance = reduce(gpu, "var", value, axes, divisor)
        root = gpu.empty(variance.shape, variance.dtype, divisible=True)
        gpu.assign(root, calculated("sqrt", variance))
        return root
    strides = value.strides if isinstance(value, View) else layout.contiguous_strides(value.shape)
    tracks, value = _own_tracks(gpu, value), prepared(gpu, value)
    if value.dtype.kind in "biu" or reducer in ("min", "max", *_EXTREMES):
        # No order changes these, so they follow the operands, which then need no copy.
        tracks = tracks_of(value, len(value.shape))
    totals = _Totals(gpu, reducer, value, axes, strides, divisor)
    if not value.size:
        reducing.fill_for_no_terms(gpu, totals.out, reducer)
    most = gpu.piece_bytes // max(value.dtype.itemsize, totals.out.dtype.itemsize)
    for box, before in counted_boxes(value.shape, tracks, most, axes):
        totals.add(box, before)
    return totals.out


def _own_tracks(gpu: Context, value: Value) -> list[Track]:
    """The tracks that `value` has when it is stored."""
    if isinstance(value, Node):
        return row_major_tracks(gpu, value.shape, value.dtype)
    base, ndim = value.storage.pending, len(value.shape)
    if base is None or costs.is_one_piece(base):
        return tracks_of(value, ndim)
    period = gpu.piece_length(base.shape) // value.dtype.itemsize
    return [Track(layout.broadcast_strides(value.shape, value.strides, ndim), value.offset, period)]


class _Totals:
    """A reduction under way."""

    def __init__(
        self, gpu: Context, reducer: Reducer, value: Value, axes: tuple[int, ...], strides: Strides, divisor: float
    ) -> None:
        self._gpu, self._reducer, self._value = gpu, reducer, value
        self._axes, self._strides, self._divisor = axes, strides, divisor
        self.out = gpu.empty(_kept(value.shape, axes), _result_dtype(reducer, value), divisible=True)
        # The means or the extremes so far, once a reducer needs them.
        self._companions: View | None = None
        # The first term of each of the totals that the last box went to.
        self._origins: tuple[Box, View] | None = None

    def add(self, box: Box, before: int) -> None:
        """Takes in a box, which comes after `before` terms of each of its totals."""
        gpu, reducer = self._gpu, self._reducer
        kept = collapsed(box, self._axes)
        terms, total = in_one_buffer(gpu, part(self._value, box)), part(self.out, kept)
        is_all = all(shape_of(box)[axis] == self._value.shape[axis] for axis in self._axes)
        if reducer == "var" and not is_all:
            return self._add_moments(terms, kept, before)
        if reducer in _EXTREMES and not is_all:
            return self._add_positions(terms, box, kept, before)
        partial = self._reduced(reducer, terms, self._divisor)
        if not before:
            gpu.assign(total, partial)
        elif reducer == "norm":
            # `hypot` lets an infinity hide a NaN.
            both = calculated("add", total, partial)
            gpu.assign(total, calculated("where", calculated("isnan", both), both, calculated("hypot", total, partial)))
        else:
            gpu.assign(total, calculated(_FOLDS[reducer], total, partial))

    def _reduced(self, reducer: Reducer, terms: Value, divisor: float = 1) -> View:
        """Two of these in a row share a pass."""
        gpu, axes = self._gpu, self._axes
        reduction = Reduction(
            reducing.result_for(gpu, reducer, terms, axes), reducer, terms, axes, self._strides, divisor
        )
        if not gpu.scheduler.postpone(reduction):
            undivided(gpu, reducing.reduce_into, *reduction)
        return reduction.out

    def _state(self, kept: Box) -> tuple[View, View]:
        if self._companions is None:
            self._companions = self._gpu.empty(self.out.shape, self._value.dtype, divisible=True)
        return part(self.out, kept), part(self._companions, kept)

    def _add_moments(self, terms: Value, kept: Box, before: int) -> None:
        """Chan's formula, on values relative to the first of their row, so that a large mean costs no precision."""
        gpu, count = self._gpu, prod([terms.shape[axis] for axis in self._axes])
        if self._origins is None or self._origins[0] != kept:
            self._origins = kept, gpu.copy(part(self._value, kept))
        terms = calculated("subtract", terms, self._origins[1])
        spread, mean = self._reduced("var", terms, self._divisor), self._reduced("mean", terms, count)
        total, centre = self._state(kept)
        if before:
            delta, share = calculated("subtract", mean, centre), count / (before + count)
            between = calculated("multiply", calculated("multiply", delta, before * share / self._divisor), delta)
            gpu.assign(total, calculated("add", total, calculated("add", spread, between)))
            gpu.assign(centre, calculated("add", centre, calculated("multiply", delta, share)))
        else:
            gpu.assign(total, spread)
            gpu.assign(centre, mean)

    def _add_positions(self, terms: Value, box: Box, kept: Box, before: int) -> None:
        gpu, (extreme, comparison) = self._gpu, _EXTREMES[self._reducer]
        found, best = self._reduced(self._reducer, terms), self._reduced(extreme, terms)
        position: Value = self._in_whole(found, box)
        total, record = self._state(kept)
        if not before:
            gpu.assign(total, position)
            return gpu.assign(record, best)

        def beats(a: Value, b: Value) -> Value:
            only_nan = calculated("greater", calculated("isnan", a), calculated("isnan", b))
            return calculated("logical_or", calculated(comparison, a, b), only_nan)

        holds = calculated("logical_not", beats(record, best))
        wins = gpu.copy(calculated("where", calculated("less", position, total), holds, beats(best, record)))
        gpu.assign(total, calculated("where", wins, position, total))
        gpu.assign(record, calculated("where", wins, best, record))

    def _in_whole(self, found: Value, box: Box) -> Value:
        """Row-major positions along the reduced axes of a box, as positions along those of the whole."""
        extents = tuple([shape_of(box)[axis] for axis in self._axes])
        steps = layout.contiguous_strides(tuple([self._value.shape[axis] for axis in self._axes]))
        position = calculated("add", found, sum([box[axis].start * step for axis, step in zip(self._axes, steps)]))
        for inner, own in enumerate(layout.contiguous_strides(extents)[:-1], 1):
            # Each step along an axis passes over what the box leaves of the next.
            skipped = steps[inner - 1] - extents[inner] * steps[inner]
            if skipped and prod(extents[:inner]) > 1:
                gaps = calculated("multiply", calculated("floor_divide", found, own), skipped)
                position = calculated("add", position, gaps)
        return position


def scan(gpu: Context, reducer: Literal["sum", "prod"], value: Value, axis: int, include_initial: bool) -> View:
    value, shape = prepared(gpu, value), value.shape
    result = gpu.empty((*shape[:axis], shape[axis] + include_initial, *shape[axis + 1 :]), value.dtype, divisible=True)
    gpu.fill(result.sliced(axis, 0, int(include_initial)), reducer == "prod")
    out = result.sliced(axis, int(include_initial), None)
    for box in boxes(shape, row_major_tracks(gpu, shape, value.dtype)):
        terms, start = part(value, box), box[axis].start
        if start:
            terms = gpu.copy(terms)
            first = terms.sliced(axis, 0, 1)
            gpu.assign(first, calculated(_FOLDS[reducer], out[replaced(box, axis, start - 1, start)], first))
        gpu.assign(part(out, box), undivided(gpu, scanning.scan, reducer, terms, axis, False))
    return result


def reduce_ranges(gpu: Context, op: str, value: Value, starts: Value, stops: Value, axis: int) -> View:
    value, starts, stops = (prepared(gpu, each) for each in (value, starts, stops))
    shape, dtype = value.shape, value.dtype
    out = gpu.empty((*shape[:axis], starts.size, *shape[axis + 1 :]), dtype, divisible=True)
    gpu.fill(out, identity(op, dtype))
    row_bytes = max(dtype.itemsize * out.size // max(starts.size, 1), 8)
    for (chosen,) in boxes(starts.shape, most=gpu.piece_bytes // row_bytes):

        def partial(box: Box, chosen: slice = chosen) -> View:
            bounds = [calculated("subtract", part(each, (chosen,)), box[axis].start) for each in (starts, stops)]
            return undivided(gpu, ranges.reduce_ranges, op, part(value, box), *bounds, axis)

        for box, found in fitting(partial, boxes(shape, row_major_tracks(gpu, shape, dtype))):
            total = out[replaced(box, axis, chosen.start, chosen.stop)]
            gpu.assign(total, calculated(op, total, found))
    return out
