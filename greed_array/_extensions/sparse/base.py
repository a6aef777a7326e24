"""What every sparse array has: its entries, its conversions, and its reductions."""

import operator
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar, Self

import numpy as np

from ..._array.array import Array
from ..._array.outputs import delivered
from ..._core import dtypes, layout
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._core.errors import UnsupportedError
from ..._ops.devices import resolve_device
from ..._standard import statistical
from ..._standard.creation import asarray
from ..._standard.data_types import astype
from ..._standard.manipulation import reshape
from ..._standard.searching import count_nonzero
from .entries import Entries, triplets
from .reading import checked_shape, from_dense, is_scipys, on_device, read
from .selecting import assigned, selected, split_key
from .structure import Structure

# Each public class, by its format and whether it is a matrix.
CLASSES: dict[tuple[str, bool], Any] = {}


def checked_format(format: str) -> str:
    if (name := str(format).lower()) in ("bsr", "dia", "dok", "lil"):
        raise UnsupportedError(f"format={format!r} is not supported; the formats are 'csr', 'csc' and 'coo'")
    if name not in ("csr", "csc", "coo"):
        raise ValueError(f"Format {format} is unknown.")
    return name


def made(entries: Entries, format: str, is_matrix: bool, ndim: int = 2) -> Any:
    """The sparse array that takes over `entries`."""
    result = object.__new__(CLASSES[format, is_matrix])
    result._entries, result._ndim = _in_format(entries, format), ndim
    return result


def _in_format(entries: Entries, format: str) -> Entries:
    structure = entries.structure
    if format == "coo":
        if structure.is_compressed:
            structure = Structure(structure.extents, *structure.coordinates(), False, structure.is_canonical)
        return Entries(structure, entries.data, entries.is_flipped)
    # As in SciPy, compressing a list of entries sums the repeated ones.
    compress = Entries.by_rows if structure.is_compressed else Entries.canonical
    return compress(entries) if format == "csr" else compress(entries.T).T


def _owned(entries: Entries) -> Entries:
    return entries.holding(asarray(entries.data, copy=True))


class Sparse:
    """The base of the arrays and the matrices. One of a single dimension is held as a row."""

    format: ClassVar[str]
    _is_matrix: ClassVar[bool] = False
    _ndim: int
    # While a user replaces the arrays one by one, they need not agree. This holds them, and then the shape.
    _replacements: list[Any] | None = None
    # NumPy's operators then leave the work to ours.
    __array_ufunc__ = None
    __hash__ = None  # type: ignore[assignment]

    def __init__(
        self,
        arg1: Any,
        shape: tuple[int, ...] | None = None,
        dtype: DType | None = None,
        copy: bool = False,
        *,
        device: Device | str | None = None,
    ) -> None:
        shape = None if shape is None else checked_shape(shape)
        dtype = None if dtype is None else dtypes.canonical(dtype)
        target = None if device is None else resolve_device(device)
        if isinstance(arg1, Sparse):
            source = arg1 if target is None else arg1.to_device(target)
            entries, ndim = source._entries, source._ndim
            entries = Entries(entries.structure, on_device(entries.data, None, dtype), entries.is_flipped)
            copy = copy or arg1.format != self.format
        else:
            entries, ndim = read(arg1, shape, dtype, target, self.format)
        self._entries, self._ndim = _in_format(entries, self.format), 2 if self._is_matrix else ndim
        if copy:
            self._entries = _owned(self._entries)
        if self._ndim == 1 and self.format == "csc":
            raise ValueError("CSC arrays don't support 1D input. Use 2D")
        if shape not in (None, self.shape):
            raise ValueError(f"inconsistent shapes: {shape} != {self.shape}")

    @cached_property
    def _entries(self) -> Entries:
        """Set directly, except after `_replace`: then the first use checks the new arrays together."""
        assert self._replacements is not None
        data, *indices, shape = self._replacements
        entries, _ = read((data, indices) if self.format == "coo" else (data, *indices), shape, None, None, self.format)
        self._replacements = None
        return entries

    def _arrays(self) -> list[Array]:
        """The values, and then the coordinates, or the indices and the pointers."""
        entries = self._entries
        if entries.structure.is_compressed:
            return [entries.data, entries.structure.minors, entries.structure.majors]
        return [entries.data, *entries.coordinates()[-self._ndim :]]

    def _part(self, place: int) -> Array:
        """One of `_arrays`, for a user who may write to it."""
        if self._replacements is not None:
            return self._replacements[place]  # type: ignore[no-any-return]
        if place:
            self._entries.structure.forget_order()
        return self._arrays()[place]

    def _replace(self, place: int, array: Any) -> None:
        if self._replacements is None:
            self._replacements = [*self._arrays(), self.shape]
            del self._entries
        self._replacements[place] = on_device(array, self._replacements[0].device)

    def _like(self, entries: Entries, format: str | None = None) -> Self:
        return made(entries, format or self.format, self._is_matrix, self._ndim)  # type: ignore[no-any-return]

    def _holding(self, data: Array) -> Self:
        return self._like(self._entries.holding(data))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._parts(), self.shape)

    def _parts(self) -> tuple[Any, ...]:
        """What the constructor takes."""
        data, *indices = self._arrays()
        return (data, tuple(indices)) if self.format == "coo" else (data, *indices)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._entries.shape[-self._ndim :]

    @property
    def ndim(self) -> int:
        return self._ndim

    @property
    def dtype(self) -> DType:
        return self._entries.data.dtype

    @property
    def device(self) -> Device:
        return self._entries.data.device

    @property
    def nnz(self) -> int:
        """The number of stored entries, zeros among them."""
        return self._entries.data.size

    size = nnz

    @property
    def data(self) -> Array:
        """The stored values, which may be written to or replaced."""
        return self._part(0)

    @data.setter
    def data(self, values: Array) -> None:
        old, data = self.data, on_device(values, self.data.device)
        if self._replacements is None and data.shape == old.shape:
            self._entries = Entries(self._entries.structure, data, self._entries.is_flipped)
        else:
            self._replace(0, data)

    @property
    def T(self) -> Any:
        """The transpose, which shares this array's memory."""
        return self.transpose()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of dtype {self.dtype} with {self.nnz} stored elements and shape {self.shape}>"

    def __len__(self) -> int:
        raise TypeError("sparse array length is ambiguous; use nnz or shape[0]")

    def __bool__(self) -> bool:
        if set(self.shape) != {1}:
            raise ValueError(
                "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()."
            )
        return bool(self.toarray())

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        raise TypeError("a sparse array does not convert to a dense one by itself; call toarray() or to_scipy()")

    def __getitem__(self, key: Any) -> Any:
        parts = split_key(key, self.shape, self.device)
        result = selected(self._entries, [0, *parts][-2:])
        if isinstance(result, Array):
            if result.ndim > 1:
                return made(from_dense(result), self.format, self._is_matrix)
            return result[None] if self._is_matrix and result.ndim else result
        entries, (one_row, one_column) = result
        if entries is self._entries:
            return self.copy()
        if self._is_matrix or not (one_row or one_column):
            return self._like(_owned(_in_format(entries, self.format)))
        return made(entries if one_row else entries.T, "coo" if self._ndim == 2 else self.format, False, 1)

    def __setitem__(self, key: Any, values: Any) -> None:
        """Rebuilds the array, so assign many elements in one call."""
        dense = values.toarray() if isinstance(values, Sparse) or is_scipys(values) else values
        parts = [0, *split_key(key, self.shape, self.device)][-2:]
        self._entries = _in_format(
            assigned(self._entries, parts, on_device(dense, self.device, self.dtype)), self.format
        )

    def copy(self) -> Self:
        """A copy that shares no memory."""
        return self._like(_owned(self._entries))

    def astype(self, dtype: DType, casting: Any = "unsafe", copy: bool = True) -> Self:
        """The values as another dtype. Repeated entries are summed first."""
        dtype = dtypes.canonical(dtype)
        if not np.can_cast(self.dtype, dtype, casting):
            raise TypeError(f"Cannot cast array data from {self.dtype} to {dtype} according to the rule {casting!r}")
        if dtype is self.dtype:
            return self.copy() if copy else self
        distinct = self._distinct()
        return self._like(distinct.holding(astype(distinct.data, dtype)))

    def to_device(self, device: Device | str, /) -> Self:
        """This array if it is on `device`, else a copy there."""
        target = resolve_device(device)
        return self if target is self.device else type(self)(self._parts(), self.shape, device=target)

    def transpose(self, axes: tuple[int, ...] | None = None, copy: bool = False) -> Any:
        """The transpose. That of a CSR array is a CSC array on the same memory, and the other way round."""
        if axes is not None and np.ravel(axes).tolist() != [1, 0][-self._ndim :]:
            raise ValueError("Sparse arrays/matrices do not support an 'axes' parameter other than swapping the two")
        source = self.copy() if copy else self
        if self._ndim == 1:
            return source
        return self._like(source._entries.T, {"csr": "csc", "csc": "csr", "coo": "coo"}[self.format])

    def asformat(self, format: str | None, copy: bool = False) -> Any:
        """The same elements in the format "csr", "csc" or "coo"."""
        if format is None or checked_format(format) == self.format:
            return self.copy() if copy else self
        return CLASSES[checked_format(format), self._is_matrix](self)

    def tocsr(self, copy: bool = False) -> Any:
        """The same elements, compressed by rows."""
        return self.asformat("csr", copy)

    def tocsc(self, copy: bool = False) -> Any:
        """The same elements, compressed by columns."""
        return self.asformat("csc", copy)

    def tocoo(self, copy: bool = False) -> Any:
        """The same elements, as a list of coordinates and values."""
        return self.asformat("coo", copy)

    def toarray(self, order: str | None = None, out: Array | None = None) -> Array:
        """The dense array."""
        if order is not None and (out is not None or order.upper() not in ("C", "F")):
            raise ValueError("order must be 'C' or 'F', and cannot be specified if out is not None")
        dense = self._entries.T.dense().T if order in ("F", "f") else self._entries.dense()
        return delivered(dense[0] if self._ndim == 1 else dense, out, casting="no")

    todense = toarray

    def to_scipy(self) -> Any:
        """A copy on the host, as SciPy's class of the same name. CuPy calls this `get`."""
        data, *indices = (each.to_numpy() for each in self._arrays())
        theirs = getattr(import_module("scipy.sparse"), CLASSES[self.format, self._is_matrix].__name__)
        return theirs((data, indices) if self.format == "coo" else (data, *indices), self.shape)

    get = to_scipy

    def _distinct(self) -> Entries:
        """The entries in order, with repeated ones summed. They may share this array's memory."""
        entries = self._entries
        return entries.T.canonical().T if self.format == "csc" else entries.canonical()

    @property
    def has_canonical_format(self) -> bool:
        """Whether the entries are in order, with none repeated."""
        entries = self._entries
        listed = triplets(entries.data, *entries.coordinates(), entries.shape) if self.format == "coo" else entries
        keys = listed.structure.keys()
        return not int(count_nonzero(keys[1:] <= keys[:-1]))

    @has_canonical_format.setter
    def has_canonical_format(self, claim: bool) -> None:
        # SciPy's users clear this flag after a write. Nothing relies on a claim that it holds.
        self._entries.structure.forget_order()

    def sum_duplicates(self) -> None:
        """Puts the entries in order and sums the repeated ones, in place."""
        self._entries = _in_format(self._distinct(), self.format)

    def eliminate_zeros(self) -> None:
        """Drops the stored zeros, in place."""
        self._entries = self._entries.without_zeros()

    def count_nonzero(self, axis: int | None = None) -> Array:
        """How many elements are not 0, in all or along `axis`."""
        distinct = self._entries.canonical()
        return made(distinct.holding(distinct.data != 0), "csr", False, self._ndim).sum(axis)  # type: ignore[no-any-return]

    def nonzero(self) -> tuple[Array, ...]:
        """The coordinates of the stored entries that are not 0."""
        entries = self._entries.by_rows() if self.format == "csc" else self._entries
        return entries.without_zeros().coordinates()[-self._ndim :]

    def diagonal(self, k: int = 0) -> Array:
        """The elements at `[i, i + k]`."""
        if self._ndim == 1:
            raise ValueError("diagonal requires two dimensions")
        k, (height, width) = operator.index(k), self._entries.shape
        length = max(min(height + min(k, 0), width - max(k, 0)), 0)
        rows, columns = self._entries.coordinates()
        places, on_diagonal = rows if k >= 0 else columns, columns - rows == (k if length else width)
        listed = triplets(self.data, places, places, (length, length)).structure
        return Entries(*listed.kept(self.data, on_diagonal)).row_totals()

    def trace(self, offset: int = 0) -> Array:
        """The sum of a diagonal."""
        return statistical.sum(self.diagonal(offset))

    def _axes(self, axis: Any) -> tuple[int, ...]:
        return layout.as_axes(axis, self._ndim)

    def sum(self, axis: Any = None, dtype: DType | None = None, out: Array | None = None) -> Array:
        """The sum of all elements, or the dense sums along `axis`. A matrix keeps both of its dimensions."""
        axes, entries = self._axes(axis), self._distinct() if self.dtype is dtypes.bool_ else self._entries
        data = astype(entries.data, dtypes.summed(self.dtype) if dtype is None else dtype, copy=False)
        if len(axes) == self._ndim:
            return delivered(statistical.sum(data, dtype=data.dtype), out)
        if not axes:
            raise ValueError("axis must name at least one axis")
        totals = Entries(entries.structure, data, entries.is_flipped != (axes == (0,))).row_totals()
        return delivered(reshape(totals, (1, -1) if axes == (0,) else (-1, 1)) if self._is_matrix else totals, out)

    def mean(self, axis: Any = None, dtype: DType | None = None, out: Array | None = None) -> Array:
        """The mean of all elements, the zeros too, or the dense means along `axis`."""
        count = float(np.prod([self.shape[each] for each in self._axes(axis)], dtype=float))
        floating = dtypes.floating(self.dtype if dtype is None else dtypes.promote(self.dtype, dtypes.canonical(dtype)))
        means = self.sum(axis, floating) / count
        return delivered(means if dtype is None else astype(means, dtype, copy=False), out, casting="unsafe")
