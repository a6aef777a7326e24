"""Integer indices as values: from users' objects, from masks, and for whole axes."""

from typing import Any

import numpy as np

from .._core import dtypes, layout, memory, ops, placement
from .._core.bounds import check_fit
from .._core.deferred import defer
from .._core.device import Device
from .._core.dtypes import DType
from .._core.elementwise import as_dtype
from .._core.layout import Shape
from .._core.values import ArrayBase, Scalar, Value, View, host_view, ramp_over
from .conversion import arrays_in, from_object, refuse_missing


def index_value(obj: Any, device: Device) -> Value | None:
    """`obj` as a mask or as integers, or None if it is neither. Host data stays there, to be checked at once."""
    if isinstance(obj, ArrayBase):
        value = obj._value
    elif isinstance(obj, list | tuple) and next(arrays_in(obj), None) is not None:
        value = from_object(obj, None, device)
    else:
        refuse_missing(obj)
        array = np.asarray(obj)
        if not array.size and not hasattr(obj, "dtype"):
            array = array.astype(np.int64)
        if array.dtype.kind not in "biu":
            return None
        dtype = dtypes.canonical(array.dtype)
        return host_view(device, np.asarray(array, dtype, order="C"), dtype)
    return value if value.dtype.kind in "biu" else None


def gpu_ramp(device: Device, shape: Shape) -> Value:
    """Each element's row-major position, fused into the kernel that reads it."""
    ramp = ramp_over(shape, layout.contiguous_strides(shape))
    return defer(device, ops.conversion(ramp.dtype, ramp.dtype), (ramp,), shape)


def true_positions(mask: Value, dtype: DType) -> list[Value]:
    """For each axis, the positions of a mask's true elements: as `dtype` on the GPU, and as int64 on the host."""
    return placement.executor_for(mask.size, mask).nonzero(mask, dtype)


def fitted(source: Value | Scalar, shape: Shape, dtype: DType) -> Value | Scalar:
    """The right-hand side of an assignment to indexed elements of this shape and dtype."""
    if isinstance(source, Scalar):
        return source
    extra = max(len(source.shape) - len(shape), 0)
    check_fit(source.shape, shape)
    return as_dtype(memory.as_view(source)[(0,) * extra] if extra else source, dtype)


def common_shape(shapes: list[Shape]) -> Shape:
    """The shape that index arrays of these shapes broadcast to."""
    if len(shapes) == 1:
        return shapes[0]
    try:
        return layout.broadcast_shapes(*shapes)
    except ValueError:
        listed = " ".join(map(str, shapes))
        raise IndexError(
            f"shape mismatch: indexing arrays could not be broadcast together with shapes {listed}"
        ) from None


def taken(source: Value, *positions: Value, operation: str = "") -> View:
    """`source[*positions]`. Unless an `operation` is named, they must be known to be in range."""
    return placement.executor_for(positions[-1].size, source, *positions).gather(source, positions, operation)
