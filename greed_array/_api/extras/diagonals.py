"""NumPy's `diag`, which SciPy's RBFInterpolator asks of every namespace."""

import operator

from ..array import Array
from ..creation import asarray, zeros
from ..linalg.entries import diagonal


def diag(v: Array, k: int = 0) -> Array:
    """The square matrix with a vector on diagonal `k`, or a view of that diagonal of a matrix."""
    v, k = asarray(v), operator.index(k)
    if v.ndim == 2:
        return diagonal(v, offset=k)
    if v.ndim != 1:
        raise ValueError(f"diag takes one or two dimensions, but the shape is {v.shape}")
    matrix = zeros((v.size + abs(k),) * 2, dtype=v.dtype, device=v.device)
    diagonal(matrix, offset=k)[...] = v
    return matrix
