"""LU with partial pivoting, and the solutions and determinants that follow from it.

One workgroup takes a whole panel of columns, so finding a pivot costs a barrier and not a dispatch. A second dispatch
makes the panel's interchanges and its rows of U in the columns after it, and a third updates the rest. Right-hand sides
are eliminated along with the matrix, so L is not kept.
"""

from typing import NamedTuple

from numpy.linalg import LinAlgError

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.elementwise import apply, full
from ...._core.layout import Shape, Strides
from ...._core.ops import OPS
from ...._core.values import Value, View
from ...context import Context
from ...runtime.kernel import Kernel
from ..matmul import subtract_product
from ..script import Routine, Script
from .blocks import Status, as_stack, batch_parts, block_width, bucket, register_entries, run_checked, status_of
from .copies import assign, copy
from .exponents import balanced, column_exponents, middle_exponents, scaled
from .triangular import MAX_ROWS, solve_lower, solve_upper, substitute

_THREADS = 256
_MAX_PANEL = 64
# Each strip of a panel repeats the steps of those before it.
_MAX_STRIPS = 4
_MIN_PANEL = 16
# Up to this order, one thread multiplies a matrix's pivots.
_FEW_PIVOTS = 32
# Scaling a row changes the pivots, so rows whose exponents are within this of 0 are left alone.
_ORDINARY_EXPONENT = 24.0


class _Records(NamedTuple):
    """What shaders/linalg/lu_panel.wgsl writes beside the matrices."""

    moves: View
    parities: View
    status: View


class _Panel(NamedTuple):
    kernel: Kernel
    max_columns: int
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
        stack, sides = gpu.copy(balanced(stack, of_rows, of_columns)), gpu.copy(balanced(sides, of_rows, of_sides))
        solutions, status = _solve(gpu, stack, sides)
        if status & Status.FAILED:
            raise LinAlgError("Singular matrix")
        solutions = gpu.copy(scaled(solutions, apply(OPS["subtract"], of_sides, of_columns.transposed())))
    return solutions.in_shape(right_sides.shape)


def determinant(gpu: Context, matrices: Value, logarithm: bool) -> tuple[View, View]:
    batch, dtype, real = matrices.shape[:-2], matrices.dtype, dtypes.real_of(matrices.dtype)
    if not matrices.size:
        return gpu.copy(full(gpu.device, batch, 1, dtype)), gpu.copy(full(gpu.device, batch, not logarithm, real))
    stack = as_stack(gpu, matrices)
    count, size, _ = stack.shape
    of_rows, of_columns = _equilibration(gpu, stack)
    work = gpu.empty(stack.shape, dtype).transposed()
    gpu.assign(work, balanced(stack, of_rows, of_columns))
    (parities,) = gpu.plan(_reducing, dtype, stack.shape).run(work)
    signs, magnitudes = gpu.empty(batch, dtype), gpu.empty(batch, real)
    lanes = 1 if size <= _FEW_PIVOTS else min(bucket(size) // 4, _THREADS)
    gpu.kernel("linalg/lu_determinant", T=dtype, threads=_THREADS).launch(
        -(-count * lanes // _THREADS),
        [work, parities, of_rows, of_columns, signs, magnitudes],
        *(count, size, lanes, logarithm),
    )
    return signs, magnitudes


def _equilibration(gpu: Context, stack: View) -> tuple[View, View]:
    """The exponents to take out of the rows and of the columns."""
    greatest = column_exponents(gpu, stack.transposed()).transposed()
    extreme = apply(OPS["greater"], apply(OPS["abs"], greatest), _ORDINARY_EXPONENT)
    of_rows = gpu.copy(apply(OPS["where"], extreme, greatest, 0.0))
    return of_rows, column_exponents(gpu, stack, of_rows)


def _solve(gpu: Context, stack: View, sides: View) -> tuple[View, int]:
    routine = gpu.plan(_solving, stack.dtype, sides.shape, stack.strides, sides.strides)
    (solutions,), status = run_checked(gpu, routine, stack, sides)
    return solutions, status


def _solving(gpu: Context, dtype: DType, shape: Shape, stack_strides: Strides, side_strides: Strides) -> Routine:
    script, (count, size, columns) = Script(gpu), shape
    stack = script.operand((count, size, size), dtype, stack_strides)
    sides, status = script.operand(shape, dtype, side_strides), status_of(script)
    # As further columns of the matrix, the sides cost no dispatches of their own, but must be copied out again.
    joins = size > _MAX_PANEL and (stack.size + sides.size) * dtype.itemsize <= gpu.max_bytes
    work = script.empty((count, size + joins * columns, size), dtype).transposed()
    assign(script, work[:, :, :size], stack)
    solutions = assign(script, work[:, :, size:], sides) if joins else copy(script, sides)
    _eliminate(script, work, work[:, :, :0] if joins else solutions, status)
    return script.returning(copy(script, solutions) if joins else solutions)


def _reducing(gpu: Context, dtype: DType, shape: Shape) -> Routine:
    """Leaves U in its column-major operand, which starts its buffer, and returns the parities."""
    script = Script(gpu)
    work = script.operand(shape, dtype).transposed()
    return script.returning(_eliminate(script, work, work[:, :, :0], script.empty((1,), dtypes.uint32)))


def _eliminate(script: Script, work: View, apart: View, status: View) -> View:
    """Leaves U in the square part of the column-major `work`, and solutions in its other columns and in `apart`.

    Returns the parity of each matrix's interchanges.
    """
    count, size, columns = work.shape
    moves = script.empty((count, min(size, _MAX_PANEL), 2), dtypes.uint32)
    parities = script.empty((count,), dtypes.uint32)
    widest = work if columns >= apart.shape[2] else apart
    for part in batch_parts(script.gpu, widest[:, :MAX_ROWS], min(size, MAX_ROWS)):
        _Elimination(script, _Records(moves, parities[part], status), work.dtype, size).reduce(work[part], apart[part])
        for sides in (work[part, :, size:], apart[part]):
            solve_upper(script, work[part, :, :size], sides)
    return parities


class _Elimination(NamedTuple):
    """Writes the script for matrices of order `size`. Every view that it takes starts in the row of the next pivot."""

    script: Script
    records: _Records
    dtype: DType
    size: int

    def reduce(self, work: View, apart: View) -> None:
        while rows := work.shape[1]:
            panel = self._panel_for(rows).max_columns
            taken = min(block_width(work[:, :, :rows], panel), rows)
            is_block, lower = taken > panel, work[:, :taken, :taken]
            if is_block:
                self._take_block(work, apart, taken)
            else:
                self._factorise(work[:, :, :taken])
            for rest in (work[:, :, taken:], apart):
                if is_block:
                    solve_lower(self.script, lower, rest[:, :taken], unit_diagonal=True)
                else:
                    self._carry(lower, rest)
                subtract_product(self.script, rest[:, taken:], work[:, taken:, :taken], rest[:, :taken])
            work, apart = work[:, taken:, taken:], apart[:, taken:]

    def _take_block(self, work: View, apart: View, end: int) -> None:
        """Factorises the columns up to `end`. The others only take the interchanges."""
        start = 0
        while start < end:
            stop = min(start + self._panel_for(work.shape[1] - start).max_columns, end)
            own, lower = slice(start, stop), work[:, start:stop, start:stop]
            self._factorise(work[:, start:, own])
            self._carry(lower, work[:, start:], range(stop, end))
            self._carry(lower, apart[:, start:], range(0))
            subtract_product(self.script, work[:, stop:, stop:end], work[:, stop:, own], work[:, own, stop:end])
            start = stop

    def _carry(self, lower: View, rest: View, solved: range | None = None) -> None:
        """Makes the last panel's interchanges in other columns, and finds their entries of U."""
        substitute(self.script, lower, rest[:, : lower.shape[1]], True, self.records.moves, solved)

    def _factorise(self, panel: View) -> None:
        (count, rows, columns), parities = panel.shape, self.records.parities
        kernel, _, max_slots = self._panel_for(rows)
        # Whole subgroups bid more cheaply.
        lanes = rows if rows <= 16 else min(-(-rows // 32) * 32, _THREADS)
        slots = min(_THREADS // lanes, max_slots)
        self.script.launch(
            kernel,
            -(-count // slots),
            [panel, *self.records],
            *(rows, columns, lanes, slots, count, panel.offset, panel.strides[0], panel.strides[2]),
            *(parities.offset, rows == self.size),
        )

    def _panel_for(self, rows: int) -> _Panel:
        rows_each = bucket(-(-rows // _THREADS), least=1)
        return self.script.gpu.plan(_plan_panel, self.dtype, rows_each, min(bucket(self.size), _MAX_PANEL))


def _plan_panel(gpu: Context, dtype: DType, rows_each: int, most_columns: int) -> _Panel:
    each = min(max(register_entries(gpu, dtype) // rows_each, 1), most_columns)
    max_columns = min(max(_MAX_STRIPS * each, _MIN_PANEL), most_columns)
    max_slots = 2 * _THREADS // max_columns if rows_each == 1 else 1
    kernel = gpu.kernel(
        "linalg/lu_panel",
        T=dtype,
        threads=_THREADS,
        rows_each=rows_each,
        each=each,
        max_columns=max_columns,
        max_slots=max_slots,
    )
    return _Panel(kernel, max_columns, max_slots)
