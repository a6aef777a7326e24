"""Iteration over a vector on the GPU. Python's `max(x)` would otherwise wait for the device once for each element."""

from collections.abc import Iterator

from .._core import elementwise, memory
from .._core.values import Node, View, host_view

_LONGEST_PIECE = 4096


def fetched_elements(vector: View) -> Iterator[View]:
    """A host copy of each element, as it is when its turn comes. They are downloaded in pieces that grow."""
    position, length = 0, 1
    while position < vector.size:
        piece = vector[position : position + length]
        # A write to the piece computes this deferred reader first, which shows that the download is stale.
        watch = elementwise.convert(piece, piece.dtype)
        fetched = memory.to_host(piece)
        length = min(8 * length, _LONGEST_PIECE)
        for index in range(piece.size):
            yield host_view(vector.device, fetched[index, ...].copy(), vector.dtype)
            position += 1
            if not isinstance(watch, Node) or watch.stored is not None:
                length = 1
                break
