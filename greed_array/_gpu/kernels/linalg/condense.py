"""Householder's reduction to a real tridiagonal or bidiagonal matrix, and the way back.

A column costs one dispatch and one pass over the trailing matrix, and the last columns share a dispatch, in
which a Hermitian matrix stays in registers. The way back applies the reflectors in blocks, as matrix products.
"""

from collections.abc import Iterator
from math import isqrt

from ...._core import dtypes
from ...._core.values import View
from ...context import Context
from ..matmul import multiply, subtract_product
from ..script import Script
from .blocks import launch_in_parts, register_entries
from .copies import adjoint, zeros

_THREADS = 256
# On a software adapter, a barrier costs a switch for every few threads.
SOFTWARE_THREADS = 64
_ROWS = 4
# From this order down, one workgroup takes a step sooner than Python can dispatch it.
_ONE_GROUP_ORDER = 96
# What a thread holds of the last corner.
_CORNER_BYTES = 512
_WANTED_GROUPS = 512
_COLUMNS_EACH = 4
# Bound one dispatch: the elements that it passes over, and those that one thread does.
_ELEMENTS_AT_ONCE = 1 << 30
_THREAD_ELEMENTS_AT_ONCE = 1 << 14
_BLOCK = 64
_BLOCK_THREADS = 64


def condense(script: Script, work: View) -> tuple[View, View]:
    """The band and the reflectors of `work`, which is overwritten. Its matrices have a norm of 0, or of 1 and more.

    With shape (count, 1, n, n) it holds Hermitian matrices. With (count, 2, n, n) it holds general ones and their
    adjoints, and the band is that of order 2n with a zero diagonal, whose eigenvectors interleave u and v. The band has
    shape (count, 2, order): the diagonal, and the off-diagonal followed by a zero.
    """
    gpu, (count, sides, order, _), dtype = script.gpu, work.shape, work.dtype
    height = -(-order // _BLOCK) * _BLOCK
    reflectors = zeros(script, (count, sides, height, order + 1), dtype)
    band = script.empty((count, 2, sides * order), dtypes.real_of(dtype))
    threads = _THREADS if gpu.traits.is_hardware else SOFTWARE_THREADS
    span = isqrt(threads)
    each = _corner_side(gpu, dtype, span)
    end = sides * order if sides > 1 else max(order - each * span, 0)
    buffers = [work, reflectors, zeros(script, (count, 3, order), dtype) if end else work, band]
    kernel = gpu.kernel("spectra/condense", T=dtype, sides=sides, threads=threads, rows=_ROWS)
    for step, steps, pieces, lanes in _schedule(count, sides, order, end, threads):
        script.launch(kernel, count * pieces, buffers, step, order, height, steps, pieces, lanes)
    if sides == 1:
        kernel = gpu.kernel("spectra/condense_corner", T=dtype, sides=1, span=span, each=each)
        launch_in_parts(script, kernel, count, (each * span) ** 3, buffers, end, order, height)
    return band, reflectors


def _corner_side(gpu: Context, dtype: dtypes.DType, span: int) -> int:
    """Of the square of entries that a thread of shaders/spectra/condense_corner.wgsl holds."""
    fitting = gpu.traits.workgroup_bytes // (span * (span + 6) * dtype.itemsize)
    return min(isqrt(register_entries(gpu, dtype, _CORNER_BYTES)), fitting, span)


def _schedule(count: int, sides: int, order: int, end: int, threads: int) -> Iterator[tuple[int, int, int, int]]:
    """For each dispatch: its first step, how many it takes, the workgroups for a matrix and the threads for a row."""
    most_pieces = -(-_WANTED_GROUPS // count)
    step = 0
    while step < end:
        left = order - step // sides
        if left > _ONE_GROUP_ORDER and most_pieces > 1:
            lanes = min(max(1 << (left // _COLUMNS_EACH - 1).bit_length(), 32), threads // 2)
            yield step, 1, min(-(-left * lanes // (threads * _ROWS)), most_pieces), lanes
            step += 1
        else:
            steps = min(_ELEMENTS_AT_ONCE // count, _THREAD_ELEMENTS_AT_ONCE * threads) // max(left, 128) ** 2
            steps = min(max(steps, 1), end - step)
            yield step, steps, 1, 16
            step += steps


def apply_reflectors(script: Script, reflectors: View, vectors: View) -> None:
    """Multiplies `vectors`, of shape (count, sides, n, n), from the left by the product of each side's reflectors."""
    count, sides, height, _ = reflectors.shape
    order = vectors.shape[-1]
    stack = reflectors.in_shape((count * sides, height, order + 1))
    blocked, adjoints = (
        each.in_shape((count, sides, height // _BLOCK, _BLOCK, order + 1))[..., :order]
        for each in (stack, adjoint(script, stack).transposed())
    )
    overlaps = multiply(script, adjoints, blocked.transposed())
    weighted = script.empty(blocked.shape, blocked.dtype)
    rows = weighted.size // _BLOCK
    kernel = script.gpu.kernel("spectra/block_reflectors", T=blocked.dtype, block=_BLOCK, threads=_BLOCK_THREADS)
    views = [reflectors, overlaps, weighted]
    launch_in_parts(script, kernel, -(-rows // _BLOCK_THREADS), _BLOCK_THREADS * _BLOCK**2, views, rows, order)
    for block in reversed(range(height // _BLOCK)):
        reached = slice(block * _BLOCK, None)
        target = vectors[..., reached, :]
        projections = multiply(script, adjoints[:, :, block, :, reached], target)
        subtract_product(script, target, weighted[:, :, block, :, reached].transposed(), projections)
