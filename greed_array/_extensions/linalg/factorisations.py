"""Cholesky, QR, and what follows from LU."""

import operator
from math import prod
from typing import Literal, NamedTuple

from ..._array.array import Array, wrap
from ..._core import layout, memory
from ..._core.elementwise import apply, convert, ramp
from ..._core.ops import OPS
from ..._core.values import Value, View
from ..._ops import products
from ..._ops.conversion import value_of, values_of
from .operands import check_matrices, executor_for, floating, matrices_of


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
        return wrap(executor_for(matrices).cholesky(memory.stored(matrices).transposed()).transposed())
    return wrap(executor_for(matrices).cholesky(matrices))


def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Q with orthonormal columns, square if `mode` is "complete", and upper triangular R."""
    if mode not in ("reduced", "complete"):
        raise ValueError(f"qr: mode must be 'reduced' or 'complete', not {mode!r}")
    matrices = matrices_of(value_of(x), "qr")
    q, r = executor_for(matrices).qr(matrices, mode)
    assert q is not None
    return QRResult(wrap(q), wrap(r))


def solve(x1: Array, x2: Array, /) -> Array:
    """Solves `x1 @ result = x2`, where `x2` is a vector only if it is 1-D. Raises LinAlgError if `x1` is singular."""
    matrices, sides = values_of(x1, x2)
    matrices = matrices_of(matrices, "solve", square=True)
    shapes = f"shapes {matrices.shape} and {sides.shape}"
    if not sides.shape or sides.shape[-min(len(sides.shape), 2)] != matrices.shape[-1]:
        raise ValueError(f"solve: the matrices and the right-hand sides of {shapes} differ in their rows")
    try:
        layout.broadcast_shapes(matrices.shape[:-2], sides.shape[:-2])
    except ValueError:
        raise ValueError(f"solve: the batch dimensions of {shapes} do not broadcast") from None
    view = memory.stored(floating(sides))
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


def _identities(matrices: Value) -> View:
    """One identity matrix, broadcast to the shape of `matrices`."""
    diagonal = apply(OPS["equal"], ramp(matrices.device, matrices.shape[-2:], (1, -1)), 0)
    return memory.stored(convert(diagonal, matrices.dtype)).broadcast(matrices.shape)


def inv(x: Array, /) -> Array:
    """The inverse. Raises LinAlgError if `x` is singular."""
    matrices = matrices_of(value_of(x), "inv", square=True)
    return wrap(_solved(matrices, _identities(matrices)))


def det(x: Array, /) -> Array:
    """The determinant. It overflows only if its own value does."""
    matrices = matrices_of(value_of(x), "det", square=True)
    return wrap(apply(OPS["multiply"], *executor_for(matrices).determinant(matrices, False)))


def slogdet(x: Array, /) -> SlogdetResult:
    """The determinant's sign and the logarithm of its magnitude: 0 and -inf if `x` is singular."""
    matrices = matrices_of(value_of(x), "slogdet", square=True)
    return SlogdetResult(*map(wrap, executor_for(matrices).determinant(matrices, True)))


def matrix_power(x: Array, n: int, /) -> Array:
    """`x` multiplied by itself `n` times, or its inverse `-n` times."""
    base, n = check_matrices(value_of(x), "matrix_power", square=True), operator.index(n)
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
