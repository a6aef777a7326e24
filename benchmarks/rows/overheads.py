"""The cost of one operation, where the arrays are too small to matter."""

from functools import partial

from ..harness.cases import EAGER_PEERS, row
from ..harness.inputs import arrays

REPEATS = 1000


def additions(xp, x, y):
    for _ in range(REPEATS):
        z = x + y
    return z


def dispatches(xp, x, y):
    for _ in range(REPEATS):
        z = (x + y)[...]
    return z


def updates(xp, x, y):
    for _ in range(REPEATS):
        x += y
    return x


def slices(xp, x, y):
    for _ in range(REPEATS):
        z = x[1:-1]
    return z


def sums(xp, x, y):
    for _ in range(REPEATS):
        total = float(xp.sum(x))
    return total


overhead = partial(row, "overheads", inputs=arrays(2), operations=REPEATS, counted=False)
on_the_gpu = partial(overhead, sizes=[10_000], settings={"placement": "gpu"})

ROWS = [
    on_the_gpu("a queued dispatch, `(x + y)[...]`", dispatches),
    on_the_gpu("a queued update, `x += y`", updates),
    on_the_gpu("a deferred operation, `x + y`", additions, peers=()),
    on_the_gpu("a slice, `x[1:-1]`", slices, peers=("NumPy", *EAGER_PEERS)),
    on_the_gpu("a result read back, `float(sum(x))`", sums),
    overhead("a small operation on the host, `x + y`", additions, sizes=[10], peers=("NumPy",)),
]
