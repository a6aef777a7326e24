"""Stable sorts of the last axis: a merge sort in workgroup memory for short rows, and a radix sort for long ones."""

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..context import Context
from .keys import Ordering, holder_for, narrowed, ordering
from .radix import counting_sort, radix_sort
from .script import Routine, Script

_THREADS = 256
# The elements that a thread merges, in rows that this many hold and in longer ones.
_FEW_ITEMS, _MANY_ITEMS = 9, 17


def sort(gpu: Context, value: Value, descending: bool) -> View:
    return sorted_parts(gpu, value, descending, True, False)[0] if value.size else gpu.empty(value.shape, value.dtype)


def argsort(gpu: Context, value: Value, descending: bool) -> View:
    return sorted_parts(gpu, value, descending, False, True)[0] if value.size else gpu.empty(value.shape, dtypes.int64)


def sorted_parts(gpu: Context, value: Value, descending: bool, values: bool, positions: bool) -> list[View]:
    """Whichever are asked for of the sorted `values` and the `positions` that they come from. There are some."""
    parts = gpu.plan(_routine, value.shape, value.dtype, descending, values, positions).run(gpu.contiguous(value))
    if values:
        parts[0] = narrowed(gpu, parts[0], value.dtype)
    return parts


def _routine(gpu: Context, shape: Shape, dtype: DType, descending: bool, keeps_values: bool, ranked: bool) -> Routine:
    script, order = Script(gpu), ordering(dtype, descending)
    source = script.operand(shape, dtype)
    long = is_long(gpu, source)
    if long and dtype.itemsize == 1 and not ranked:
        counting_sort(script, source, order, values := script.empty(shape, dtype))
        return script.returning(values)
    needs_room = keeps_values or (long and dtype.itemsize > 1)
    values = script.empty(shape if needs_room else (), holder_for(gpu, source))
    positions = script.empty(shape, dtypes.int64) if ranked else None
    (radix_sort if long else _merge_sort)(script, source, order, values, positions, keeps_values)
    return script.returning(*[values] * keeps_values, *[positions] if positions else [])


def is_long(gpu: Context, value: Value) -> bool:
    """Whether its rows take a radix sort."""
    return value.shape[-1] > _THREADS * _most_items(gpu, value.dtype)


def _most_items(gpu: Context, dtype: DType) -> int:
    """The greatest odd number of keys and positions that workgroup memory holds for each thread, and a spare key."""
    key_bytes = max(dtype.itemsize, 4)
    fitting = (gpu.traits.workgroup_bytes - 16) // (_THREADS * (key_bytes + 4))
    return min((fitting - 1) | 1, _MANY_ITEMS)


def _merge_sort(
    script: Script, source: View, order: Ordering, values: View, positions: View | None, keeps_values: bool
) -> None:
    gpu, length = script.gpu, source.shape[-1]
    rows = source.size // length
    items = _most_items(gpu, source.dtype)
    if length <= _THREADS * _FEW_ITEMS:
        items = min(items, _FEW_ITEMS)
    lanes = -(-length // items)
    slots = _THREADS // lanes
    kernel = gpu.kernel("sort/rows", T=order.dtype, O=order.held_in(values), items=items)
    sizes = (rows, length, slots, lanes, source)
    buffers = [source, values, positions or values]
    script.launch(kernel, -(-rows // slots), buffers, *sizes, *order.flips, keeps_values, positions is not None)
