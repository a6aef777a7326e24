"""Plans shaders/matmul/direct.wgsl."""

from typing import NamedTuple

from ...._core import dtypes
from ...._core.dtypes import DType
from ...codegen.watchdog import WORK_AT_ONCE
from ...context import Context
from ...runtime.kernel import Kernel
from .plans import Plan, Product, cost_of, is_soft_float, planned

THREADS = 256
# The threads that keep a large GPU's memory busy.
_FULL_THREADS = 1 << 18
# The steps along K that a thread takes: enough to outweigh its tree, and few enough to bound its rounding error.
_MIN_STEPS, _MAX_STEPS = 16, 512
# Longer workgroups would leave much of a GPU idle while the last ones end.
_USUAL_STEPS = 64
# A second launch takes as long as a thread takes over this many steps.
_STEPS_OF_A_LAUNCH = 128
# Neighbouring threads read at least this many bytes in a row.
_RUN_BYTES = 64
# Across a matrix this large and wide, longer runs gain more than it costs to add up more pieces of K.
_LARGE_BYTES, _MANY_ITEMS, _LONG_RUN_BYTES = 1 << 29, 1024, 256
# A multiply-add that loads its own operands costs as much as this many in a tile.
_LOAD_COST = 16
_EACH = 4
# From this many steps on, how the larger operand is read matters more than how the result is written.
_DEEP = 1024


class Sharing(NamedTuple):
    kernel: Kernel
    lanes: int
    splits: int
    span: int


def plan_direct(gpu: Context, dtype: DType, product: Product, may_split: bool) -> Plan:
    # Threads lie along the longer side, or along the output's rows if neither is thin.
    short, long = sorted((product.rows, product.columns))
    is_thin = (short <= _EACH and short != long) or (product.depth >= _DEEP and long >= _EACH * short)
    if product.columns > product.rows if is_thin else abs(product.out_column) < abs(product.out_row):
        product = product.transposed()
    each = 1 if product.columns == 1 else _EACH
    items = product.matrices * product.rows * -(-product.columns // each)
    along_k = runs_along_k(product.rows, product.a_line, product.a_step)
    sizes = (items - 1).bit_length(), (product.depth - 1).bit_length()
    kernel, lanes, splits, span = gpu.plan(share, dtype, each, len(product.batch), *sizes, along_k, may_split)
    return planned(kernel, -(-items * lanes // THREADS), product, splits, span, items, lanes, along_k)


def runs_along_k(rows: int, line: int, step: int) -> bool:
    return rows == 1 or abs(step) <= abs(line)


def share(
    gpu: Context,
    dtype: DType,
    each: int,
    batch_rank: int,
    item_bits: int,
    depth_bits: int,
    along_k: bool,
    may_split: bool,
    scaled: bool = False,
) -> Sharing:
    """For up to `2 ** item_bits` items and `2 ** depth_bits` steps, so that a loop over lengths plans seldom."""
    items, depth = 1 << item_bits, 1 << depth_bits
    run = max(_RUN_BYTES // max(dtype.itemsize, 4), 1)
    wanted = max(_FULL_THREADS // items, depth // _USUAL_STEPS, 1)
    if along_k:
        lanes = min(max(wanted, run), THREADS, max(depth // (_MIN_STEPS if wanted < run else 4), 1))
    else:
        lanes = min(wanted, THREADS // min(run, items), max(depth // _MIN_STEPS, 1))
    is_large = may_split and not along_k and items >= _MANY_ITEMS and items * depth * dtype.itemsize >= _LARGE_BYTES
    if is_large:
        lanes = min(lanes, THREADS * max(dtype.itemsize, 4) // _LONG_RUN_BYTES)
    steps, splits = depth // lanes, 1
    if may_split and steps > _STEPS_OF_A_LAUNCH and (wanted >= 2 * lanes or steps > _MAX_STEPS):
        splits = min(
            (1 if is_large else 2) * wanted // lanes, steps // _MIN_STEPS, max(gpu.max_bytes // (items * each * 16), 1)
        )
    span = min(lanes * splits * _MAX_STEPS, WORK_AT_ONCE // (items * each * max(cost_of(gpu, dtype), _LOAD_COST)))
    turns = 1 if is_soft_float(gpu, dtype) else 8 if each == 1 else 4 if dtype.itemsize < 16 else 2
    wide = dtypes.int32 if dtype.itemsize < 4 else dtype
    kernel = gpu.kernel(
        "matmul/direct", T=wide, S=dtype, threads=THREADS, each=each, turns=turns, batch_rank=batch_rank, scaled=scaled
    )
    return Sharing(kernel, lanes, splits, span)
