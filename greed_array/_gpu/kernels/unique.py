"""Distinct elements, from a sort and the runs of equal elements in it."""

from ..._core import dtypes
from ..._core.elementwise import apply, convert
from ..._core.executor import Distinct
from ..._core.ops import OPS
from ..._core.values import Value
from ..context import Context
from .compress import marks_of
from .keys import ordering
from .sort import sort, sort_into


def unique(gpu: Context, value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
    size = value.size
    order = gpu.empty((size,), dtypes.int64) if firsts or inverse else None
    ascending = sort_into(gpu, value, False, order) if order else sort(gpu, value, False)
    marks = marks_of(gpu, apply(OPS["not_equal"], ascending[:-1], ascending[1:]), size)
    runs = marks.total + 1

    values = gpu.empty((runs,), ascending.dtype)
    bounds = gpu.empty((runs + 1,), dtypes.int32) if counts else None
    origins = gpu.empty((runs,), dtypes.int64) if firsts else None
    numbers = gpu.empty((size,), dtypes.int32) if inverse else None
    outputs = [each or values for each in (bounds, origins, numbers)]
    buffers = [marks.bits, marks.ends, ascending, order or ascending, values, *outputs]
    kernel = gpu.kernel("sort/runs", T=ordering(ascending.dtype, False).dtype)
    kernel.launch(marks.ends.size, buffers, size, runs, counts, firsts, inverse)
    return Distinct(
        values if values.dtype is value.dtype else convert(values, value.dtype),
        origins,
        numbers and convert(numbers, dtypes.int64),
        bounds and convert(apply(OPS["subtract"], bounds[1:], bounds[:-1]), dtypes.int64),
    )
