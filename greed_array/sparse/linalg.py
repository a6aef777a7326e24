"""Iterative solvers, as in `scipy.sparse.linalg`. They take sparse arrays, dense ones and linear operators."""

from .._core.publishing import publish as _publish
from .._extensions.sparse.eigenvalues import ArpackNoConvergence, eigsh
from .._extensions.sparse.least_squares import lsqr
from .._extensions.sparse.operators import LinearOperator, aslinearoperator
from .._extensions.sparse.solvers import cg, gmres

__all__ = ["ArpackNoConvergence", "LinearOperator", "aslinearoperator", "cg", "eigsh", "gmres", "lsqr"]

_publish(globals())
