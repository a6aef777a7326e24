"""Conjugate gradients and GMRES. Both queue many steps between two waits for the device."""

import warnings
from collections.abc import Callable
from itertools import pairwise
from math import inf, isfinite
from typing import Any

import numpy as np

from ..._array.array import Array
from ..._standard.creation import empty, zeros, zeros_like
from ..._standard.data_types import astype
from ..._standard.elementwise import sqrt
from ..._standard.manipulation import flip, stack
from ..._standard.statistical import cumulative_sum
from ..linalg.factorisations import qr, solve
from ..linalg.norms import vector_norm
from .descent import Descent, Product
from .krylov import conjugated, epsilon, extend_basis, system
from .operators import operator_on

# The most steps of conjugate gradients between two looks at the residual.
_MAX_BLIND_STEPS = 32


def _square_system(
    name: str, A: Any, b: Any, x0: Any, M: Any, rtol: float, atol: float
) -> tuple[Product, Product, Array, Array, float]:
    """The products with `A` and with `M`, the right-hand side, the first guess, and the residual to reach."""
    if atol is None or isinstance(atol, str) or atol < 0:
        raise ValueError(
            f"'{name}' called with invalid `atol`={atol}; if set, `atol` must be a real, non-negative number."
        )
    operator, side, x = system(A, b, None if isinstance(x0, str) else x0)
    preconditioner = None if M is None else operator_on(M, side.device)
    if operator.shape[0] != operator.shape[1]:
        raise ValueError(f"expected square matrix, but got shape={operator.shape}")
    if preconditioner is not None and preconditioner.shape != operator.shape:
        raise ValueError("matrix and preconditioner have different shapes")

    def precondition(vector: Array) -> Array:
        return vector if preconditioner is None else astype(preconditioner.matvec(vector), side.dtype, copy=False)

    if isinstance(x0, str):
        if x0 != "Mb":
            raise ValueError(f"x0 must be a vector or 'Mb', not {x0!r}")
        x = precondition(side).copy()
    size = float(vector_norm(side))
    return operator.matvec, precondition, side, x if size else zeros_like(x), max(float(atol), float(rtol) * size)


def cg(
    A: Any,
    b: Array,
    x0: Array | str | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Array], object] | None = None,
) -> tuple[Array, int]:
    """Solves `A @ x = b` for a Hermitian positive definite `A`, by conjugate gradients.

    Returns `x`, and 0 if the residual fell to `max(rtol * norm(b), atol)`, or else the number of steps taken.
    `M` approximates the inverse of `A`. A `callback` gets `x` after each step, and makes each step wait for the device.
    """
    multiply, precondition, b, start, goal = _square_system("cg", A, b, x0, M, rtol, atol)
    maxiter = 10 * b.size if maxiter is None else maxiter
    residual = b if x0 is None else b - multiply(start)
    if (scale := float(vector_norm(residual))) <= goal:
        return start, 0
    # With a unit residual, no square below leaves the dtype's range.
    limit = (goal / scale) ** 2
    descent = Descent(multiply, None if M is None else precondition, residual / scale, limit)
    next_look = 1
    for step in range(1, maxiter + 1):
        descent.step()
        if callback is not None:
            callback(start + scale * descent.correction)
        if callback is not None or step in (next_look, maxiter):
            next_look += min(step // 2 + 4, _MAX_BLIND_STEPS)
            if (reached := descent.square()) <= limit or not isfinite(reached):
                return start + scale * descent.correction, 0 if isfinite(reached) else step
    return start + scale * descent.correction, maxiter


def _gmres_cycle(multiply: Product, basis: Array, looks: list[int], reduction: float) -> tuple[Array, list[float]]:
    """The best correction for a unit residual in `basis[0]`, and what was left of that residual after each step.

    It waits for the device after each number of steps in `looks`, which ends with the whole cycle's.
    """
    hessenberg = zeros((looks[-1] + 1, looks[-1]), dtype=basis.dtype, device=basis.device)
    for start, stop in pairwise([0, *looks]):
        for step in range(start, stop):
            column = extend_basis(basis, step + 1, multiply(basis[step]))
            hessenberg[: step + 1, step], hessenberg[step + 1, step] = column
        weights, residuals = _least_residual(hessenberg[: stop + 1, :stop], reduction)
        if len(residuals) < stop or residuals[-1] <= reduction:
            break
    return weights @ basis[: weights.size], residuals


def _least_residual(hessenberg: Array, reduction: float) -> tuple[Array, list[float]]:
    """The weights of the fewest basis vectors that reach `reduction`, and the residual with each number of them."""
    steps = hessenberg.shape[1]
    rotation, triangle = qr(hessenberg, mode="complete")
    rotated = conjugated(rotation[0])
    tails = sqrt(flip(cumulative_sum(flip(abs(rotated[1:]) ** 2))))
    residuals, pivots = stack([tails, abs(triangle.diagonal()) / vector_norm(hessenberg, axis=0)]).tolist()
    used = 0
    # Steps past convergence are dropped, and so are those past the end of the Krylov space.
    while used < steps and pivots[used] > epsilon(hessenberg.dtype) and (not used or residuals[used - 1] > reduction):
        used += 1
    return solve(triangle[:used, :used], rotated[:used]), residuals[:used]


def gmres(
    A: Any,
    b: Array,
    x0: Array | str | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    callback_type: str | None = None,
) -> tuple[Array, int]:
    """Solves `A @ x = b` for any square `A`, by GMRES with a restart every `restart` steps, 20 by default.

    Returns `x`, and 0 if the residual fell to `max(rtol * norm(b), atol)`, or else `maxiter`, which counts restarts.
    After each cycle, `callback` gets `x` if `callback_type` is "x", or else each step's relative residual.
    """
    if callback is not None and callback_type is None:
        message = "gmres was called without specifying `callback_type`, so `maxiter` counts steps and not restarts"
        warnings.warn(message, DeprecationWarning, stacklevel=2)
    if callback_type not in (None, "x", "pr_norm", "legacy"):
        raise ValueError(f"Unknown callback_type: {callback_type!r}")
    if restart is not None and restart < 1:
        raise ValueError(f"restart must be positive, not {restart}")
    multiply, precondition, b, x, goal = _square_system("gmres", A, b, x0, M, rtol, atol)
    maxiter = left = 10 * b.size if maxiter is None else maxiter
    restart = min(20 if restart is None else restart, b.size)
    counts_steps = callback is not None and callback_type in (None, "legacy")
    basis = empty((restart + 1, b.size), dtype=b.dtype, device=b.device)
    margin = 1.0
    while True:
        residual = b - multiply(x)
        size, side = stack([vector_norm(residual), vector_norm(b)]).tolist()
        if size <= goal or left <= 0:
            return x, 0 if size <= goal else maxiter
        guided = precondition(residual)
        if not 0 < (guided_size := size if M is None else float(vector_norm(guided))) < inf:
            return x, maxiter
        basis[0], reduction = guided / guided_size, margin * goal / size
        steps = min(restart, left) if counts_steps else restart
        # A good preconditioner may finish in the first few steps.
        looks = [each for each in (1, 4) if each < steps and M is not None and left == maxiter] + [steps]
        correction, residuals = _gmres_cycle(lambda vector: precondition(multiply(vector)), basis, looks, reduction)
        if not residuals:
            return x, maxiter
        x = x + guided_size * correction
        left -= len(residuals) if counts_steps else 1
        # The preconditioned residual may reach its goal before the true one does.
        margin = margin / 4 if residuals[-1] <= reduction else 1.0
        if callback is not None:
            for report in [x] if callback_type == "x" else np.multiply(residuals, guided_size / side):
                callback(report)
