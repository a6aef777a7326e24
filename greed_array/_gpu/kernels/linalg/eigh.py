"""Hermitian eigenproblems.

Up to order 64 (less for wider dtypes, or with little workgroup memory), one dispatch of Jacobi rotations solves a whole
batch. A larger matrix is reduced to a real tridiagonal one by Householder reflections, which is solved by divide and
conquer, as in LAPACK's `syevd`. Both ways are backward stable, and first scale each matrix by a power of two. NaN or
infinity in a lower triangle raises LinAlgError. Only that status is read back, once.
"""

from collections.abc import Sequence

from ...._core import dtypes
from ...._core.elementwise import as_dtype
from ...._core.values import Value, View
from ...context import Context
from .blocks import as_stack
from .condense import apply_reflectors, condense, reflector_bytes
from .exponents import scaled
from .jacobi import diagonalise, largest_order
from .spectral_stacks import in_pieces, normalise
from .tridiagonal import padded_bytes, solve_tridiagonal


def eigh(gpu: Context, matrices: Value, vectors: bool) -> tuple[View, View | None]:
    shape, dtype = matrices.shape, matrices.dtype
    if not matrices.size:
        return gpu.empty(shape[:-1], dtypes.real_of(dtype)), gpu.empty(shape, dtype) if vectors else None
    stack, order = as_stack(gpu, matrices), shape[-1]
    results: Sequence[View]
    if order <= largest_order(gpu, dtype):
        results = diagonalise(gpu, stack, hermitian=True, vectors=vectors)
    else:
        bytes_each = max(padded_bytes(gpu, order, dtype), reflector_bytes(order, dtype))
        results = in_pieces(gpu, stack, bytes_each, lambda piece: _by_tridiagonal(gpu, piece, vectors))
    return results[0].in_shape(shape[:-1]), results[1].in_shape(shape) if vectors else None


def _by_tridiagonal(gpu: Context, stack: View, vectors: bool) -> list[View]:
    work = gpu.empty(stack.shape, stack.dtype)
    exponents = normalise(gpu, stack, work, hermitian=True)
    band, reflectors = condense(gpu, work[:, None])
    scaled_values, band_vectors = solve_tridiagonal(gpu, band, "Eigenvalues")
    values = gpu.resident(scaled(scaled_values, exponents))
    if not vectors:
        return [values]
    gpu.assign(work, as_dtype(band_vectors, work.dtype))
    apply_reflectors(gpu, reflectors, work[:, None])
    return [values, work]
