"""Matrix products: tiled where there is reuse to exploit, and a fused reduction where there is not."""

from math import prod
from typing import NamedTuple

from ..._core import dtypes, layout, ops
from ..._core.dtypes import DType
from ..._core.elementwise import apply, convert
from ..._core.values import Node, Value, View
from ..context import Context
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
    Tile(16, 16, 8, 8): 1.0,
    Tile(16, 16, 4, 4): 0.6,
    Tile(8, 8, 4, 4): 0.4,
    Tile(32, 4, 4, 4): 0.35,
    Tile(4, 32, 4, 4): 0.35,
}
# The threads that fill a large GPU.
_FULL_THREADS = 1 << 16
# Bounds a thread's loop, and with it the rounding error and the time of one workgroup.
_MAX_CHUNK = 1 << 14
_MIN_CHUNK = 256
# Products with no more outputs than this would leave most of the smallest tile empty.
_SMALL_OUTPUT = 100


def matmul(gpu: Context, a: Value, b: Value) -> View:
    dtype = a.dtype
    batch = layout.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    shape = (*batch, a.shape[-2], b.shape[-1])
    if _suits_reduction(a, b):
        gpu.check_size(shape, dtype)
        return _by_reduction(gpu, gpu.resident(a), gpu.resident(b), shape)
    if dtype.itemsize < 4:
        # Wrapping commutes with sums and products, and a count of true pairs is below 2^31.
        wide = matmul(gpu, convert(gpu.resident(a), dtypes.int32), convert(gpu.resident(b), dtypes.int32))
        return gpu.resident(convert(wide, dtype))
    out = gpu.empty(shape, dtype)
    return _by_tiles(gpu, gpu.resident(a), gpu.resident(b), out, subtracts=False) or out


def subtract_product(gpu: Context, target: View, a: View, b: View) -> None:
    """`target -= a @ b`. The three may share a storage if `target` shares no element with the others."""
    product = matmul(gpu, a, b) if _suits_reduction(a, b) else _by_tiles(gpu, a, b, target, subtracts=True)
    if product is not None:
        gpu.assign(target, apply(ops.OPS["subtract"], target, product))


def _suits_reduction(a: Value, b: Value) -> bool:
    rows, depth, columns = a.shape[-2], a.shape[-1], b.shape[-1]
    return min(rows, columns, depth) <= 1 or rows * columns <= _SMALL_OUTPUT or depth * min(rows, columns) <= 8


def _by_reduction(gpu: Context, a: View, b: View, shape: tuple[int, ...]) -> View:
    """Sums the products over axes (..., row, column, K), in the order that suits the larger operand."""
    left, right = a[..., :, None, :], b.transposed()[..., None, :, :]
    space = (*shape, a.shape[-1])
    # Built directly: no buffer need hold it, and nothing can write to its operands before it runs.
    products = Node(gpu.device, ops.OPS["multiply"].resolve((a.dtype, b.dtype)), (left, right), space)
    larger = left if a.size >= b.size else right
    strides = layout.broadcast_strides(larger.shape, larger.strides, len(space))
    sums = reduce_in_order(gpu, "sum", products, (len(shape),), strides)
    return sums.restrided(shape, layout.contiguous_strides(shape))


def _by_tiles(gpu: Context, a: View, b: View, out: View, subtracts: bool) -> View | None:
    """Writes the product to `out`, or subtracts it. If K had to be split, returns the product instead."""
    if not out.size:
        return None
    shape, ndim = out.shape, len(out.shape)
    strides = [layout.broadcast_strides(view.shape, view.strides, ndim) for view in (a, b, out)]
    batch, (a_batch, b_batch, out_batch) = layout.collapse(shape, strides, range(ndim - 2))
    rows, columns, depth = shape[-2], shape[-1], a.shape[-1]
    # A stack of matrices times one matrix is one tall product.
    if batch and (a_batch[-1], b_batch[-1], out_batch[-1]) == (rows * a.strides[-2], 0, rows * out.strides[-2]):
        rows, batch = rows * batch[-1], batch[:-1]

    tile, splits = gpu.plan(_choose_tile, out.dtype, prod(batch), rows, columns, depth)
    chunk = -(-depth // (splits * tile.depth)) * tile.depth
    splits = -(-depth // chunk)
    if splits > 1 and not (out.is_contiguous and not subtracts):
        return matmul(gpu, a, b)
    target = out if splits == 1 else gpu.empty((splits, *shape), out.dtype)

    kernel = gpu.kernel(
        "matmul/tiled",
        T=out.dtype,
        tile=tile,
        a_along_k=abs(a.strides[-1]) < abs(a.strides[-2]),
        b_along_k=abs(b.strides[-2]) < abs(b.strides[-1]),
        batch_rank=max(len(batch), 1),
        subtracts=subtracts,
        # Unrolled, integer and emulated arithmetic only lengthens the compile, and so does any on a software adapter.
        unrolled=gpu.traits.is_hardware
        and out.dtype.kind in "fc"
        and (dtypes.real_of(out.dtype).itemsize == 4 or gpu.traits.native_float64),
    )
    batch_parameters = [number for axis in zip(batch, a_batch, b_batch, out_batch) for number in axis] or [1, 0, 0, 0]
    kernel.launch(
        -(-rows // tile.rows) * -(-columns // tile.columns) * splits * prod(batch),
        [a, b, target],
        *(rows, columns, depth, chunk, splits, out.size),
        *(a.offset, a.strides[-2], a.strides[-1]),
        *(b.offset, b.strides[-1], b.strides[-2]),
        *(target.offset, out.strides[-2], out.strides[-1]),
        *batch_parameters,
    )
    return None if splits == 1 else reduce(gpu, "sum", target, (0,))[0]


def _choose_tile(gpu: Context, dtype: DType, batch: int, rows: int, columns: int, depth: int) -> tuple[Tile, int]:
    """The tile and the number of pieces of K with the least estimated time."""
    choices = []
    for tile, speed in TILES.items():
        # An 8 x 8 block of anything wider would spill out of the registers.
        if tile.rows_each > 4 and (dtype.kind == "c" or (dtype.itemsize > 4 and not gpu.traits.native_float64)):
            continue
        while 2 * tile.depth * ((tile.rows + tile.columns) * dtype.itemsize + 32) > gpu.traits.workgroup_bytes:
            tile = tile._replace(depth=tile.depth // 2)
        threads = tile.threads_down * tile.threads_across * -(-rows // tile.rows) * -(-columns // tile.columns) * batch
        most = gpu.runtime.pool.max_bytes // (batch * rows * columns * dtype.itemsize)
        splits = max(min(max(min(_FULL_THREADS // threads, depth // _MIN_CHUNK), -(-depth // _MAX_CHUNK)), most), 1)
        waves = max(threads * splits / _FULL_THREADS, 0.5)
        # Starting and storing a tile takes about as long as 32 steps.
        choices.append((waves * (depth / splits + 32) * tile.rows_each * tile.columns_each / speed, tile, splits))
    return min(choices)[1:]
