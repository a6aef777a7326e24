"""Binary search for fused needles, whose first steps are taken in workgroup memory."""

from math import prod

from ..._core import dtypes
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..codegen.expression import Access, Step, result_dtype
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .keys import ordering

_THREADS = 256
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 60
# Enough workgroups to fill a large GPU. Each fills a tree of its own, so more would cost.
_WANTED_GROUPS = 2048
_MAX_SPAN = 64
_TREE_BYTES = 1 << 14


def search(gpu: Context, haystack: Value, needles: Value, right: bool) -> View:
    out = gpu.empty(needles.shape, dtypes.int64)
    if count := out.size:
        haystack = gpu.resident(haystack)
        fused = gpu.expression(needles, count, own_buffers=2)
        kernel, groups, sizes, parameters = gpu.plan(_plan, fused.steps, fused.accesses, needles.shape, haystack.size)
        own = (*sizes, haystack.offset, haystack.strides[0], right, *ordering(haystack.dtype, False).flips)
        kernel.launch(groups, [*fused.buffers, haystack, out], *own, *parameters, *fused.offsets, *fused.numbers)
    return out


def _plan(
    gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...], shape: Shape, length: int
) -> tuple[Kernel, int, tuple[int, ...], tuple[int, ...]]:
    dtype, count = result_dtype(steps), prod(shape)
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)))
    turns = 1 if gpu.is_heavy(steps, _HEAVY) else 4
    tiles = -(-count // (_THREADS * turns))
    span = min(-(-tiles // _WANTED_GROUPS), _MAX_SPAN)
    max_levels = (_TREE_BYTES // max(dtype.itemsize, 4)).bit_length() - 1
    # A tree has no more keys than the haystack, or than its workgroup has needles.
    levels = min(max_levels, min(length + 1, span * turns * _THREADS).bit_length() - 1)
    kernel = gpu.kernel(
        "search/bisect", T=ordering(dtype, False).dtype, S=dtype, operand=fused, turns=turns, max_levels=max_levels
    )
    return kernel, -(-tiles // span), (count, span, levels, length), parameters
