"""The linear algebra of the standard's main namespace."""

from collections.abc import Sequence
from typing import Any

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, layout, memory
from .._core.elementwise import apply, as_dtype
from .._core.ops import OPS
from .._core.values import Value
from .._ops import products
from .._ops.conversion import each_value, in_common_dtype, values_of
from .._ops.outputs import check_cast
from .._ops.reducing import reduced

__all__ = ["matmul", "matrix_transpose", "tensordot", "vecdot"]


def _operands(x1: Any, x2: Any, dtype: Any, casting: str) -> list[Value]:
    if dtype is None:
        return values_of(x1, x2)
    values, dtype = each_value((x1, x2), dtype), dtypes.canonical(dtype)
    for value in values:
        check_cast(value.dtype, dtype, casting)
    return [as_dtype(value, dtype) for value in values]


def matmul(x1: Any, x2: Any, /, out: Any = None, *, dtype: Any = None, casting: str = "same_kind") -> Array:
    """The matrix product over the last two axes; the others broadcast. A 1-D operand is a row or a column."""
    return delivered(products.matmul(*_operands(x1, x2, dtype, casting)), out, casting)


def matrix_transpose(x: Any, /) -> Array:
    """A view with the last two axes swapped."""
    return as_array(x).mT


def tensordot(a: Any, b: Any, axes: int | Sequence[int | Sequence[int]] = 2) -> Array:
    """Sums products over the last `axes` axes of `a` and the first of `b`, or over two lists of axes."""
    left, right = in_common_dtype(each_value((a, b)))
    return wrap(products.contracted(left, right, axes))


def vecdot(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    axis: int = -1,
    keepdims: bool = False,
    dtype: Any = None,
    casting: str = "same_kind",
) -> Array:
    """The sum of `conj(x1) * x2` along `axis` of each operand; the other axes broadcast."""
    a, b = _operands(x1, x2, dtype, casting)
    a_axis, b_axis = (layout.as_axis(axis, len(value.shape)) - len(value.shape) for value in (a, b))
    if a.shape[a_axis] != b.shape[b_axis]:
        raise ValueError(f"vecdot: shapes {a.shape} and {b.shape} differ along axis {axis}")
    if a_axis != b_axis:
        a, b, a_axis = memory.as_view(a).moved(a_axis, -1), memory.as_view(b).moved(b_axis, -1), -1
    terms = apply(OPS["multiply"], apply(OPS["conj"], a) if a.dtype.kind == "c" else a, b)
    result = reduced("sum", terms, a_axis, keepdims)
    return delivered(result.moved(a_axis, axis) if keepdims else result, out, casting)
