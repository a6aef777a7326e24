"""Splits a result into blocks whose temporaries stay in the cache."""

from collections.abc import Iterator
from itertools import product

from ..._core.layout import Shape

BLOCK = 1 << 16


def blocks(shape: Shape, size: int = BLOCK) -> Iterator[tuple[slice, ...]]:
    """Boxes of at most `size` elements, or of one, that cover `shape`."""
    cuts: list[list[slice]] = []
    for extent in reversed(shape):
        step = max(size, 1)
        cuts.insert(0, [slice(start, min(start + step, extent)) for start in range(0, extent, step)])
        size //= max(extent, 1)
    return product(*cuts)
