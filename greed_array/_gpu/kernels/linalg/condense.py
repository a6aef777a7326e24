"""Householder's reduction to a real tridiagonal or bidiagonal matrix, and the way back.

A column costs one dispatch and one pass over the trailing matrix, and the last columns share a dispatch. The way back
applies the reflectors in blocks, as matrix products.
"""

from collections.abc import Iterator

from ...._core import dtypes
from ...._core.values import View
from ...context import Context
from ..matmul import matmul, subtract_product
from .blocks import adjoint, launch_in_parts

_THREADS = 256
# On a software adapter, a barrier costs a switch for every few threads.
SOFTWARE_THREADS = 64
_ROWS = 4
# From this order down, one workgroup takes a step sooner than Python can dispatch it.
_ONE_GROUP_ORDER = 160
_WANTED_GROUPS = 512
_COLUMNS_EACH = 4
# Bound one dispatch: the elements that it passes over, and those that one thread does.
_ELEMENTS_AT_ONCE = 1 << 30
_THREAD_ELEMENTS_AT_ONCE = 1 << 14
_BLOCK = 64
_BLOCK_THREADS = 64


def reflector_bytes(order: int, dtype: dtypes.DType) -> int:
    """The size of the reflectors of one side."""
    return _height(order) * (order + 1) * dtype.itemsize


def _height(order: int) -> int:
    return -(-order // _BLOCK) * _BLOCK


def condense(gpu: Context, work: View) -> tuple[View, View]:
    """The band and the reflectors of `work`, which is overwritten. Its matrices have a norm of 0, or of 1 and more.

    With shape (count, 1, n, n) it holds Hermitian matrices. With (count, 2, n, n) it holds general ones and their
    adjoints, and the band is that of order 2n with a zero diagonal, whose eigenvectors interleave u and v. The band has
    shape (count, 2, order): the diagonal, and the off-diagonal followed by a zero.
    """
    (count, sides, order, _), dtype = work.shape, work.dtype
    height = _height(order)
    reflectors = gpu.zeros((count, sides, height, order + 1), dtype)
    band = gpu.empty((count, 2, sides * order), dtypes.real_of(dtype))
    buffers = [work, reflectors, gpu.zeros((count, 3, order), dtype), band]
    threads = _THREADS if gpu.traits.is_hardware else SOFTWARE_THREADS
    launch = gpu.kernel("spectra/condense", T=dtype, sides=sides, threads=threads, rows=_ROWS).launch
    for step, steps, pieces, lanes in _schedule(count, sides, order, threads):
        launch(count * pieces, buffers, step, steps, pieces, lanes, order, height)
    return band, reflectors


def _schedule(count: int, sides: int, order: int, threads: int) -> Iterator[tuple[int, int, int, int]]:
    """For each dispatch: its first step, how many it takes, the workgroups for a matrix and the threads for a row."""
    most_pieces = -(-_WANTED_GROUPS // count)
    step = 0
    while step < sides * order:
        left = order - step // sides
        if left > _ONE_GROUP_ORDER and most_pieces > 1:
            lanes = min(max(1 << (left // _COLUMNS_EACH - 1).bit_length(), 32), threads // 2)
            yield step, 1, min(-(-left * lanes // (threads * _ROWS)), most_pieces), lanes
            step += 1
        else:
            steps = min(_ELEMENTS_AT_ONCE // count, _THREAD_ELEMENTS_AT_ONCE * threads) // max(left, 128) ** 2
            steps = min(max(steps, 1), sides * order - step)
            yield step, steps, 1, 16
            step += steps


def apply_reflectors(gpu: Context, reflectors: View, vectors: View) -> None:
    """Multiplies `vectors`, of shape (count, sides, n, n), from the left by the product of each side's reflectors."""
    count, sides, height, _ = reflectors.shape
    order = vectors.shape[-1]
    blocked = reflectors.in_shape((count, sides, height // _BLOCK, _BLOCK, order + 1))[..., :order]
    adjoints = adjoint(gpu, blocked).transposed()
    overlaps = matmul(gpu, adjoints, blocked.transposed())
    weighted = gpu.empty(blocked.shape, blocked.dtype)
    rows = weighted.size // _BLOCK
    kernel = gpu.kernel("spectra/block_reflectors", T=blocked.dtype, block=_BLOCK, threads=_BLOCK_THREADS)
    views = [reflectors, overlaps, weighted]
    launch_in_parts(gpu, kernel, -(-rows // _BLOCK_THREADS), _BLOCK_THREADS * _BLOCK**2, views, rows, order)
    for block in reversed(range(height // _BLOCK)):
        reached = slice(block * _BLOCK, None)
        target = vectors[..., reached, :]
        projections = matmul(gpu, adjoints[:, :, block, :, reached], target)
        subtract_product(gpu, target, weighted[:, :, block, :, reached].transposed(), projections)
