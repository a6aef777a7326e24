"""Triangular solves, for a script: a block of rows at a time, and a matrix product that updates those after it."""

from ...._core.values import View
from ..matmul import subtract_product
from ..script import Script

# The most rows that one dispatch solves: a thread takes each.
MAX_ROWS = 256
_MAX_SLOTS = 64
# A thread loads its entries this many steps ahead.
_AHEAD = 8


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
        [lower, moves or lower, sides],
        *(size, columns, slots, teams, count * teams, unit_diagonal, moves is not None),
        *((0, columns) if solved is None else (solved.start, solved.stop)),
        *(lower.offset, *lower.strides, sides.offset, *sides.strides),
    )
