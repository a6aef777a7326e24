"""Distinct elements, from a count of each integer in a small range, or else from the runs in a sorted copy."""

import numpy as np

from ..._core import dtypes
from ..._core.elementwise import apply, convert, widened
from ..._core.executor import Distinct
from ..._core.ops import OPS
from ..._core.values import Value, View
from ..context import Context
from .addresses import ramp_of
from .bins import combine
from .compress import compacted, marks_of
from .indexing import gather
from .keys import narrowed, ordering
from .radix import integer_range
from .scan import scan
from .sort import is_long, sort_into
from .tally import count

# Counting pays in a range this small, or in one with this many elements for each of its integers.
_SMALL_RANGE, _ELEMENTS_PER_BIN = 1 << 16, 2
# Fewer 32-bit integers are sorted in the time that it takes to learn their range.
_WORTH_A_WAIT = 1 << 21


def unique(gpu: Context, value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    dtype = value.dtype
    is_soon_sorted = not is_long(gpu, value) or (dtype.itemsize == 4 and value.size < _WORTH_A_WAIT)
    if dtype.kind in "biu" and not is_soon_sorted:
        value = gpu.contiguous(value)
        least, greatest = integer_range(gpu, value) if dtype.itemsize >= 4 else _range_of(dtype)
        bins = greatest - least + 1
        if bins <= max(_SMALL_RANGE, min(value.size // _ELEMENTS_PER_BIN, gpu.max_bytes // 16)):
            return _counted(gpu, value, least, bins, firsts, inverse, counts)
    return _from_runs(gpu, value, firsts, inverse, counts)


def _range_of(dtype: dtypes.DType) -> tuple[int, int]:
    return (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def _counted(gpu: Context, source: View, least: int, bins: int, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    wide = source.dtype if source.dtype.itemsize >= 4 else dtypes.int32

    # Each use gets new nodes, since one that is used twice may be stored.
    def labels() -> Value:
        return widened(apply(OPS["subtract"], widened(source, wide), least), dtypes.int32)

    table = count(gpu, labels(), bins)
    marks = marks_of(gpu, convert(table, dtypes.bool_), bins)
    integers = apply(OPS["add"], widened(ramp_of(gpu, (bins,), (1,)), wide), least)
    found = Distinct(compacted(gpu, marks, widened(integers, source.dtype)), None, None, None)
    if firsts:
        earliest = gpu.fill(gpu.empty((bins,), dtypes.int32), source.size)
        combine(gpu, earliest, "minimum", [labels()], ramp_of(gpu, source.shape, (1,)), "")
        found = found._replace(firsts=compacted(gpu, marks, convert(earliest, dtypes.int64)))
    if inverse:
        numbers = scan(gpu, "sum", convert(convert(table, dtypes.bool_), dtypes.int64), 0, include_initial=True)
        found = found._replace(inverse=gather(gpu, numbers, [labels()], ""))
    return found._replace(counts=compacted(gpu, marks, table)) if counts else found


def _from_runs(gpu: Context, value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    size = value.size
    order = gpu.empty((size,), dtypes.int64) if firsts or inverse else None
    ascending = narrowed(gpu, sort_into(gpu, value, False, order), value.dtype)
    marks = marks_of(gpu, apply(OPS["not_equal"], ascending[:-1], ascending[1:]), size)
    runs = marks.total + 1

    values = gpu.empty((runs,), ascending.dtype)
    bounds = gpu.empty((runs + 1,), dtypes.int32) if counts else None
    origins = gpu.empty((runs,), dtypes.int64) if firsts else None
    numbers = gpu.empty((size,), dtypes.int32) if inverse else None
    outputs = [each or values for each in (bounds, origins, numbers)]
    kernel = gpu.kernel("sort/runs", T=ordering(value.dtype, False).dtype)
    marks.launch(kernel, [], [ascending, order or ascending, values, *outputs], size, runs, counts, firsts, inverse)
    return Distinct(
        values,
        origins,
        numbers and convert(numbers, dtypes.int64),
        bounds and convert(apply(OPS["subtract"], bounds[1:], bounds[:-1]), dtypes.int64),
    )
