"""Stable sorts of the last axis: a merge sort in workgroup memory for short rows, and a radix sort for long ones."""

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.values import Value, View
from ..context import Context
from .keys import Ordering, holder_for, narrowed, ordering
from .radix import counting_sort, radix_sort

_THREADS = 256
# The elements that a thread merges, in rows that this many hold and in longer ones.
_FEW_ITEMS, _MANY_ITEMS = 9, 17


def sort(gpu: Context, value: Value, descending: bool) -> View:
    if value.dtype.itemsize == 1 and value.size and is_long(gpu, value):
        out = gpu.empty(value.shape, value.dtype)
        counting_sort(gpu, gpu.contiguous(value), ordering(value.dtype, descending), out)
        return out
    return narrowed(gpu, sort_into(gpu, value, descending, None), value.dtype)


def argsort(gpu: Context, value: Value, descending: bool) -> View:
    positions = gpu.empty(value.shape, dtypes.int64)
    sort_into(gpu, value, descending, positions, keeps_values=False)
    return positions


def sort_into(gpu: Context, value: Value, descending: bool, positions: View | None, keeps_values: bool = True) -> View:
    """Fills `positions`, if given. Returns the sorted values, if it `keeps_values`, in `holder_for`'s dtype."""
    long = is_long(gpu, value)
    needs_room = keeps_values or (long and value.dtype.itemsize > 1)
    values = gpu.empty(value.shape if needs_room else (), holder_for(gpu, value))
    if value.size:
        method = radix_sort if long else _merge_sort
        method(gpu, gpu.contiguous(value), ordering(value.dtype, descending), values, positions, keeps_values)
    return values


def is_long(gpu: Context, value: Value) -> bool:
    """Whether its rows take a radix sort."""
    return value.shape[-1] > _THREADS * _most_items(gpu, value.dtype)


def _most_items(gpu: Context, dtype: DType) -> int:
    """The greatest odd number of keys and positions that workgroup memory holds for each thread, and a spare key."""
    key_bytes = max(dtype.itemsize, 4)
    fitting = (gpu.traits.workgroup_bytes - 16) // (_THREADS * (key_bytes + 4))
    return min((fitting - 1) | 1, _MANY_ITEMS)


def _merge_sort(
    gpu: Context, source: View, order: Ordering, values: View, positions: View | None, keeps_values: bool
) -> None:
    length = source.shape[-1]
    rows = source.size // length
    items = _most_items(gpu, source.dtype)
    if length <= _THREADS * _FEW_ITEMS:
        items = min(items, _FEW_ITEMS)
    lanes = -(-length // items)
    slots = _THREADS // lanes
    kernel = gpu.kernel("sort/rows", T=order.dtype, O=order.held_in(values), items=items)
    sizes = (rows, length, slots, lanes, source.offset)
    buffers = [source, values, positions or values]
    kernel.launch(-(-rows // slots), buffers, *sizes, *order.flips, keeps_values, positions is not None)
