"""Plans shaders/matmul/tiled.wgsl."""

from typing import NamedTuple

from ...._core.dtypes import DType
from ...context import Context
from .plans import SYMMETRIC, WHOLE, WORK_AT_ONCE, Plan, Product, cost_of, planned


class Tile(NamedTuple):
    """A workgroup's threads, the outputs that each holds in registers, and the length of a slice of K."""

    threads_down: int
    threads_across: int
    rows_each: int
    columns_each: int
    depth: int = 16

    @property
    def threads(self) -> int:
        return self.threads_down * self.threads_across

    @property
    def rows(self) -> int:
        return self.threads_down * self.rows_each

    @property
    def columns(self) -> int:
        return self.threads_across * self.columns_each


# Each tile's speed on a large product, relative to the best.
TILES = {
    Tile(16, 16, 8, 8, 8): 1.0,
    Tile(16, 16, 4, 4): 0.75,
    Tile(8, 8, 4, 4): 0.6,
    Tile(32, 4, 4, 4): 0.5,
    Tile(4, 32, 4, 4): 0.5,
}
# Bounds a thread's loop, and with it the rounding error and the time of one workgroup.
_MAX_CHUNK = 1 << 14
_MIN_CHUNK = 64
# Loading whole vectors gains a few percent, but scatters the stores, and takes a kernel of its own.
_MIN_VECTOR_DEPTH = 1024

# Times are estimated in cycles of a large GPU, as no adapter tells its size. A smaller one loses little by that: it
# splits some products for nothing, but only short ones.
_CORES = 128
_MULTIPLY_ADDS_A_CYCLE = 90
_BYTES_A_CYCLE = 1500
_LAUNCH_CYCLES = 14000
# What a step along K waits for its operands, and how many steps it takes to start and store a tile.
_STEP_LATENCY = 30
_STEPS_OF_THE_ENDS = 32


def plan_tiled(gpu: Context, dtype: DType, product: Product, triangle: int, may_split: bool, aligned: bool) -> Plan:
    """`aligned` says that both operands start on a whole vector."""
    if abs(product.out_row) < abs(product.out_column):
        product = product.transposed()
    tile, splits = _choose_tile(gpu, dtype, product, triangle, may_split)
    while 2 * tile.depth * ((tile.rows + tile.columns) * dtype.itemsize + 64) > gpu.traits.workgroup_bytes:
        tile = tile._replace(depth=tile.depth // 2)
    if triangle == SYMMETRIC and tile.rows != tile.columns:
        triangle = WHOLE
    by_vectors = aligned and dtype.kind == "f" and tile.rows_each > 4 and product.depth >= _MIN_VECTOR_DEPTH
    kernel = gpu.kernel(
        "matmul/tiled",
        T=dtype,
        tile=tile,
        a_along_k=abs(product.a_step) < abs(product.a_line),
        b_along_k=abs(product.b_step) < abs(product.b_line),
        a_grain=_grain(dtype, tile, product) if by_vectors else 1,
        b_grain=_grain(dtype, tile, product.transposed()) if by_vectors else 1,
        batch_rank=len(product.batch),
        unrolled=_unrolls(gpu, dtype),
    )
    tiles = _tiles(tile, product)
    span = min(splits * _MAX_CHUNK, WORK_AT_ONCE // (tiles * tile.rows * tile.columns * cost_of(gpu, dtype)))
    return planned(kernel, tiles, product, splits, span, triangle)


def _unrolls(gpu: Context, dtype: DType) -> bool:
    """For integer and emulated arithmetic, a software adapter or Microsoft's FXC, it only lengthens the compile."""
    return gpu.traits.is_hardware and not gpu.traits.through_hlsl and dtype.kind in "fc" and not gpu.emulates(dtype)


def _grain(dtype: DType, tile: Tile, product: Product) -> int:
    """How many elements of `a` may be loaded at once, for a square tile."""
    per_vector = 16 // dtype.itemsize
    along_k = abs(product.a_step) < abs(product.a_line)
    run, stride, apart = (
        (product.depth, product.a_step, product.a_line) if along_k else (product.rows, product.a_line, product.a_step)
    )
    if stride != 1 or any(each % per_vector for each in (run, apart, *(axis[1] for axis in product.batch))):
        return 1
    # Along K, a thread loads as many steps as it has vectors to fill.
    return min(per_vector, max(tile.rows * tile.depth // (per_vector * tile.threads), 1)) if along_k else per_vector


def _tiles(tile: Tile, product: Product) -> int:
    return -(-product.rows // tile.rows) * -(-product.columns // tile.columns) * product.matrices


def _choose_tile(gpu: Context, dtype: DType, product: Product, triangle: int, may_split: bool) -> tuple[Tile, int]:
    """The tile and the number of pieces of K with the least estimated time."""
    choices = []
    out_bytes = product.outputs * dtype.itemsize
    most = max(min(gpu.max_bytes // out_bytes, product.depth // _MIN_CHUNK), 1) if may_split else 1
    for tile, speed in TILES.items():
        # An 8 x 8 block of anything wider would spill out of the registers.
        if tile.rows_each > 4 and (dtype.kind == "c" or gpu.emulates(dtype)):
            continue
        tiles = _tiles(tile, product)
        if triangle != WHOLE and tile.rows == tile.columns:
            diagonal = -(-min(product.rows, product.columns) // tile.rows)
            tiles -= product.matrices * diagonal * (diagonal - 1) // 2
        width = dtype.itemsize // (2 if dtype.kind == "c" else 4)
        step = tile.rows * tile.columns * width / (_MULTIPLY_ADDS_A_CYCLE * speed)
        for splits in {1} | {min(max(waves * _CORES // tiles, 1), most) for waves in (1, 2, 4, 8)}:
            waves = -(-tiles * splits // _CORES)
            cycles = (waves * step + _STEP_LATENCY) * (product.depth / splits + _STEPS_OF_THE_ENDS)
            if splits > 1:
                cycles += _LAUNCH_CYCLES + 2 * splits * out_bytes / _BYTES_A_CYCLE
            choices.append((cycles, tile, splits))
    return min(choices)[1:]
