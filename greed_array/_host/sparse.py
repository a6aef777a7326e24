"""The NumPy twin of the sparse product."""

import numpy as np

from .._core.values import Value, View
from .support import array_of, primitive, result_like

# The products held at once, unless one column has more.
_BLOCK = 1 << 22


@primitive
def sparse_product(pointers: Value, indices: Value, data: Value, dense: Value) -> View:
    bounds, weights = array_of(pointers), array_of(data)[:, None]
    matrix = array_of(dense).reshape(dense.shape[0], -1)
    out = np.zeros((bounds.size - 1, matrix.shape[1]), data.dtype)
    filled = np.flatnonzero(bounds[:-1] < bounds[1:])
    step = max(_BLOCK // weights.size, 1)
    for first in range(0, out.shape[1], step):
        terms = matrix[:, first : first + step].take(array_of(indices), axis=0)
        terms *= weights
        out[filled, first : first + step] = np.add.reduceat(terms, bounds[filled], dtype=data.dtype)
    return result_like(data, out.reshape(-1, *dense.shape[1:]))
