"""The standard's linear algebra extension, with `lstsq` and `LinAlgError`.

Functions of matrices work on the last two axes, and the other axes are a batch.
"""

from numpy.linalg import LinAlgError

from ._extensions.linalg.entries import cross, diagonal, outer, trace
from ._extensions.linalg.factorisations import cholesky, det, inv, matrix_power, qr, slogdet, solve
from ._extensions.linalg.norms import matrix_norm, vector_norm
from ._extensions.linalg.spectra import eig, eigh, eigvals, eigvalsh, lstsq, matrix_rank, pinv, svd, svdvals
from ._standard.linear_algebra import matmul, matrix_transpose, tensordot, vecdot

__all__ = [
    "LinAlgError",
    "cholesky",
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
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]
