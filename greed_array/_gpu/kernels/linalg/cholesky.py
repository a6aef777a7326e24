"""Cholesky factorisation: a panel of columns at a time, and a matrix product that updates those after it."""

from typing import NamedTuple

from numpy.linalg import LinAlgError

from ...._core.dtypes import DType
from ...._core.elementwise import apply, ramp
from ...._core.layout import Shape, Strides
from ...._core.ops import OPS
from ...._core.values import Value, View
from ...context import Context
from ...runtime.kernel import Kernel
from ..matmul import subtract_product
from ..products.plans import UPPER
from ..reduce import reduce
from ..script import Routine, Script
from .blocks import Status, as_stack, batch_parts, block_width, bucket, register_entries, run_checked, status_of
from .copies import assign
from .exponents import balanced, exponents_of, scaled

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
        if status & Status.FAILED or (status & Status.NOT_A_NUMBER and _is_finite(gpu, stack)):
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


def _factorise(gpu: Context, stack: View, careful: bool) -> tuple[View, int]:
    """Unless `careful`, the factors are right only if the status is clear."""
    (factors,), status = run_checked(gpu, gpu.plan(_routine, stack.dtype, stack.shape, stack.strides, careful), stack)
    return factors, status


def _routine(gpu: Context, dtype: DType, shape: Shape, strides: Strides, careful: bool) -> Routine:
    script = Script(gpu)
    stack, status = script.operand(shape, dtype, strides), status_of(script)
    factors = script.empty(shape, dtype)
    if shape[2] <= min(register_entries(gpu, dtype), _MAX_WHOLE):
        for part in batch_parts(gpu, stack, shape[2]):
            _whole(script, stack[part], factors[part], status)
    else:
        _by_panels(script, assign(script, factors.transposed(), stack), status, careful)
    return script.returning(factors)


def _whole(script: Script, source: View, out: View, status: View) -> None:
    count, size, _ = source.shape
    each = bucket(size)
    max_slots = 2 * _THREADS // each
    slots = min(_THREADS // size, max_slots)
    kernel = script.gpu.kernel(
        "linalg/cholesky_whole", T=source.dtype, each=each, threads=_THREADS, max_slots=max_slots
    )
    script.launch(kernel, -(-count // slots), [source, out, status], size, slots, count, source, *source.strides, out)


def _by_panels(script: Script, work: View, status: View, careful: bool) -> None:
    """`work` holds the matrices in column-major order, and gets their factors in row-major order."""
    gpu, dtype, (count, size, _) = script.gpu, work.dtype, work.shape
    out = script.empty(work.shape, dtype).transposed()
    # A thread of a panel holds twice the square of this many entries.
    each = 4 if register_entries(gpu, dtype) >= 32 else 2
    span = _SPAN if gpu.traits.is_hardware else _SOFTWARE_SPAN
    kernel = gpu.kernel("linalg/cholesky_panel", T=dtype, each=each, span=span, careful=careful)
    panels = _Panels(script, kernel, each * span)
    for part in batch_parts(gpu, work[:, :, : panels.width], panels.width):
        panels.factorise(work[part], out[part])
    roots = gpu.kernel("linalg/cholesky_roots", T=dtype, side=_SIDE)
    script.launch(roots, count * (-(-size // _SIDE)) ** 2, [out, work, status], size)


class _Panels(NamedTuple):
    script: Script
    kernel: Kernel
    width: int

    def factorise(self, work: View, out: View) -> None:
        """Takes columns that start on the diagonal, and that all earlier ones have already updated."""
        while (columns := work.shape[2]) > self.width:
            taken = block_width(work, self.width)
            self.factorise(work[:, :, :taken], out[:, :, :taken])
            quotients, finished = work[:, taken:columns, :taken], out[:, taken:, :taken]
            work, out = work[:, taken:, taken:], out[:, taken:, taken:]
            subtract_product(self.script, work.transposed(), quotients, finished.transposed(), UPPER)
        count, rows, _ = work.shape
        teams = max((rows - 1) // self.width, 1)
        layout = work.offset, work.strides[0], work.strides[2]
        self.script.launch(self.kernel, count * teams, [work, out], rows, columns, teams, *layout)
