"""Sizes that rows share."""

M = 10**6
LONG = (100 * M, 30 * M + 1)
MIDDLING = (100_000, M, 10 * M)
TALL = ((2 * M, 100), (M + 3, 37))


def tables(columns: int) -> tuple[tuple[int, int], ...]:
    """The middling sizes, as rows of this length."""
    return tuple((size // columns, columns) for size in MIDDLING)
