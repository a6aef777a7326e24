"""Triangular solves, for a script: a block of rows at a time, and a matrix product that updates those after it."""

from ...._core.dtypes import DType
from ...._core.values import View
from ...context import Context
from ..matmul import subtract_product
from ..script import Script
from .blocks import register_entries

# The most rows that one dispatch solves: a thread takes each.
MAX_ROWS = 256
_MAX_SLOTS = 64
# A thread loads its entries this many steps ahead.
_AHEAD = 8
# From this many columns up, a thread takes each, if the system is no longer than one of these.
_MANY_COLUMNS = 12
_COLUMN_LENGTHS = (32, 64)
_COLUMN_BYTES = 512


def solve_lower(script: Script, lower: View, sides: View, unit_diagonal: bool) -> None:
    """Overwrites `sides` with the solutions. Reads only the lower triangles."""
    for start in range(0, sides.shape[1], MAX_ROWS):
        block, below = slice(start, start + MAX_ROWS), slice(start + MAX_ROWS, None)
        substitute(script, lower[:, block, block], sides[:, block], unit_diagonal)
        subtract_product(script, sides[:, below], lower[:, below, block], sides[:, block])


def solve_upper(script: Script, upper: View, sides: View) -> None:
    """As `solve_lower`: with its rows and columns reversed, an upper triangle is a lower one."""
    solve_lower(script, upper[:, ::-1, ::-1], sides[:, ::-1], unit_diagonal=False)


def substitute(
    script: Script,
    lower: View,
    sides: View,
    unit_diagonal: bool,
    moves: View | None = None,
    solved: range | None = None,
) -> None:
    """One dispatch, which first makes a panel's `moves`, if there are any.

    With `solved`, the other columns only take the moves, but for the panel's own, which come just before those.
    """
    gpu, (count, size, columns) = script.gpu, sides.shape
    if not columns:
        return
    views = [lower, moves or lower, sides]
    layouts = lower.offset, *lower.strides, sides.offset, *sides.strides
    if solved is None and columns >= _MANY_COLUMNS and (length := _column_length(gpu, sides.dtype, size)):
        threads = max(length, _COLUMN_LENGTHS[0])
        kernel = gpu.kernel("linalg/substitute_columns", T=sides.dtype, each=length, threads=threads, turns=length // 8)
        teams = -(-columns // threads)
        script.launch(kernel, count * teams, views, size, columns, teams, unit_diagonal, moves is not None, *layouts)
        return
    each = 1 if columns < 4 or gpu.emulates(sides.dtype) else min(32 // sides.dtype.itemsize, 8)
    teams, slots = -(-columns // each), min(MAX_ROWS // size, _MAX_SLOTS)
    script.launch(
        gpu.kernel(
            "linalg/substitute",
            T=sides.dtype,
            each=each,
            ahead=_AHEAD,
            threads=MAX_ROWS,
            max_slots=_MAX_SLOTS,
        ),
        -(-count * teams // slots),
        views,
        *(size, columns, slots, teams, count * teams, unit_diagonal, moves is not None),
        *((0, columns) if solved is None else (solved.start, solved.stop)),
        *layouts,
    )


def _column_length(gpu: Context, dtype: DType, size: int) -> int:
    """What shaders/linalg/substitute_columns.wgsl is unrolled to for this size, or 0 if that is too much."""
    most = register_entries(gpu, dtype, _COLUMN_BYTES)
    lengths = [min(length, most) for length in _COLUMN_LENGTHS]
    room = gpu.traits.workgroup_bytes // dtype.itemsize
    return next((length for length in lengths if size <= length and length * (length + 8) <= room), 0)
