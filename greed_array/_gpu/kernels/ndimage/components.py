"""Connected components, by a forest that all threads grow at once. shaders/ndimage/forest.wgsl describes it."""

from math import prod

import numpy as np

from ...._core import dtypes
from ...._core.values import Value, View
from ...context import Context
from ..scan import scan

_THREADS = 256
# Those of a 3 x 3 x 3 structure. More would use up a thread's steps.
_LINKS_PER_DISPATCH = 13
_STEPS_PER_THREAD = 6000


def _link_table(gpu: Context, links: tuple[tuple[int, ...], ...]) -> View:
    return gpu.upload(np.array(links), dtypes.int32)


def number_components(gpu: Context, mask: Value, links: tuple[tuple[int, ...], ...]) -> tuple[View, int]:
    """`links` lead to the connected neighbours that come earlier in row-major order."""
    mask = gpu.contiguous(mask)
    *outer, width = mask.shape
    words_in_row = -(-width // 32)
    words = prod(outer) * words_in_row
    groups = -(-words // _THREADS)
    grid = (words, words_in_row, width, (0,) * len(outer) + (-1,) in links)
    labels, parents = (gpu.empty(mask.shape, dtypes.int32) for _ in range(2))
    bits, roots, counts = (gpu.empty((words,), dtypes.uint32) for _ in range(3))
    # The number of components, and the last round in which a thread ran out of steps.
    status = gpu.empty((2,), dtypes.uint32)

    gpu.kernel("ndimage/forest_plant").launch(groups, [mask, bits, parents, status], *grid, mask.offset)
    this_round = 0
    while True:
        this_round += 1
        climb = (*grid, _STEPS_PER_THREAD, this_round)
        for first in range(0, len(links), _LINKS_PER_DISPATCH):
            some = links[first : first + _LINKS_PER_DISPATCH]
            buffers = [bits, parents, status, gpu.plan(_link_table, some)]
            gpu.kernel("ndimage/forest_join", outer=len(outer)).launch(groups, buffers, *climb, len(some), *outer)
        gpu.kernel("ndimage/forest_flatten").launch(groups, [bits, parents, status, roots, counts], *climb)
        totals = scan(gpu, "sum", counts, 0, False)
        buffers = [bits, parents, roots, totals, labels, status]
        gpu.kernel("ndimage/forest_number").launch(-(-mask.size // (4 * _THREADS)), buffers, *grid, mask.size)
        count, unfinished_round = gpu.download(status).tolist()
        if unfinished_round != this_round:
            return labels, count
