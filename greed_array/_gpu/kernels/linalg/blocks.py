"""What the blocked factorisations share. Their matrices are stacks: views of shape (count, rows, columns)."""

from enum import IntFlag
from math import prod

from ...._core import dtypes, memory
from ...._core.dtypes import DType
from ...._core.elementwise import apply
from ...._core.ops import OPS
from ...._core.values import Value, View
from ...context import Context
from ..matmul import subtract_product

# The bytes of a matrix that one thread can keep in registers.
_REGISTER_BYTES = 256
# Each emulated operation is inlined as hundreds of instructions, so unrolling stays short.
_EMULATED_ENTRIES = 8
# A software adapter has few registers to fill, and takes seconds to compile a long unrolling.
SOFTWARE_ENTRIES = 8


class Status(IntFlag):
    """What the kernels report of their pivots. shaders/linalg/status.wgsl has the same values."""

    FAILED = 1
    EXTREME = 2
    NOT_A_NUMBER = 4


def register_entries(gpu: Context, dtype: DType) -> int:
    """How many entries a thread may hold: a power of two."""
    if gpu.emulates(dtype):
        return _EMULATED_ENTRIES
    entries = _REGISTER_BYTES // dtype.itemsize
    return entries if gpu.traits.is_hardware else min(entries, SOFTWARE_ENTRIES)


def bucket(extent: int, least: int = 8) -> int:
    """The power of two that a kernel is unrolled to for this extent."""
    return max(1 << (extent - 1).bit_length(), least)


def halved(extent: int, block: int) -> int:
    """Where a recursion splits `extent`: near the middle, after a whole number of blocks."""
    return -(-extent // (2 * block)) * block


def as_stack(gpu: Context, matrices: Value) -> View:
    return memory.reshaped(gpu.resident(matrices), (prod(matrices.shape[:-2]), *matrices.shape[-2:]))


def column_major_copy(gpu: Context, stack: Value) -> View:
    """Of square matrices. Threads that hold one row each then read neighbouring memory."""
    result = gpu.empty(stack.shape, stack.dtype).transposed()
    gpu.assign(result, stack)
    return result


def adjoint(gpu: Context, stack: View) -> View:
    """The conjugate transposes: a view if they are real."""
    return (gpu.copy(apply(OPS["conj"], stack)) if stack.dtype.kind == "c" else stack).transposed()


def eliminate(gpu: Context, target: View, a: View, b: View) -> None:
    """`target -= a @ b`, written along the target's fast axis."""
    if abs(target.strides[1]) < abs(target.strides[2]):
        target, a, b = target.transposed(), b.transposed(), a.transposed()
    subtract_product(gpu, target, a, b)


def new_status(gpu: Context) -> View:
    return gpu.zeros((1,), dtypes.uint32)


def read_status(gpu: Context, status: View) -> Status:
    return Status(gpu.download(status).item())
