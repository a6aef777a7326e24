"""The modules after SciPy's, against cupyx.scipy. Most come at two sizes ten times apart, which shows their growth."""

from functools import partial
from importlib import import_module

import numpy as np

from ..harness.cases import row
from ..harness.inputs import Noise, arrays
from .sizes import M

IMAGES = [(4096, 4096), (1295, 1297)]
NEIGHBOURS, CG_STEPS = 10, 200


def module(xp, name):
    """The module that lies beside a library's `ndimage`."""
    return import_module(f"{xp.ndimage.__name__.rpartition('.')[0]}.{name}")


def from_triplets(xp, values, rows, columns, order):
    triplets = xp.asarray(values), (xp.asarray(rows.astype(np.int32)), xp.asarray(columns.astype(np.int32)))
    return module(xp, "sparse").csr_matrix(triplets, shape=(order, order))


def poisson(xp, order, dtype):
    """The five-point Laplacian on a grid whose rows hold a thousand points."""
    points = np.arange(order)
    beside, below = points[points % 1000 > 0], points[1000:]
    rows = np.concatenate([points, beside, beside - 1, below, below - 1000])
    columns = np.concatenate([points, beside - 1, beside, below - 1000, below])
    return from_triplets(xp, np.where(rows == columns, 4, -1).astype(dtype), rows, columns, order)


def power_law(xp, order, dtype):
    """Ten entries to a row on average. The longest row has about a hundredth of them all."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(order)[(order * rng.random(10 * order) ** 3).astype(int)]
    return from_triplets(xp, rng.random(rows.size).astype(dtype), rows, rng.integers(0, order, rows.size), order)


def system(matrix, dtype="float32"):
    return lambda order: [Noise(1, finish=lambda xp, _: matrix(xp, order, dtype)), Noise(order, dtype)]


def conjugate_gradients(xp, matrix, b):
    """Too few steps to converge, so that every library takes them all."""
    return module(xp, "sparse.linalg").cg(matrix, b, maxiter=CG_STEPS)


def blobs(shape):
    """Objects of many sizes. Integer sums make them the same in every library."""

    def smoothed(xp, x):
        for axis in (0, 1, 0, 1):
            x = sum(xp.roll(x, step, axis) for step in range(9))
        return x > 9**4 * 7.6

    return [Noise(shape, "int32", scale=16, finish=smoothed)]


def clouds(size):
    queries, points, features = size
    return [Noise((queries, features), skip=101), Noise((points, features))]


def by_tree(xp, queries, points):
    return module(xp, "spatial").KDTree(points).query(queries, NEIGHBOURS)


def by_products(xp, queries, points):
    """What is left in many dimensions, where a tree visits every point."""
    lengths, found = (points * points).sum(axis=1), []
    for start in range(0, queries.shape[0], 250):
        some = queries[start : start + 250]
        squares, each, least = lengths - (2 * some) @ points.T, xp.arange(some.shape[0]), []
        for _ in range(NEIGHBOURS):
            places = squares.argmin(axis=1)
            least.append(squares[each, places])
            squares[each, places] = xp.inf
        found.append(xp.sqrt(xp.maximum(xp.stack(least, axis=1) + (some * some).sum(axis=1)[:, None], 0)))
    return xp.concatenate(found)


def nearest(xp, queries, points):
    return xp.distance.nearest(queries, points, NEIGHBOURS)


function = partial(row, "SciPy's modules", peers=("CuPy",))
on_images = partial(function, inputs=arrays(1), sizes=IMAGES)


def neighbours(name, peers_program, sizes):
    instead = dict.fromkeys(["CuPy", "NumPy"], peers_program)
    return function(name, nearest, clouds, sizes, instead=instead, tolerance=1e-3)


ROWS = [
    function("sparse product, Poisson", lambda xp, a, x: a @ x, system(poisson), [4 * M, 400_000]),
    function("sparse product, power law", lambda xp, a, x: a @ x, system(power_law), [M, 100_000]),
    function(f"{CG_STEPS} steps of CG", conjugate_gradients, system(poisson, "float64"), [M, 100_000]),
    on_images("Gaussian filter, sigma 3", lambda xp, x: xp.ndimage.gaussian_filter(x, 3)),
    on_images("median filter, 5 x 5", lambda xp, x: xp.ndimage.median_filter(x, 5), tolerance=0),
    on_images("rotation, cubic", lambda xp, x: xp.ndimage.rotate(x, 30), tolerance=1e-3),
    on_images("rotation, linear", lambda xp, x: xp.ndimage.rotate(x, 30, order=1), tolerance=1e-3),
    on_images("label, blobs", lambda xp, x: xp.ndimage.label(x), inputs=blobs, tolerance=0),
    on_images("label, noise", lambda xp, x: xp.ndimage.label(x), inputs=arrays(1, "bool"), tolerance=0),
    function("welch", lambda xp, x: xp.signal.welch(x, nperseg=1024)[1], arrays(1), [30 * M, 3 * M], tolerance=1e-3),
    neighbours("ten neighbours, against a k-d tree", by_tree, [(10_000, M, 3), (10_000, 100_000, 3)]),
    neighbours("ten neighbours, against products", by_products, [(1000, M, 32), (1000, 100_000, 32)]),
]
