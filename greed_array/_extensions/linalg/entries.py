"""Diagonals, and the products of vectors."""

import operator

from ..._array.array import Array, wrap
from ..._core import layout, memory
from ..._core.dtypes import DType
from ..._core.elementwise import apply
from ..._core.ops import OPS
from ..._ops.conversion import values_of, view_of
from ..._ops.joining import joined
from ..._standard import statistical
from .operands import check_matrices


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """A view of each matrix's diagonal, `offset` above the main one. Unlike NumPy's, it can be written to."""
    view = view_of(x)
    check_matrices(view, "diagonal")
    return wrap(view.diagonal(operator.index(offset)))


def trace(x: Array, /, *, offset: int = 0, dtype: DType | None = None) -> Array:
    """The sum of each matrix's `diagonal`."""
    return statistical.sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def outer(x1: Array, x2: Array, /) -> Array:
    """Each element of one vector times each of another."""
    a, b = values_of(x1, x2)
    if len(a.shape) != 1 or len(b.shape) != 1:
        raise ValueError(f"outer needs one-dimensional arrays, but the shapes are {a.shape} and {b.shape}")
    return wrap(apply(OPS["multiply"], memory.as_view(a)[:, None], b))


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The cross products of the 3-vectors along `axis` of each operand; the other axes broadcast."""
    a, b = (memory.as_view(each).moved(layout.as_axis(axis, len(each.shape)), -1) for each in values_of(x1, x2))
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ValueError(f"cross needs vectors of length 3 along axis {axis}, not {a.shape[-1]} and {b.shape[-1]}")
    components = [
        apply(
            OPS["subtract"],
            apply(OPS["multiply"], a[..., i, None], b[..., j, None]),
            apply(OPS["multiply"], a[..., j, None], b[..., i, None]),
        )
        for i, j in ((1, 2), (2, 0), (0, 1))
    ]
    return wrap(memory.as_view(joined(components, len(components[0].shape) - 1)).moved(-1, axis))
