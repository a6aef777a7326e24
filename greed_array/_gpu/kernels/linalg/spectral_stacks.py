"""Readies matrices for `eigh` and `svd`: scaled, and in pieces that fit a buffer."""

from collections.abc import Callable, Sequence

from ...._core import dtypes
from ...._core.values import View
from ...context import Context

_THREADS = 256
_ELEMENTS_EACH = 16


def normalise(gpu: Context, stack: View, out: View, hermitian: bool) -> View:
    """Writes each matrix to `out`, divided by a power of two near its largest entry, and returns the exponents.

    A matrix that is not finite becomes all NaN. Each matrix of `out` is contiguous, and the first starts its buffer.
    """
    count, rows, columns = stack.shape
    pieces = -(-rows * columns // (_THREADS * _ELEMENTS_EACH))
    powers = gpu.empty((count, 1), dtypes.real_of(stack.dtype))
    buffers = [stack, gpu.zeros((count,), dtypes.uint32), powers, out]
    kernel = gpu.kernel("spectra/normalise", T=stack.dtype, threads=_THREADS)
    sizes = (columns, rows * columns, pieces, out.strides[0], stack.offset, *stack.strides)
    for copies in (False, True):
        kernel.launch(count * pieces, buffers, copies, hermitian, *sizes)
    return powers


def in_pieces(gpu: Context, stack: View, bytes_each: int, solve: Callable[[View], Sequence[View]]) -> Sequence[View]:
    """`solve(stack)`, for so few matrices at a time that a buffer holds `bytes_each` for every one."""
    count, step = stack.shape[0], max(gpu.runtime.pool.max_bytes // bytes_each, 1)
    if count <= step:
        return solve(stack)
    results: list[View] = []
    for start in range(0, count, step):
        parts = solve(stack[start : start + step])
        results = results or [gpu.empty((count, *part.shape[1:]), part.dtype) for part in parts]
        for result, part in zip(results, parts):
            gpu.assign(result[start : start + step], part)
    return results
