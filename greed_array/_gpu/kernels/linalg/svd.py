"""Singular value decompositions.

A wide matrix is transposed, and a tall one is reduced to its square R by QR, unless it is small and nearly square. Up
to order 64 (less for wider dtypes, or with little workgroup memory), one dispatch of two-sided Jacobi rotations then
solves a whole batch. A larger matrix is reduced to a real bidiagonal one by Householder reflections. The singular
values of that are the upper eigenvalues of Golub and Kahan's tridiagonal matrix of twice the order, which is solved by
divide and conquer. Both ways are backward stable, square nothing, and first scale each matrix by a power of two. NaN
or infinity raises LinAlgError. Only that status is read back, once.
"""

from collections.abc import Sequence
from typing import Literal

from ...._core import dtypes, ops
from ...._core.elementwise import apply, as_dtype
from ...._core.values import Value, View
from ...context import Context
from ..matmul import matmul
from .blocks import adjoint, as_stack
from .condense import apply_reflectors, condense, reflector_bytes
from .exponents import scaled
from .jacobi import diagonalise, largest_order
from .qr import qr
from .spectral_stacks import in_pieces, normalise
from .tridiagonal import padded_bytes, solve_tridiagonal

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
    values, *factors = _not_wide(gpu, stack.transposed() if rows < columns else stack, vectors, full)
    values = values.in_shape((*batch, rank))
    if not vectors:
        return None, values, None
    if rows < columns:
        factors = [factor.transposed() for factor in reversed(factors)]
    left, right = map(gpu.contiguous, factors)
    return left.in_shape(left_shape), values, right.in_shape(right_shape)


def _not_wide(gpu: Context, stack: View, vectors: bool, full: bool) -> Sequence[View]:
    """The singular values, and with `vectors` U and Vh."""
    (_, rows, columns), dtype = stack.shape, stack.dtype
    if rows <= min(largest_order(gpu, dtype), max(2 * columns, _FEW_ROWS)):
        return diagonalise(gpu, stack, hermitian=False, vectors=vectors, full=full)
    if rows > columns:
        return _by_qr(gpu, stack, vectors, full)
    bytes_each = max(padded_bytes(gpu, 2 * rows, dtype), 2 * reflector_bytes(rows, dtype))
    return in_pieces(gpu, stack, bytes_each, lambda piece: _by_bidiagonal(gpu, piece, vectors))


def _by_qr(gpu: Context, stack: View, vectors: bool, full: bool) -> list[View]:
    columns = stack.shape[-1]
    work = gpu.empty(stack.shape, stack.dtype)
    exponents = normalise(gpu, stack, work, hermitian=False)
    q, r = qr(gpu, work, "r" if not vectors else "complete" if full else "reduced")
    scaled_values, *factors = _not_wide(gpu, r[:, :columns], vectors, full=False)
    values = gpu.resident(scaled(scaled_values, exponents))
    if q is None:
        return [values]
    left = matmul(gpu, q[..., :columns], factors[0])
    if full:
        gpu.assign(q[..., :columns], left)
    return [values, q if full else left, factors[1]]


def _by_bidiagonal(gpu: Context, stack: View, vectors: bool) -> list[View]:
    count, order, _ = stack.shape
    work = gpu.empty((count, 2, order, order), stack.dtype)
    exponents = normalise(gpu, stack, work[:, 0], hermitian=False)
    gpu.assign(work[:, 1], adjoint(gpu, work[:, 0]))
    band, reflectors = condense(gpu, work)
    eigenvalues, eigenvectors = solve_tridiagonal(gpu, band, "SVD")

    # The eigenvalues are plus and minus the singular values. Half the difference is never negative.
    spread = apply(ops.OPS["subtract"], eigenvalues[:, : order - 1 : -1], eigenvalues[:, :order])
    values = gpu.resident(scaled(spread, apply(ops.OPS["subtract"], exponents, 1.0)))
    if not vectors:
        return [values]
    upper = eigenvectors[..., : order - 1 : -1]
    # The odd entries of an eigenvector are v and the even ones u, which is the order of the reflectors' sides.
    matrix_stride, row_stride, column_stride = upper.strides
    halves = upper.restrided(work.shape, (matrix_stride, -row_stride, 2 * row_stride, column_stride), row_stride)
    gpu.assign(work, as_dtype(_orthonormalised(gpu, halves), work.dtype))
    apply_reflectors(gpu, reflectors, work)
    return [values, work[:, 1], adjoint(gpu, work[:, 0])]


def _orthonormalised(gpu: Context, halves: View) -> Value:
    """The halves of the eigenvectors of two values s > t are orthogonal only to within eps * norm / s.

    QR, in descending order, moves the vector of t by that much, which changes the product by at most eps * norm. It
    also completes the basis where the values are zero.
    """
    q, r = qr(gpu, halves, "reduced")
    signs = apply(ops.OPS["copysign"], 1.0, r.diagonal()[..., None, :])
    return apply(ops.OPS["multiply"], q, signs)
