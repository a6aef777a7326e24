"""Hermitian eigenproblems and singular value decompositions, by LAPACK.

Given NaN or infinity, LAPACK may fail, return NaN, or not return. Here that is always a LinAlgError, as on the GPU.
"""

import numpy as np

from .._core.values import Value, View
from .support import array_of, result_like


def eigh(matrices: Value, vectors: bool) -> tuple[View, View | None]:
    array = array_of(matrices)
    if not np.isfinite(array).all() and not (
        np.isfinite(np.tril(array, -1)).all() and np.isfinite(array.diagonal(0, -2, -1).real).all()
    ):
        raise np.linalg.LinAlgError("Eigenvalues did not converge: the input holds NaN or infinity")
    if not vectors:
        return result_like(matrices, np.linalg.eigvalsh(array)), None
    values, basis = np.linalg.eigh(array)
    return result_like(matrices, values), result_like(matrices, basis)


def svd(matrices: Value, vectors: bool, full: bool) -> tuple[View | None, View, View | None]:
    array = array_of(matrices)
    if not np.isfinite(array).all():
        raise np.linalg.LinAlgError("SVD did not converge: the input holds NaN or infinity")
    if not vectors:
        return None, result_like(matrices, np.linalg.svd(array, compute_uv=False)), None
    left, values, right = np.linalg.svd(array, full_matrices=full)
    return result_like(matrices, left), result_like(matrices, values), result_like(matrices, right)
