"""Where a sparse matrix's entries lie, apart from their values and from which axis is called the rows."""

from dataclasses import dataclass, field

from ..._array.array import Array, wrap
from ..._core import dtypes
from ..._ops.binning import reduce_ranges
from ..._standard.creation import arange, asarray, ones
from ..._standard.data_types import astype
from ..._standard.indexing import take
from ..._standard.manipulation import concat
from ..._standard.searching import nonzero
from ..._standard.sorting import argsort, searchsorted
from ..._standard.statistical import cumulative_sum

INDEX = dtypes.int32
MAX_INDEX = 2**31 - 2


def as_index(x: Array) -> Array:
    return astype(x, INDEX, copy=False)


def positions(count: int, like: Array) -> Array:
    if count > MAX_INDEX:
        raise MemoryError(f"a sparse array holds at most {MAX_INDEX:,} entries, not {count:,}")
    return arange(count, dtype=INDEX, device=like.device)


def owners(pointers: Array, count: int) -> Array:
    """For each of `count` positions, the range between neighbouring `pointers` that holds it."""
    return as_index(searchsorted(pointers[1:], positions(count, pointers), side="right"))


def range_totals(data: Array, pointers: Array, op: str = "add") -> Array:
    return wrap(reduce_ranges(op, data._value, pointers[:-1]._value, pointers[1:]._value, 0))


@dataclass(eq=False)
class Structure:
    """Each entry has a major and a minor index. A matrix and its transpose share one structure."""

    # The lengths of the major and the minor axis.
    extents: tuple[int, int]
    # If `is_compressed`, where each major line's entries start, and where the last ends. Else each entry's line.
    majors: Array
    minors: Array
    is_compressed: bool
    # Whether the entries are known to be in order, with none repeated.
    is_canonical: bool = False
    _groupings: dict[bool, tuple["Structure", Array]] = field(default_factory=dict)

    def forget_order(self) -> None:
        """Called when a user is handed the index arrays, and so may write to them."""
        self.is_canonical = False
        self._groupings.clear()

    def copied(self) -> "Structure":
        majors, minors = asarray(self.majors, copy=True), asarray(self.minors, copy=True)
        return Structure(self.extents, majors, minors, self.is_compressed, self.is_canonical)

    def coordinates(self) -> tuple[Array, Array]:
        return owners(self.majors, self.minors.size) if self.is_compressed else self.majors, self.minors

    def keys(self) -> Array:
        """Each entry's position in the dense matrix, line after line."""
        majors, minors = self.coordinates()
        dtype = INDEX if self.extents[0] * self.extents[1] <= MAX_INDEX else dtypes.int64
        return astype(majors, dtype, copy=False) * self.extents[1] + minors

    def grouped(self, data: Array, by_minor: bool) -> tuple["Structure", Array]:
        """Compressed along one axis, with `data` in the new order. The order is kept for the next call."""
        if self.is_compressed and not by_minor:
            return self, data
        if (grouping := self._groupings.get(by_minor)) is None:
            step = -1 if by_minor else 1
            (lines, others), (length, breadth) = self.coordinates()[::step], self.extents[::step]
            order = as_index(argsort(lines))
            structure = compressed((length, breadth), take(lines, order), take(others, order), self.is_canonical)
            grouping = self._groupings[by_minor] = structure, order
        return grouping[0], take(data, grouping[1])

    def canonical(self, data: Array) -> tuple["Structure", Array]:
        """Compressed along the major axis and in order, with the `data` of repeated entries summed."""
        if self.is_canonical or not data.size:
            return self.grouped(data, by_minor=False)
        keys = self.keys()
        order = argsort(keys)
        keys, data, edge = take(keys, order), take(data, order), ones(1, dtype=dtypes.bool_, device=keys.device)
        (bounds,) = nonzero(concat([edge, keys[1:] != keys[:-1], edge]))
        if bounds.size <= keys.size:
            keys, data = take(keys, bounds[:-1]), range_totals(data, bounds)
        return compressed(self.extents, keys // self.extents[1], keys % self.extents[1], is_canonical=True), data

    def kept(self, data: Array, mask: Array) -> tuple["Structure", Array]:
        """Only the entries that `mask` marks."""
        (chosen,) = nonzero(mask)
        majors = as_index(searchsorted(chosen, self.majors)) if self.is_compressed else take(self.majors, chosen)
        structure = Structure(self.extents, majors, take(self.minors, chosen), self.is_compressed, self.is_canonical)
        return structure, take(data, chosen)

    def lines(self, chosen: Array) -> tuple["Structure", Array]:
        """The `chosen` major lines of a compressed structure, and where their entries came from."""
        starts = take(self.majors, chosen)
        pointers = cumulative_sum(take(self.majors, chosen + 1) - starts, include_initial=True)
        within = positions(int(pointers[-1]), pointers)
        sources = within + take(starts - as_index(pointers[:-1]), owners(pointers, within.size))
        extents, minors = (chosen.size, self.extents[1]), take(self.minors, sources)
        return Structure(extents, as_index(pointers), minors, True, self.is_canonical), sources


def compressed(extents: tuple[int, int], majors: Array, minors: Array, is_canonical: bool) -> Structure:
    """The structure of entries whose major indices ascend."""
    pointers = searchsorted(majors, positions(extents[0] + 1, majors))
    return Structure(extents, as_index(pointers), as_index(minors), True, is_canonical)
