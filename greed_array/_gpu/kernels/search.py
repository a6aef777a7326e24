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
_WANTED_GROUPS = 1024
_MAX_SPAN = 64
_TREE_BYTES = 1 << 14
_TURNS = 4
# Past this size, a haystack is searched by blocks of this many keys, if there are needles enough to repay copying the
# last keys of the blocks together.
_CACHED_BYTES, _BLOCK, _MANY_NEEDLES = 1 << 17, 16, 1 << 18


def search(gpu: Context, haystack: Value, needles: Value, right: bool) -> View:
    out = gpu.empty(needles.shape, dtypes.int64)
    if count := needles.size:
        summary = keys = gpu.resident(haystack)
        (length,), block = keys.shape, 1
        if length * keys.dtype.itemsize > _CACHED_BYTES and count >= max(_MANY_NEEDLES, length // (4 * _BLOCK)):
            summary, block = gpu.copy(keys[_BLOCK - 1 :: _BLOCK]), _BLOCK
        fused = gpu.expression(needles, count, 3)
        kernel, groups, parameters = gpu.plan(_plan, fused.form, needles.shape, length // block, right)
        walks = (block, length, summary.offset, summary.strides[0], keys.offset, keys.strides[0])
        fields = [0, groups, *walks, *parameters, *fused.offsets, *fused.numbers]
        kernel.launch_with(groups, [*fused.buffers, summary, keys, out], fields)
    return out


def _plan(gpu: Context, form: Form, shape: Shape, blocks: int, right: bool) -> tuple[Kernel, int, tuple[int, ...]]:
    steps, accesses = form.steps, form.accesses
    dtype, count = result_dtype(steps), prod(shape)
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)))
    # Among keys that the cache does not hold, one needle's lines would push out another's.
    turns = 1 if gpu.is_heavy(steps, _HEAVY) or blocks * dtype.itemsize > _CACHED_BYTES else _TURNS
    tiles = -(-count // (_THREADS * turns))
    span = min(-(-tiles // _WANTED_GROUPS), _MAX_SPAN)
    max_levels = (_TREE_BYTES // max(dtype.itemsize, 4)).bit_length() - 1
    # A tree has no more keys than it takes to hold them all, or than its workgroup has needles.
    levels = min(max_levels, blocks.bit_length(), (span * turns * _THREADS).bit_length() - 1)
    order = ordering(dtype, False)
    kernel = gpu.kernel(
        "search/bisect", T=order.dtype, S=dtype, operand=fused, turns=turns, max_levels=max_levels, right=right
    )
    return kernel, -(-tiles // span), (count, span, levels, (blocks >> levels) + 1, blocks, *order.flips, *parameters)
