"""Assignment, which is how every expression is stored, and downloads."""

from collections.abc import Sequence

from ..._core.dtypes import DType
from ..._core.values import HostArray, Operand, Scalar, Table, Value, View
from ..context import Context
from .boxes import boxes, whole_box
from .operands import computed, in_one_buffer, leaves, part, prepared, tracks_of


def assign(gpu: Context, target: View, value: Value | Scalar) -> None:
    if 0 in target.shape:
        return
    if not isinstance(value, Scalar):
        value = prepared(gpu, value, target.size)
        if _reads_other_positions(value, target):
            value = gpu.copy(value, divisible=True)
    ndim = len(target.shape)
    for box in boxes(target.shape, tracks_of(target, ndim) + tracks_of(value, ndim)):
        gpu.assign(part(target, box), part(value, box))


def _reads_other_positions(value: Operand, target: View) -> bool:
    return any(
        leaf.view.storage is target.storage
        if isinstance(leaf, Table)
        else isinstance(leaf, View) and not leaf.coincides(target) and leaf.overlaps(target)
        for leaf in leaves(value)
    )


def joined(gpu: Context, lines: Sequence[Value], dtype: DType, divisible: bool = True) -> View:
    """One-dimensional values, end to end."""
    result, start = gpu.empty((sum(line.size for line in lines),), dtype, divisible), 0
    for line in lines:
        gpu.assign(result[start : start + line.size], line)
        start += line.size
    return result


def download(gpu: Context, value: Value, result: HostArray) -> None:
    view = computed(gpu, value)
    tracks = tracks_of(view, len(view.shape)) if view.is_contiguous else []
    # An empty result is read too, for the sake of the index checks that ride along.
    for box in (
        boxes(view.shape, tracks, gpu.piece_bytes // view.dtype.itemsize) if view.size else [whole_box(view.shape)]
    ):
        source = gpu.contiguous(in_one_buffer(gpu, part(view, box)))
        offset = source.offset * source.dtype.itemsize
        gpu.runtime.finish_download(gpu.runtime.start_download(source.storage, offset, result[box] if box else result))
