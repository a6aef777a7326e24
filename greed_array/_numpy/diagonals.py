"""NumPy's `diag`, which SciPy's RBFInterpolator asks of every namespace."""

import operator

from .._array.array import Array, wrap
from .._core import memory
from .._standard.creation import asarray, zeros


def diag(v: Array, k: int = 0) -> Array:
    """The square matrix with a vector on diagonal `k`, or a view of that diagonal of a matrix."""
    v, k = asarray(v), operator.index(k)
    if v.ndim == 2:
        return wrap(memory.stored(v._value).diagonal(k))
    if v.ndim != 1:
        raise ValueError(f"diag takes one or two dimensions, but the shape is {v.shape}")
    matrix = zeros((v.size + abs(k),) * 2, dtype=v.dtype, device=v.device)
    diag(matrix, k)[...] = v
    return matrix
