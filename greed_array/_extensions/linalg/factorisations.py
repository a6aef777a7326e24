"""Cholesky, QR, and what follows from LU."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ..._array.arguments import as_array, as_arrays
from ..._array.array import Array, wrap
from ..._core import layout, memory
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._core.elementwise import apply, convert
from ..._core.errors import UnsupportedError
from ..._core.ops import OPS
from ..._core.values import Value, View, host_view
from ..._ops import products
from ..._ops.conversion import value_of, values_of
from .operands import QR_EFFORT, check_matrices, executor_for, floating, matrices_of


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """The Cholesky factor, from the same triangle of `x`. Raises LinAlgError unless `x` is positive definite."""
    matrices = matrices_of(value_of(x), "cholesky", square=True)
    if upper:
        # The transpose of a Hermitian matrix is its conjugate, and so are their factors.
        return wrap(executor_for(matrices).cholesky(memory.as_view(matrices).transposed()).transposed())
    return wrap(executor_for(matrices).cholesky(matrices))


def qr(a: Any, mode: Literal["reduced", "complete", "r"] = "reduced") -> Any:
    """Q with orthonormal columns, square if `mode` is "complete", and upper triangular R. Mode "r" gives R alone."""
    if mode not in ("reduced", "complete", "r"):
        error = UnsupportedError if mode in ("raw", "full", "economic") else ValueError
        raise error(f"qr: mode must be 'reduced', 'complete' or 'r', not {mode!r}")
    matrices = matrices_of(value_of(a), "qr")
    q, r = executor_for(matrices, effort=QR_EFFORT).qr(matrices, mode)
    return wrap(r) if q is None else QRResult(wrap(q), wrap(r))


def solve(a: Any, b: Any) -> Array:
    """Solves `a @ result = b`, where `b` is a vector only if it is 1-D. Raises LinAlgError if `a` is singular."""
    matrices, sides = values_of(a, b)
    matrices = matrices_of(matrices, "solve", square=True)
    shapes = f"shapes {matrices.shape} and {sides.shape}"
    if not sides.shape or sides.shape[-min(len(sides.shape), 2)] != matrices.shape[-1]:
        raise ValueError(f"solve: the matrices and the right-hand sides of {shapes} differ in their rows")
    try:
        layout.broadcast_shapes(matrices.shape[:-2], sides.shape[:-2])
    except ValueError:
        raise ValueError(f"solve: the batch dimensions of {shapes} could not be broadcast together") from None
    view = memory.as_view(floating(sides))
    return wrap(_solved(matrices, view[:, None])[..., 0] if len(view.shape) == 1 else _solved(matrices, view))


def _solved(matrices: Value, sides: View) -> View:
    """Factorises each matrix once: right-hand sides that share one become more columns."""
    if matrices.shape[:-2] == sides.shape[:-2]:
        return executor_for(matrices, sides).solve(matrices, sides)
    batch = layout.broadcast_shapes(matrices.shape[:-2], sides.shape[:-2])
    rank, (rows, columns) = len(batch), sides.shape[-2:]
    extents = (1,) * (rank + 2 - len(matrices.shape)) + matrices.shape[:-2]
    own = [axis for axis in range(rank) if extents[axis] != 1]
    shared = [axis for axis in range(rank) if extents[axis] == 1]
    order = [*own, rank, *shared, rank + 1]
    arranged = sides.broadcast((*batch, rows, columns)).permuted(order)
    leading = arranged.shape[: len(own) + 1]
    sides = memory.reshaped(arranged, (*leading, prod(arranged.shape[len(leading) :])))
    solution = executor_for(matrices, sides).solve(memory.reshaped(matrices, (*leading, rows)), sides)
    return memory.reshaped(solution, arranged.shape).permuted([order.index(axis) for axis in range(rank + 2)])


@lru_cache(maxsize=16)
def _identity(device: Device, order: int, dtype: DType) -> View:
    """Its rows are windows on one short vector, which a GPU then keeps a mirror of."""
    vector = np.zeros(2 * order + 1, dtype)
    vector[order] = 1
    return host_view(device, vector, dtype).restrided((order, order), (-1, 1), order)


def _identities(matrices: Value) -> View:
    return _identity(matrices.device, matrices.shape[-1], matrices.dtype).broadcast(matrices.shape)


def inv(a: Any) -> Array:
    """The inverse. Raises LinAlgError if `a` is singular."""
    matrices = matrices_of(value_of(a), "inv", square=True)
    return wrap(_solved(matrices, _identities(matrices)))


def det(a: Any) -> Array:
    """The determinant. It overflows only if its own value does."""
    matrices = matrices_of(value_of(a), "det", square=True)
    return wrap(apply(OPS["multiply"], *executor_for(matrices).determinant(matrices, False)))


def slogdet(a: Any) -> SlogdetResult:
    """The determinant's sign and the logarithm of its magnitude: 0 and -inf if `a` is singular."""
    matrices = matrices_of(value_of(a), "slogdet", square=True)
    return SlogdetResult(*map(wrap, executor_for(matrices).determinant(matrices, True)))


def matrix_power(a: Any, n: int) -> Array:
    """`a` multiplied by itself `n` times, or its inverse `-n` times."""
    base, n = check_matrices(value_of(a), "matrix_power", square=True), operator.index(n)
    if n in (0, 1):
        return wrap(convert(base if n else _identities(base), base.dtype))
    if n < 0:
        base = value_of(inv(wrap(base)))
    power = base
    for bit in f"{abs(n):b}"[1:]:
        power = products.matmul(power, power)
        if bit == "1":
            power = products.matmul(power, base)
    return wrap(power)


def tensorinv(a: Any, ind: int = 2) -> Array:
    """The inverse under `tensordot` over `ind` axes. The first `ind` axes must hold as many elements as the rest."""
    x = as_array(a)
    if ind <= 0:
        raise ValueError(f"tensorinv: ind must be positive, not {ind}")
    return inv(x.reshape(prod(x.shape[:ind]), prod(x.shape[ind:]))).reshape(x.shape[ind:] + x.shape[:ind])


def tensorsolve(a: Any, b: Any, axes: Sequence[int] | None = None) -> Array:
    """Solves `tensordot(a, x, x.ndim) == b`, after moving `axes` of `a` to the end."""
    x, sides = as_arrays(a, b)
    last = () if axes is None else layout.as_axes(axes, x.ndim)
    x = x.transpose([*(axis for axis in range(x.ndim) if axis not in last), *last])
    shape = x.shape[sides.ndim :]
    if x.size != prod(shape) ** 2:
        raise LinAlgError(f"tensorsolve: shape {x.shape} is not square when split after {sides.ndim} axes")
    return solve(x.reshape(prod(shape), prod(shape)), sides.ravel()).reshape(shape)
