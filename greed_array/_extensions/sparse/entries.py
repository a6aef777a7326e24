"""A sparse matrix as a plain record, and the arithmetic on such records. The array classes wrap them."""

from dataclasses import dataclass, replace
from math import prod

from ..._array.array import Array, wrap
from ..._core import dtypes, placement
from ..._gpu.kernels import sparse as kernels
from ..._gpu.primitive import paired
from ..._host import sparse as twins
from ..._standard.creation import zeros
from ..._standard.data_types import astype
from ..._standard.elementwise import minimum
from ..._standard.indexing import take
from ..._standard.manipulation import concat, reshape
from ..._standard.searching import where
from ..._standard.sorting import searchsorted
from .structure import MAX_INDEX, Structure, as_index, owners, range_totals

_product = paired(kernels.sparse_product, twins.sparse_product)
# NumPy's work for one term of a product, in float32 additions.
_TERM_WORK = 12


@dataclass(frozen=True)
class Entries:
    structure: Structure
    data: Array
    # Whether the structure's major axis is the columns.
    is_flipped: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        major, minor = self.structure.extents
        return (minor, major) if self.is_flipped else (major, minor)

    @property
    def T(self) -> "Entries":
        return Entries(self.structure, self.data, not self.is_flipped)

    def holding(self, data: Array) -> "Entries":
        """New values in the same places."""
        return Entries(self.structure.copied(), data, self.is_flipped)

    def coordinates(self) -> tuple[Array, Array]:
        majors, minors = self.structure.coordinates()
        return (minors, majors) if self.is_flipped else (majors, minors)

    def by_rows(self) -> "Entries":
        """Compressed along the rows. It may share this one's arrays."""
        return Entries(*self.structure.grouped(self.data, by_minor=self.is_flipped))

    def canonical(self) -> "Entries":
        """Compressed along the rows and in order, with repeated entries summed. It may share this one's arrays."""
        if self.structure.is_canonical:
            return self.by_rows()
        structure = triplets(self.data, *self.coordinates(), self.shape).structure
        return Entries(*structure.canonical(self.data))

    def without_zeros(self) -> "Entries":
        structure, data = self.structure.kept(self.data, self.data != 0)
        return replace(self, structure=structure, data=data)

    def dense(self) -> Array:
        flat = zeros(prod(self.shape), dtype=self.data.dtype, device=self.data.device)
        distinct = self if self.structure.is_canonical else self.canonical()
        flat[triplets(distinct.data, *distinct.coordinates(), self.shape).structure.keys()] = distinct.data
        return reshape(flat, self.shape)

    def row_totals(self) -> Array:
        rows = self.by_rows()
        return range_totals(rows.data, rows.structure.majors)

    def rows_at(self, chosen: Array) -> "Entries":
        rows = self.by_rows()
        structure, sources = rows.structure.lines(chosen)
        return Entries(structure, take(rows.data, sources))

    def values_at(self, rows: Array, columns: Array) -> Array:
        """The elements at these coordinates, which broadcast together."""
        distinct = self.canonical()
        wanted = astype(rows, dtypes.int64) * self.shape[1] + columns
        if not distinct.data.size:
            return zeros(wanted.shape, dtype=self.data.dtype, device=self.data.device)
        keys = distinct.structure.keys()
        found = minimum(searchsorted(keys, wanted), keys.size - 1)
        return where(take(keys, found) == wanted, take(distinct.data, found), False)


def triplets(data: Array, rows: Array, columns: Array, shape: tuple[int, int], is_canonical: bool = False) -> Entries:
    """Entries from coordinates that are known to be in range."""
    if max(shape) > MAX_INDEX:
        raise ValueError(f"an axis of a sparse array is at most {MAX_INDEX:,} long, but the shape is {shape}")
    return Entries(Structure(shape, as_index(rows), as_index(columns), False, is_canonical), data)


def together(parts: list[tuple[Array, Array, Array]], shape: tuple[int, int]) -> Entries:
    """The entries of several lists of values, rows and columns."""
    data, rows, columns = (concat(list(each)) for each in zip(*parts))
    return triplets(data, rows, columns, shape)


def added(a: Entries, b: Entries) -> Entries:
    return together([(each.data, *each.coordinates()) for each in (a, b)], a.shape).canonical().without_zeros()


def times_dense(a: Entries, dense: Array) -> Array:
    """`a @ dense`, for a vector or a matrix of the right length."""
    dtype, rows = dtypes.promote(a.data.dtype, dense.dtype), a.by_rows()
    if not a.data.size or not dense.size:
        return zeros((a.shape[0], *dense.shape[1:]), dtype=dtype, device=dense.device)
    # Wrapping commutes with sums and products, and a count of true pairs is below 2^31.
    wide = dtype if dtype.itemsize >= 4 else dtypes.int32
    data, dense = astype(rows.data, wide, copy=False), astype(dense, wide, copy=False)
    operands = rows.structure.majors._value, rows.structure.minors._value, data._value, dense._value
    executor = placement.executor_for(_TERM_WORK * data.size * (dense.size // dense.shape[0]), *operands)
    return astype(wrap(_product(executor, *operands)), dtype, copy=False)


def times_sparse(a: Entries, b: Entries) -> Entries:
    """`a @ b`. Every term is listed, and then those of one element are summed."""
    rows, inner = a.coordinates()
    terms = b.rows_at(inner)
    sources = owners(terms.structure.majors, terms.data.size)
    products = take(a.data, sources) * terms.data
    listed = triplets(products, take(rows, sources), terms.structure.minors, (a.shape[0], b.shape[1]))
    return listed.canonical().without_zeros()
