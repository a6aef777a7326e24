"""Singular value decompositions.

A wide matrix is transposed, and a tall one is reduced to its square R by QR, unless it is small and nearly square. Up
to order 64 (less for wider dtypes, or with little workgroup memory), one dispatch of two-sided Jacobi rotations then
solves a whole batch. A larger matrix is reduced to a real bidiagonal one by Householder reflections. The singular
values of that are the upper eigenvalues of Golub and Kahan's tridiagonal matrix of twice the order, which is solved by
divide and conquer. Both ways are backward stable, square nothing, and first scale each matrix by a power of two. NaN
or infinity raises LinAlgError. Only that status is read back, once.
"""

from typing import Literal

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.layout import Shape, Strides
from ...._core.values import Value, View
from ...context import Context
from ..matmul import multiply, one, subtract_product
from ..script import Routine, Script
from .blocks import as_stack, run_checked, status_of
from .condense import apply_reflectors, condense
from .copies import Effect, adjoint, assign, assign_real, copy, flip, normalise
from .jacobi import check_convergence, diagonalise, largest_order
from .qr import factorise, qr
from .tridiagonal import solve_tridiagonal

# Up to this many rows, or twice the columns, rotating a matrix padded to a square costs less than QR.
_FEW_ROWS = 16


def svd(gpu: Context, matrices: Value, vectors: bool, full: bool) -> tuple[View | None, View, View | None]:
    *batch, rows, columns = matrices.shape
    rank = min(rows, columns)
    left_shape = (*batch, rows, rows if full else rank)
    right_shape = (*batch, columns if full else rank, columns)
    if vectors:
        gpu.check_buffer(left_shape, matrices.dtype)
        gpu.check_buffer(right_shape, matrices.dtype)
    if not matrices.size:
        values = gpu.empty((*batch, rank), dtypes.real_of(matrices.dtype))
        if not vectors:
            return None, values, None
        # Each factor is empty or an identity, as is the Q of a matrix with no columns.
        mode: Literal["complete", "reduced"] = "complete" if full else "reduced"
        left, right = (
            qr(gpu, gpu.empty((*batch, extent, rank), matrices.dtype), mode)[0] for extent in (rows, columns)
        )
        return left, values, right and right.in_shape(right_shape)

    stack = as_stack(gpu, matrices)
    routine = gpu.plan(_routine, stack.dtype, stack.shape, stack.strides, vectors, full)
    (values, *factors), status = run_checked(gpu, routine, stack)
    check_convergence(status, "SVD")
    values = values.in_shape((*batch, rank))
    return (
        (factors[0].in_shape(left_shape), values, factors[1].in_shape(right_shape)) if vectors else (None, values, None)
    )


def _routine(gpu: Context, dtype: DType, shape: Shape, strides: Strides, vectors: bool, full: bool) -> Routine:
    script, is_wide = Script(gpu), shape[1] < shape[2]
    stack, status = script.operand(shape, dtype, strides), status_of(script)
    values, *factors = _not_wide(script, stack.transposed() if is_wide else stack, status, vectors, full)
    if is_wide:
        factors = [factor.transposed() for factor in reversed(factors)]
    return script.returning(values, *[each if each.is_contiguous else copy(script, each) for each in factors])


def _not_wide(script: Script, stack: View, status: View, vectors: bool, full: bool) -> list[View]:
    """The singular values, contiguous, and with `vectors` U and Vh."""
    _, rows, columns = stack.shape
    if rows <= min(largest_order(script.gpu, stack.dtype), max(2 * columns, _FEW_ROWS)):
        return diagonalise(script, stack, status, hermitian=False, vectors=vectors, full=full)
    if rows > columns:
        return _by_qr(script, stack, status, vectors, full)
    return _by_bidiagonal(script, stack, status, vectors)


def _by_qr(script: Script, stack: View, status: View, vectors: bool, full: bool) -> list[View]:
    count, rows, columns = stack.shape
    work = script.empty(stack.shape, stack.dtype)
    exponents = normalise(script, stack, work, status)
    r, *q = factorise(script, work, rows if vectors and full else columns, vectors)
    values, *factors = _not_wide(script, r[:, :columns], status, vectors, full=False)
    values = values.in_shape((count, 1, columns))
    assign(script, values, values, Effect.SCALE_UP, exponents)
    if not vectors:
        return [values]
    left = multiply(script, q[0][..., :columns], factors[0])
    if full:
        assign(script, q[0][..., :columns], left)
    return [values, q[0] if full else left, factors[1]]


def _by_bidiagonal(script: Script, stack: View, status: View, vectors: bool) -> list[View]:
    count, order, _ = stack.shape
    work = script.empty((count, 2, order, order), stack.dtype)
    exponents = normalise(script, stack, work[:, 0], status)
    assign(script, work[:, 1], work[:, 0].transposed(), Effect.CONJUGATE)
    band, reflectors = condense(script, work)
    eigenvalues, eigenvectors = solve_tridiagonal(script, band, status)

    # The eigenvalues are plus and minus the singular values. Half the difference is never negative.
    spread, unit = eigenvalues[:, None, : order - 1 : -1], script.constant(script.gpu.plan(one, band.dtype))
    subtract_product(script, spread, unit, eigenvalues[:, None, :order])
    values = copy(script, spread, Effect.SCALE_UP, exponents, level=1)
    if not vectors:
        return [values]
    # The odd entries of an eigenvector are v and the even ones u, which is the order of the reflectors' sides.
    halves = script.empty(work.shape, band.dtype)
    for side in range(2):
        assign(script, halves[:, side], eigenvectors[:, 1 - side :: 2, : order - 1 : -1])
    stacked = 2 * count, order, order
    assign_real(script, work.in_shape(stacked), _orthonormalised(script, halves.in_shape(stacked)))
    apply_reflectors(script, reflectors, work)
    return [values, work[:, 1], adjoint(script, work[:, 0])]


def _orthonormalised(script: Script, halves: View) -> View:
    """The halves of the eigenvectors of two values s > t are orthogonal only to within eps * norm / s.

    QR, in descending order, moves the vector of t by that much, which changes the product by at most eps * norm. It
    also completes the basis where the values are zero.
    """
    r, q = factorise(script, halves, halves.shape[2], wants_q=True)
    flip(script, q, r.diagonal()[:, None, :])
    return q
