"""The operators of sparse arrays."""

import operator
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ..._array.arguments import as_arrays
from ..._array.array import Array
from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.errors import UnsupportedError
from ..._standard import elementwise
from ..._standard.creation import ones_like, zeros
from ..._standard.data_types import astype
from ..._standard.manipulation import broadcast_to
from .base import CLASSES, Sparse, made
from .entries import Entries, added, times_dense, times_sparse, together, triplets
from .reading import checked_shape, is_scipys
from .structure import positions


def _is_scalar(operand: Any) -> bool:
    return not getattr(operand, "ndim", 0)


def _on_values(function: Callable[[Array], Array], summary: str) -> Callable[[Any], Any]:
    def method(self: Sparse) -> Any:
        distinct = self._distinct()
        return self._like(distinct.holding(function(distinct.data)))

    method.__doc__ = summary
    return method


def _comparison(compare: Callable[[Any, Any], Any]) -> Any:
    return lambda self, other: self._compared(other, compare)


class Arithmetic(Sparse):
    def _operand(self, other: Any) -> Any:
        """A Python number, a dense array or a sparse one."""
        if isinstance(other, Array | Sparse) or type(other) in dtypes.NUMBER_TYPES:
            return other
        if is_scipys(other):
            return CLASSES["csr", False](other, device=self.device)
        return as_arrays(self.data, other)[1]

    def _compressed(self, entries: Entries) -> Any:
        """The result of two sparse operands, in SciPy's choice of format."""
        return self._like(entries, "csc" if self.format == "csc" else "csr")

    def _check_shapes(self, other: Sparse) -> None:
        if other.shape != self.shape:
            raise ValueError(f"inconsistent shapes {self.shape} and {other.shape}")

    def __neg__(self) -> Self:
        return self._holding(-self.data)

    __abs__ = _on_values(abs, "The absolute values.")
    sqrt = _on_values(elementwise.sqrt, "The square roots.")
    sign = _on_values(elementwise.sign, "The signs.")
    log1p = _on_values(elementwise.log1p, "`log(1 + x)` of each element.")
    expm1 = _on_values(elementwise.expm1, "`exp(x) - 1` of each element.")

    def conjugate(self, copy: bool = True) -> Self:
        """The complex conjugate."""
        return self._holding(elementwise.conj(self.data)) if self.dtype.kind == "c" else self.copy() if copy else self

    conj = conjugate

    @property
    def real(self) -> Self:
        return self._holding(self.data.real.copy())

    @property
    def imag(self) -> Self:
        return self._holding(self.data.imag.copy())

    def power(self, n: complex, dtype: DType | None = None) -> Self:
        """Each element to the power `n`."""
        if not _is_scalar(n := self._operand(n)) or n == 0:
            raise NotImplementedError("power takes a scalar exponent that is not 0, which would make the array dense")
        distinct = self._distinct()
        return self._like(distinct.holding((distinct.data if dtype is None else astype(distinct.data, dtype)) ** n))

    def __add__(self, other: Any) -> Any:
        if isinstance(other := self._operand(other), Sparse):
            self._check_shapes(other)
            return self._compressed(added(self._entries, other._entries))
        if not _is_scalar(other):
            return self.toarray() + broadcast_to(other, self.shape)
        if other != 0:
            raise NotImplementedError("adding a nonzero scalar to a sparse array is not supported")
        return self.copy()

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other := self._operand(other), Sparse | Array):
            other = other.astype(dtypes.promote(self.dtype, other.dtype), copy=False)
            if isinstance(other, Sparse) and other.dtype is dtypes.bool_:
                # As in SciPy, two masks subtract to where they differ.
                return self != other
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        other = self._operand(other)
        return -self.astype(dtypes.promote(self.dtype, getattr(other, "dtype", self.dtype)), copy=False) + other

    def _scaled(self, other: Any, combine: Callable[[Any, Any], Any]) -> Any:
        """The stored values combined with a scalar, or with the elements of a dense array at their places."""
        if _is_scalar(other):
            return self._holding(combine(self.data, other))
        shape = layout.broadcast_shapes(other.shape, self.shape)
        entries = self._broadcast(shape)
        factors = broadcast_to(other, entries.shape)[entries.coordinates()]
        return made(entries.holding(combine(entries.data, factors)), "coo", self._is_matrix, len(shape))

    def _broadcast(self, shape: tuple[int, ...]) -> Entries:
        entries, (height, width) = self._entries, (1, *checked_shape(shape))[-2:]
        if entries.shape[0] != height:
            entries = entries.rows_at(zeros(height, dtype=dtypes.int32, device=self.device))
        if entries.shape[1] != width:
            entries = entries.T.rows_at(zeros(width, dtype=dtypes.int32, device=self.device)).T
        return entries

    def multiply(self, other: Any) -> Any:
        """The elementwise product with a scalar, a dense array or a sparse one. The shapes broadcast."""
        if not isinstance(other := self._operand(other), Arithmetic):
            return self._scaled(other, operator.mul)
        shape = layout.broadcast_shapes(other.shape, self.shape)
        distinct = self._broadcast(shape).canonical()
        factors = other._broadcast(shape).values_at(*distinct.coordinates())
        products = distinct.holding(distinct.data * factors).without_zeros()
        return made(products, "csc" if self.format == "csc" else "csr", self._is_matrix, len(shape))

    def __mul__(self, other: Any) -> Any:
        other = self._operand(other)
        return self @ other if self._is_matrix and not _is_scalar(other) else self.multiply(other)

    def __rmul__(self, other: Any) -> Any:
        other = self._operand(other)
        return self.__rmatmul__(other) if self._is_matrix and not _is_scalar(other) else self.multiply(other)

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other := self._operand(other), Sparse):
            self._check_shapes(other)
            return self.toarray() / other.toarray()
        return self._scaled(other, operator.truediv)

    def __imul__(self, other: Any) -> Any:
        if not _is_scalar(other := self._operand(other)):
            return NotImplemented
        self.data *= other
        return self

    def __itruediv__(self, other: Any) -> Any:
        if not _is_scalar(other := self._operand(other)):
            return NotImplemented
        self.data /= other
        return self

    def _compared(self, other: Any, compare: Callable[[Any, Any], Any]) -> Any:
        if isinstance(other := self._operand(other), Sparse):
            self._check_shapes(other)
        elif not _is_scalar(other):
            return compare(self.toarray(), other)
        if compare(0, 0 if isinstance(other, Sparse) else other):
            raise UnsupportedError(
                "this comparison is true of 0, so its result is dense; use its opposite, or toarray()"
            )
        places = self._distinct()
        if isinstance(other, Sparse):
            places = together([(each.data, *each.coordinates()) for each in (places, other._entries)], places.shape)
            places = places.canonical()
            values, other = (each._entries.values_at(*places.coordinates()) for each in (self, other))
        else:
            values = places.data
        return self._compressed(places.holding(compare(values, other)).without_zeros())

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __matmul__(self, other: Any) -> Any:
        if _is_scalar(other := self._operand(other)):
            raise ValueError("Scalar operands are not allowed, use '*' instead")
        if other.ndim > 2:
            raise UnsupportedError(f"a sparse array multiplies a vector or a matrix, not the shape {other.shape}")
        if other.shape[0] != self.shape[-1]:
            raise ValueError(f"matmul: dimension mismatch between the shapes {self.shape} and {other.shape}")
        if not isinstance(other, Sparse):
            product = times_dense(self._entries, other)
            return product[0] if self._ndim == 1 else product
        if other.ndim == 2:
            return self._compressed(times_sparse(self._entries, other._entries))
        product = self @ other.toarray()
        return type(other)(product) if product.ndim else product

    def __rmatmul__(self, other: Any) -> Any:
        other = self._operand(other)
        if isinstance(other, Sparse):
            return other @ self
        return (self.T @ getattr(other, "T", other)).T

    def dot(self, other: Any) -> Any:
        """The matrix product, or the product with a scalar."""
        other = self._operand(other)
        return self * other if _is_scalar(other) else self @ other

    def __pow__(self, exponent: Any) -> Any:
        if not self._is_matrix:
            return self.power(exponent)
        if self.shape[0] != self.shape[1]:
            raise TypeError("sparse matrix is not square")
        if not isinstance(exponent, int | np.integer) or exponent < 0:
            raise ValueError("exponent must be an integer that is not negative")
        if exponent == 0:
            steps = positions(self.shape[0], self.data)
            return self._like(triplets(ones_like(steps, dtype=self.dtype), steps, steps.copy(), self._entries.shape))
        if exponent == 1:
            return self.copy()
        half = self ** (exponent // 2)
        return half @ half @ self if exponent % 2 else half @ half
