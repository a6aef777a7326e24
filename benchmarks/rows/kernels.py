"""Single operations, each at a round size and at an awkward one."""

from ..harness.cases import row
from ..harness.inputs import Noise, arrays, indices, shaped, square_matrices
from . import programs
from .sizes import LONG, MIDDLING, TALL, M


def positive_definite(n):
    return [square_matrices([n], symmetric=True)]


def systems(shape):
    return [square_matrices(shape), Noise((*shape, 1))]


def product(xp, a, b):
    return a @ b


# fmt: off
ROWS = [
    row("streaming", "add", lambda xp, x, y: x + y, arrays(2), LONG + MIDDLING),
    row("streaming", "add float64", lambda xp, x, y: x + y, arrays(2, "float64"), LONG),
    row("streaming", "exp", lambda xp, x: xp.exp(x), arrays(1), LONG),
    row("streaming", "add a row", lambda xp, x, row: x + row, shaped(lambda s: s, lambda s: s[1]), TALL),
    row("streaming", "add a transpose", lambda xp, x, y: x + y.T, arrays(2), ((8192, 8192), (5003, 5003))),
    row("streaming", "upload", lambda library, x: library.array(x), arrays(1), LONG, transfer="upload"),
    row("streaming", "download", lambda library, x: library.to_numpy(x), arrays(1), LONG, transfer="download"),
    row("reductions", "sum", lambda xp, x: xp.sum(x), arrays(1), LONG + MIDDLING),
    row("reductions", "argmax", lambda xp, x: xp.argmax(x), arrays(1), LONG, tolerance=0),
    row("reductions", "row sums", lambda xp, x: xp.sum(x, axis=1), arrays(1), TALL),
    row("reductions", "column sums", lambda xp, x: xp.sum(x, axis=0), arrays(1), TALL, wide_reference=True),
    row("reductions", "column variances", lambda xp, x: xp.var(x, axis=0), arrays(1), TALL, wide_reference=True),
    row("matmul", "matmul", product, arrays(2), ((4096, 4096), (3001, 3001))),
    row("matmul", "matmul float64", product, arrays(2, "float64"), ((4096, 4096), (1501, 1501)), tolerance=1e-12),
    row("matmul", "Gram matrix", lambda xp, x: x.T @ x, arrays(1), ((M, 128), (M + 3, 37)), wide_reference=True),
    row("matmul", "matrix-vector", product, shaped(lambda s: s, lambda s: s[1]), ((16384, 8192), (M + 3, 37))),
    row("matmul", "batched matmul", product, arrays(2), ((4096, 64, 64), (20_001, 23, 23))),
    row("sort and index", "sort", lambda xp, x: xp.sort(x), arrays(1), (2**24, 5 * M + 1, *MIDDLING[:2]), tolerance=0),
    row("sort and index", "argsort rows", lambda xp, x: xp.argsort(x),
        arrays(1), ((30_000, 512), (100_003, 77)), tolerance=0),
    row("sort and index", "unique_counts", lambda xp, x: tuple(xp.unique_counts(x))[1],
        lambda n: [indices(n, 100_000, "int32")], (2**24, 5 * M + 1), tolerance=0),
    row("sort and index", "cumulative sum", lambda xp, x: xp.cumulative_sum(x), arrays(1), (2**24, 100 * M + 1, M),
        wide_reference=True),
    row("sort and index", "mask selection", lambda xp, x: x[x > 0.5], arrays(1), LONG, tolerance=0),
    row("sort and index", "row gather", lambda xp, x, rows: x[rows], lambda s: [Noise(s), indices(s[0], s[0])],
        ((M, 128), (M + 3, 37)), tolerance=0),
    row("FFT", "batched rfft", lambda xp, x: xp.fft.rfft(x), arrays(1, shift=-0.5),
        ((16384, 4096), (20_001, 1000))),
    row("FFT", "fftn", lambda xp, z: xp.fft.fftn(z), arrays(1, "complex64", shift=-0.5), ((4096, 4096), (3000, 1080))),
    row("FFT", "long fft", lambda xp, z: xp.fft.fft(z), arrays(1, "complex64", shift=-0.5), (2**24, 1_000_003)),
    row("linalg", "Cholesky", lambda xp, a: xp.linalg.cholesky(a), positive_definite, (4096, 1501)),
    row("linalg", "solve", lambda xp, a, b: xp.linalg.solve(a, b), systems, ((4096,), (1501,))),
    row("linalg", "batched solve", lambda xp, a, b: xp.linalg.solve(a, b), systems, ((100_000, 8), (20_001, 13))),
    row("linalg", "QR", lambda xp, a: tuple(xp.linalg.qr(a)), arrays(1), ((200_000, 64), (50_001, 37)),
        essence=lambda result: abs(result[1])),
    row("linalg", "SVD", lambda xp, a: tuple(xp.linalg.svd(a, full_matrices=False)), arrays(1),
        ((200_000, 64), (50_001, 37)), essence=lambda result: result[1]),
    row("linalg", "eigh", lambda xp, a: tuple(xp.linalg.eigh(a)), positive_definite, (1024, 301), tolerance=1e-3),
    row("latency", "chain of 1,000 operations", programs.chain, arrays(1), (100, 100_003)),
    row("latency", "sum to a Python float", lambda xp, x: float(xp.sum(x)), arrays(1), (100, 100_003)),
    row("latency", "20 small training steps", programs.small_training_steps,
        shaped(lambda s: s, lambda s: (s[0], 10), lambda s: (s[1], 10)), ((256, 64), (1797, 61)), tolerance=1e-3),
]
# fmt: on
