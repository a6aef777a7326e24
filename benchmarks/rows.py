"""The rows of the table: a program, and its inputs at a round size and at an awkward one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import prod

import numpy as np

from . import programs

M = 10**6


@dataclass
class Row:
    group: str
    name: str
    program: Callable
    # Takes one of `sizes` and returns NumPy arrays.
    inputs: Callable
    sizes: tuple
    # The largest error allowed, relative to the reference's largest element.
    tolerance: float = 1e-4
    # Picks what to compare out of a result, for results that are unique only up to signs.
    essence: Callable = field(default=lambda result: result[0] if isinstance(result, tuple) else result)
    # NumPy adds float32 columns one row at a time, so those are checked against float64.
    wide_reference: bool = False
    # The program takes the library and host data, and not a namespace and arrays.
    transfers: bool = False
    # greed_array's settings while the row runs.
    settings: dict = field(default_factory=dict)


class _Noise:
    """Uniform numbers in [0, 1), drawn once."""

    def __init__(self):
        self._numbers = np.empty(0, np.float32)

    def __call__(self, shape, skip=0):
        count = prod(np.atleast_1d(shape).tolist())
        if len(self._numbers) < count + 1024:
            self._numbers = np.random.default_rng(0).random(count + 1024, np.float32)
        return self._numbers[skip : skip + count].reshape(shape)


noise = _Noise()


def arrays(count, dtype="float32"):
    return lambda shape: [noise(shape, 101 * index).astype(dtype, copy=False) for index in range(count)]


def shaped(*shapes, dtype="float32"):
    """Inputs whose shapes are functions of the size."""
    return lambda size: [noise(shape(size), 101 * k).astype(dtype, copy=False) for k, shape in enumerate(shapes)]


def positive_definite(n):
    return [(noise((n, n)) + noise((n, n)).T - 1) + np.float32(n**0.5 * 2) * np.eye(n, dtype="float32")]


def systems(shape):
    *batch, n = shape
    return [noise((*batch, n, n)) - 0.5 + np.float32(n**0.5) * np.eye(n, dtype="float32")[::-1], noise((*batch, n, 1))]


def indices(count, bound):
    return np.random.default_rng(1).integers(0, bound, count)


def complex_noise(shape):
    return [(noise(shape) - 0.5 + 1j * (noise(shape, 7) - 0.5)).astype("complex64")]


def table(shape, labels="int64"):
    """Two classes, and columns with distinct spreads."""
    data = (noise(shape) - 0.5) * np.linspace(1, 4, shape[1], dtype="float32")
    classes = noise(shape[0], 13) > 0.5
    data[:, :4] += classes[:, None]
    return [data, classes.astype(labels)]


def product(xp, a, b):
    return a @ b


LONG = (100 * M, 30 * M + 1)
TALL = ((2 * M, 100), (M + 3, 37))
EMULATED = {"disable_features": "shader-f64,shader-int64"}

# fmt: off
KERNELS = [
    Row("streaming", "add", lambda xp, x, y: x + y, arrays(2), LONG),
    Row("streaming", "add float64", lambda xp, x, y: x + y, arrays(2, "float64"), LONG),
    Row("streaming", "exp", lambda xp, x: xp.exp(x), arrays(1), LONG),
    Row("streaming", "add a row", lambda xp, x, row: x + row, shaped(lambda s: s, lambda s: s[1]), TALL),
    Row("streaming", "add a transpose", lambda xp, x, y: x + y.T, arrays(2), ((8192, 8192), (5003, 5003))),
    Row("streaming", "upload", lambda library, x: library.array(x), arrays(1), LONG, transfers=True),
    Row("streaming", "download", lambda library, x: library.to_numpy(x), arrays(1), LONG, transfers=True),
    Row("fused", "haversine", programs.haversine, arrays(4), LONG),
    Row("fused", "five-point stencil", programs.stencil, arrays(2), ((10000, 10000), (5003, 6007))),
    Row("fused", "GELU", programs.gelu, arrays(1), LONG),
    Row("fused", "Adam step", programs.adam_step, arrays(4), LONG),
    Row("fused", "mean squared error", programs.mean_squared_error, arrays(2), LONG),
    Row("fused", "softmax", programs.softmax, arrays(1), ((100_000, 1024), (M + 3, 37))),
    Row("fused", "standardise", programs.standardise, arrays(1), TALL, wide_reference=True),
    Row("fused", "distances to 64 centres", programs.squared_distances, shaped(lambda s: s, lambda s: (64, s[1])),
        ((200_000, 16), (300_007, 3))),
    Row("reductions", "sum", lambda xp, x: xp.sum(x), arrays(1), LONG),
    Row("reductions", "argmax", lambda xp, x: xp.argmax(x), arrays(1), LONG, tolerance=0),
    Row("reductions", "row sums", lambda xp, x: xp.sum(x, axis=1), arrays(1), TALL),
    Row("reductions", "column sums", lambda xp, x: xp.sum(x, axis=0), arrays(1), TALL, wide_reference=True),
    Row("reductions", "column variances", lambda xp, x: xp.var(x, axis=0), arrays(1), TALL, wide_reference=True),
    Row("matmul", "matmul", product, arrays(2), ((4096, 4096), (3001, 3001))),
    Row("matmul", "matmul float64", product, arrays(2, "float64"), ((4096, 4096), (1501, 1501)), tolerance=1e-12),
    Row("matmul", "Gram matrix", lambda xp, x: x.T @ x, arrays(1), ((M, 128), (M + 3, 37)), wide_reference=True),
    Row("matmul", "matrix-vector", product, shaped(lambda s: s, lambda s: s[1]), ((16384, 8192), (M + 3, 37))),
    Row("matmul", "batched matmul", product, arrays(2), ((4096, 64, 64), (20_001, 23, 23))),
    Row("sort and index", "sort", lambda xp, x: xp.sort(x), arrays(1), (2**24, 5 * M + 1), tolerance=0),
    Row("sort and index", "argsort rows", lambda xp, x: xp.argsort(x),
        lambda s: [np.argsort(noise(s)).astype("float32")], ((30_000, 512), (100_003, 77)), tolerance=0),
    Row("sort and index", "unique_counts", lambda xp, x: tuple(xp.unique_counts(x))[1],
        lambda n: [indices(n, 100_000).astype("int32")], (2**24, 5 * M + 1), tolerance=0),
    Row("sort and index", "cumulative sum", lambda xp, x: xp.cumulative_sum(x), arrays(1), (2**24, 100 * M + 1),
        wide_reference=True),
    Row("sort and index", "mask selection", lambda xp, x: x[x > 0.5], arrays(1), LONG, tolerance=0),
    Row("sort and index", "row gather", lambda xp, x, rows: x[rows], lambda s: [noise(s), indices(s[0], s[0])],
        ((M, 128), (M + 3, 37)), tolerance=0),
    Row("FFT", "batched rfft", lambda xp, x: xp.fft.rfft(x), lambda s: [noise(s) - 0.5],
        ((16384, 4096), (20_001, 1000))),
    Row("FFT", "fftn", lambda xp, z: xp.fft.fftn(z), complex_noise, ((4096, 4096), (3000, 1080))),
    Row("FFT", "long fft", lambda xp, z: xp.fft.fft(z), complex_noise, (2**24, 1_000_003)),
    Row("linalg", "Cholesky", lambda xp, a: xp.linalg.cholesky(a), positive_definite, (4096, 1501)),
    Row("linalg", "solve", lambda xp, a, b: xp.linalg.solve(a, b), systems, ((4096,), (1501,))),
    Row("linalg", "batched solve", lambda xp, a, b: xp.linalg.solve(a, b), systems, ((100_000, 8), (20_001, 13))),
    Row("linalg", "QR", lambda xp, a: tuple(xp.linalg.qr(a)), arrays(1), ((200_000, 64), (50_001, 37)),
        essence=lambda result: abs(result[1])),
    Row("linalg", "SVD", lambda xp, a: tuple(xp.linalg.svd(a, full_matrices=False)), arrays(1),
        ((200_000, 64), (50_001, 37)), essence=lambda result: result[1]),
    Row("linalg", "eigh", lambda xp, a: tuple(xp.linalg.eigh(a)), positive_definite, (1024, 301), tolerance=1e-3),
    Row("latency", "chain of 1,000 operations", programs.chain, arrays(1), (100, 100_003)),
    Row("latency", "sum to a Python float", lambda xp, x: float(xp.sum(x)), arrays(1), (100, 100_003)),
    Row("latency", "20 small training steps", programs.small_training_steps,
        shaped(lambda s: s, lambda s: (s[0], 10), lambda s: (s[1], 10)), ((256, 64), (1797, 61)), tolerance=1e-3),
]

FITS = (M, 100), (300_007, 37)
WHOLE_CALLS = [
    Row("whole calls", "StandardScaler", programs.fit(lambda sk: sk.preprocessing.StandardScaler(), "scale_"),
        table, FITS[:1]),
    Row("whole calls", "PCA", programs.fit(lambda sk: sk.decomposition.PCA(10, svd_solver="covariance_eigh"),
        "explained_variance_"), table, FITS[:1], tolerance=1e-3),
    Row("whole calls", "Ridge", programs.fit(lambda sk: sk.linear_model.Ridge(solver="svd"), "coef_", True),
        lambda s: table(s, "float32"), FITS[1:], tolerance=1e-3),
    Row("whole calls", "LDA", programs.fit(lambda sk: sk.discriminant_analysis.LinearDiscriminantAnalysis(), "coef_",
        True), table, FITS[1:], tolerance=1e-2),
    Row("whole calls", "LogisticRegression", programs.fit(lambda sk: sk.linear_model.LogisticRegression(), "coef_",
        True), table, FITS[:1], tolerance=1e-2),
    Row("whole calls", "GaussianMixture", programs.fit(lambda sk: sk.mixture.GaussianMixture(4, max_iter=5, tol=0,
        init_params="random_from_data", random_state=0), "means_"), table, ((M, 16),), tolerance=1e-2),
    Row("whole calls", "logsumexp", programs.scipy_call("special", "logsumexp", axis=1), arrays(1), FITS[:1]),
    Row("whole calls", "skew", programs.scipy_call("stats", "skew", axis=0), lambda s: [noise(s) ** 2], FITS[:1],
        tolerance=1e-3, wide_reference=True),
    Row("whole calls", "fftconvolve", programs.scipy_call("signal", "fftconvolve"),
        shaped(lambda n: n, lambda n: 10_001), (10 * M,)),
]

# These compare our own two forms of float64, and stay out of the means.
EMULATION = [
    Row("emulation", f"{name} float64{suffix}", program, arrays(count, "float64"), LONG[:1], 1e-12, settings=settings)
    for name, program, count in [
        ("multiply", lambda xp, x, y: x * y, 2),
        ("sum", lambda xp, x: xp.sum(x), 1),
        ("exp", lambda xp, x: xp.exp(x), 1),
    ]
    for suffix, settings in [("", {}), (", emulated", EMULATED)]
] + [Row("emulation", "add float64, emulated", KERNELS[1].program, KERNELS[1].inputs, LONG[:1], 0, settings=EMULATED)]
# fmt: on

ROWS = KERNELS + WHOLE_CALLS + EMULATION
