"""Sorts, searches and sets. A row past one piece is sorted in runs, which are then merged between splitters."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from ..._core import dtypes
from ..._core.elementwise import widened
from ..._core.executor import Distinct
from ..._core.values import Value, View
from ..context import Context
from ..kernels import search as searching
from ..kernels import select as selecting
from ..kernels import sort as sorting
from ..kernels.indexing import gather
from . import indexing, reductions
from .batches import over_batch
from .boxes import boxes
from .elementwise import joined
from .operands import calculated, computed, part, prepared, row_major_tracks, tracks_of, undivided


def _run_length(gpu: Context, value: Value) -> int:
    """The most elements whose values and positions each fit a piece."""
    return gpu.piece_bytes // max(value.dtype.itemsize, dtypes.int64.itemsize)


def _by_rows(gpu: Context, value: Value, short: Callable[[Value], View], long: Callable[[View], View]) -> View:
    """`short` takes any number of rows, and `long` one that is past a run."""

    def run(rows: Value) -> View:
        if not rows.size or rows.shape[-1] <= _run_length(gpu, rows):
            return short(rows)
        lines = computed(gpu, rows)
        found = [long(lines[index]) for index in np.ndindex(rows.shape[:-1])]
        flat = found[0] if len(found) == 1 else joined(gpu, found, found[0].dtype)
        return flat.in_shape((*rows.shape[:-1], found[0].size))

    result: View = over_batch(gpu, run, [value], [len(value.shape) - 1])
    return result


def sort(gpu: Context, value: Value, descending: bool) -> View:
    return _by_rows(
        gpu,
        value,
        lambda rows: undivided(gpu, sorting.sort, rows, descending),
        lambda line: _long_sort(gpu, line, descending, positions=False),
    )


def argsort(gpu: Context, value: Value, descending: bool) -> View:
    return _by_rows(
        gpu,
        value,
        lambda rows: undivided(gpu, sorting.argsort, rows, descending),
        lambda line: _long_sort(gpu, line, descending, positions=True),
    )


def select(gpu: Context, value: Value, ranks: Sequence[int]) -> View:
    def long(line: View) -> View:
        ascending = _long_sort(gpu, line, False, positions=False)
        return joined(gpu, [ascending[rank : rank + 1] for rank in ranks], line.dtype)

    return _by_rows(gpu, value, lambda rows: undivided(gpu, selecting.select, rows, ranks), long)


def partition(gpu: Context, value: Value, ranks: Sequence[int], positions: bool) -> View:
    return _by_rows(
        gpu,
        value,
        lambda rows: undivided(gpu, selecting.partition, rows, ranks, positions),
        lambda line: _long_sort(gpu, line, False, positions),
    )


def _long_sort(gpu: Context, line: View, descending: bool, positions: bool) -> View:
    out = gpu.empty(line.shape, dtypes.int64 if positions else line.dtype, divisible=True)
    # Read from the end and written from the end, an ascending sort is a stable descending one.
    step = -1 if descending else 1
    source, target = line[::step], out[::step]
    values, origins = [], []
    for (cut,) in boxes(line.shape, most=_run_length(gpu, line)):
        if positions:
            order = undivided(gpu, sorting.argsort, source[cut], False)
            values.append(undivided(gpu, gather, source[cut], [order], ""))
            first = line.size - 1 - cut.start if descending else cut.start
            origins.append(gpu.copy(calculated("add", calculated("multiply", order, step), first)))
        else:
            values.append(undivided(gpu, sorting.sort, source[cut], False))
    _merge(gpu, values, origins, target)
    return out


def _merge(gpu: Context, runs: list[View], origins: list[View], target: View) -> None:
    """Writes the elements of ascending runs in order, or their `origins` if there are any. Earlier runs win ties."""
    start = 0
    for number, (starts, stops) in enumerate(pairwise(_bucket_bounds(gpu, runs))):
        keys, loads = (
            [run[a:b] for run, a, b in zip(each, starts, stops) if a < b] for each in (runs, origins or runs)
        )
        # Every other bucket holds what equals a splitter: it may be of any size, but is in order already.
        if number % 2 == 0 and len(keys) > 1:
            bucket = joined(gpu, keys, runs[0].dtype, divisible=False)
            if origins:
                order = undivided(gpu, sorting.argsort, bucket, False)
                loads = [undivided(gpu, gather, joined(gpu, loads, target.dtype, divisible=False), [order], "")]
            else:
                loads = [undivided(gpu, sorting.sort, bucket, False)]
        for load in loads:
            gpu.assign(target[start : start + load.size], load)
            start += load.size


def _bucket_bounds(gpu: Context, runs: list[View]) -> list[list[int]]:
    """For each bound, where it falls in each run. Between two splitters lie no more elements than a run holds.

    The splitters are among evenly spaced samples, and a run has less than one spacing more than its samples show.
    """
    length = runs[0].size
    spacing = max(length // (4 * len(runs)), 1)
    samples = joined(gpu, [run[spacing - 1 :: spacing] for run in runs], runs[0].dtype, divisible=False)
    between = length // spacing - len(runs) if spacing > 1 else length
    splitters = gpu.copy(undivided(gpu, sorting.sort, samples, False)[between - 1 :: between])
    found = gpu.empty((splitters.size, 2, len(runs)), dtypes.int64)
    for number, run in enumerate(runs):
        for side in (False, True):
            gpu.assign(found[:, int(side), number], undivided(gpu, searching.search, run, splitters, side))
    inner = gpu.download(found).reshape(-1, len(runs))
    # A splitter that repeats would go back to its own start.
    ascending = np.maximum.accumulate(inner, axis=0).tolist()
    return [[0] * len(runs), *ascending, [run.size for run in runs]]


def search(gpu: Context, haystack: Value, needles: Value, right: bool) -> View:
    """A position is a count of lesser elements, so those in the pieces add up."""
    line, needles = computed(gpu, haystack), prepared(gpu, needles)
    out = gpu.fill(gpu.empty(needles.shape, dtypes.int64, divisible=True), 0)
    for box in boxes(out.shape, row_major_tracks(gpu, out.shape, out.dtype)):
        total = part(out, box)
        for cut in boxes(line.shape, tracks_of(line, 1)):
            found = undivided(gpu, searching.search, part(line, cut), part(needles, box), right)
            gpu.assign(total, calculated("add", total, found))
    return out


def contains(gpu: Context, members: Value, needles: Value, inverts: bool) -> View:
    ascending, needles = sort(gpu, members, False), prepared(gpu, needles)
    nearest = indexing.gather(gpu, ascending, [search(gpu, ascending[:-1], needles, False)], "")
    return gpu.copy(calculated("not_equal" if inverts else "equal", needles, nearest), divisible=True)


def unique(gpu: Context, value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    line = computed(gpu, value)
    ascending = sort(gpu, line, False)
    is_new = gpu.empty(line.shape, dtypes.bool_, divisible=True)
    gpu.fill(is_new[:1], True)
    gpu.assign(is_new[1:], calculated("not_equal", ascending[1:], ascending[:-1]))
    found = Distinct(indexing.compress(gpu, is_new, ascending), None, None, None)
    del ascending
    if counts:
        starts = computed(gpu, indexing.nonzero(gpu, is_new, dtypes.int64)[0])
        lengths = [calculated("subtract", starts[1:], starts[:-1]), calculated("subtract", line.size, starts[-1:])]
        found = found._replace(counts=joined(gpu, lengths, dtypes.int64))
    if firsts or inverse:
        order = argsort(gpu, line, False)
        found = found._replace(firsts=indexing.compress(gpu, is_new, order) if firsts else None)
        if inverse:
            numbers = reductions.scan(gpu, "sum", widened(is_new[1:], dtypes.int64), 0, include_initial=True)
            places = gpu.empty(line.shape, dtypes.int64, divisible=True)
            indexing.scatter(gpu, places, [order], numbers, "", distinct=True)
            found = found._replace(inverse=places)
    return found
