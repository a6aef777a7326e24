"""The linear algebra of the standard's main namespace."""

import operator
from collections.abc import Sequence
from math import prod

from .._array.array import Array, wrap
from .._core import layout, memory
from .._core.elementwise import apply
from .._core.ops import OPS
from .._ops import products
from .._ops.conversion import value_of, values_of
from .._ops.reducing import reduced

__all__ = ["matmul", "matrix_transpose", "tensordot", "vecdot"]


def matmul(x1: Array, x2: Array, /) -> Array:
    """The matrix product over the last two axes; the others broadcast. A 1-D operand is a row or a column."""
    return wrap(products.matmul(*values_of(x1, x2)))


def matrix_transpose(x: Array, /) -> Array:
    """A view with the last two axes swapped."""
    return wrap(value_of(x)).mT


def tensordot(x1: Array, x2: Array, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2) -> Array:
    """Sums products over the last `axes` axes of `x1` and the first of `x2`, or over two lists of axes."""
    a, b = values_of(x1, x2)
    if isinstance(axes, Sequence):
        a_axes, b_axes = (layout.as_axes(own, len(value.shape)) for own, value in zip(axes, (a, b), strict=True))
    else:
        count = operator.index(axes)
        if not 0 <= count <= min(len(a.shape), len(b.shape)):
            raise ValueError(f"tensordot cannot contract {count} axes of shapes {a.shape} and {b.shape}")
        a_axes, b_axes = tuple(range(len(a.shape) - count, len(a.shape))), tuple(range(count))
    contracted = [a.shape[axis] for axis in a_axes]
    if contracted != [b.shape[axis] for axis in b_axes]:
        raise ValueError(f"tensordot: axes {a_axes} of shape {a.shape} do not match axes {b_axes} of shape {b.shape}")
    a_free = [axis for axis in range(len(a.shape)) if axis not in a_axes]
    b_free = [axis for axis in range(len(b.shape)) if axis not in b_axes]
    rows, columns = [a.shape[axis] for axis in a_free], [b.shape[axis] for axis in b_free]
    left = memory.reshaped(memory.stored(a).permuted([*a_free, *a_axes]), (prod(rows), prod(contracted)))
    right = memory.reshaped(memory.stored(b).permuted([*b_axes, *b_free]), (prod(contracted), prod(columns)))
    return wrap(memory.reshaped(products.matmul(left, right), (*rows, *columns)))


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The sum of `conj(x1) * x2` along `axis` of each operand; the other axes broadcast."""
    a, b = values_of(x1, x2)
    a_axis, b_axis = (layout.as_axis(axis, len(value.shape)) - len(value.shape) for value in (a, b))
    if a.shape[a_axis] != b.shape[b_axis]:
        raise ValueError(f"vecdot: shapes {a.shape} and {b.shape} differ along axis {axis}")
    if a_axis != b_axis:
        a, b, a_axis = memory.stored(a).moved(a_axis, -1), memory.stored(b).moved(b_axis, -1), -1
    terms = apply(OPS["multiply"], apply(OPS["conj"], a) if a.dtype.kind == "c" else a, b)
    return wrap(reduced("sum", terms, a_axis, keepdims=False))
