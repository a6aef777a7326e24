"""Plans shaders/matmul/gram.wgsl."""

from typing import NamedTuple

from ...._core.dtypes import DType
from ...codegen.watchdog import WORK_AT_ONCE
from ...context import Context
from .plans import CORES, Plan, Product, cost_of, planned
from .tiled import unrolls

# Narrower tables suit direct.wgsl, and the others here fill the tiles of tiled.wgsl.
_LINES = frozenset(range(9, 177)) - frozenset(range(121, 129))
# Smaller tables do not repay adding up the lanes and the workgroups.
_MIN_DEPTH, _MIN_ELEMENTS = 1 << 17, 5 << 20
# Up to this many lines, blocks of 4 leave fewer lanes to add up than those of 8.
_FEW_LINES = 24
_THREADS = 256
# What a thread loads of one slice at most.
_BYTES_EACH = 72
# Bounds a thread's loop, and with it the rounding error.
_MAX_STEPS = 1 << 12


class Deal(NamedTuple):
    """The lines in a block, the blocks, the threads on each pair of them, and a thread's steps in one slice."""

    each: int
    blocks: int
    lanes: int
    steps: int
    threads: int


def plan_gram(gpu: Context, dtype: DType, product: Product, aligned: bool) -> Plan | None:
    """For a symmetric product. None unless it is of real floats, narrow and deep."""
    lines, depth = product.rows, product.depth
    if dtype.kind != "f" or gpu.emulates(dtype) or lines not in _LINES:
        return None
    if depth < max(_MIN_DEPTH, _MIN_ELEMENTS // lines):
        return None
    deal = _deal(lines, dtype.itemsize, gpu.traits.workgroup_bytes)
    per_vector = 16 // dtype.itemsize
    apart = lines, product.a_step, *(axis[1] for axis in product.batch)
    by_vectors = aligned and product.a_line == 1 and not any(each % per_vector for each in apart)
    kernel = gpu.kernel(
        "matmul/gram",
        T=dtype,
        deal=deal,
        grain=per_vector if by_vectors else 1,
        along_k=abs(product.a_step) < abs(product.a_line),
        batch_rank=len(product.batch),
        unrolled=unrolls(gpu, dtype),
    )
    # As many workgroups as the cores hold at once.
    splits = max(CORES * (3 if deal.each == 4 else 2) // product.matrices, 1)
    work = product.matrices * deal.threads * deal.each**2 * cost_of(gpu, dtype) // deal.lanes
    span = min(splits * deal.lanes * _MAX_STEPS, WORK_AT_ONCE // work)
    return planned(kernel, product.matrices, product, splits, span)


def _deal(lines: int, itemsize: int, workgroup_bytes: int) -> Deal:
    each = 4 if lines <= _FEW_LINES else 8
    blocks = -(-lines // each)
    pairs = blocks * (blocks + 1) // 2
    lanes = _THREADS // pairs
    threads = -(-lanes * pairs // 32) * 32
    # The rest pads the planes.
    nbytes = min(_BYTES_EACH * threads, workgroup_bytes - 512)
    return Deal(each, blocks, lanes, min(nbytes // (lanes * blocks * each * itemsize), 12 if each == 4 else 8), threads)
