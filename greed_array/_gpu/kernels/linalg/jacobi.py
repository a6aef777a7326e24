"""Eigenproblems and singular value decompositions that fit in workgroup memory, by two-sided Jacobi rotations.

One dispatch scales, diagonalises and sorts. The factors are products of rotations, so they are orthonormal whatever
the rank. An entry counts as zero once it is negligible beside its own two diagonal entries, so the small values of a
graded matrix keep their relative accuracy, down to about eps^2 times the norm.
"""

from numpy.linalg import LinAlgError

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.values import View
from ...context import Context
from ..script import Script
from .blocks import Status, launch_in_parts

MAX_SWEEPS = 60
_PAIRS = 64
# Halves of the orders for which kernels are compiled.
_HALVES = (8, 16, 32)
_MAX_THREADS = 256
# The steps of all a workgroup's entries through all sweeps, over the cube of its kernel's half order.
_STEPS_OF_A_CUBE = 128


def largest_order(gpu: Context, dtype: DType) -> int:
    """Of the matrices that `diagonalise` takes."""
    return gpu.plan(_largest_order, dtype)


def _largest_order(gpu: Context, dtype: DType) -> int:
    # For each pair: two rotations of at most three elements, and three words.
    room = gpu.traits.workgroup_bytes - _PAIRS * (6 * dtype.itemsize + 12) - 16
    blocks = room // (8 * dtype.itemsize)
    return 2 * min(int(blocks**0.5), _HALVES[-1])


def check_convergence(status: int, subject: str) -> None:
    if status:
        cause = ": the input holds NaN or infinity" if status & Status.NOT_A_NUMBER else ""
        raise LinAlgError(f"{subject} did not converge{cause}")


def diagonalise(
    script: Script, stack: View, status: View, hermitian: bool, vectors: bool, full: bool = False
) -> list[View]:
    """The values, and with `vectors` the eigenvectors, or U and Vh. No matrix may be wide."""
    gpu, (count, rows, columns), dtype = script.gpu, stack.shape, stack.dtype
    half = (rows + 1) // 2
    capacity = min(next(each for each in _HALVES if each >= half), largest_order(gpu, dtype) // 2)
    threads = min(capacity**2, _MAX_THREADS)
    slots = max(min(threads // half**2, _PAIRS // half), 1)
    left_columns = rows if full else columns
    shapes = [(count, rows, left_columns), (count, columns, columns)][: vectors * (2 - hermitian)]
    results = [script.empty((count, columns), dtypes.real_of(dtype)), *(script.empty(shape, dtype) for shape in shapes)]
    groups = -(-count // slots) * max(len(shapes), 1)

    kernel = gpu.kernel(
        "spectra/jacobi", T=dtype, hermitian=hermitian, threads=threads, blocks=capacity**2, pairs=_PAIRS
    )
    # A factor that is not wanted is not written, so any buffer stands in for it.
    buffers = [stack, *results, *results[:1] * (3 - len(results)), status]
    sizes = (count, rows, columns, half, slots, len(shapes), left_columns, MAX_SWEEPS)
    launch_in_parts(script, kernel, groups, _STEPS_OF_A_CUBE * capacity**3, buffers, *sizes, stack, *stack.strides)
    return results
