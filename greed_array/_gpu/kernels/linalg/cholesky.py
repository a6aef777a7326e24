"""Cholesky factorisation: a panel of columns at a time, and a matrix product that updates those after it."""

from typing import NamedTuple

from numpy.linalg import LinAlgError

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.elementwise import apply, ramp
from ...._core.layout import Shape
from ...._core.ops import OPS
from ...._core.values import Value, View
from ...context import Context
from ...runtime.kernel import Kernel
from ..products.plans import UPPER
from ..reduce import reduce
from .blocks import Status, as_stack, batch_parts, block_width, bucket, new_status, read_status, register_entries
from .exponents import balanced, exponents_of, scaled
from .script import Script

# Matrices up to this order share workgroups, of this many threads.
_MAX_WHOLE, _THREADS = 32, 128
# The threads of a panel form a square. On a software adapter, a barrier costs a switch for every few threads.
_SPAN, _SOFTWARE_SPAN = 16, 8
# Of the squares that shaders/linalg/cholesky_roots.wgsl takes.
_SIDE = 32


def cholesky(gpu: Context, matrices: Value) -> View:
    if not matrices.size:
        return gpu.empty(matrices.shape, matrices.dtype)
    stack = as_stack(gpu, matrices)
    factors, status = _factorise(gpu, stack, careful=False)
    if status:
        # Overflow or underflow may be to blame, so try again with the diagonal near 1.
        halves = gpu.copy(apply(OPS["floor"], apply(OPS["multiply"], exponents_of(stack.diagonal()), 0.5)))
        near_one = gpu.copy(balanced(stack, halves[:, :, None], halves[:, None, :]))
        factors, status = _factorise(gpu, near_one, careful=True)
        if Status.FAILED in status or (Status.NOT_A_NUMBER in status and _is_finite(gpu, stack)):
            raise LinAlgError("Matrix is not positive definite")
        factors = gpu.copy(scaled(factors, halves[:, :, None]))
    return factors.in_shape(matrices.shape)


def _lower_triangles(gpu: Context, stack: View) -> Value:
    below = apply(OPS["greater_equal"], ramp(gpu.device, stack.shape[1:], (1, -1)), 0)
    return apply(OPS["where"], below, stack, 0.0)


def _is_finite(gpu: Context, stack: View) -> bool:
    return bool(
        gpu.download(reduce(gpu, "min", apply(OPS["isfinite"], _lower_triangles(gpu, stack)), (0, 1, 2))).item()
    )


def _factorise(gpu: Context, stack: View, careful: bool) -> tuple[View, Status]:
    """Unless `careful`, the factors are right only if the status is clear."""
    factors = gpu.empty(stack.shape, stack.dtype)
    if stack.shape[2] <= min(register_entries(gpu, stack.dtype), _MAX_WHOLE):
        status = new_status(gpu)
        for part in batch_parts(gpu, stack, stack.shape[2]):
            _whole(gpu, stack[part], factors[part], status)
    else:
        status = gpu.empty((1,), dtypes.uint32)
        gpu.assign(factors.transposed(), stack)
        gpu.plan(_plan, stack.dtype, stack.shape, careful).run(factors, gpu.empty(stack.shape, stack.dtype), status)
    return factors, read_status(gpu, status)


def _whole(gpu: Context, source: View, out: View, status: View) -> None:
    count, size, _ = source.shape
    each = bucket(size)
    max_slots = 2 * _THREADS // each
    slots = min(_THREADS // size, max_slots)
    kernel = gpu.kernel("linalg/cholesky_whole", T=source.dtype, each=each, threads=_THREADS, max_slots=max_slots)
    kernel.launch(
        -(-count // slots), [source, out, status], size, slots, count, source.offset, *source.strides, out.offset
    )


def _plan(gpu: Context, dtype: DType, shape: Shape, careful: bool) -> Script:
    """Its first operand holds the matrices in column-major order, and gets their factors in row-major order."""
    script, (count, size, _) = Script(gpu), shape
    work, out = script.operand(shape, dtype).transposed(), script.operand(shape, dtype).transposed()
    status = script.operand((1,), dtypes.uint32)
    # A thread of a panel holds twice the square of this many entries.
    each = 4 if register_entries(gpu, dtype) >= 32 else 2
    span = _SPAN if gpu.traits.is_hardware else _SOFTWARE_SPAN
    kernel = gpu.kernel("linalg/cholesky_panel", T=dtype, each=each, span=span, careful=careful)
    panels = _Panels(script, kernel, each * span, status)
    for part in batch_parts(gpu, work[:, :, : panels.width], panels.width):
        panels.factorise(work[part], out[part])
    roots = gpu.kernel("linalg/cholesky_roots", T=dtype, side=_SIDE)
    script.launch(roots, count * (-(-size // _SIDE)) ** 2, [out, work, status], size)
    return script


class _Panels(NamedTuple):
    script: Script
    kernel: Kernel
    width: int
    status: View

    def factorise(self, work: View, out: View) -> None:
        """Takes columns that start on the diagonal, and that all earlier ones have already updated."""
        while (columns := work.shape[2]) > self.width:
            taken = block_width(work, self.width)
            self.factorise(work[:, :, :taken], out[:, :, :taken])
            quotients, finished = work[:, taken:columns, :taken], out[:, taken:, :taken]
            work, out = work[:, taken:, taken:], out[:, taken:, taken:]
            self.script.subtract(work.transposed(), quotients, finished.transposed(), UPPER)
        count, rows, _ = work.shape
        teams = max((rows - 1) // self.width, 1)
        layout = work.offset, work.strides[0], work.strides[2]
        self.script.launch(self.kernel, count * teams, [work, out, self.status], rows, columns, teams, *layout)
