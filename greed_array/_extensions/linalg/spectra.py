"""Eigenvalues, singular values, and what follows from them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ..._array.array import Array, wrap
from ..._core import dtypes, layout, memory
from ..._core.counters import tally
from ..._core.elementwise import apply, as_dtype, convert
from ..._core.ops import OPS
from ..._core.values import HostArray, Value, View
from ..._ops import products
from ..._ops.conversion import value_of, values_of
from ..._ops.reducing import reduced
from .operands import adjoint, executor_for, floating, matrices_of


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def eigh(x: Array, /) -> EighResult:
    """Ascending eigenvalues, and eigenvectors as columns, of the Hermitian matrix with `x`'s lower triangle."""
    matrices = matrices_of(value_of(x), "eigh", square=True)
    values, vectors = executor_for(matrices).eigh(matrices, True)
    assert vectors is not None
    return EighResult(wrap(values), wrap(vectors))


def eigvalsh(x: Array, /) -> Array:
    """The eigenvalues of `eigh`."""
    matrices = matrices_of(value_of(x), "eigvalsh", square=True)
    return wrap(executor_for(matrices).eigh(matrices, False)[0])


def _from_lapack(matrices: Value, result: HostArray) -> Array:
    return wrap(memory.from_host(matrices.device, result, dtypes.complex_of(matrices.dtype)))


def eig(x: Array, /) -> EigResult:
    """Eigenvalues, and eigenvectors as columns. Computed on the host and, unlike in NumPy, always complex."""
    matrices = matrices_of(value_of(x), "eig", square=True)
    tally.host_ops += 1
    with np.errstate(all="ignore"):
        return EigResult(*(_from_lapack(matrices, part) for part in np.linalg.eig(memory.to_host(matrices))))


def eigvals(x: Array, /) -> Array:
    """The eigenvalues of `eig`, also computed on the host."""
    matrices = matrices_of(value_of(x), "eigvals", square=True)
    tally.host_ops += 1
    with np.errstate(all="ignore"):
        return _from_lapack(matrices, np.linalg.eigvals(memory.to_host(matrices)))


def _decomposed(matrices: Value, full: bool = False) -> tuple[View, View, View]:
    u, s, vh = executor_for(matrices).svd(matrices, True, full)
    assert u is not None and vh is not None
    return u, s, vh


def singular_values(matrices: Value) -> View:
    return executor_for(matrices).svd(matrices, False, False)[1]


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    """U, descending singular values and Vh. U and Vh are square if `full_matrices`."""
    return SVDResult(*map(wrap, _decomposed(matrices_of(value_of(x), "svd"), bool(full_matrices))))


def svdvals(x: Array, /) -> Array:
    """The singular values, descending."""
    return wrap(singular_values(matrices_of(value_of(x), "svdvals")))


def _tolerance(matrices: Value, rtol: Any, operation: str) -> Value | float:
    """`rtol` as an operand beside the singular values."""
    if rtol is None:
        return max(matrices.shape[-2:]) * float(np.finfo(matrices.dtype).eps)
    if isinstance(rtol, int | float):
        return float(rtol)
    value = value_of(rtol, matrices.device)
    if value.dtype.kind == "c":
        raise TypeError(f"{operation}: the tolerance must be real, not {value.dtype}")
    layout.broadcast_shapes(matrices.shape[:-2], value.shape)
    return memory.stored(as_dtype(value, dtypes.real_of(matrices.dtype)))[..., None]


def _significant(values: View, tolerance: Value | float) -> Value:
    return apply(OPS["greater"], values, apply(OPS["multiply"], values[..., :1], tolerance))


def _divided_rows(rows: Value, values: View, kept: Value) -> Value:
    """Each row over its singular value, or zero where that is not `kept`."""
    quotients = apply(OPS["divide"], rows, values[..., None])
    return apply(OPS["where"], memory.stored(kept)[..., None], quotients, 0.0)


def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """How many singular values exceed `rtol` times the largest. The default is `max(M, N) * eps`."""
    matrices = matrices_of(value_of(x), "matrix_rank")
    tolerance = _tolerance(matrices, rtol, "matrix_rank")
    return wrap(reduced("sum", convert(_significant(singular_values(matrices), tolerance), dtypes.int64), -1, False))


def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The pseudo-inverse, over the singular values that `matrix_rank` counts. NumPy's default `rtol` is 1e-15."""
    matrices = matrices_of(value_of(x), "pinv")
    tolerance = _tolerance(matrices, rtol, "pinv")
    u, s, vh = _decomposed(matrices)
    return wrap(products.matmul(adjoint(_divided_rows(vh, s, _significant(s, tolerance))), adjoint(u)))


def lstsq(a: Array, b: Array, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The least-squares solution of least norm, the squared residuals, and the rank and singular values of `a`.

    As in NumPy, the residuals are empty unless `a` is tall and of full rank. Singular values up to `rcond` times the
    largest count as zero. The default is `max(M, N) * eps` in double precision and `(min(M, N) + 8) * eps` in single.
    """
    matrix, sides = map(floating, values_of(a, b))
    if len(matrix.shape) != 2 or len(sides.shape) not in (1, 2) or matrix.shape[0] != sides.shape[0]:
        raise LinAlgError(
            f"lstsq needs a matrix, and a vector or matrix with as many rows, but got {matrix.shape} and {sides.shape}"
        )
    rows, columns = matrix.shape
    limits = np.finfo(matrix.dtype)
    if rcond is None:
        # In single precision, max(M, N) * eps would drop much of a tall matrix's spectrum.
        rcond = float(limits.eps) * (max(rows, columns) if limits.bits == 64 else min(rows, columns) + 8)
    tolerance = _tolerance(
        matrix, float(limits.eps) if isinstance(rcond, int | float) and rcond < 0 else rcond, "lstsq"
    )

    targets = memory.stored(sides)[:, None] if len(sides.shape) == 1 else sides
    u, s, vh = _decomposed(matrix)
    kept = memory.stored(_significant(s, tolerance))
    solution = products.matmul(adjoint(vh), _divided_rows(products.matmul(adjoint(u), targets), s, kept))
    rank = reduced("sum", convert(kept, dtypes.int32), 0, False)
    if rows > columns and memory.to_host(rank) == columns:
        misses = apply(OPS["abs"], apply(OPS["subtract"], targets, products.matmul(matrix, solution)))
        residuals = reduced("sum", apply(OPS["square"], misses), 0, False)
    else:
        residuals = memory.empty(matrix.device, (0,), s.dtype)
    return wrap(solution[:, 0] if len(sides.shape) == 1 else solution), wrap(residuals), wrap(rank), wrap(s)
