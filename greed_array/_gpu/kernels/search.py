"""Binary search for fused needles, whose first steps are taken in workgroup memory."""

from math import prod

from ..._core import dtypes
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..codegen.expression import Form, result_dtype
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
_TURNS = 2
# A haystack that the tree does not hold is searched by blocks of this many keys.
_BLOCK = 16
# Past this size, the last keys of the blocks are copied together if there are needles enough.
_CACHED_BYTES = 1 << 21


def search(gpu: Context, haystack: Value, needles: Value, right: bool) -> View:
    out = gpu.empty(needles.shape, dtypes.int64)
    if count := out.size:
        haystack = gpu.resident(haystack)
        length, width = haystack.size, haystack.dtype.itemsize
        block = _BLOCK if length * width > _TREE_BYTES else 1
        summary = haystack[block - 1 :: block] if block > 1 else haystack
        if length * width > _CACHED_BYTES and 4 * count >= summary.size:
            summary = gpu.copy(summary)
        fused = gpu.expression(needles, count, own_buffers=3)
        kernel, groups, sizes, parameters = gpu.plan(_plan, fused.form, needles.shape, summary.size)
        walks = (block, length, summary.offset, summary.strides[0], haystack.offset, haystack.strides[0])
        own = (*sizes, *walks, right, *ordering(haystack.dtype, False).flips)
        buffers = [*fused.buffers, summary, haystack, out]
        kernel.launch(groups, buffers, *own, *parameters, *fused.offsets, *fused.numbers)
    return out


def _plan(gpu: Context, form: Form, shape: Shape, length: int) -> tuple[Kernel, int, tuple[int, ...], tuple[int, ...]]:
    steps, accesses = form.steps, form.accesses
    dtype, count = result_dtype(steps), prod(shape)
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)))
    turns = 1 if gpu.is_heavy(steps, _HEAVY) else _TURNS
    tiles = -(-count // (_THREADS * turns))
    span = min(-(-tiles // _WANTED_GROUPS), _MAX_SPAN)
    max_levels = (_TREE_BYTES // max(dtype.itemsize, 4)).bit_length() - 1
    # A tree has no more keys than the haystack, or than its workgroup has needles.
    levels = min(max_levels, min(length + 1, span * turns * _THREADS).bit_length() - 1)
    kernel = gpu.kernel(
        "search/bisect", T=ordering(dtype, False).dtype, S=dtype, operand=fused, turns=turns, max_levels=max_levels
    )
    return kernel, -(-tiles // span), (count, span, levels, length), parameters
