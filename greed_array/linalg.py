"""The standard's linear algebra extension, with NumPy's further functions and arguments.

Functions of matrices work on the last two axes, and the other axes are a batch.
"""

from numpy.linalg import LinAlgError

from ._extensions.linalg.chains import multi_dot
from ._extensions.linalg.entries import cross, diagonal, outer, trace
from ._extensions.linalg.factorisations import (
    QRResult,
    SlogdetResult,
    cholesky,
    det,
    inv,
    matrix_power,
    qr,
    slogdet,
    solve,
    tensorinv,
    tensorsolve,
)
from ._extensions.linalg.norms import cond, matrix_norm, norm, vector_norm
from ._extensions.linalg.spectra import (
    EighResult,
    EigResult,
    SVDResult,
    eig,
    eigh,
    eigvals,
    eigvalsh,
    lstsq,
    matrix_rank,
    pinv,
    svd,
    svdvals,
)
from ._standard.linear_algebra import matmul, matrix_transpose, tensordot, vecdot

__all__ = [
    "EigResult",
    "EighResult",
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]
