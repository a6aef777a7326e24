"""The six public classes: three formats, each as an array and as a matrix."""

from typing import Any

from ..._array.array import Array
from ..._standard.creation import ones_like
from ..._standard.indexing import take
from ..._standard.searching import count_nonzero
from ..._standard.sorting import argsort
from .arithmetic import Arithmetic
from .base import CLASSES, Sparse
from .entries import Entries
from .reading import read
from .structure import Structure

__all__ = [
    "coo_array",
    "coo_matrix",
    "csc_array",
    "csc_matrix",
    "csr_array",
    "csr_matrix",
    "issparse",
    "isspmatrix",
    "sparray",
    "spmatrix",
]


class sparray(Arithmetic):
    """The base of the sparse arrays, for which `*` is the elementwise product.

    Each is made from a dense array, another sparse array (SciPy's too), a shape, or `(data, (rows, columns))`.
    CSR and CSC arrays also take `(data, indices, indptr)`. An index out of range raises ValueError.
    """


class spmatrix(Arithmetic):
    """The base of the sparse matrices, SciPy's older interface, for which `*` is the matrix product."""

    _is_matrix = True

    def getnnz(self, axis: int | None = None) -> Array | int:
        """The number of stored entries, in all or along `axis`."""
        return self.nnz if axis is None else self._holding(ones_like(self.data, dtype=int)).sum(axis).ravel()

    def getrow(self, i: int) -> Any:
        """Row `i`, as a CSR matrix of one row."""
        return self[i, :].tocsr()

    def getcol(self, j: int) -> Any:
        """Column `j`, as a matrix of one column."""
        return self[:, j]


def _index_array(place: int, summary: str) -> Any:
    """A property for one of the arrays after the values. A negative place counts from the last coordinate."""

    def own(self: Sparse) -> int:
        if place < -self._ndim:
            raise AttributeError("a sparse array of one dimension has no rows")
        return place if place > 0 else place + 1 + self._ndim

    return property(
        lambda self: self._part(own(self)), lambda self, array: self._replace(own(self), array), doc=summary
    )


class _Compressed(Sparse):
    indices = _index_array(1, "Each entry's column in CSR, or its row in CSC.")
    indptr = _index_array(2, "Where each row's entries start in CSR, or each column's in CSC, and where the last ends.")

    @property
    def has_sorted_indices(self) -> bool:
        """Whether `indices` ascend within each row of CSR, or each column of CSC."""
        keys = self._entries.structure.keys()
        return not int(count_nonzero(keys[1:] < keys[:-1]))

    @has_sorted_indices.setter
    def has_sorted_indices(self, claim: bool) -> None:
        self.has_canonical_format = False

    def sort_indices(self) -> None:
        """Sorts `indices` within each row of CSR, or each column of CSC, in place."""
        old = self._entries.structure
        if not old.is_canonical:
            order = argsort(old.keys())
            structure = Structure(old.extents, old.majors.copy(), take(old.minors, order), is_compressed=True)
            self._entries = Entries(structure, take(self.data, order), self._entries.is_flipped)

    def sorted_indices(self) -> Any:
        """A copy with sorted `indices`."""
        result = self.copy()
        result.sort_indices()
        return result

    def check_format(self, full_check: bool = True) -> None:
        """Raises ValueError if a write has left the index arrays invalid. The check is always the full one."""
        read(self._parts(), self.shape, None, None, self.format)


class _Listed(Sparse):
    format = "coo"

    row = _index_array(-2, "Each entry's row.")
    col = _index_array(-1, "Each entry's column.")

    @property
    def coords(self) -> tuple[Array, ...]:
        """Each entry's index along each axis."""
        return tuple(self._part(1 + axis) for axis in range(self._ndim))

    @coords.setter
    def coords(self, arrays: tuple[Array, ...]) -> None:
        for place, array in zip(range(1, 1 + self._ndim), arrays, strict=True):
            self._replace(place, array)


class csr_array(_Compressed, sparray):
    """A sparse array compressed by rows: the format for products and for selecting rows."""

    format = "csr"


class csc_array(_Compressed, sparray):
    """A sparse array compressed by columns: the transpose of a CSR array."""

    format = "csc"


class coo_array(_Listed, sparray):
    """A sparse array as a list of coordinates and values, in which repeated entries add up."""


class csr_matrix(_Compressed, spmatrix):
    """A sparse matrix compressed by rows."""

    format = "csr"


class csc_matrix(_Compressed, spmatrix):
    """A sparse matrix compressed by columns."""

    format = "csc"


class coo_matrix(_Listed, spmatrix):
    """A sparse matrix as a list of coordinates and values, in which repeated entries add up."""


CLASSES.update(
    ((each.format, each._is_matrix), each)
    for each in (csr_array, csc_array, coo_array, csr_matrix, csc_matrix, coo_matrix)
)


def issparse(x: Any) -> bool:
    """Whether `x` is one of this module's arrays or matrices."""
    return isinstance(x, Sparse)


def isspmatrix(x: Any) -> bool:
    """Whether `x` is one of this module's matrices."""
    return isinstance(x, spmatrix)
