"""Matrix products by blocks, and the QR and SVD of matrices with one long side."""

from itertools import pairwise
from typing import Literal

from ..._core import layout
from ..._core.values import Value, View
from ..context import Context
from ..kernels import matmul as products
from ..kernels.linalg import qr as householder
from ..kernels.linalg import svd as singular
from .batches import fitting, over_batch
from .boxes import MOST_POSITIONS, Box, Track, boxes
from .operands import calculated, computed, part, tracks_of, undivided

# A block of a tall matrix has up to this many times as many rows as columns, however small a piece is.
_LEAST_TALLNESS = 4


def matmul(gpu: Context, a: Value, b: Value) -> View:
    left, right = computed(gpu, a), computed(gpu, b)
    batch = layout.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    out = gpu.empty((*batch, a.shape[-2], b.shape[-1]), a.dtype, divisible=True)
    if not a.shape[-1]:
        return gpu.fill(out, 0)
    # A position is a row, a step of the sum and a column.
    space = (*batch, *a.shape[-2:], b.shape[-1])
    spread = left[..., None], right[..., None, :, :], out[..., None, :]
    tracks = [track for each in spread for track in tracks_of(each, len(space))]
    tracks.append(Track((*(0,) * len(batch), 0, 1, 0), 0, MOST_POSITIONS))

    def product(box: Box) -> View:
        return undivided(gpu, products.matmul, part(left, box[:-1]), part(right, (*box[:-3], *box[-2:])))

    for box, partial in fitting(product, boxes(space, tracks, most=out.size * a.shape[-1])):
        total = part(out, (*box[:-2], box[-1]))
        gpu.assign(total, calculated("add", total, partial) if box[-2].start else partial)
    return out


def matrix_axes(matrices: Value) -> tuple[int, int]:
    return len(matrices.shape) - 2, len(matrices.shape) - 1


def _block_height(gpu: Context, matrices: Value, short_side: int) -> int:
    """Half a piece, which leaves a kernel room for its padding."""
    return max(gpu.piece_bytes // (2 * max(short_side, 1) * matrices.dtype.itemsize), _LEAST_TALLNESS * short_side)


def qr(gpu: Context, matrices: Value, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
    rows, columns = matrices.shape[-2:]

    def run(some: Value) -> tuple[View | None, View]:
        if mode == "complete" or not some.size or rows <= _block_height(gpu, some, columns):
            return undivided(gpu, householder.qr, some, mode)
        return _tall_qr(gpu, computed(gpu, some), mode)

    result: tuple[View | None, View] = over_batch(gpu, run, [matrices], matrix_axes(matrices))
    return result


def _tall_qr(gpu: Context, tall: View, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
    """Factorises blocks of rows, and then the stack of their triangles."""
    *batch, rows, columns = tall.shape
    count = -(-rows // _block_height(gpu, tall, columns))
    blocks = [
        (slice(*ends), slice(number * columns, (number + 1) * columns))
        for number, ends in enumerate(pairwise([rows * each // count for each in range(count + 1)]))
    ]
    q = None if mode == "r" else gpu.empty(tall.shape, tall.dtype, divisible=True)
    triangles = gpu.empty((*batch, count * columns, columns), tall.dtype, divisible=True)
    for block, place in blocks:
        own_q, own_r = undivided(gpu, householder.qr, tall[..., block, :], mode)
        gpu.assign(triangles[..., place, :], own_r)
        if q is not None and own_q is not None:
            gpu.assign(q[..., block, :], own_q)
    mixing, r = qr(gpu, triangles, mode)
    if q is not None and mixing is not None:
        for block, place in blocks:
            gpu.assign(q[..., block, :], undivided(gpu, products.matmul, q[..., block, :], mixing[..., place, :]))
    return q, r


def svd(gpu: Context, matrices: Value, vectors: bool, full: bool) -> tuple[View | None, View, View | None]:
    rows, columns = matrices.shape[-2:]

    def run(some: Value) -> tuple[View | None, View, View | None]:
        if (vectors and full) or not some.size or max(rows, columns) <= _block_height(gpu, some, min(rows, columns)):
            return undivided(gpu, singular.svd, some, vectors, full)
        view = computed(gpu, some)
        q, r = _tall_qr(gpu, view if rows > columns else view.transposed(), "reduced" if vectors else "r")
        u, values, vh = undivided(gpu, singular.svd, r, vectors, False)
        if q is None or u is None or vh is None:
            return None, values, None
        if rows > columns:
            return matmul(gpu, q, u), values, vh
        return gpu.copy(vh.transposed()), values, matmul(gpu, u.transposed(), q.transposed())

    result: tuple[View | None, View, View | None] = over_batch(gpu, run, [matrices], matrix_axes(matrices))
    return result
