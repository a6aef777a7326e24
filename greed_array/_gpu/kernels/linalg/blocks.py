"""What the blocked factorisations share. Their matrices are stacks: views of shape (count, rows, columns)."""

from collections.abc import Sequence
from enum import IntFlag
from math import prod

import numpy as np

from ...._core import dtypes, memory
from ...._core.dtypes import DType
from ...._core.values import Value, View
from ...codegen.watchdog import WORK_AT_ONCE
from ...context import Context
from ...runtime.kernel import Kernel
from ..products.plans import cost_of
from ..script import Member, Routine, Script

# The bytes of a matrix that one thread can keep in registers.
_REGISTER_BYTES = 256
# Each emulated operation is inlined as hundreds of instructions, so unrolling stays short.
_EMULATED_ENTRIES = 8
# A software adapter has few registers to fill, and takes seconds to compile a long unrolling.
SOFTWARE_ENTRIES = 8
# Microsoft's FXC takes minutes over the full unrolling.
_HLSL_ENTRIES = 16
# One entry's share of a step between barriers costs as much as this many multiply-adds in a matrix product.
_STEP_COST = 8
# See `block_width`.
_BLOCK = 256
_CACHE_BYTES = 1 << 24


class Status(IntFlag):
    """What the kernels report of their pivots. shaders/linalg/status.wgsl has the same values."""

    FAILED = 1
    EXTREME = 2
    NOT_A_NUMBER = 4


def register_entries(gpu: Context, dtype: DType, nbytes: int = _REGISTER_BYTES) -> int:
    """How many entries a thread may hold: a power of two."""
    if gpu.emulates(dtype):
        return _EMULATED_ENTRIES
    entries = nbytes // dtype.itemsize
    if gpu.traits.through_hlsl:
        entries = min(entries, _HLSL_ENTRIES)
    return entries if gpu.traits.is_hardware else min(entries, SOFTWARE_ENTRIES)


def bucket(extent: int, least: int = 8) -> int:
    """The power of two that a kernel is unrolled to for this extent."""
    return max(1 << (extent - 1).bit_length(), least)


def block_width(columns: View, panel: int) -> int:
    """How many of these columns to eliminate before updating the rest.

    An update by one panel does little arithmetic for its traffic, which tells once the rest outgrows the cache.
    """
    is_large = columns.shape[2] >= 2 * _BLOCK and columns.size * columns.dtype.itemsize > _CACHE_BYTES
    return _BLOCK if is_large else panel


def as_stack(gpu: Context, matrices: Value) -> View:
    view = gpu.resident(matrices)
    if len(view.shape) == 2:
        return view.restrided((1, *view.shape), (0, *view.strides))
    return (
        view if len(view.shape) == 3 else gpu.resident(memory.reshaped(view, (prod(view.shape[:-2]), *view.shape[-2:])))
    )


def _most_at_once(gpu: Context, dtype: DType, entry_steps: int) -> int:
    """How many jobs of this size one launch may take, and stay well short of a slow GPU's watchdog."""
    return max(WORK_AT_ONCE // (entry_steps * _STEP_COST * cost_of(gpu, dtype)), 1)


def batch_parts(gpu: Context, stack: View, steps: int) -> list[slice]:
    """Cuts a batch for launches that take each of its entries through `steps` steps."""
    count, rows, columns = stack.shape
    most = _most_at_once(gpu, stack.dtype, rows * columns * steps)
    return [slice(first, first + most) for first in range(0, count, most)]


def launch_in_parts(
    script: Script, kernel: Kernel, groups: int, entry_steps: int, views: Sequence[View], *members: Member
) -> None:
    """For a kernel whose last parameter is its first group. A workgroup does `entry_steps` on the first view."""
    most = _most_at_once(script.gpu, views[0].dtype, entry_steps)
    for first in range(0, groups, most):
        script.launch(kernel, min(most, groups - first), views, *members, first)


def status_of(script: Script) -> View:
    """The operand that `run_checked` adds after the others."""
    return script.operand((1,), dtypes.uint32)


def run_checked(gpu: Context, routine: Routine, *operands: View) -> tuple[list[View], int]:
    """The results, and the flags of `Status` that the kernels raised."""
    clear = gpu.plan(_clear_words)
    status = clear.pop() if clear else gpu.upload(np.zeros(1, dtypes.uint32), dtypes.uint32)
    results = routine.run(*operands, status)
    if not (flags := gpu.download(status).item()):
        clear.append(status)
    return results, flags


def _clear_words(gpu: Context) -> list[View]:
    """A status that stayed clear serves again, which saves the dispatch that would clear it."""
    return []
