"""What the iterative solvers share. None of it waits for the device."""

from typing import Any

import numpy as np

from ..._array.array import Array
from ..._core import dtypes
from ..._core.dtypes import DType
from ..._standard import statistical
from ..._standard.creation import zeros
from ..._standard.data_types import astype
from ..._standard.elementwise import conj
from ..._standard.manipulation import reshape
from ..._standard.searching import where
from ..linalg.norms import vector_norm
from .operators import LinearOperator, operator_on
from .reading import on_device


def epsilon(dtype: DType) -> float:
    return float(np.finfo(dtype).eps)


def conjugated(x: Array) -> Array:
    return conj(x) if x.dtype.kind == "c" else x


def inner(a: Array, b: Array) -> Array:
    return statistical.sum(conjugated(a) * b)


def vector_for(name: str, obj: Any, length: int, operator: LinearOperator, dtype: DType | None = None) -> Array:
    """A user's vector, in a floating dtype that holds its own and the operator's."""
    double = operator.dtype is not None and dtypes.real_of(operator.dtype) is dtypes.float64
    if isinstance(obj, list | tuple) and (double or dtype is not None):
        obj = np.asarray(obj)
    vector = on_device(obj, operator._device, dtype)
    if vector.size != length or vector.shape[1:] not in ((), (1,)):
        raise ValueError(f"shapes of A {operator.shape} and {name} {vector.shape} are incompatible")
    common = dtypes.floating(dtypes.promote(vector.dtype, operator.dtype or vector.dtype))
    return astype(reshape(vector, (length,)), common, copy=False)


def system(A: Any, b: Any, x0: Any) -> tuple[LinearOperator, Array, Array]:
    """The operator, the right-hand side, and a first guess that the solver may keep."""
    operator = operator_on(A, b.device if isinstance(b, Array) else None)
    height, width = operator.shape
    side = vector_for("b", b, height, operator)
    if x0 is None:
        return operator, side, zeros(width, dtype=side.dtype, device=side.device)
    return operator, side, vector_for("x0", x0, width, operator, side.dtype).to_device(side.device).copy()


def extend_basis(basis: Array, count: int, vector: Array) -> tuple[Array, Array]:
    """Stores as row `count` the unit part of `vector` that is orthogonal to the rows before it.

    Returns the components along those rows, and the length of the rest. A rest that is only rounding counts as 0.
    """
    rows = basis[:count]
    first = conjugated(rows @ conjugated(vector))
    rest = vector - first @ rows
    # Classical Gram-Schmidt is accurate when it is done twice.
    second = conjugated(rows @ conjugated(rest))
    rest = rest - second @ rows
    length = vector_norm(rest)
    length = where(length <= 8 * epsilon(basis.dtype) * vector_norm(first), 0, length)
    basis[count] = where(length == 0, 0, rest / length)
    return first + second, length
