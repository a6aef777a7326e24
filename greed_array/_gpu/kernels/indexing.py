"""Reading and writing through integer indices."""

from collections.abc import Sequence
from math import gcd, prod

from ..._core import dtypes, layout
from ..._core.dtypes import int32
from ..._core.layout import Shape, Strides
from ..._core.locking import lock
from ..._core.values import Scalar, Value, View
from ..codegen.expression import Access, Step, result_dtype
from ..codegen.fusion import divisor, lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .addresses import addresses_of, check_known, fault_word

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
    shape, strides, offset, nbytes = _widened(view, stop)
    addresses = addresses_of(gpu, indices, shape[axis:stop], strides[axis:stop], offset)
    expression = gpu.expression(addresses, prod(batch), own_buffers=3)
    others = shape[:axis] + shape[stop:], strides[:axis] + strides[stop:]
    kernel, groups, parameters = gpu.plan(
        _plan_gather, expression.steps, expression.accesses, batch, *others, axis, nbytes
    )
    with lock:
        fault, code = fault_word(gpu, operation, in_place=False) if unchecked else (out, 0)
        buffers = [*expression.buffers, view, out, fault]
        kernel.launch(groups, buffers, code, *parameters, *expression.offsets, 0, *expression.numbers)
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
    indexed = target.restrided(target.shape[axis:stop], target.strides[axis:stop])
    wanted = addresses_of(gpu, indices, indexed.shape, indexed.strides, indexed.offset)
    # Repeats do no harm if they all write the same thing.
    aligned = (1,) * (len(shape) - len(value.shape)) + value.shape
    may_conflict = not distinct and prod(aligned[axis : axis + len(batch)]) > 1
    addresses = _without_overwritten(gpu, wanted, indexed) if may_conflict else gpu.copy(wanted)

    expression = gpu.expression(value, prod(shape), own_buffers=3)
    if any(type(leaf) is View and leaf.overlaps(target) for leaf in expression.leaves):
        assert not isinstance(value, Scalar)
        expression = gpu.expression(gpu.copy(value), prod(shape), own_buffers=3)
    walks = (
        (*(0,) * axis, *addresses.strides, *(0,) * (len(target.shape) - stop)),
        (*target.strides[:axis], *(0,) * len(batch), *target.strides[stop:]),
    )
    kernel, groups, parameters = gpu.plan(_plan_scatter, expression.steps, expression.accesses, shape, walks)
    with lock:
        fault, code = fault_word(gpu, operation) if unchecked else (target, 0)
        buffers = [*expression.buffers, addresses, target, fault]
        kernel.launch(groups, buffers, code, *parameters, *expression.offsets, 0, 0, *expression.numbers)


def report_only(gpu: Context, extents: Shape, indices: Sequence[Value], operation: str) -> None:
    """Checks indices that select rows of no elements, by gathering from a stand-in."""
    gather(gpu, gpu.empty((), dtypes.uint8).broadcast(extents), indices, operation)


def _widened(view: View, stop: int) -> tuple[Shape, Strides, int, int]:
    """The view's shape, strides, offset and element size, with neighbours on an unindexed last axis taken as one."""
    shape, strides, nbytes = view.shape, view.strides, view.dtype.itemsize
    if stop == len(shape) or strides[-1] != 1:
        return shape, strides, view.offset, nbytes
    # Unindexed axes that are dense together count as one.
    while len(shape) - 1 > stop and strides[-2] == shape[-1]:
        shape, strides = (*shape[:-2], shape[-2] * shape[-1]), (*strides[:-2], 1)
    joined = gcd(16 // nbytes, shape[-1], view.offset, *strides[:-1])
    wide_strides = (*[stride // joined for stride in strides[:-1]], 1)
    return (*shape[:-1], shape[-1] // joined), wide_strides, view.offset // joined, nbytes * joined


def _turns(gpu: Context, steps: tuple[Step, ...]) -> int:
    return 1 if gpu.is_heavy(steps, _HEAVY) else 4


def _plan_gather(
    gpu: Context,
    steps: tuple[Step, ...],
    accesses: tuple[Access, ...],
    batch: Shape,
    extents: Shape,
    strides: Strides,
    axis: int,
    nbytes: int,
) -> Plan:
    # The unindexed axes are listed first, because the addresses broadcast over leading axes.
    shape, ones = (*extents, *batch), (1,) * len(batch)
    walk = Access(None, int32, extents + ones, strides + ones)
    outer, inner = [*range(axis), *range(len(extents), len(shape))], range(axis, len(extents))
    fused, parameters = lay_out(steps, (*accesses, walk), shape, outer, inner)
    turns = 4 // nbytes if nbytes < 4 else min(_turns(gpu, steps), 32 // nbytes)
    kernel, count = gpu.kernel("indexing/gather", operand=fused, nbytes=nbytes, turns=turns), prod(shape)
    return kernel, -(-count // (_THREADS * turns)), (count, *divisor(prod(extents[axis:])), *parameters)


def _plan_scatter(
    gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...], shape: Shape, walks: tuple[Strides, ...]
) -> Plan:
    accesses += tuple(Access(None, int32, shape, strides) for strides in walks)
    fused, parameters = lay_out(steps, accesses, shape, (), range(len(shape)))
    turns, count = _turns(gpu, steps), prod(shape)
    kernel = gpu.kernel("indexing/scatter", T=result_dtype(steps), operand=fused, turns=turns)
    return kernel, -(-count // (_THREADS * turns)), (count, *parameters)


def _without_overwritten(gpu: Context, wanted: Value, indexed: View) -> View:
    """The addresses, with every one negative that comes again later."""
    addresses, fused = gpu.empty(wanted.shape, int32), gpu.expression(wanted, wanted.size, own_buffers=2)
    kernel, groups, (count, slots, granule, low, *turns), parameters = gpu.plan(
        _plan_claims, fused.steps, fused.accesses, wanted.shape, indexed.shape, indexed.strides
    )
    buffers = [*fused.buffers, addresses, gpu.empty((slots,), dtypes.uint32)]
    sizes = (count, slots, granule, indexed.offset + low, *turns)
    for phases in [(True, True)] if groups == 1 else [(True, False), (False, True)]:
        kernel.launch(groups, buffers, *sizes, *phases, *parameters, *fused.offsets, *fused.numbers)
    return addresses


def _plan_claims(
    gpu: Context, steps: tuple[Step, ...], accesses: tuple[Access, ...], batch: Shape, extents: Shape, strides: Strides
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
    fused, parameters = lay_out(steps, accesses, batch, (), range(len(batch)))
    sizes = (count, slots, granule, low, span, -(-slots // (groups * _THREADS)))
    return gpu.kernel("indexing/claim", operand=fused), groups, sizes, parameters
