"""Plans shaders/matmul/tiled.wgsl."""

from math import hypot
from typing import NamedTuple

from ...._core import dtypes
from ...._core.dtypes import DType
from ...codegen.watchdog import WORK_AT_ONCE
from ...context import Context
from .plans import CORES, SYMMETRIC, WHOLE, Plan, Product, cost_of, planned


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


# Each tile's speed on a large product, relative to the best, and what `_is_paired` adds to it.
TILES = {
    Tile(16, 16, 8, 8, 8): 1.0,
    Tile(16, 8, 8, 8, 8): 0.94,
    Tile(16, 16, 8, 4, 8): 0.92,
    Tile(16, 16, 8, 6, 8): 0.94,
    Tile(16, 16, 4, 4): 0.85,
    Tile(8, 8, 4, 4, 8): 0.68,
    Tile(32, 4, 4, 4): 0.55,
    Tile(4, 32, 4, 4): 0.55,
    Tile(8, 8, 2, 2): 0.42,
}
_PAIRED_SPEEDUP = 1.07
# The products within a factorisation keep to these, since every further tile would be one more compile.
_UPDATE_TILES = (Tile(16, 16, 8, 8, 8), Tile(16, 16, 4, 4), Tile(32, 4, 4, 4), Tile(4, 32, 4, 4))
# Bounds a thread's loop, and with it the rounding error and the time of one workgroup.
_MAX_CHUNK = 1 << 14
_MIN_CHUNK = 64
# From here on a small tile gains more from long runs of memory than it loses by a padded slice.
_LONG_DEPTH = 256
# A direct product may be the quicker if any extent is up to this.
_MOST_DIRECT = 16
# Loading whole vectors gains a few percent, but scatters the stores, and takes a kernel of its own.
_MIN_VECTOR_DEPTH = 1024

# Times are estimated in cycles.
_MULTIPLY_ADDS_A_CYCLE = 104
# Those of a kernel that loads each operand from memory, which counts for more than their dtype.
_DIRECT_MULTIPLY_ADDS_A_CYCLE = 10
_BYTES_A_CYCLE = 1200
_LAUNCH_CYCLES = 8000
# What a step along K waits for its operands, and how many steps it takes to start and store a tile.
_STEP_LATENCY = 14
_STEPS_OF_THE_ENDS = 15
# A core with fewer threads than this is no sooner done.
_BUSY_THREADS = 160
# A product is taken in two strips only if they need less than this share of its time, since they may compile a kernel.
_WORTH_A_STRIP = 0.98


class _Choice(NamedTuple):
    cycles: float
    # None for a direct product.
    tile: Tile | None
    splits: int


def plan_tiled(
    gpu: Context, dtype: DType, product: Product, triangle: int, may_split: bool, aligned: bool
) -> Plan | None:
    """None if a direct product would be quicker. `aligned` says that both operands start on a whole vector."""
    if abs(product.out_row) < abs(product.out_column):
        product = product.transposed()
    _, tile, splits = _choose_tile(gpu, dtype, product, triangle, may_split)
    if tile is None:
        return None
    if tile.threads < _BUSY_THREADS and tile.rows_each <= 4 and product.depth >= _LONG_DEPTH:
        tile = tile._replace(depth=16)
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
        a_grain=_grain(dtype, tile, tile.rows, product) if by_vectors else 1,
        b_grain=_grain(dtype, tile, tile.columns, product.transposed()) if by_vectors else 1,
        batch_rank=len(product.batch),
        unrolled=unrolls(gpu, dtype),
        paired=unrolls(gpu, dtype) and _is_paired(dtype, tile, product),
    )
    tiles = _tiles(tile, product)
    steps_at_once = WORK_AT_ONCE // (tile.rows * tile.columns * cost_of(gpu, dtype))
    # Each further span of K reads and writes the output again, so a long product is rather cut into whole waves of
    # tiles. Those of a triangle are of unequal work.
    least = min(tiles * splits, 2 * CORES) if triangle == WHOLE else tiles * splits
    chunk = max(min(-(-product.depth // splits), _MAX_CHUNK, steps_at_once // least), 1)
    plan = planned(kernel, tiles, product, splits, splits * chunk, triangle)
    return plan.in_parts(max(steps_at_once // (-(-plan.span // splits) * least), 1) * least)


def rows_of_whole_waves(gpu: Context, dtype: DType, product: Product) -> int:
    """How many rows of one matrix to take first, or 0.

    A last wave of tiles leaves cores idle. As a product of their own, its rows are split finely enough to fill them.
    """
    best, first_rows = _WORTH_A_STRIP * _choose_tile(gpu, dtype, product, WHOLE, True).cycles, 0
    for tile in TILES:
        if tile.rows_each > 4 and _fits(gpu, dtype, tile):
            across, waves = -(-product.columns // tile.columns), _tiles(tile, product) // CORES
            for rows in {each * CORES // across * tile.rows for each in range(max(waves - 3, 1), waves + 1)}:
                if 0 < rows < product.rows:
                    rest = _choose_tile(gpu, dtype, product._replace(rows=product.rows - rows), WHOLE, True)
                    first = _cycles(dtype, product._replace(rows=rows), WHOLE, tile, 1)
                    best, first_rows = min((best, first_rows), (first + _LAUNCH_CYCLES + rest.cycles, rows))
    return first_rows


def _is_paired(dtype: DType, tile: Tile, product: Product) -> bool:
    """Whether a round of the loop takes two slices. It doubles the code, which short float32 products do not repay."""
    return dtype.kind == "f" and tile.columns_each > 4 and (dtype.itemsize == 8 or product.depth >= _MIN_VECTOR_DEPTH)


def unrolls(gpu: Context, dtype: DType) -> bool:
    """For integer and emulated arithmetic, a software adapter or Microsoft's FXC, it only lengthens the compile."""
    return gpu.traits.is_hardware and not gpu.traits.through_hlsl and dtype.kind in "fc" and not gpu.emulates(dtype)


def _grain(dtype: DType, tile: Tile, lines: int, product: Product) -> int:
    """How many elements of `a` may be loaded at once, where a tile takes so many of its lines."""
    per_vector = 16 // dtype.itemsize
    along_k = abs(product.a_step) < abs(product.a_line)
    run, stride, apart = (
        (product.depth, product.a_step, product.a_line) if along_k else (product.rows, product.a_line, product.a_step)
    )
    if stride != 1 or any(each % per_vector for each in (run, apart, *(axis[1] for axis in product.batch))):
        return 1
    # Along K, a thread loads as many steps as it has vectors to fill.
    return min(per_vector, max(lines * tile.depth // (per_vector * tile.threads), 1)) if along_k else per_vector


def _tiles(tile: Tile, product: Product) -> int:
    return -(-product.rows // tile.rows) * -(-product.columns // tile.columns) * product.matrices


def _fits(gpu: Context, dtype: DType, tile: Tile) -> bool:
    """Whether a thread's block is of whole vectors, and stays in registers."""
    entries, is_wide = tile.rows_each * tile.columns_each, dtype.itemsize > 4
    if dtype.kind == "c" or gpu.emulates(dtype):
        return entries <= (32 if dtype is dtypes.complex64 else 16)
    # Of the two oblong tiles of 128 x 64, wide elements are quicker in the one with more threads.
    if tile.rows == 2 * tile.columns:
        return is_wide == (tile.columns_each < tile.rows_each)
    return tile.columns_each * dtype.itemsize % 16 == 0


def _choose_tile(gpu: Context, dtype: DType, product: Product, triangle: int, may_split: bool) -> _Choice:
    """The tile, or none, and the number of pieces of K with the least estimated time."""
    depth, rows, columns = product[:3]
    most = max(min(gpu.max_bytes // (product.outputs * dtype.itemsize), depth // _MIN_CHUNK), 1) if may_split else 1
    choices = []
    if may_split and min(depth, rows, columns) <= _MOST_DIRECT:
        multiply_adds = product.matrices * max(rows, columns) * -(-min(rows, columns) // 4) * 4 * depth
        cycles = hypot(multiply_adds / (CORES * _DIRECT_MULTIPLY_ADDS_A_CYCLE), _moving(dtype, product))
        choices.append(_Choice(cycles, None, 1))
    for tile in TILES if may_split else _UPDATE_TILES:
        if _fits(gpu, dtype, tile):
            tiles = _busy_tiles(tile, product, triangle)
            for splits in sorted({1} | {min(max(each * CORES // tiles, 1), most) for each in (1, 2, 4, 8)}):
                choices.append(_Choice(_cycles(dtype, product, triangle, tile, splits), tile, splits))
    return min(choices, key=lambda choice: choice.cycles)


def _busy_tiles(tile: Tile, product: Product, triangle: int) -> int:
    diagonal = -(-min(product.rows, product.columns) // tile.rows)
    skips = triangle != WHOLE and tile.rows == tile.columns
    return _tiles(tile, product) - skips * product.matrices * diagonal * (diagonal - 1) // 2


def _moving(dtype: DType, product: Product) -> float:
    """The cycles to read the operands and write the output once."""
    elements = product.matrices * product.depth * (product.rows + product.columns) + product.outputs
    return elements * dtype.itemsize / _BYTES_A_CYCLE


def _cycles(dtype: DType, product: Product, triangle: int, tile: Tile, splits: int) -> float:
    width = dtype.itemsize // (2 if dtype.kind == "c" else 4)
    speed = TILES[tile] * (_PAIRED_SPEEDUP if _is_paired(dtype, tile, product) else 1)
    step = tile.rows * tile.columns * width / (_MULTIPLY_ADDS_A_CYCLE * speed)
    steps = -(-product.depth // (splits * tile.depth)) * tile.depth + _STEPS_OF_THE_ENDS
    waves = max(-(-_busy_tiles(tile, product, triangle) * splits // CORES), _BUSY_THREADS / tile.threads)
    cycles = hypot((waves * step + _STEP_LATENCY) * steps, _moving(dtype, product))
    if splits > 1:
        cycles += _LAUNCH_CYCLES + 1.5 * splits * product.outputs * dtype.itemsize / _BYTES_A_CYCLE
    return cycles
