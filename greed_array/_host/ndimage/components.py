"""Connected components, in NumPy: runs along the last axis are the nodes of a forest."""

import numpy as np

from ..._core.values import HostArray, Value, View
from ..support import array_of, primitive, result_like

_SOURCES = {-1: slice(1, None), 0: slice(None), 1: slice(None, -1)}


def _run_starts(mask: HostArray) -> HostArray:
    starts = mask.copy()
    starts[..., 1:] &= ~mask[..., :-1]
    return starts


def _join(parents: HostArray, ones: HostArray, others: HostArray) -> HostArray:
    """Joins pairs of nodes. Before and after, each node's parent is the least node of its tree."""
    while True:
        ones, others = parents[ones], parents[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
        if not ones.size:
            return parents
        np.minimum.at(parents, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(grandparents := parents[parents], parents):
            parents = grandparents


@primitive
def number_components(mask: Value, links: tuple[tuple[int, ...], ...]) -> tuple[View, int]:
    array = array_of(mask)
    along_rows = (0,) * (array.ndim - 1) + (-1,)
    firsts = _run_starts if along_rows in links else np.asarray
    nodes = np.cumsum(firsts(array), dtype=np.intp).reshape(array.shape)
    parents = np.arange(nodes.flat[-1] + 1)
    for link in links:
        if link != along_rows:
            here, there = (tuple(_SOURCES[sign * step] for step in link) for sign in (1, -1))
            contacts = firsts(array[here] & array[there])
            parents = _join(parents, nodes[here][contacts], nodes[there][contacts])
    numbers = np.cumsum(parents == np.arange(parents.size), dtype=np.int32) - 1
    return result_like(mask, numbers[parents][nodes] * array), int(numbers[-1])
