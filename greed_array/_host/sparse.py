"""The NumPy twins of the sparse product, and of the passes of conjugate gradients."""

from typing import Any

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


def _ratio(products: list[Value], limit: float) -> Any:
    square, numerator, denominator = (array_of(shares).sum() for shares in products)
    return 0 if square.real <= limit else numerator / denominator


@primitive
def inner_shares(first: Value, second: Value) -> View:
    return result_like(first, np.array([np.vdot(array_of(first), array_of(second))]))


@primitive
def turn(direction: Value, guided: Value, ratio: list[Value], limit: float) -> View:
    return result_like(direction, array_of(guided) + _ratio(ratio, limit) * array_of(direction))


@primitive
def advance(state: Value, direction: Value, image: Value, ratio: list[Value], limit: float) -> tuple[View, View]:
    stride = _ratio(ratio, limit)
    out = np.stack([stride * array_of(direction), -stride * array_of(image)])
    out += array_of(state)
    return result_like(state, out), result_like(state, np.array([np.vdot(out[1], out[1])]))
