"""Views with strides of the user's choosing, and questions about where elements lie in memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._core import layout, memory
from .._core.errors import UnsupportedError
from .._core.layout import Axes
from .._core.values import View
from .._ops.conversion import view_of
from .._ops.memory_order import is_column_major, is_row_major
from .operands import ArrayLike

__all__ = ["as_strided", "isfortran", "may_share_memory", "shares_memory", "sliding_window_view"]


def as_strided(
    x: ArrayLike,
    shape: Sequence[int] | None = None,
    strides: Sequence[int] | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> Array:
    """A view that starts at the first element of `x`, with this shape and these strides in bytes.

    Unlike NumPy's, it raises ValueError if it would reach outside the memory of the array that `x` is a view of, or
    if a stride is not a whole number of elements. It is read-only if its positions may share elements, too.
    """
    array = as_array(x)
    view = view_of(array)
    width = view.dtype.itemsize
    extents = view.shape if shape is None else layout.as_shape(shape)
    if strides is None:
        steps = layout.contiguous_strides(extents) if view.is_contiguous else view.strides
    elif any(stride % width for stride in layout.as_integers(strides)):
        raise ValueError(f"strides {strides} are not whole numbers of {view.dtype} elements, which take {width} bytes")
    else:
        steps = tuple(stride // width for stride in layout.as_integers(strides))
    if len(steps) != len(extents):
        raise ValueError(f"mismatch in length of strides and shape: {len(steps)} strides for shape {extents}")
    low, high = (view.offset + each for each in layout.reach(extents, steps))
    bounds = _bounds(view)
    if 0 not in extents and not (low in bounds and high in bounds):
        raise ValueError(
            f"a view of shape {extents} with strides {tuple(step * width for step in steps)} is out of bounds: it "
            f"reaches elements {low - bounds.start} to {high - bounds.start} of an array of {len(bounds)}"
        )
    # Kernels take strides in 32 bits, and one that is never stepped along may be anything.
    steps = tuple(step if extent > 1 and 0 not in extents else 0 for extent, step in zip(extents, steps))
    strided = view.restrided(extents, steps)
    strided.is_read_only = view.is_read_only or not writeable
    return wrap(strided)


def _bounds(view: View) -> range:
    """Where in its storage the elements are that lie within `view` or within its base."""
    spans = []
    for dtype, shape, strides, offset in ((view.dtype, view.shape, view.strides, view.offset), view.storage.owner[1:]):
        if 0 not in shape:
            low, high = layout.reach(shape, strides)
            spans += [(offset + low) * dtype.itemsize, (offset + high + 1) * dtype.itemsize]
    return range(-(-min(spans, default=0) // view.dtype.itemsize), max(spans, default=0) // view.dtype.itemsize)


def sliding_window_view(
    x: ArrayLike,
    window_shape: int | tuple[int, ...],
    axis: Axes = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> Array:
    """A view of every window over these axes, with the windows' own axes last. It is read-only if they overlap."""
    view, window = view_of(x), layout.as_integers(window_shape)
    if min(window, default=0) < 0:
        raise ValueError(f"window_shape cannot contain negative values, but is {window}")
    ndim = len(view.shape)
    axes = range(ndim) if axis is None else [layout.as_axis(each, ndim) for each in layout.as_integers(axis)]
    if len(window) != len(axes):
        rule = "must provide window_shape for all dimensions of `x`" if axis is None else "window_shape must match axis"
        raise ValueError(f"{rule}: it is {window}, and the axes are {tuple(axes)}")
    shape = list(view.shape)
    for each, extent in zip(axes, window):
        if extent > shape[each]:
            raise ValueError(f"window_shape {window} is larger than the array, of shape {view.shape}")
        shape[each] -= extent - 1
    strides = (*view.strides, *(view.strides[each] for each in axes))
    windows = view.restrided(layout.as_shape((*shape, *window)), strides)
    if writeable and layout.repeats_elements(windows.shape, windows.strides):
        raise UnsupportedError("writeable=True is not supported for windows that overlap: the writes would race")
    return wrap(windows)


def isfortran(a: ArrayLike) -> bool:
    """Whether the elements lie in column-major order with no gaps, and not also in row-major order."""
    return is_column_major(a._value) and not is_row_major(a._value) if isinstance(a, Array) else np.isfortran(a)


class _Addresses:
    """Where a view's elements would be if its storage began at `origin`."""

    def __init__(self, view: View, origin: int) -> None:
        width = view.dtype.itemsize
        self.__array_interface__ = {
            "version": 3,
            "typestr": view.dtype.str,
            "shape": view.shape,
            "strides": tuple(stride * width for stride in view.strides),
            "data": (origin + view.offset * width, True),
        }


def shares_memory(a: ArrayLike, b: ArrayLike, /, max_work: Any = -1) -> bool:
    """Whether two arrays have an element's bytes in common."""
    if not (isinstance(a, Array) and isinstance(b, Array)):
        return not isinstance(a, Array) and not isinstance(b, Array) and np.shares_memory(a, b, max_work)
    one, other = memory.as_view(a._value), memory.as_view(b._value)
    if one.storage is not other.storage:
        return False
    # NumPy solves this from addresses alone, so stand-ins that are never read will do.
    origin = np.empty(1, np.uint8).ctypes.data
    return bool(np.shares_memory(np.asarray(_Addresses(one, origin)), np.asarray(_Addresses(other, origin)), max_work))


def may_share_memory(a: ArrayLike, b: ArrayLike, /, max_work: Any = 0) -> bool:
    """Whether the ranges of memory that two arrays span overlap. Interleaved views do."""
    try:
        return shares_memory(a, b, max_work or 0)
    except np.exceptions.TooHardError:
        return True
