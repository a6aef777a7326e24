"""Distances between the rows of two matrices of one real floating dtype. No operand is empty."""

from ..._core.distance_terms import Term
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..codegen.watchdog import WORK_AT_ONCE
from ..context import Context
from .products.plans import cost_of

_THREADS = 256
# The coordinates in one launch, which bounds a thread's loop.
_MAX_DEPTH = 1 << 14
# The long terms, with their costs in units of the others. A thread holds few copies of them.
_HEAVY = {"power": 64, "canberra": 16, "divergence": 64}


def pair_distances(
    gpu: Context, a: Value, b: Value, weights: Value | None, term: Term, exponent: float, condensed: bool
) -> View:
    """The sums of weighted terms, as a matrix, or its part above the diagonal if `condensed`."""
    rows, columns = a.shape[0], b.shape[0]
    shape = (rows * (rows - 1) // 2,) if condensed else (rows, columns)
    return _tiled(gpu, a, b, weights, term, exponent, "condensed" if condensed else "matrix", shape)


def block_minima(
    gpu: Context, a: Value, b: Value, weights: Value | None, term: Term, exponent: float, block: int
) -> View:
    """For each row of `a`, the least distance to each `block` rows of `b`. NaN counts as infinite."""
    return _tiled(gpu, a, b, weights, term, exponent, "minima", (a.shape[0], -(-b.shape[0] // block)), block)


def block_distances(
    gpu: Context, a: Value, b: Value, weights: Value | None, term: Term, exponent: float, block: int, chosen: Value
) -> View:
    """From each row of `a`, the distances to the blocks of `b` that the same row of the int32 `chosen` names."""
    views = [*_operands(gpu, a, b, weights), gpu.contiguous(chosen)]
    out = gpu.empty((a.shape[0], chosen.shape[1] * block), a.dtype)
    sizes = (out.size, *b.shape, block, chosen.shape[1])
    kernel = gpu.kernel("distance/blocks", T=a.dtype, term=term, weighted=weights is not None)
    kernel.launch(-(-out.size // _THREADS), [*views, out], *sizes, *[each.offset for each in views], exponent)
    return out


def _operands(gpu: Context, a: Value, b: Value, weights: Value | None) -> list[View]:
    first = gpu.contiguous(a)
    return [first, first if b is a else gpu.contiguous(b), first if weights is None else gpu.contiguous(weights)]


def _tiled(
    gpu: Context,
    a: Value,
    b: Value,
    weights: Value | None,
    term: Term,
    exponent: float,
    layout: str,
    shape: Shape,
    block: int = 0,
) -> View:
    (rows, depth), columns, dtype = a.shape, b.shape[0], a.dtype
    each = 1 if term in _HEAVY or gpu.emulates(dtype) else 4 if dtype.itemsize == 8 or layout != "minima" else 8
    tile = 16 * each
    span = block // tile or 1
    across = -(-columns // (span * tile))
    views, out = _operands(gpu, a, b, weights), gpu.empty(shape, dtype)
    options = {"term": term, "weighted": weights is not None, "layout": layout, "each": each}
    groups, offsets = -(-rows // tile) * across, [view.offset for view in views]
    group_work = tile * tile * span * min(depth, _MAX_DEPTH) * _HEAVY.get(term, 1) * cost_of(gpu, dtype)
    at_once = max(WORK_AT_ONCE // group_work, 1)
    for start in range(0, depth, _MAX_DEPTH):
        sizes = (rows, columns, depth, start, min(start + _MAX_DEPTH, depth), span, across)
        kernel = gpu.kernel("distance/tiles", T=dtype, continues=start > 0, **options)
        for first in range(0, groups, at_once):
            kernel.launch(min(at_once, groups - first), [*views, out], *sizes, first, *offsets, exponent)
    return out
