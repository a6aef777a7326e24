"""Real symmetric tridiagonal eigenproblems, by Cuppen's divide and conquer.

The matrix is padded, and torn into 2^k equal leaves, which Jacobi rotations solve. Each of k levels then merges all
pairs of neighbours at once: deflation, the secular equation, Gu and Eisenstat's weights, and a matrix product.
"""

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.values import View
from ...context import Context
from ..matmul import matmul
from .blocks import launch_in_parts
from .jacobi import diagonalise, largest_order

_LEAF = 32
_THREADS = 128
# The threads that share a sum over a block's poles.
_LANES = 16
_FIELDS = 7
# To judge a pass's length: a term's division takes as long as this many steps, and a root about this many sums.
_TERM_STEPS, _ITERATIONS = 8, 16


def padded_bytes(gpu: Context, order: int, dtype: DType) -> int:
    """The size of the largest buffer that one problem of this order takes."""
    real = dtypes.real_of(dtype)
    leaf, levels = _division(gpu, order, real)
    return (leaf << levels) ** 2 * real.itemsize


def _division(gpu: Context, order: int, dtype: DType) -> tuple[int, int]:
    """The order of the leaves, and the number of levels above them."""
    levels = ((order - 1) // min(_LEAF, largest_order(gpu, dtype))).bit_length()
    return -(-order >> levels), levels


def solve_tridiagonal(gpu: Context, band: View, subject: str) -> tuple[View, View]:
    """Ascending eigenvalues, and eigenvectors as columns, of a band from `condense`. Neither need be contiguous."""
    (count, _, order), dtype = band.shape, band.dtype
    width, levels = _division(gpu, order, dtype)
    padded = width << levels
    poles = count * padded
    leaves = gpu.empty((count << levels, width, width), dtype)
    # The parts of the entries were scaled to below 4, and tearing at most triples a norm.
    filler = 32.0 * order
    gpu.kernel("spectra/tear", T=dtype, threads=_THREADS).launch(
        -(-leaves.size // _THREADS), [band, leaves], leaves.size, order, padded, width, filler
    )
    # This raises unless the band is finite, which the merges rely on.
    values, vectors = diagonalise(gpu, leaves, hermitian=True, vectors=True, subject=subject)

    deflate, secular, weights, mix = (
        gpu.kernel(f"spectra/{name}", T=dtype, threads=_THREADS, lanes=_LANES)
        for name in ("deflate", "secular", "weights", "mixing")
    )
    records = [gpu.empty((_FIELDS, poles), dtype), gpu.empty((poles,), dtypes.uint32)]
    for _ in range(levels):
        half, width = width, 2 * width
        sizes = (width, poles, order, padded)
        mixing = gpu.empty((poles // half, half, width), dtype)
        passes = (
            (deflate, poles // width, width, [*records, band, values, vectors]),
            (secular, -(-poles * _LANES // _THREADS), _ITERATIONS * width // _LANES, records),
            (weights, -(-poles * _LANES // _THREADS), width // _LANES + 1, records),
            (mix, -(-poles // _THREADS), width, [*records, values, mixing]),
        )
        for kernel, groups, terms_each, views in passes:
            launch_in_parts(gpu, kernel, groups, _THREADS * terms_each * _TERM_STEPS, views, *sizes)
        vectors = matmul(gpu, vectors, mixing).in_shape((poles // width, width, width))
    return values.in_shape((count, padded))[:, :order], vectors[:, :order, :order]
