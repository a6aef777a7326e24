"""Matrix products of values, under `matmul`, `@`, `dot` and `tensordot`."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any

from .._core import dtypes, layout, memory, placement
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype
from .._core.layout import Shape
from .._core.ops import OPS
from .._core.values import ArrayBase, Value, View
from .conversion import each_value

# BLAS does this many multiply-adds in the time of one elementwise addition.
_BLAS_SPEEDUP = 8


def blas_cost(dtype: DType) -> int:
    """The host's time for a multiply-add in a floating dtype, in those of float32."""
    return dtype.itemsize // (2 if dtype.kind == "c" else 4)


def matmul(a: Value, b: Value) -> View:
    """`a @ b` for values of one dtype."""
    shape, work, reuse = _measure(a.shape, b.shape, a.dtype)
    if placement.is_on_host(a) and placement.is_on_host(b):
        left, right = memory.as_view(a), memory.as_view(b)
        has_saved = left.storage.saving or right.storage.saving
        so_far = has_saved and max(placement.saving_of(left), placement.saving_of(right))
        saving = placement.saving_after(left.device, work, so_far)
    else:
        saving = 0
    executor = placement.executor_for_product(saving, a, b, reuse)
    # NumPy takes vectors as they are.
    if executor is not a.device._host:
        if len(a.shape) == 1:
            a = memory.as_view(a)
            a = a.restrided((1, *a.shape), (0, *a.strides))
        if len(b.shape) == 1:
            b = memory.as_view(b)
            b = b.restrided((*b.shape, 1), (*b.strides, 0))
    product = executor.matmul(a, b)
    if saving:
        placement.keep_saving(product.storage, saving)
    return product if product.shape == shape else product.in_shape(shape)


def dot(x1: Any, x2: Any) -> Value:
    """NumPy's `dot`, in which a Python integer counts as an int64 and so does not wrap with a narrow array."""
    are_arrays = isinstance(x1, ArrayBase) and isinstance(x2, ArrayBase)
    a, b = (x1._value, x2._value) if are_arrays else each_value((x1, x2))
    if not a.shape or not b.shape:
        return apply(OPS["multiply"], a, b)
    if a.dtype is not b.dtype:
        dtype = dtypes.promote(a.dtype, b.dtype)
        a, b = as_dtype(a, dtype), as_dtype(b, dtype)
    return matmul(a, b) if len(b.shape) <= 2 else contracted(a, b, (-1, -2))


def contracted(a: Value, b: Value, axes: Any) -> View:
    """`tensordot` for values of one dtype."""
    if isinstance(axes, Sequence) or getattr(axes, "shape", False):
        a_axes, b_axes = (layout.as_axes(own, len(value.shape)) for own, value in zip(axes, (a, b), strict=True))
    else:
        count = operator.index(axes)
        if not 0 <= count <= min(len(a.shape), len(b.shape)):
            raise ValueError(f"tensordot cannot contract {count} axes of shapes {a.shape} and {b.shape}")
        a_axes, b_axes = tuple(range(len(a.shape) - count, len(a.shape))), tuple(range(count))
    summed = [a.shape[axis] for axis in a_axes]
    if summed != [b.shape[axis] for axis in b_axes]:
        raise ValueError(f"tensordot: axes {a_axes} of shape {a.shape} do not match axes {b_axes} of shape {b.shape}")
    a_free = [axis for axis in range(len(a.shape)) if axis not in a_axes]
    b_free = [axis for axis in range(len(b.shape)) if axis not in b_axes]
    rows, columns = [a.shape[axis] for axis in a_free], [b.shape[axis] for axis in b_free]
    left = memory.reshaped(memory.as_view(a).permuted([*a_free, *a_axes]), (prod(rows), prod(summed)))
    right = memory.reshaped(memory.as_view(b).permuted([*b_axes, *b_free]), (prod(summed), prod(columns)))
    return memory.reshaped(matmul(left, right), (*rows, *columns))


@lru_cache(maxsize=1024)
def _measure(a: Shape, b: Shape, dtype: DType) -> tuple[Shape, float, int]:
    """The product's shape, its work on the host, and the fewest multiplications that an element takes part in."""
    shapes = f"shapes {a} and {b}"
    if not a or not b:
        raise ValueError(f"matmul needs at least one dimension in each operand, but got {shapes}")
    if a[-1] != b[-min(len(b), 2)]:
        raise ValueError(f"matmul: the inner dimensions of {shapes} differ")
    try:
        batch = layout.broadcast_shapes(a[:-2], b[:-2])
    except ValueError:
        raise ValueError(f"matmul: operands could not be broadcast together in the batch of {shapes}") from None
    sides = (*a[-2:-1], *(b[-1:] if len(b) > 1 else ()))
    shape = (*batch, *sides)
    work = prod(shape) * (1 + a[-1] * (blas_cost(dtype) / _BLAS_SPEEDUP if dtype.kind in "fc" else 1))
    return shape, work, min(*sides, a[-1]) if len(sides) == 2 else 1
