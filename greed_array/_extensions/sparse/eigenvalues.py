"""A few eigenpairs of a Hermitian operator, by Lanczos's method with thick restarts (Wu and Simon, 2000)."""

import operator
from collections.abc import Callable
from typing import Any

from ..._array.array import Array
from ..._core import dtypes
from ..._core.errors import UnsupportedError
from ..._standard.creation import asarray, zeros
from ..._standard.data_types import astype
from ..._standard.indexing import take
from ..._standard.manipulation import stack
from ..linalg.norms import vector_norm
from ..linalg.spectra import eigh
from ..random.generator import Generator, default_rng
from .krylov import epsilon, extend_basis, vector_for
from .operators import LinearOperator, operator_on

# For each `which`, a key that sorts the wanted first, from an eigenvalue, its rank from below, and their number.
_PREFERENCES: dict[str, Callable[[float, int, int], float]] = {
    "LM": lambda value, rank, count: -abs(value),
    "SM": lambda value, rank, count: abs(value),
    "LA": lambda value, rank, count: -rank,
    "SA": lambda value, rank, count: rank,
    "BE": lambda value, rank, count: min(rank + 0.5, count - 1 - rank),
}


class ArpackNoConvergence(RuntimeError):
    """`eigsh` ran out of restarts. `eigenvalues` and `eigenvectors` hold the pairs that had converged."""

    def __init__(self, msg: str, eigenvalues: Array | None = None, eigenvectors: Array | None = None) -> None:
        super().__init__(msg)
        self.eigenvalues, self.eigenvectors = eigenvalues, eigenvectors


def _fill(matrix: LinearOperator, basis: Array, projected: Array, start: int, rng: Generator) -> Array:
    """Extends the basis from row `start`, with the lower triangle of the operator in it. Returns the last coupling."""
    size = projected.shape[0]
    while True:
        couplings = []
        for step in range(start, size):
            components, coupling = extend_basis(basis, step + 1, matrix.matvec(basis[step]))
            projected[step, : step + 1] = components.real
            couplings.append(coupling)
        if 0 not in (lengths := stack(couplings).tolist()[:-1]):
            return couplings[-1]
        # The space closed on itself there, so it goes on from a random vector.
        start += lengths.index(0) + 1
        extend_basis(basis, start, _random(rng, basis))


def _random(rng: Generator, basis: Array) -> Array:
    return astype(rng.uniform(-1, 1, basis.shape[1], basis.real.dtype), basis.dtype, copy=False)


def eigsh(
    A: Any,
    k: int = 6,
    M: Any = None,
    sigma: float | None = None,
    which: str = "LM",
    v0: Array | None = None,
    ncv: int | None = None,
    maxiter: int | None = None,
    tol: float = 0,
    return_eigenvectors: bool = True,
    Minv: Any = None,
    OPinv: Any = None,
    mode: str = "normal",
    rng: Any = None,
) -> Any:
    """`k` eigenvalues of a symmetric or Hermitian `A` in ascending order, and their eigenvectors as columns.

    `which` picks those of the largest or smallest magnitude ("LM", "SM"), the greatest or least ("LA", "SA"), or half
    from each end ("BE"). Without `v0` or `rng` the start is the same on every run. `M` and `sigma` are not supported.
    """
    for name, given in {"M": M, "sigma": sigma, "Minv": Minv, "OPinv": OPinv, "mode": mode != "normal" or None}.items():
        if given is not None:
            raise UnsupportedError(f"eigsh does not support {name}: it solves only the standard problem, with no shift")
    if (preference := _PREFERENCES.get(str(which).upper())) is None:
        raise ValueError(f"which must be one of {' '.join(_PREFERENCES)}, not {which!r}")
    matrix = operator_on(A, v0.device if isinstance(v0, Array) else None)
    n, k = matrix.shape[0], operator.index(k)
    if matrix.shape[1] != n:
        raise ValueError(f"expected square matrix (shape={matrix.shape})")
    if not 0 < k < n:
        raise (ValueError if k <= 0 else TypeError)(f"k must be from 1 to {n - 1}, not {k}; for all, use linalg.eigh")
    size, maxiter = min(max(2 * k + 1, 20) if ncv is None else ncv, n), 10 * n if maxiter is None else maxiter
    if size <= k or maxiter <= 0:
        raise ValueError(f"ncv must be k<ncv<=n and maxiter must be positive, but ncv={ncv} and maxiter={maxiter}")

    first = None if v0 is None else vector_for("v0", v0, n, matrix)
    dtype = dtypes.floating(matrix.dtype or (dtypes.bool_ if first is None else first.dtype))
    basis = zeros((size + 1, n), dtype=dtype, device=matrix._device if first is None else first.device)
    rng = default_rng(0 if rng is None else rng, device=basis.device)
    first = _random(rng, basis) if first is None else first
    if not (length := float(vector_norm(first))):
        raise ValueError("v0 must not be zero")
    basis[0] = first / length
    projected, kept = zeros((size, size), dtype=basis.real.dtype, device=basis.device), 0

    for restart in range(1, maxiter + 1):
        coupling = _fill(matrix, basis, projected, kept, rng)
        values, vectors = eigh(projected)
        numbers, errors = stack([values, abs(coupling * vectors[-1])]).tolist()
        ranked = sorted(range(size), key=lambda rank: preference(numbers[rank], rank, size))
        floor = epsilon(dtype) * max(map(abs, numbers))
        settled = sorted(rank for rank in ranked[:k] if errors[rank] <= max(tol * abs(numbers[rank]), floor))
        is_last = len(settled) == k or restart == maxiter or floor != floor
        # Keeping some unwanted pairs too makes the wanted ones converge sooner.
        chosen = asarray(settled if is_last else ranked[: k + (size - k) // 2], dtype=dtypes.int64, device=basis.device)
        values, rows = take(values, chosen), take(vectors, chosen, axis=1).T @ basis[:size]
        if is_last:
            break
        kept = chosen.size
        basis[:kept], basis[kept], projected[...] = rows, basis[size], 0
        projected.reshape(-1)[: kept * (size + 1) : size + 1] = values
    if len(settled) < k:
        message = f"No convergence ({restart} iterations, {len(settled)}/{k} eigenvectors converged)"
        raise ArpackNoConvergence(message, values, rows.T)
    return (values, rows.T) if return_eigenvectors else values
