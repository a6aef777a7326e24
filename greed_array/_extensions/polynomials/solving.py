"""Polynomials from their roots or from samples, and roots from polynomials."""

import warnings
from typing import Any

import numpy as np

from ..._array.arguments import as_array, as_arrays
from ..._array.array import Array
from ..._core import dtypes
from ..._numpy.creation import vander
from ..._numpy.files import on_host
from ..._numpy.operands import ArrayLike, beside, cast, copied, floating_result
from ..._numpy.shapes import with_axes
from ..._standard import statistical, utility
from ..._standard.creation import zeros
from ..._standard.elementwise import conj, sqrt
from ..._standard.sorting import sort
from ..linalg.factorisations import inv
from ..linalg.spectra import eigvals, lstsq
from .arithmetic import coefficients


def roots(p: ArrayLike) -> Array:
    """A polynomial's roots, real if all of them are. They are its companion matrix's eigenvalues, found on the host."""
    given = coefficients(as_array(p))
    found = on_host(np.roots, given)
    dtype = dtypes.floating(given.dtype)
    return beside(given, found, dtypes.complex_of(dtype) if found.dtype.kind == "c" else dtype)


def poly(seq_of_zeros: ArrayLike) -> Array:
    """The monic polynomial with these roots. For a square matrix they are its eigenvalues, found on the host.

    The result is real if the roots come in conjugate pairs; checking complex roots for that waits for the device.
    """
    given = with_axes(as_array(seq_of_zeros), 1)
    if given.ndim == 2 and given.shape[0] == given.shape[1] != 0:
        given = eigvals(given)
    elif given.ndim != 1:
        raise ValueError(f"input must be 1d or non-empty square 2d array, but its shape is {given.shape}")
    result = zeros(given.size + 1, dtype=dtypes.floating(given.dtype), device=given.device)
    result[0] = 1
    for count in range(1, given.size + 1):
        result[1 : count + 1] -= given[count - 1] * result[:count]
    if given.dtype.kind == "c" and utility.all(sort(given) == sort(conj(given))):
        result = copied(result.real)
    return result if given.size else result[0]


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike | None = None,
    cov: bool | str = False,
) -> Any:
    """The polynomial of degree `deg` with the least squared error at the points (`x`, `y`), each scaled by `w`.

    With `full`, a tuple adds the residuals, the rank, the singular values and `rcond`; with `cov`, the covariances.
    The fit is made in double precision, so `rcond` defaults to `len(x)` times that precision's epsilon. The results
    have the dtype of the points, or at least the default float. Waits for the device, to warn of a deficient rank.
    """
    points, targets = as_arrays(x, y)
    terms, dtype = int(deg) + 1, floating_result(points, targets)
    if terms < 1:
        raise ValueError(f"expected deg >= 0, not {deg}")
    if points.ndim != 1 or not points.size:
        raise TypeError(f"expected non-empty 1D vector for x, not shape {points.shape}")
    if targets.ndim not in (1, 2) or len(targets) != points.size:
        raise TypeError(f"expected 1D or 2D array for y with the length of x, {points.size}, not shape {targets.shape}")
    wide = dtypes.promote(dtype, dtypes.float64)
    columns = (slice(None), *[None] * (targets.ndim - 1))
    matrix, targets = vander(beside(points, x, wide), terms), beside(points, y, wide)
    if w is not None:
        weights = beside(points, w, dtypes.float64)
        if weights.shape != points.shape:
            raise TypeError(f"expected a 1-d array for weights with the length of x, not shape {weights.shape}")
        matrix, targets = matrix * weights[:, None], targets * weights[columns]

    # Columns of one length improve the condition number.
    lengths = sqrt(statistical.sum(abs(matrix) ** 2, axis=0))
    matrix = matrix / lengths
    rcond = points.size * float(np.finfo(wide).eps) if rcond is None else rcond
    solution, residuals, rank, singular_values = lstsq(matrix, targets, rcond)
    fitted, real = cast(solution / lengths[columns], dtype), dtypes.real_of(dtype)
    if full:
        return fitted, cast(residuals, real), rank, cast(singular_values, real), rcond
    if rank != terms:
        warnings.warn("Polyfit may be poorly conditioned", np.exceptions.RankWarning, stacklevel=2)
    if not cov:
        return fitted
    if cov != "unscaled" and points.size <= terms:
        raise ValueError("the number of data points must exceed order to scale the covariance matrix")
    covariances = (inv(matrix.T @ matrix) / (lengths[:, None] * lengths))[(slice(None), *columns)]
    return fitted, cast(covariances if cov == "unscaled" else covariances * (residuals / (points.size - terms)), dtype)
