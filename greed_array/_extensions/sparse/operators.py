"""Linear operators: all that the iterative solvers ask of a matrix."""

from collections.abc import Callable
from functools import cache
from typing import Any

from ..._array.array import Array
from ..._core import dtypes
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._standard.elementwise import conj
from ..._standard.manipulation import reshape, stack
from .base import Sparse
from .formats import csr_array
from .reading import checked_shape, is_scipys, on_device

Product = Callable[[Array], Any]


class LinearOperator:
    """A matrix known by its products: `matvec(x)` is `A @ x`, and `rmatvec(x)` is `A.conj().T @ x`.

    Without a `dtype`, a solver works in that of its right-hand side.
    """

    __array_ufunc__ = None

    def __init__(
        self,
        shape: tuple[int, int],
        matvec: Product,
        rmatvec: Product | None = None,
        matmat: Product | None = None,
        dtype: DType | None = None,
    ) -> None:
        self.shape = checked_shape(shape)
        if len(self.shape) != 2:
            raise ValueError(f"invalid shape {self.shape} (must be 2-d)")
        self.dtype = None if dtype is None else dtypes.canonical(dtype)
        self._matvec, self._rmatvec, self._matmat = matvec, rmatvec, matmat
        self._device: Device | None = None

    def _applied(self, product: Product, x: Any, height: int, width: int) -> Array:
        vector = on_device(x, self._device)
        if vector.shape not in ((width,), (width, 1)):
            raise ValueError(f"dimension mismatch: an operand of shape {vector.shape} where ({width},) is needed")
        result, shape = on_device(product(vector), vector.device), (height, *vector.shape[1:])
        return result if result.shape == shape else reshape(result, shape)

    def matvec(self, x: Array) -> Array:
        """The product with a vector."""
        return self._applied(self._matvec, x, *self.shape)

    def rmatvec(self, x: Array) -> Array:
        """The product of the conjugate transpose with a vector."""
        if self._rmatvec is None:
            raise NotImplementedError("rmatvec is not defined")
        return self._applied(self._rmatvec, x, *self.shape[::-1])

    def matmat(self, X: Array) -> Array:
        """The product with a matrix."""
        matrix = on_device(X, self._device)
        if self._matmat is not None:
            return on_device(self._matmat(matrix), matrix.device)
        return stack([self.matvec(column) for column in matrix.T], axis=1)

    def __matmul__(self, x: Any) -> Array:
        operand = on_device(x, self._device)
        return self.matvec(operand) if operand.ndim == 1 else self.matmat(operand)


def operator_on(A: Any, device: Device | None) -> LinearOperator:
    """`A` as an operator. A matrix from the host goes to `device`."""
    if isinstance(A, LinearOperator):
        return A
    if hasattr(A, "matvec") and hasattr(A, "shape"):
        # An operator of SciPy's, or one like it, computes on the host.
        return LinearOperator(
            A.shape,
            lambda x: A.matvec(x.to_numpy()),
            lambda x: A.rmatvec(x.to_numpy()),
            dtype=getattr(A, "dtype", None),
        )
    matrix: Any = (
        A if isinstance(A, Sparse | Array) else csr_array(A, device=device) if is_scipys(A) else on_device(A, device)
    )
    if matrix.ndim != 2:
        raise ValueError(f"a matrix must have two dimensions, not the shape {matrix.shape}")
    is_sparse = isinstance(matrix, Sparse)
    forward = matrix.tocsr() if is_sparse else matrix

    @cache
    def adjoint() -> Any:
        return (
            matrix.T.tocsr().conj(copy=False) if is_sparse else conj(matrix).T if matrix.dtype.kind == "c" else matrix.T
        )

    result = LinearOperator(matrix.shape, forward.__matmul__, lambda x: adjoint() @ x, forward.__matmul__, matrix.dtype)
    result._device = matrix.device
    return result


def aslinearoperator(A: Any) -> LinearOperator:
    """A sparse or dense matrix, or anything with `shape` and `matvec`, as a `LinearOperator`."""
    return operator_on(A, None)
