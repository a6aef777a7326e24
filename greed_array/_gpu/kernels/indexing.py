"""Reading and writing through integer indices."""

from collections.abc import Sequence
from functools import lru_cache
from math import gcd, prod

from ..._core import dtypes, layout
from ..._core.dtypes import DType, int32
from ..._core.layout import Shape, Strides
from ..._core.locking import lock
from ..._core.values import Scalar, Value, View
from ..codegen.expression import Access, Form, Step, result_dtype
from ..codegen.fusion import divisor, lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .addresses import FlatAddresses, check_known, fault_word, flat_addresses

_THREADS = 256
# Past this cost an element's arithmetic hides its loads.
_HEAVY = 60
# A scatter's table has a slot for every address while that takes at most this many for each index.
_DIRECT_SLOTS = 8
# One workgroup settles this many tiles of indices in less time than a second dispatch takes.
_LONE_TILES = 12

# A kernel, its workgroups and its layout's parameters.
Plan = tuple[Kernel, int, tuple[int, ...]]


def gather(gpu: Context, source: Value, indices: Sequence[Value], operation: str, axis: int = 0) -> View:
    stop = axis + len(indices)
    batch = layout.broadcast_shapes(*[index.shape for index in indices])
    unchecked = check_known(source.shape, indices, batch, axis, operation)
    out = gpu.empty((*source.shape[:axis], *batch, *source.shape[stop:]), source.dtype)
    if 0 in out.shape:
        if unchecked:
            report_only(gpu, source.shape[axis:stop], indices, operation)
        return out
    view = gpu.resident(source)
    joined, extents, strides, others = _walks(view.shape, view.strides, view.offset % 16, view.dtype, axis, stop)
    flat = flat_addresses(gpu, indices, extents, strides, view.offset // joined, own_buffers=3)
    kernel, groups, parameters = gpu.plan(_plan_gather, flat.form, batch, *others, axis, joined * view.dtype.itemsize)
    with lock:
        fault, code = fault_word(gpu, operation, in_place=False) if unchecked else (out, 0)
        buffers = [*flat.buffers, view, out, fault]
        kernel.launch(groups, buffers, code, *parameters, *flat.offsets, 0, *flat.numbers)
    return out


def scatter(
    gpu: Context,
    target: View,
    indices: Sequence[Value],
    value: Value | Scalar,
    operation: str,
    axis: int = 0,
    distinct: bool = False,
) -> None:
    stop = axis + len(indices)
    batch = layout.broadcast_shapes(*[index.shape for index in indices])
    unchecked = check_known(target.shape, indices, batch, axis, operation)
    shape = (*target.shape[:axis], *batch, *target.shape[stop:])
    if 0 in shape:
        if unchecked:
            report_only(gpu, target.shape[axis:stop], indices, operation)
        return
    extents, strides = target.shape[axis:stop], target.strides[axis:stop]
    # Repeats do no harm if they all write the same thing.
    aligned = (1,) * (len(shape) - len(value.shape)) + value.shape
    may_conflict = not distinct and prod(aligned[axis : axis + len(batch)]) > 1
    flat = flat_addresses(gpu, indices, extents, strides, target.offset, own_buffers=2)
    addresses = _stored(gpu, flat, batch, extents, strides, target.offset, may_conflict)

    expression = gpu.expression(value, prod(shape), own_buffers=3)
    if any(type(leaf) is View and leaf.overlaps(target) for leaf in expression.leaves):
        assert not isinstance(value, Scalar)
        expression = gpu.expression(gpu.copy(value), prod(shape), own_buffers=3)
    walks = (
        (*(0,) * axis, *addresses.strides, *(0,) * (len(target.shape) - stop)),
        (*target.strides[:axis], *(0,) * len(batch), *target.strides[stop:]),
    )
    kernel, groups, parameters = gpu.plan(_plan_scatter, expression.form, shape, walks)
    with lock:
        fault, code = fault_word(gpu, operation) if unchecked else (target, 0)
        buffers = [*expression.buffers, addresses, target, fault]
        kernel.launch(groups, buffers, code, *parameters, *expression.offsets, 0, 0, *expression.numbers)


def report_only(gpu: Context, extents: Shape, indices: Sequence[Value], operation: str) -> None:
    """Checks indices that select rows of no elements, by gathering from a stand-in."""
    gather(gpu, gpu.empty((), dtypes.uint8).broadcast(extents), indices, operation)


@lru_cache(maxsize=1024)
def _walks(
    shape: Shape, strides: Strides, misalignment: int, dtype: DType, axis: int, stop: int
) -> tuple[int, Shape, Strides, tuple[Shape, Strides]]:
    """How many neighbours on an unindexed last axis move as one; and, in those units, the indexed and other axes."""
    joined = 1
    if stop < len(shape) and strides[-1] == 1:
        # Unindexed axes that are dense together count as one.
        while len(shape) - 1 > stop and strides[-2] == shape[-1]:
            shape, strides = (*shape[:-2], shape[-2] * shape[-1]), (*strides[:-2], 1)
        joined = gcd(16 // dtype.itemsize, shape[-1], misalignment, *strides[:-1])
        shape, strides = (*shape[:-1], shape[-1] // joined), (*[stride // joined for stride in strides[:-1]], 1)
    return joined, shape[axis:stop], strides[axis:stop], (shape[:axis] + shape[stop:], strides[:axis] + strides[stop:])


def _turns(gpu: Context, steps: tuple[Step, ...]) -> int:
    return 1 if gpu.is_heavy(steps, _HEAVY) else 4


def _plan_gather(
    gpu: Context, form: Form, batch: Shape, extents: Shape, strides: Strides, axis: int, nbytes: int
) -> Plan:
    steps, accesses = form.steps, form.accesses
    # The unindexed axes are listed first, because the addresses broadcast over leading axes.
    shape, ones = (*extents, *batch), (1,) * len(batch)
    walk = Access(None, int32, extents + ones, strides + ones)
    outer, inner = [*range(axis), *range(len(extents), len(shape))], range(axis, len(extents))
    fused, parameters = lay_out(steps, (*accesses, walk), shape, outer, inner)
    turns = 4 // nbytes if nbytes < 4 else min(_turns(gpu, steps), 32 // nbytes)
    kernel, count = gpu.kernel("indexing/gather", operand=fused, nbytes=nbytes, turns=turns), prod(shape)
    return kernel, -(-count // (_THREADS * turns)), (count, *divisor(prod(extents[axis:])), *parameters)


def _plan_scatter(gpu: Context, form: Form, shape: Shape, walks: tuple[Strides, ...]) -> Plan:
    steps, accesses = form.steps, (*form.accesses, *[Access(None, int32, shape, strides) for strides in walks])
    dtype, turns, count = result_dtype(steps), _turns(gpu, steps), prod(shape)
    # The last axes, as far as they are not indexed and lie densely in the target.
    axis = len(shape)
    while axis and not walks[0][axis - 1] and walks[1][axis - 1] == prod(shape[axis:]):
        axis -= 1
    if dtype.itemsize < 4 <= (length := prod(shape[axis:])):
        fused, parameters = lay_out(steps, accesses, shape, range(axis), range(axis, len(shape)))
        words = (length - 2) // (4 // dtype.itemsize) + 2
        threads, kernel = count // length * words, gpu.kernel("indexing/scatter_runs", T=dtype, operand=fused)
        return kernel, -(-threads // _THREADS), (threads, length, *divisor(words), *parameters)
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)))
    kernel = gpu.kernel("indexing/scatter", T=dtype, operand=fused, turns=turns)
    return kernel, -(-count // (_THREADS * turns)), (count, *parameters)


def _stored(
    gpu: Context, flat: FlatAddresses, batch: Shape, extents: Shape, strides: Strides, offset: int, may_conflict: bool
) -> View:
    """The addresses. If they `may_conflict`, every one is made negative that comes again later."""
    kernel, groups, (count, slots, granule, low, span, clears), parameters = gpu.plan(
        _plan_claims, flat.form, batch, extents, strides
    )
    addresses = gpu.empty(batch, int32)
    buffers = [*flat.buffers, addresses, gpu.empty((slots,), dtypes.uint32) if may_conflict else addresses]
    sizes = (count, slots, granule, offset + low, span, clears * may_conflict)
    for phases in [(True, False), (False, True)] if may_conflict and groups > 1 else [(True, may_conflict)]:
        kernel.launch(groups, buffers, *sizes, *phases, *parameters, *flat.offsets, *flat.numbers)
    return addresses


def _plan_claims(
    gpu: Context, form: Form, batch: Shape, extents: Shape, strides: Strides
) -> tuple[Kernel, int, tuple[int, ...], tuple[int, ...]]:
    """The table's size follows the number of addresses, not that of the indexed array."""
    count = prod(batch)
    low, high = layout.reach(extents, strides)
    granule = gcd(*strides) or 1
    slots = (high - low) // granule + 1
    if slots > min(_DIRECT_SLOTS * count, gpu.max_bytes // 4):
        slots, granule = 2 * count, 0
    tiles = -(-count // _THREADS)
    groups, span = (1, tiles) if tiles <= _LONE_TILES else (tiles, 1)
    fused, parameters = lay_out(form.steps, form.accesses, batch, (), range(len(batch)))
    sizes = (count, slots, granule, low, span, -(-slots // (groups * _THREADS)))
    return gpu.kernel("indexing/claim", operand=fused), groups, sizes, parameters
