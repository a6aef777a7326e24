"""Triangular solves: halved recursively, with a matrix product between the halves."""

from ...._core.values import View
from ...context import Context
from .blocks import eliminate, halved

# The most rows that one dispatch solves.
_THREADS = 256
_MAX_SLOTS = 64


def solve_lower(gpu: Context, lower: View, sides: View, unit_diagonal: bool) -> None:
    """Overwrites `sides` with the solutions. Reads only the lower triangles."""
    count, size, columns = sides.shape
    if size > _THREADS:
        half = halved(size, _THREADS)
        head, tail = sides[:, :half], sides[:, half:]
        solve_lower(gpu, lower[:, :half, :half], head, unit_diagonal)
        eliminate(gpu, tail, lower[:, half:, :half], head)
        return solve_lower(gpu, lower[:, half:, half:], tail, unit_diagonal)
    each = 1 if count * columns <= _MAX_SLOTS or columns < 4 else min(32 // sides.dtype.itemsize, 8)
    teams, slots = -(-columns // each), min(_THREADS // size, _MAX_SLOTS)
    kernel = gpu.kernel("linalg/substitute", T=sides.dtype, each=each, threads=_THREADS, max_slots=_MAX_SLOTS)
    kernel.launch(
        -(-count * teams // slots),
        [lower, sides],
        *(size, columns, slots, teams, count * teams, unit_diagonal),
        *(lower.offset, *lower.strides, sides.offset, *sides.strides),
    )


def solve_upper(gpu: Context, upper: View, sides: View) -> None:
    """As `solve_lower`: with its rows and columns reversed, an upper triangle is a lower one."""
    solve_lower(gpu, upper[:, ::-1, ::-1], sides[:, ::-1], unit_diagonal=False)
