"""NumPy's functions beyond the standard. Only CuPy has them all."""

from functools import partial

from ..harness.cases import row
from ..harness.inputs import Noise, arrays, indices
from .sizes import M

KNOTS, BINS = 1000, 100_000


def add_at(xp, places, values):
    totals = xp.zeros(BINS, dtype=values.dtype)
    xp.add.at(totals, places, values)
    return totals


def curve(size):
    return [Noise(size), Noise(KNOTS, finish=lambda xp, x: xp.sort(x)), Noise(KNOTS, skip=101)]


def middle_element(xp, x):
    middle = x.shape[0] // 2
    return x[xp.argpartition(x, middle)[middle : middle + 1]]


def draws(distribution, parameter):
    """Each library's generator has a stream of its own, so only the mean of the draws can be compared."""
    return lambda xp, x: getattr(xp.random, distribution)(parameter, size=x.shape)


function = partial(row, "NumPy's functions", sizes=[10 * M], peers=("CuPy",))
drawn = partial(function, inputs=arrays(1), essence=lambda result: result.mean(), tolerance=1e-2)

ROWS = [
    # An element on the edge of a bin may round to either side.
    function("histogram", lambda xp, x: xp.histogram(x, 256), arrays(1), tolerance=1e-3),
    function("add.at", add_at, lambda size: [indices(size, BINS), Noise(size)], wide_reference=True),
    function("interp", lambda xp, x, knots, values: xp.interp(x, knots, values), curve),
    function("gradient", lambda xp, x: tuple(xp.gradient(x)), arrays(1), sizes=[(2500, 4000)]),
    function("cov", lambda xp, x: xp.cov(x), arrays(1), sizes=[(100, 100_000)]),
    function("argpartition", middle_element, arrays(1), tolerance=0),
    drawn("gamma draws", draws("gamma", 2.5)),
    drawn("Poisson draws", draws("poisson", 12.0)),
]
