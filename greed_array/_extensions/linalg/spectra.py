"""Eigenvalues, singular values, and what follows from them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ..._array.arguments import as_array
from ..._array.array import Array, wrap
from ..._core import dtypes, layout, memory
from ..._core.counters import tally
from ..._core.elementwise import apply, as_dtype, convert, ramp
from ..._core.ops import OPS
from ..._core.values import HostArray, Value, View
from ..._ops import products
from ..._ops.conversion import value_for, value_of, values_of
from ..._ops.reducing import reduced
from ..._standard.searching import where
from .operands import VALUES_EFFORT, VECTORS_EFFORT, adjoint, executor_for, floating, matrices_of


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


def _by_lower_triangle(a: Any, triangle: str, operation: str) -> Value:
    """Matrices whose lower triangles describe what that `triangle` of `a`, "L" or "U", does."""
    if not isinstance(triangle, str) or triangle.upper() not in ("L", "U"):
        raise ValueError(f"{operation}: UPLO must be 'L' or 'U', not {triangle!r}")
    matrices = matrices_of(value_of(a), operation, square=True)
    return matrices if triangle.upper() == "L" else adjoint(matrices)


def eigh(a: Any, UPLO: str = "L") -> EighResult:
    """Ascending eigenvalues, and eigenvectors as columns, of the Hermitian matrix with one triangle of `a`."""
    matrices = _by_lower_triangle(a, UPLO, "eigh")
    values, vectors = executor_for(matrices, effort=VECTORS_EFFORT).eigh(matrices, True)
    assert vectors is not None
    return EighResult(wrap(values), wrap(vectors))


def eigvalsh(a: Any, UPLO: str = "L") -> Array:
    """The eigenvalues of `eigh`."""
    matrices = _by_lower_triangle(a, UPLO, "eigvalsh")
    return wrap(executor_for(matrices, effort=VALUES_EFFORT).eigh(matrices, False)[0])


def _from_lapack(matrices: Value, result: HostArray) -> Array:
    return wrap(memory.from_host(matrices.device, result, dtypes.complex_of(matrices.dtype)))


def eig(a: Any) -> EigResult:
    """Eigenvalues, and eigenvectors as columns. Computed on the host and, unlike in NumPy, always complex."""
    matrices = matrices_of(value_of(a), "eig", square=True)
    tally.host_ops += 1
    with np.errstate(all="ignore"):
        return EigResult(*(_from_lapack(matrices, part) for part in np.linalg.eig(memory.to_host(matrices))))


def eigvals(a: Any) -> Array:
    """The eigenvalues of `eig`, also computed on the host."""
    matrices = matrices_of(value_of(a), "eigvals", square=True)
    tally.host_ops += 1
    with np.errstate(all="ignore"):
        return _from_lapack(matrices, np.linalg.eigvals(memory.to_host(matrices)))


def _decomposed(matrices: Value, full: bool = False) -> tuple[View, View, View]:
    u, s, vh = executor_for(matrices, effort=VECTORS_EFFORT).svd(matrices, True, full)
    assert u is not None and vh is not None
    return u, s, vh


def singular_values(matrices: Value) -> View:
    return executor_for(matrices, effort=VALUES_EFFORT).svd(matrices, False, False)[1]


def _general(a: Any, hermitian: bool, operation: str) -> Value:
    """The matrices of `a`. NumPy reads only the lower triangles of those that are said to be `hermitian`."""
    matrices = matrices_of(value_of(a), operation, square=hermitian)
    if not hermitian:
        return matrices
    below = wrap(ramp(matrices.device, matrices.shape[-2:], (1, -1)))
    x = wrap(matrices)
    return where(below > 0, x, where(below < 0, x.mT.conj(), x.real))._value


def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False) -> Any:
    """U, descending singular values and Vh; or the values alone. U and Vh are square if `full_matrices`."""
    matrices = _general(a, hermitian, "svd")
    if not compute_uv:
        return wrap(singular_values(matrices))
    return SVDResult(*map(wrap, _decomposed(matrices, bool(full_matrices))))


def svdvals(x: Array, /) -> Array:
    """The singular values, descending."""
    return wrap(singular_values(matrices_of(value_of(x), "svdvals")))


def _tolerance(matrices: Value, rtol: Any, operation: str) -> Value | float:
    """`rtol` as an operand beside the singular values."""
    if rtol is None:
        return max(matrices.shape[-2:]) * float(np.finfo(matrices.dtype).eps)
    if isinstance(rtol, int | float):
        return float(rtol)
    value = value_for(rtol, matrices.dtype, matrices.device)
    if value.dtype.kind == "c":
        raise TypeError(f"{operation}: the tolerance must be real, not {value.dtype}")
    layout.broadcast_shapes(matrices.shape[:-2], value.shape)
    return memory.as_view(as_dtype(value, dtypes.real_of(matrices.dtype)))[..., None]


def _significant(values: View, tolerance: Value | float) -> Value:
    return apply(OPS["greater"], values, apply(OPS["multiply"], values[..., :1], tolerance))


def _divided_rows(rows: Value, values: View, kept: Value) -> Value:
    """Each row over its singular value, or zero where that is not `kept`."""
    quotients = apply(OPS["divide"], rows, values[..., None])
    return apply(OPS["where"], memory.as_view(kept)[..., None], quotients, 0.0)


def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Array:
    """How many singular values exceed `tol`, or else `rtol` times the largest. The default is `max(M, N) * eps`."""
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank takes only one of `tol` and `rtol`")
    x = as_array(A)
    if x.ndim < 2:
        return x.any().astype(dtypes.int64)
    matrices = _general(x, hermitian, "matrix_rank")
    tolerance = _tolerance(matrices, rtol if tol is None else tol, "matrix_rank")
    values = singular_values(matrices)
    kept = _significant(values, tolerance) if tol is None else apply(OPS["greater"], values, tolerance)
    return wrap(reduced("sum", convert(kept, dtypes.int64), -1, False))


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Array:
    """The pseudo-inverse, over the singular values that `matrix_rank` counts.

    `rcond` is another name for `rtol`. NumPy's default is 1e-15.
    """
    if rcond is not None and rtol is not None:
        raise ValueError("pinv takes only one of `rcond` and `rtol`")
    matrices = _general(a, hermitian, "pinv")
    tolerance = _tolerance(matrices, rtol if rcond is None else rcond, "pinv")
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

    targets = memory.as_view(sides)[:, None] if len(sides.shape) == 1 else sides
    u, s, vh = _decomposed(matrix)
    kept = memory.as_view(_significant(s, tolerance))
    solution = products.matmul(adjoint(vh), _divided_rows(products.matmul(adjoint(u), targets), s, kept))
    rank = reduced("sum", convert(kept, dtypes.int32), 0, False)
    if rows > columns and memory.to_host(rank) == columns:
        misses = apply(OPS["abs"], apply(OPS["subtract"], targets, products.matmul(matrix, solution)))
        residuals = reduced("sum", apply(OPS["square"], misses), 0, False)
    else:
        residuals = memory.empty(matrix.device, (0,), s.dtype)
    return wrap(solution[:, 0] if len(sides.shape) == 1 else solution), wrap(residuals), wrap(rank), wrap(s)
