"""Matrix products: tiled where there is reuse to exploit, and a fused reduction where there is not."""

from functools import cache
from math import prod
from typing import NamedTuple

from ..._core import dtypes, layout, ops
from ..._core.dtypes import DType
from ..._core.elementwise import apply, convert
from ..._core.layout import Shape, Strides
from ..._core.values import Node, Value, View
from ..context import Context
from ..runtime.kernel import Kernel
from .reduce import reduce, reduce_in_order


class Tile(NamedTuple):
    """A workgroup's threads, the outputs that each holds in registers, and the length of a step along K."""

    threads_down: int
    threads_across: int
    rows_each: int
    columns_each: int
    depth: int = 8

    @property
    def rows(self) -> int:
        return self.threads_down * self.rows_each

    @property
    def columns(self) -> int:
        return self.threads_across * self.columns_each


# Each tile's speed on a large product, relative to the best.
TILES = {
    Tile(16, 16, 8, 8, 16): 1.0,
    Tile(16, 16, 4, 4): 0.6,
    Tile(8, 8, 4, 4): 0.4,
    Tile(32, 4, 4, 4): 0.35,
    Tile(4, 32, 4, 4): 0.35,
}
# The threads that fill a large GPU.
_FULL_THREADS = 1 << 16
# Bounds a thread's loop, and with it the rounding error and the time of one workgroup.
_MAX_CHUNK = 1 << 14
_MIN_CHUNK = 128
# Products with no more outputs than this would leave most of the smallest tile empty.
_SMALL_OUTPUT = 100


def matmul(gpu: Context, a: Value, b: Value) -> View:
    dtype = a.dtype
    shape = (*layout.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
    if _suits_reduction(a.shape, b.shape):
        gpu.check_size(shape, dtype)
        return _by_reduction(gpu, gpu.resident(a), gpu.resident(b), shape)
    if dtype.itemsize < 4:
        # Wrapping commutes with sums and products, and a count of true pairs is below 2^31.
        wide = matmul(gpu, convert(gpu.resident(a), dtypes.int32), convert(gpu.resident(b), dtypes.int32))
        return gpu.resident(convert(wide, dtype))
    if 0 in shape:
        return gpu.empty(shape, dtype)
    gpu.check_size(shape, dtype)
    a, b, strides = gpu.resident(a), gpu.resident(b), layout.contiguous_strides(shape)
    kernel, groups, splits, parameters = gpu.plan(
        _plan_tiles, dtype, a.shape, a.strides, b.shape, b.strides, shape, strides, False
    )
    out = gpu.empty(shape if splits == 1 else (splits, *shape), dtype)
    kernel.launch(groups, [a, b, out], *parameters, a.offset, b.offset, 0)
    return out if splits == 1 else reduce(gpu, "sum", out, (0,)).restrided(shape, strides)


def subtract_product(gpu: Context, target: View, a: View, b: View) -> None:
    """`target -= a @ b`. The three may share a storage if `target` shares no element with the others."""
    if 0 in target.shape:
        return
    if not _suits_reduction(a.shape, b.shape):
        kernel, groups, splits, parameters = gpu.plan(
            _plan_tiles, a.dtype, a.shape, a.strides, b.shape, b.strides, target.shape, target.strides, True
        )
        if splits == 1:
            return kernel.launch(groups, [a, b, target], *parameters, a.offset, b.offset, target.offset)
    gpu.assign(target, apply(ops.OPS["subtract"], target, matmul(gpu, a, b)))


def _suits_reduction(a: Shape, b: Shape) -> bool:
    rows, depth, columns = a[-2], a[-1], b[-1]
    return min(rows, columns, depth) <= 1 or rows * columns <= _SMALL_OUTPUT or depth * min(rows, columns) <= 8


def _by_reduction(gpu: Context, a: View, b: View, shape: Shape) -> View:
    """Sums the products over axes (..., row, column, K), in the order that suits the larger operand."""
    left = a.restrided((*a.shape[:-1], 1, a.shape[-1]), (*a.strides[:-1], 0, a.strides[-1]))
    right = b.restrided(
        (*b.shape[:-2], 1, b.shape[-1], b.shape[-2]), (*b.strides[:-2], 0, b.strides[-1], b.strides[-2])
    )
    space = (*shape, a.shape[-1])
    # Built directly: no buffer need hold it, and nothing can write to its operands before it runs.
    products = Node(gpu.device, _multiplication(a.dtype), (left, right), space)
    larger = left if prod(a.shape) >= prod(b.shape) else right
    strides = layout.broadcast_strides(larger.shape, larger.strides, len(space))
    sums = reduce_in_order(gpu, "sum", products, (len(shape),), strides)
    return sums.in_shape(shape)


@cache
def _multiplication(dtype: DType) -> ops.Signature:
    return ops.OPS["multiply"].resolve((dtype, dtype))


def _plan_tiles(
    gpu: Context,
    dtype: DType,
    a_shape: Shape,
    a_strides: Strides,
    b_shape: Shape,
    b_strides: Strides,
    shape: Shape,
    out_strides: Strides,
    subtracts: bool,
) -> tuple[Kernel, int, int, tuple[int, ...]]:
    """The kernel, its workgroups, the pieces that K is split in, and the parameters that come before the offsets."""
    ndim = len(shape)
    layouts = ((a_shape, a_strides), (b_shape, b_strides), (shape, out_strides))
    strides = [layout.broadcast_strides(*each, ndim) for each in layouts]
    batch, (a_batch, b_batch, out_batch) = layout.collapse(shape, strides, range(ndim - 2))
    rows, columns, depth = shape[-2], shape[-1], a_shape[-1]
    # A stack of matrices times one matrix is one tall product.
    if batch and (a_batch[-1], b_batch[-1], out_batch[-1]) == (rows * a_strides[-2], 0, rows * out_strides[-2]):
        rows, batch = rows * batch[-1], batch[:-1]

    tile, splits = _choose_tile(gpu, dtype, prod(batch), rows, columns, depth)
    chunk = -(-depth // (splits * tile.depth)) * tile.depth
    splits = -(-depth // chunk)
    kernel = gpu.kernel(
        "matmul/tiled",
        T=dtype,
        tile=tile,
        a_along_k=abs(a_strides[-1]) < abs(a_strides[-2]),
        b_along_k=abs(b_strides[-2]) < abs(b_strides[-1]),
        batch_rank=max(len(batch), 1),
        subtracts=subtracts,
        # Unrolled, integer and emulated arithmetic only lengthens the compile, and so does any on a software adapter.
        unrolled=gpu.traits.is_hardware and dtype.kind in "fc" and not gpu.emulates(dtype),
    )
    parameters = (
        *(rows, columns, depth, chunk, splits, prod(shape)),
        *(*a_strides[-2:], b_strides[-1], b_strides[-2], *out_strides[-2:]),
        *([number for axis in zip(batch, a_batch, b_batch, out_batch) for number in axis] or [1, 0, 0, 0]),
    )
    return kernel, -(-rows // tile.rows) * -(-columns // tile.columns) * splits * prod(batch), splits, parameters


def _choose_tile(gpu: Context, dtype: DType, batch: int, rows: int, columns: int, depth: int) -> tuple[Tile, int]:
    """The tile and the number of pieces of K with the least estimated time."""
    choices = []
    for tile, speed in TILES.items():
        # An 8 x 8 block of anything wider would spill out of the registers.
        if tile.rows_each > 4 and (dtype.kind == "c" or gpu.emulates(dtype)):
            continue
        while 2 * tile.depth * ((tile.rows + tile.columns) * dtype.itemsize + 32) > gpu.traits.workgroup_bytes:
            tile = tile._replace(depth=tile.depth // 2)
        threads = tile.threads_down * tile.threads_across * -(-rows // tile.rows) * -(-columns // tile.columns) * batch
        most = gpu.max_bytes // (batch * rows * columns * dtype.itemsize)
        splits = max(min(max(min(_FULL_THREADS // threads, depth // _MIN_CHUNK), -(-depth // _MAX_CHUNK)), most), 1)
        waves = max(threads * splits / _FULL_THREADS, 0.5)
        # Starting and storing a tile takes about as long as 32 steps.
        choices.append((waves * (depth / splits + 32) * tile.rows_each * tile.columns_each / speed, tile, splits))
    return min(choices)[1:]
