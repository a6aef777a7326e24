"""Real symmetric tridiagonal eigenproblems, by Cuppen's divide and conquer.

The matrix is padded, and torn into 2^k equal leaves, which Jacobi rotations solve. Each of k levels then merges all
pairs of neighbours at once: deflation, the secular equation, Gu and Eisenstat's weights, and a matrix product.
"""

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.values import View
from ...context import Context
from ..matmul import multiply
from ..script import Script
from .blocks import launch_in_parts
from .jacobi import diagonalise, largest_order

_LEAF = 32
_THREADS = 128
# The threads that share a sum over a block's poles.
_LANES = 16
_FIELDS = 7
# To judge a pass's length: a term's division takes as long as this many steps, and a root about this many sums.
_TERM_STEPS, _ITERATIONS = 8, 16


def _division(gpu: Context, order: int, dtype: DType) -> tuple[int, int]:
    """The order of the leaves, and the number of levels above them."""
    levels = ((order - 1) // min(_LEAF, largest_order(gpu, dtype))).bit_length()
    return -(-order >> levels), levels


def solve_tridiagonal(script: Script, band: View, status: View) -> tuple[View, View]:
    """Ascending eigenvalues, and eigenvectors as columns, of a finite band. Neither need be contiguous."""
    gpu, (count, _, order), dtype = script.gpu, band.shape, band.dtype
    width, levels = _division(gpu, order, dtype)
    padded = width << levels
    poles = count * padded
    leaves = script.empty((count << levels, width, width), dtype)
    # The parts of the entries were scaled to below 4, and tearing at most triples a norm.
    filler = 32.0 * order
    tear = gpu.kernel("spectra/tear", T=dtype, threads=_THREADS)
    script.launch(tear, -(-leaves.size // _THREADS), [band, leaves], leaves.size, order, padded, width, filler)
    values, vectors = diagonalise(script, leaves, status, hermitian=True, vectors=True)

    deflate, secular, weights, mix = (
        gpu.kernel(f"spectra/{name}", T=dtype, threads=_THREADS, lanes=_LANES)
        for name in ("deflate", "secular", "weights", "mixing")
    )
    records = [script.empty((_FIELDS, poles), dtype), script.empty((poles,), dtypes.uint32)]
    for _ in range(levels):
        half, width = width, 2 * width
        sizes = (width, poles, order, padded)
        mixing = script.empty((poles // half, half, width), dtype)
        passes = (
            (deflate, poles // width, width, [*records, band, values, vectors]),
            (secular, -(-poles * _LANES // _THREADS), _ITERATIONS * width // _LANES, records),
            (weights, -(-poles * _LANES // _THREADS), width // _LANES + 1, records),
            (mix, -(-poles // _THREADS), width, [*records, values, mixing]),
        )
        for kernel, groups, terms_each, views in passes:
            launch_in_parts(script, kernel, groups, _THREADS * terms_each * _TERM_STEPS, views, *sizes)
        vectors = multiply(script, vectors, mixing).in_shape((poles // width, width, width))
    return values.in_shape((count, padded))[:, :order], vectors[:, :order, :order]
