"""The programs of the self-test, by the folder of shaders that they are there to reach."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .._core.layout import Shape

Program = Callable[..., Any]


@dataclass(frozen=True)
class Check:
    family: str
    name: str
    # Takes the namespace and an array of each shape: floats in (-1, 1), or integers below 100.
    program: Program
    shapes: list[Shape]
    # The first is always run, and the others on request.
    dtypes: str = "float32 float64"
    exact: bool = False
    # For a program that the `cpu` device cannot run.
    on_host: Program | None = None


_REALS = "float32 float64 int64 uint8"
_INEXACT = "float32 complex64 float64"
_COMPLEX = "complex64 complex128"
_WIDTHS = "float32 int64 uint8"


def _arithmetic(xp: Any, x: Any, y: Any) -> Any:
    return x * y + x / y - xp.sqrt(abs(x))


def _special_values(xp: Any, x: Any) -> Any:
    values = xp.asarray([np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, xp.finfo(x.dtype).max], dtype=x.dtype)
    a, b = values[:, None], values
    return a - b, a * b, a / b, xp.maximum(a, b), a < b


def _subnormals(xp: Any, x: Any) -> Any:
    tiny = x * xp.finfo(x.dtype).smallest_normal
    return tiny + tiny


def _erf_and_gammaln(xp: Any, x: Any) -> Any:
    """The `cpu` device would need SciPy."""
    return xp.asarray([math.erf(each) + math.lgamma(each + 2) for each in x.tolist()], dtype=x.dtype)


def _write_inside(xp: Any, x: Any) -> Any:
    x[1:-1, ::2] = x[2:, 1::2] + x[:-2, ::2]
    return x


def _places(xp: Any, count: int, bound: int) -> Any:
    return xp.asarray(np.random.default_rng(1).integers(0, bound, count))


def _gather_along(xp: Any, x: Any) -> Any:
    return xp.take_along_axis(x, xp.reshape(_places(xp, x.size, x.shape[0]), x.shape), 0)


def _scatter(xp: Any, x: Any, values: Any) -> Any:
    x[_places(xp, values.shape[0], x.shape[0])] = values
    return x


def _scatter_number(xp: Any, x: Any) -> Any:
    x[_places(xp, 99, x.shape[0])] = 1
    return x


def _fill_where(xp: Any, x: Any) -> Any:
    mask = x > 0
    x[mask] = xp.flip(x[mask])
    return x


def _add_at(xp: Any, totals: Any, values: Any) -> Any:
    xp.add.at(totals, _places(xp, values.shape[0], totals.shape[0]), values)
    return totals


def _dominant(xp: Any, a: Any) -> Any:
    """A positive definite matrix that is far from singular."""
    return a + xp.conj(a.mT) + 3 * a.shape[-1] ** 0.5 * xp.eye(a.shape[-1], dtype=a.dtype)


def _solve(xp: Any, a: Any, b: Any) -> Any:
    return xp.linalg.solve(xp.flip(_dominant(xp, a), axis=-2), b)


def _cholesky(xp: Any, a: Any) -> Any:
    return xp.linalg.cholesky(_dominant(xp, a))


# Factors are unique only up to signs, so their product is compared.
def _qr(xp: Any, a: Any) -> Any:
    q, r = xp.linalg.qr(a)
    return abs(r), q @ r


def _eigh(xp: Any, a: Any) -> Any:
    values, vectors = xp.linalg.eigh(a + xp.conj(a.mT))
    return values, (vectors * values[..., None, :]) @ xp.conj(vectors.mT)


def _svd(xp: Any, a: Any) -> Any:
    left, values, right = xp.linalg.svd(a, full_matrices=False)
    return values, (left * values[..., None, :]) @ right


def _draws(xp: Any) -> Any:
    generator = xp.random.default_rng(1)
    return generator.random(5000), generator.integers(0, 1000, 5000), generator.standard_normal(5000)


def _product(xp: Any, a: Any, b: Any) -> Any:
    return a @ b


def _sorted(xp: Any, x: Any) -> Any:
    return xp.sort(x), xp.argsort(x)


def _sparse_products(xp: Any, a: Any, x: Any) -> Any:
    matrix = xp.sparse.csr_array(xp.where(a.real > 0, a, 0))
    return matrix @ x[:, 0], matrix @ x


def _descent(xp: Any, a: Any, b: Any) -> Any:
    return xp.sparse.linalg.cg(_dominant(xp, a + xp.conj(a.T)), b, rtol=0, maxiter=4)[0]


def _fft(xp: Any, x: Any) -> Any:
    return xp.fft.fft(x)


def _real_fft(xp: Any, x: Any) -> Any:
    spectrum = xp.fft.rfftn(x)
    return spectrum, xp.fft.irfftn(spectrum)


def _echo(delay: int, xp: Any, x: Any) -> Any:
    return xp.signal.lfilter(np.ones(1, x.dtype), np.array([1, *[0] * (delay - 1), -0.5], x.dtype), x)


def _echoes(delay: int, xp: Any, x: Any) -> Any:
    """The same without SciPy, which a recursive filter needs on the host."""
    y = xp.asarray(x, copy=True)
    for at in range(delay, x.shape[1]):
        y[:, at] += 0.5 * y[:, at - delay]
    return y


# fmt: off
CHECKS = [
    Check("map", "arithmetic", _arithmetic, [(70_001,), (70_001,)], "float32", exact=True),
    Check("map", "arithmetic", _arithmetic, [(1001,), (1001,)], "float64", exact=True),
    Check("map", "NaN, infinities and zeros", _special_values, [(1,)], exact=True),
    Check("map", "subnormals", _subnormals, [(100,)], "float64", exact=True),
    Check("map", "integers", lambda xp, x, y: (x * y - 7) // (y + 1) ^ (x << 1), [(999,), (999,)], "int64 int32 int8"),
    Check("map", "exp, log and sin", lambda xp, x: xp.log(xp.exp(x) + 2) + xp.sin(9 * x), [(999,)], _INEXACT),
    Check("map", "tanh, atan2 and pow", lambda xp, x: xp.atan2(xp.tanh(x), abs(x) ** x), [(999,)]),
    Check("map", "erf and gammaln", lambda xp, x: xp.special.erf(x) + xp.special.gammaln(x + 2), [(999,)],
          on_host=_erf_and_gammaln),
    Check("map", "complex arithmetic", lambda xp, x, y: x * y / (y + 2) + abs(x), [(999,), (999,)], _COMPLEX),
    Check("map", "a broadcast and a transpose", lambda xp, x, row: x.T + row, [(301, 203), (301,)], _WIDTHS, True),
    Check("map", "an overlapping write", _write_inside, [(45, 38)], "uint8 float32", exact=True),
    Check("map", "joins", lambda xp, x: xp.roll(xp.concat([x, x[3:]]), 5, axis=1), [(33, 47)], _WIDTHS, True),
    Check("map", "random draws", _draws, [], "float32"),
    Check("custom", "a kernel of one's own", lambda xp, x: xp.elementwise_kernel("x", "x * x")(x), [(999,)], "float32",
          on_host=lambda xp, x: x * x),
    Check("reduce", "a long sum", lambda xp, x: xp.sum(abs(x)), [(1_200_003,)], _REALS),
    Check("reduce", "sums along each axis", lambda xp, x: tuple(xp.sum(x, axis=k) for k in range(3)), [(5, 700, 61)],
          _REALS),
    Check("reduce", "short rows", lambda xp, x: xp.max(x, axis=1), [(20_001, 3)], _REALS, exact=True),
    Check("reduce", "variance and argmax", lambda xp, x: (xp.var(x, axis=0), xp.argmax(x, axis=1)), [(3001, 37)]),
    Check("reduce", "product, norm and any", lambda xp, x: (xp.prod(1 + x / 9), xp.linalg.vector_norm(x), xp.any(x)),
          [(300,)], _INEXACT),
    Check("reduce", "normalised rows", lambda xp, x: x / xp.sum(x * x, axis=1, keepdims=True), [(301, 130)]),
    Check("reduce", "many normalised rows", lambda xp, x, y: tuple(z / xp.sum(z * z, axis=1)[:, None] for z in (x, y)),
          [(5301, 100), (53_001, 10)]),
    Check("reduce", "distances", lambda xp, x, y: xp.sum((x[:, None] - y) ** 2, axis=2), [(901, 19), (37, 19)]),
    Check("scan", "a long cumulative sum", lambda xp, x: xp.cumulative_sum(abs(x) * 64 // 16), [(300_001,)], _REALS),
    Check("scan", "cumulative sums of columns", lambda xp, x: xp.cumulative_sum(x, axis=0), [(700, 61)], _REALS),
    Check("scan", "masks", lambda xp, x: (x[x > 0], *xp.nonzero(x > 0)), [(301, 203)], _WIDTHS, exact=True),
    Check("scan", "a large mask", lambda xp, x: xp.nonzero(x[:, None] + x > 1.9), [(4200,)], "float32"),
    Check("sort", "short rows", _sorted, [(301, 77)], _REALS, exact=True),
    Check("sort", "long rows", _sorted, [(3, 20_001)], _REALS, exact=True),
    Check("sort", "one long row", _sorted, [(150_001,)], "int32 float32 int64", exact=True),
    Check("sort", "bytes", lambda xp, x: xp.sort(x), [(150_001,)], "uint8"),
    Check("sort", "millions of bytes", lambda xp, x: xp.argsort(x), [(2_600_000,)], "uint8"),
    Check("sets", "unique integers", lambda xp, x: tuple(xp.unique_all(x)), [(20_001,)], "int32 int64"),
    Check("sets", "sparse integers", lambda xp, x: xp.unique(x * 999, True, True, True), [(20_001,)], "int32 int64"),
    Check("sets", "isin", lambda xp, x: xp.isin(x, x[:900:7]), [(20_001,)], _WIDTHS, exact=True),
    Check("sort", "unique floats", lambda xp, x: tuple(xp.unique_all(xp.round(x * 99) + 100)), [(20_001,)], exact=True),
    Check("sort", "a median", lambda xp, x: xp.median(x), [(70_001,)], _REALS, exact=True),
    Check("sort", "a partition", lambda xp, x: xp.partition(x, 900)[900], [(20_001,)], _REALS, exact=True),
    Check("bins", "histogram", lambda xp, x: xp.histogram(x, 50, (-0.7, 0.9))[0], [(70_001,)], exact=True),
    Check("search", "interp", lambda xp, x, y: xp.interp(y, xp.arange(-4, 4, dtype=x.dtype), x), [(8,), (70_001,)]),
    Check("search", "searchsorted", lambda xp, x, y: xp.searchsorted(xp.sort(x), y), [(3001,), (70_001,)], _REALS),
    Check("indexing", "gathers", lambda xp, x: (x[_places(xp, 500, 301)], x[:, _places(xp, 500, 37)]), [(301, 37)],
          _WIDTHS, exact=True),
    Check("indexing", "a gather along columns", _gather_along, [(5, 1031)], _WIDTHS, exact=True),
    Check("indexing", "a scatter with repeats", _scatter, [(301, 5), (900, 5)], _WIDTHS, exact=True),
    Check("indexing", "a scatter of rows of bytes", _scatter, [(301, 70), (200, 70)], "uint8"),
    Check("indexing", "a scatter of single elements", _scatter, [(3001,), (9001,)], _WIDTHS, exact=True),
    Check("indexing", "a scatter of a number", _scatter_number, [(301, 5)], _WIDTHS, exact=True),
    Check("indexing", "a write through a mask", _fill_where, [(5001,)], _WIDTHS, exact=True),
    Check("bins", "add.at", _add_at, [(50,), (20_001,)], _REALS),
    Check("bins", "add.at in many bins", _add_at, [(30_000,), (1 << 20,)], _REALS),
    Check("bins", "bincount", lambda xp, x: (xp.bincount(x), xp.bincount(x * 1000)), [(70_001,)], "int32 int64"),
    Check("bins", "weights", lambda xp, x: xp.histogram(x, 5, weights=x * x)[0], [(20_001,)], "float32 float64"),
    Check("bins", "reduceat", lambda xp, x: xp.add.reduceat(x, xp.asarray([0, 3, 10, 4000])), [(5001,)], _REALS),
    Check("matmul", "a large product", _product, [(300, 270), (270, 290)], f"{_INEXACT} int32"),
    Check("matmul", "a Gram matrix", lambda xp, x: x.T @ x, [(9001, 19)], _INEXACT),
    Check("matmul", "the Gram matrix of a tall table", lambda xp, x: x.T @ x, [(150_001, 37)], "float32"),
    Check("matmul", "matrix and vector", lambda xp, a, v: (a @ v, v @ a), [(700, 700), (700,)], _INEXACT),
    Check("matmul", "a batch of small products", _product, [(300, 7, 5), (300, 5, 9)], _INEXACT),
    Check("sparse", "conjugate gradients", _descent, [(90, 90), (90,)], _INEXACT),
    Check("sparse", "products with a vector and a matrix", _sparse_products, [(90, 300), (300, 3)], _INEXACT),
    Check("distance", "all pairs", lambda xp, x: (xp.distance.cdist(x, x), xp.distance.pdist(x)), [(70, 11)]),
    Check("distance", "nearest points", lambda xp, a, b: xp.distance.nearest(a, b, 2)[0], [(30, 3), (2001, 3)]),
    Check("fft", "a power of two", _fft, [(33, 512)], _COMPLEX),
    Check("fft", "a smooth length", _fft, [(33, 420)], _COMPLEX),
    Check("fft", "a prime length", _fft, [(5, 1009)], _COMPLEX),
    Check("fft", "a long transform", _fft, [(1 << 16,)], _COMPLEX),
    Check("fft", "a real image and back", _real_fft, [(90, 200)]),
    Check("fft", "a long real signal and back", _real_fft, [(60_000,)]),
    Check("fft", "a large image and back", _real_fft, [(600, 1000)]),
    Check("fft", "many prime lengths", _fft, [(2600, 101)], _COMPLEX),
    Check("signal", "a recursive filter", partial(_echo, 1), [(2, 3000)], _INEXACT, on_host=partial(_echoes, 1)),
    Check("signal", "a comb filter", partial(_echo, 40), [(2, 300)], _INEXACT, on_host=partial(_echoes, 40)),
    Check("signal", "resampling", lambda xp, x, h: xp.signal.resample_poly(x, 3, 2, window=h), [(900, 2), (31,)]),
    Check("linalg", "small Cholesky factors", _cholesky, [(50, 7, 7)], _INEXACT),
    Check("linalg", "a large Cholesky factor", _cholesky, [(200, 200)], _INEXACT),
    Check("linalg", "small systems", _solve, [(50, 7, 7), (50, 7, 2)], _INEXACT),
    Check("linalg", "small systems with many sides", _solve, [(9, 7, 7), (9, 7, 40)], _INEXACT),
    Check("linalg", "a large system", _solve, [(200, 200), (200, 3)], _INEXACT),
    Check("linalg", "a determinant", lambda xp, a: tuple(xp.linalg.slogdet(_dominant(xp, a))), [(3, 40, 40)], _INEXACT),
    Check("linalg", "a tall QR", _qr, [(3001, 40)], _INEXACT),
    Check("spectra", "small eigenproblems", _eigh, [(20, 6, 6)], _INEXACT),
    Check("spectra", "a large eigenproblem", _eigh, [(140, 140)], _INEXACT),
    Check("spectra", "a small SVD", _svd, [(4, 12, 7)], _INEXACT),
    Check("spectra", "a large SVD", _svd, [(150, 140)], _INEXACT),
    Check("ndimage", "a Gaussian filter", lambda xp, x: xp.ndimage.gaussian_filter(x, 2), [(90, 70)]),
    Check("ndimage", "medians", lambda xp, x: (xp.ndimage.median_filter(x, 3), xp.ndimage.median_filter(x, 13)),
          [(50, 40)], _WIDTHS, exact=True),
    Check("ndimage", "a shift", lambda xp, x: xp.ndimage.shift(x, (1.25, -2.5)), [(50, 40)]),
    Check("ndimage", "labels", lambda xp, x: xp.ndimage.label(x > 0)[0], [(90, 70)], "float32"),
]
# fmt: on
