"""Cholesky factorisation: the columns are halved recursively down to panels, with a matrix product between halves."""

from numpy.linalg import LinAlgError

from ...._core.elementwise import apply, ramp
from ...._core.ops import OPS
from ...._core.values import Value, View
from ...context import Context
from ..reduce import reduce
from .blocks import (
    Status,
    adjoint,
    as_stack,
    bucket,
    eliminate,
    halved,
    new_status,
    read_status,
    register_entries,
)
from .exponents import balanced, exponents_of, scaled

_THREADS = 128


def cholesky(gpu: Context, matrices: Value) -> View:
    if not matrices.size:
        return gpu.empty(matrices.shape, matrices.dtype)
    stack = as_stack(gpu, matrices)
    factors, status = _factorise(gpu, stack)
    if status:
        # Overflow or underflow may be to blame, so try again with the diagonal near 1.
        halves = gpu.copy(apply(OPS["floor"], apply(OPS["multiply"], exponents_of(stack.diagonal()), 0.5)))
        factors, status = _factorise(gpu, gpu.copy(balanced(stack, halves[:, :, None], halves[:, None, :])))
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


def _factorise(gpu: Context, stack: View) -> tuple[View, Status]:
    status, factors = new_status(gpu), gpu.empty(stack.shape, stack.dtype)
    width = register_entries(gpu, stack.dtype)
    if stack.shape[2] <= width:
        _panel(gpu, stack, factors, status, bucket(stack.shape[2]))
    else:
        work, panels = factors.transposed(), gpu.empty(stack.shape, stack.dtype).transposed()
        gpu.assign(work, stack)
        _columns(gpu, work, panels, status, width)
        gpu.assign(factors, _lower_triangles(gpu, panels))
    return factors, read_status(gpu, status)


def _columns(gpu: Context, work: View, factors: View, status: View, width: int) -> None:
    """Factorises columns that start on the diagonal, and that all earlier ones have already updated."""
    columns = work.shape[2]
    if columns <= width:
        return _panel(gpu, work, factors, status, width)
    half = halved(columns, width)
    _columns(gpu, work[:, :, :half], factors[:, :, :half], status, width)
    rest = work[:, half:, half:]
    eliminate(gpu, rest, factors[:, half:, :half], adjoint(gpu, factors[:, half:columns, :half]))
    _columns(gpu, rest, factors[:, half:, half:], status, width)


def _panel(gpu: Context, source: View, out: View, status: View, width: int) -> None:
    count, rows, columns = source.shape
    max_slots = 2 * _THREADS // width
    lanes = min(rows, _THREADS)
    teams = 1 if rows == lanes else -(-(rows - columns) // (lanes - columns))
    slots = min(_THREADS // lanes, max_slots)
    kernel = gpu.kernel("linalg/cholesky_panel", T=source.dtype, each=width, threads=_THREADS, max_slots=max_slots)
    kernel.launch(
        -(-count * teams // slots),
        [source, out, status],
        *(rows, columns, lanes, slots, teams, count * teams),
        *(source.offset, *source.strides, out.offset, *out.strides),
    )
