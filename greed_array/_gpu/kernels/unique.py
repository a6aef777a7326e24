"""Distinct elements: from a bit or a count for each integer of a small range, or from the runs in a sorted copy."""

from functools import cache

import numpy as np

from ..._core import dtypes
from ..._core.elementwise import apply, convert
from ..._core.executor import Distinct
from ..._core.layout import Shape
from ..._core.ops import OPS
from ..._core.values import Value, View
from ..codegen.expression import Form
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .addresses import ramp_of
from .bins import combine
from .compress import Marks, counted, marks_of, tiles_for
from .extremes import extremes
from .keys import ordering
from .sort import is_long, sorted_parts
from .tally import count, grid_for, words_of

_THREADS = 256
# Not sorting pays in a range this small, or in one with at most this many integers for each element: with a count for
# each integer, and with a bit.
_SMALL_RANGE, _COUNTS_PER_ELEMENT, _BITS_PER_ELEMENT = 1 << 16, 1, 32


def unique(gpu: Context, value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    dtype = value.dtype
    if dtype.kind in "biu" and is_long(gpu, value):
        source = gpu.resident(value)
        least, greatest = extremes(gpu, source) if dtype.itemsize >= 4 else _range_of(dtype)
        bins = greatest - least + 1
        if bins <= max(_SMALL_RANGE, min(_BITS_PER_ELEMENT * source.size, gpu.max_bytes // 2)):
            return _from_bins(gpu, source, least, bins, firsts, inverse, counts)
    return _from_runs(gpu, value, firsts, inverse, counts)


@cache
def _range_of(dtype: dtypes.DType) -> tuple[int, int]:
    return (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def _from_bins(
    gpu: Context, source: View, least: int, bins: int, firsts: bool, inverse: bool, counts: bool
) -> Distinct:
    size = source.size
    is_dense = bins <= max(_SMALL_RANGE, min(_COUNTS_PER_ELEMENT * size, gpu.max_bytes // 16))
    table = count(gpu, source, bins, "", least) if counts and is_dense else None
    marks = marks_of(gpu, convert(table, dtypes.bool_), bins) if table else _present(gpu, source, least, bins)
    is_ranked = firsts or inverse or (counts and not table)

    values = gpu.empty((marks.total,), source.dtype)
    tallies = table and gpu.empty(values.shape, dtypes.int64)
    ranks = gpu.empty(marks.bits.shape, dtypes.uint64) if is_ranked else None
    buffers = [table or marks.bits, values, tallies or values, ranks or values]
    marks.launch(gpu.kernel("sets/distinct", T=source.dtype), [], buffers, *words_of(least), bool(table), is_ranked)
    if ranks is None:
        return Distinct(values, None, None, tallies)

    numbers, fused = gpu.empty((size,), dtypes.int64), gpu.expression(source, size, 2)
    kernel, parameters = gpu.plan(_plan_labels, "sets/rank", fused.form, source.shape, 1)
    operand = (*parameters, *fused.offsets, *fused.numbers, *words_of(least))
    kernel.launch(-(-size // (4 * _THREADS)), [*fused.buffers, ranks, numbers], size, *operand)
    earliest = gpu.fill(gpu.empty(values.shape, dtypes.int32), size) if firsts else None
    if earliest:
        combine(gpu, earliest, "minimum", [numbers], ramp_of(gpu, source.shape, (1,)), "")
    if counts and not tallies:
        tallies = count(gpu, numbers, marks.total)
    return Distinct(values, earliest and convert(earliest, dtypes.int64), numbers, tallies)


def _present(gpu: Context, source: View, least: int, bins: int) -> Marks:
    size, tiles = source.size, tiles_for(bins)
    fused = gpu.expression(source, size, 1)
    bits, counts = gpu.zeros((tiles * _THREADS,), dtypes.uint32), gpu.empty((tiles,), dtypes.uint32)
    kernel, parameters = gpu.plan(_plan_labels, "sets/present", fused.form, source.shape, 4)
    groups, span = grid_for(size, 4 * _THREADS)
    operand = (*parameters, *fused.offsets, *fused.numbers, *words_of(least))
    gpu.runtime.stream.hold_next()
    kernel.launch(groups, [*fused.buffers, bits], size, span, -(-bins // 32), size > 2 * bins, *operand)
    if tiles == 1:
        # No kernel reads the count of the last tile.
        return Marks(bits, counts, int(np.add.reduce(np.bitwise_count(gpu.download(bits)))))
    gpu.runtime.stream.hold_next()
    gpu.kernel("sets/census").launch(tiles, [bits, counts])
    return counted(gpu, bits, counts)


def _plan_labels(gpu: Context, template: str, form: Form, shape: Shape, width: int) -> tuple[Kernel, tuple[int, ...]]:
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)), width)
    return gpu.kernel(template, operand=fused), parameters


def _from_runs(gpu: Context, value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    size = value.size
    parts = sorted_parts(gpu, value, False, True, firsts or inverse)
    ascending, order = parts[0], parts[-1]
    marks = marks_of(gpu, apply(OPS["not_equal"], ascending[:-1], ascending[1:]), size)
    runs = marks.total + 1

    values = gpu.empty((runs,), ascending.dtype)
    bounds = gpu.empty((runs + 1,), dtypes.int32) if counts else None
    origins = gpu.empty((runs,), dtypes.int64) if firsts else None
    numbers = gpu.empty((size,), dtypes.int32) if inverse else None
    outputs = [each or values for each in (bounds, origins, numbers)]
    kernel = gpu.kernel("sort/runs", T=ordering(value.dtype, False).dtype)
    marks.launch(kernel, [], [ascending, order, values, *outputs], size, runs, counts, firsts, inverse)
    return Distinct(
        values,
        origins,
        numbers and convert(numbers, dtypes.int64),
        bounds and convert(apply(OPS["subtract"], bounds[1:], bounds[:-1]), dtypes.int64),
    )
