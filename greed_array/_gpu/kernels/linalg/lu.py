"""LU with partial pivoting, and the solutions and determinants that follow from it.

The columns are halved recursively down to panels, with a triangular solve and a matrix product between the halves.
One workgroup takes a whole panel, so finding a pivot costs a barrier and not a dispatch.
"""

from typing import NamedTuple

from numpy.linalg import LinAlgError

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.elementwise import apply, full
from ...._core.ops import OPS
from ...._core.values import Value, View
from ...context import Context
from ...runtime.kernel import Kernel
from .blocks import (
    Status,
    as_stack,
    bucket,
    column_major_copy,
    eliminate,
    halved,
    new_status,
    read_status,
    register_entries,
)
from .exponents import balanced, column_exponents, middle_exponents, scaled
from .triangular import solve_lower, solve_upper

_MAX_PANEL = 64
# A strip's update of its panel is unrolled over the square of its width, and is made by one workgroup alone.
_MAX_STRIP, _MAX_STRIPS = 16, 8
_SWAPPED_EACH = 8
# Scaling a row changes the pivots, so rows whose exponents are within this of 0 are left alone.
_ORDINARY_EXPONENT = 24.0


class _Factors(NamedTuple):
    # Column-major, with L below the diagonal.
    matrices: View
    # The original row at each position, and then the parity of that permutation.
    order: View
    status: View


class _Panel(NamedTuple):
    kernel: Kernel
    max_columns: int
    threads: int
    max_slots: int


def solve(gpu: Context, matrices: Value, right_sides: Value) -> View:
    if not matrices.size:
        return gpu.empty(right_sides.shape, right_sides.dtype)
    stack, sides = as_stack(gpu, matrices), as_stack(gpu, right_sides)
    solutions, status = _solve(gpu, stack, sides)
    if status:
        # Overflow or underflow may be to blame, so try again with every row and column near 1.
        of_rows, of_columns = _equilibration(gpu, stack)
        of_sides = middle_exponents(gpu, sides, of_rows)
        solutions, status = _solve(
            gpu, balanced(stack, of_rows, of_columns), gpu.copy(balanced(sides, of_rows, of_sides))
        )
        if Status.FAILED in status:
            raise LinAlgError("Singular matrix")
        solutions = gpu.copy(scaled(solutions, apply(OPS["subtract"], of_sides, of_columns.transposed())))
    return solutions.in_shape(right_sides.shape)


def determinant(gpu: Context, matrices: Value, logarithm: bool) -> tuple[View, View]:
    batch, dtype, real = matrices.shape[:-2], matrices.dtype, dtypes.real_of(matrices.dtype)
    if not matrices.size:
        return gpu.copy(full(gpu.device, batch, 1, dtype)), gpu.copy(full(gpu.device, batch, not logarithm, real))
    stack = as_stack(gpu, matrices)
    of_rows, of_columns = _equilibration(gpu, stack)
    factors = _factorise(gpu, balanced(stack, of_rows, of_columns))
    signs, magnitudes = gpu.empty(batch, dtype), gpu.empty(batch, real)
    count, size, _ = stack.shape
    views = [factors.matrices, factors.order, of_rows, of_columns, signs, magnitudes]
    gpu.kernel("linalg/lu_determinant", T=dtype).launch(-(-count // 64), views, count, size, logarithm)
    return signs, magnitudes


def _equilibration(gpu: Context, stack: View) -> tuple[View, View]:
    """The exponents to take out of the rows and of the columns."""
    greatest = column_exponents(gpu, stack.transposed()).transposed()
    extreme = apply(OPS["greater"], apply(OPS["abs"], greatest), _ORDINARY_EXPONENT)
    of_rows = gpu.copy(apply(OPS["where"], extreme, greatest, 0.0))
    return of_rows, column_exponents(gpu, stack, of_rows)


def _solve(gpu: Context, stack: Value, sides: View) -> tuple[View, Status]:
    factors = _factorise(gpu, stack)
    solutions = gpu.empty(sides.shape, sides.dtype)
    if sides.size:
        gpu.kernel("linalg/lu_order_rows", T=sides.dtype).launch(
            -(-sides.size // 256),
            [sides, factors.order, solutions],
            *(sides.size, *sides.shape[1:], sides.offset, *sides.strides),
        )
        solve_lower(gpu, factors.matrices, solutions, unit_diagonal=True)
        solve_upper(gpu, factors.matrices, solutions)
    return solutions, read_status(gpu, factors.status)


def _factorise(gpu: Context, stack: Value) -> _Factors:
    count, size, _ = stack.shape
    factors = _Factors(column_major_copy(gpu, stack), gpu.empty((count, size + 1), dtypes.uint32), new_status(gpu))
    _columns(gpu, factors, 0, size)
    return factors


def _columns(gpu: Context, factors: _Factors, start: int, stop: int) -> None:
    """Factorises columns that all earlier ones have already updated."""
    a = factors.matrices
    count, size, _ = a.shape
    panel = gpu.plan(_plan_panel, a.dtype, bucket(size - start), size <= _MAX_PANEL)
    columns = stop - start
    if columns > panel.max_columns:
        middle = start + halved(columns, panel.max_columns)
        _columns(gpu, factors, start, middle)
        upper = a[:, start:middle, middle:stop]
        solve_lower(gpu, a[:, start:middle, start:middle], upper, unit_diagonal=True)
        eliminate(gpu, a[:, middle:, middle:stop], a[:, middle:, start:middle], upper)
        return _columns(gpu, factors, middle, stop)

    lanes = min(size - start, panel.threads)
    slots = min(panel.threads // lanes, panel.max_slots)
    moves = factors.order if columns == size else gpu.empty((count, 2 * columns), dtypes.uint32)
    views = [a, factors.order, moves, factors.status]
    panel.kernel.launch(-(-count // slots), views, size, start, columns, lanes, slots, count)
    if columns < size:
        swap = gpu.kernel("linalg/lu_swap", T=a.dtype, max_columns=_MAX_PANEL, each=_SWAPPED_EACH)
        swap.launch(count * -(-size // _SWAPPED_EACH), [moves, a], size, start, columns)


def _plan_panel(gpu: Context, dtype: DType, rows: int, whole: bool) -> _Panel:
    """For panels of at most `rows`, a power of two."""
    threads = min(128 if rows <= 128 else 512, gpu.traits.workgroup_size)
    rows_each = max(rows // threads, 1)
    width = min(max(register_entries(gpu, dtype) // rows_each, 1), rows if whole else _MAX_PANEL)
    has_strips = width < (rows if whole else _MAX_PANEL)
    if has_strips:
        width = min(width, _MAX_STRIP)
    max_slots = 2 * threads // rows if whole else 1
    kernel = gpu.kernel(
        "linalg/lu_panel",
        T=dtype,
        threads=threads,
        rows_each=rows_each,
        width=width,
        has_strips=has_strips,
        whole=whole,
        max_slots=max_slots,
    )
    return _Panel(kernel, min(_MAX_PANEL, _MAX_STRIPS * width), threads, max_slots)
