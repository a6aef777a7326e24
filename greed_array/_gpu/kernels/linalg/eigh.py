"""Hermitian eigenproblems.

Up to order 64 (less for wider dtypes, or with little workgroup memory), one dispatch of Jacobi rotations solves a whole
batch. A larger matrix is reduced to a real tridiagonal one by Householder reflections, which is solved by divide and
conquer, as in LAPACK's `syevd`. Both ways are backward stable, and first scale each matrix by a power of two. NaN or
infinity in a lower triangle raises LinAlgError. Only that status is read back, once.
"""

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.layout import Shape, Strides
from ...._core.values import Value, View
from ...context import Context
from ..script import Routine, Script
from .blocks import as_stack, run_checked, status_of
from .condense import apply_reflectors, condense
from .copies import Effect, assign_real, copy, normalise
from .jacobi import check_convergence, diagonalise, largest_order
from .tridiagonal import solve_tridiagonal


def eigh(gpu: Context, matrices: Value, vectors: bool) -> tuple[View, View | None]:
    shape, dtype = matrices.shape, matrices.dtype
    if not matrices.size:
        return gpu.empty(shape[:-1], dtypes.real_of(dtype)), gpu.empty(shape, dtype) if vectors else None
    stack = as_stack(gpu, matrices)
    results, status = run_checked(gpu, gpu.plan(_routine, dtype, stack.shape, stack.strides, vectors), stack)
    check_convergence(status, "Eigenvalues")
    return results[0].in_shape(shape[:-1]), results[1].in_shape(shape) if vectors else None


def _routine(gpu: Context, dtype: DType, shape: Shape, strides: Strides, vectors: bool) -> Routine:
    script = Script(gpu)
    stack, status = script.operand(shape, dtype, strides), status_of(script)
    if shape[2] <= largest_order(gpu, dtype):
        return script.returning(*diagonalise(script, stack, status, hermitian=True, vectors=vectors))
    work = script.empty(shape, dtype)
    exponents = normalise(script, stack, work, status, hermitian=True)
    band, reflectors = condense(script, work[:, None])
    scaled_values, band_vectors = solve_tridiagonal(script, band, status)
    values = copy(script, scaled_values[:, None], Effect.SCALE_UP, exponents)
    if not vectors:
        return script.returning(values)
    assign_real(script, work, band_vectors)
    apply_reflectors(script, reflectors, work[:, None])
    return script.returning(values, work)
