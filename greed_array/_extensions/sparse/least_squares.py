"""LSQR (Paige and Saunders, 1982)."""

from collections.abc import Iterator
from math import hypot, inf, isfinite, sqrt
from typing import Any

from ..._array.array import Array
from ..._core.errors import UnsupportedError
from ..._standard.creation import zeros
from ..._standard.manipulation import stack
from ..._standard.searching import where
from ..linalg.norms import vector_norm
from .krylov import epsilon, system
from .operators import LinearOperator

# The most steps between two waits for the device. Each holds one vector until then.
_MAX_BATCH = 16


def _unit(vector: Array) -> tuple[Array, Array]:
    length = vector_norm(vector)
    return vector / where(length == 0, 1, length), length


def _bidiagonalised(operator: LinearOperator, residual: Array) -> Iterator[tuple[float, float, Array]]:
    """Golub and Kahan's beta, alpha and v, step by step. No step needs a number on the host, so batches run ahead."""
    u, beta = _unit(residual)
    v, alpha = _unit(operator.rmatvec(u))
    batch, size = [(beta, alpha, v)], 1
    while True:
        numbers = stack([number for each in batch for number in each[:2]]).tolist()
        yield from zip(numbers[::2], numbers[1::2], [each[2] for each in batch])
        batch, size = [], min(2 * size, _MAX_BATCH)
        for _ in range(size):
            u, beta = _unit(operator.matvec(v) - alpha * u)
            v, alpha = _unit(operator.rmatvec(u) - beta * v)
            batch.append((beta, alpha, v))


def lsqr(
    A: Any,
    b: Array,
    damp: float = 0.0,
    atol: float = 1e-6,
    btol: float = 1e-6,
    conlim: float = 1e8,
    iter_lim: int | None = None,
    show: bool = False,
    calc_var: bool = False,
    x0: Array | None = None,
) -> tuple[Array, int, int, float, float, float, float, float, float, Array]:
    """Minimises `norm(A @ x - b) ** 2 + damp ** 2 * norm(x - x0) ** 2`, for an `A` of any shape.

    Returns SciPy's `x, istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm, var`.
    """
    if show:
        raise UnsupportedError("lsqr does not support show=True; its result holds the same figures")
    operator, b, x = system(A, b, x0)
    iter_lim = 2 * x.size if iter_lim is None else iter_lim
    variances = zeros(x.size, dtype=x.real.dtype, device=x.device)
    eps, side = epsilon(x.dtype), float(vector_norm(b))
    steps = _bidiagonalised(operator, b if x0 is None else b - operator.matvec(x))
    beta, alpha, direction = next(steps)
    # The names of the rotations' entries are the paper's.
    rho_bar, phi_bar, cosine2, sine2, z = alpha, beta, -1.0, 0.0, 0.0
    r1norm = r2norm = beta
    arnorm, direction_square = alpha * beta, 1.0
    anorm = acond = xnorm = inverse_square = x_square = damped_square = 0.0
    istop = itn = 0
    while arnorm and not istop and itn < iter_lim:
        itn += 1
        beta, next_alpha, v = next(steps)
        anorm, alpha = hypot(anorm, alpha, beta, damp), next_alpha
        if damp:
            merged = hypot(rho_bar, damp)
            damped_square += (damp / merged * phi_bar) ** 2
            rho_bar, phi_bar = merged, rho_bar / merged * phi_bar
        rho = hypot(rho_bar, beta)
        cosine, sine = rho_bar / rho, beta / rho
        theta, rho_bar, phi, phi_bar = sine * alpha, -cosine * alpha, cosine * phi_bar, sine * phi_bar

        x += (phi / rho) * direction
        if calc_var:
            variances += abs(direction / rho) ** 2
        direction = v - (theta / rho) * direction
        # Each v is a unit vector, and orthogonal to the direction before it.
        inverse_square += direction_square / rho / rho
        direction_square = 1 + (theta / rho) ** 2 * direction_square

        gamma_bar, rest = -cosine2 * rho, phi - sine2 * rho * z
        xnorm, gamma = hypot(sqrt(x_square), rest / gamma_bar), hypot(gamma_bar, theta)
        cosine2, sine2, z = gamma_bar / gamma, theta / gamma, rest / gamma
        x_square += z * z
        acond, arnorm = anorm * sqrt(inverse_square), alpha * abs(sine * phi)
        r2norm = hypot(phi_bar, sqrt(damped_square))
        r1_square = r2norm * r2norm - damp * damp * x_square
        r1norm = r2norm if not damp else sqrt(r1_square) if r1_square >= 0 else -sqrt(-r1_square)
        reasons = (
            r2norm <= btol * side + atol * anorm * xnorm,
            arnorm <= atol * anorm * r2norm,
            acond >= (conlim if conlim > 0 else inf),
            r2norm <= eps / 2 * (side + anorm * xnorm),
            arnorm <= eps / 2 * anorm * r2norm,
            acond >= 2 / eps,
            itn >= iter_lim or not isfinite(r2norm),
        )
        istop = reasons.index(True) + 1 if any(reasons) else 0
    return x, istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm, variances
