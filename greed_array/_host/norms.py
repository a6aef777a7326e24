"""The Euclidean norm, free of needless overflow and underflow."""

import numpy as np

from .._core.values import HostArray

# Between these, no square that matters has left the range of float64.
_SAFE_SUMS = 1e-280, 1e300


def euclidean_norm(array: HostArray, axes: tuple[int, ...]) -> HostArray:
    """Of a real array, over `axes`, which stay with length 1."""
    sums = np.add.reduce(np.square(array, dtype=np.float64), axes, keepdims=True)
    if array.dtype == np.float32 or ((sums > _SAFE_SUMS[0]) & (sums < _SAFE_SUMS[1])).all():
        return np.asarray(np.sqrt(sums), array.dtype)
    exponents = np.frexp(np.maximum.reduce(np.abs(array), axes, keepdims=True, initial=0))[1]
    sums = np.add.reduce(np.square(np.ldexp(array, -exponents)), axes, keepdims=True)
    return np.asarray(np.ldexp(np.sqrt(sums), exponents))
