"""Cholesky, LU and QR through NumPy's LAPACK."""

from typing import Literal

import numpy as np

from .._core.values import Value, View
from .support import array_of, result_like


def cholesky(matrices: Value) -> View:
    return result_like(matrices, np.linalg.cholesky(array_of(matrices)))


def solve(matrices: Value, right_sides: Value) -> View:
    return result_like(matrices, np.linalg.solve(array_of(matrices), array_of(right_sides)))


def determinant(matrices: Value, logarithm: bool) -> tuple[View, View]:
    array = array_of(matrices)
    sign, magnitude = np.linalg.slogdet(array)
    return result_like(matrices, sign), result_like(matrices, magnitude if logarithm else np.abs(np.linalg.det(array)))


def qr(matrices: Value, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
    if mode == "r":
        return None, result_like(matrices, np.linalg.qr(array_of(matrices), "r"))
    q, r = np.linalg.qr(array_of(matrices), mode)
    return result_like(matrices, q), result_like(matrices, r)
