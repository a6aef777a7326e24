"""The groups of elements that a measurement's `labels` and `index` pick out."""

from functools import cached_property
from typing import Any

import numpy as np

from ..._array.arguments import as_arrays
from ..._array.array import Array, wrap
from ..._core import dtypes, memory
from ..._core.values import HostArray
from ..._ops.binning import bin_counts, bin_totals
from ..._standard.creation import asarray, full, zeros
from ..._standard.manipulation import broadcast_arrays
from ..._standard.searching import where
from ..._standard.sorting import argsort, searchsorted
from .arguments import ArrayLike, on_host
from .results import cast

# Labels serve as bins if one in so many of their range is wanted, or if the range is short.
_SPARSEST = 4
_SHORT_RANGE = 1024


def flat(x: Array) -> Array:
    return wrap(memory.reshaped(x._value, (x.size,)))


def _binned(labels: Array, index: HostArray) -> tuple[Array, int, HostArray]:
    """Each element's bin or -1, the number of bins, and the bin of each label in `index`."""
    labels = cast(labels, dtypes.uint8) if labels.dtype.kind == "b" else labels
    with np.errstate(invalid="ignore", over="ignore"):
        wanted = index.astype(labels.dtype)
    possible = wanted == index
    wanted = wanted[possible]
    if not wanted.size:
        return full(labels.shape, -1, dtype=dtypes.int32, device=labels.device), 1, np.zeros(index.shape, np.int32)
    low, high = wanted.min().item(), wanted.max().item()
    if labels.dtype.kind != "f" and high - low < _SPARSEST * wanted.size + _SHORT_RANGE:
        # Only the low bits of the difference matter, so it may wrap.
        first = wanted.min().astype(np.int32).item()
        bins = where((labels >= low) & (labels <= high), cast(labels, dtypes.int32) - first, -1)
        count, found = high - low + 1, wanted.astype(np.int32) - first
    else:
        distinct, found = np.unique(wanted, return_inverse=True)
        table, count = wrap(memory.from_host(labels.device, distinct, labels.dtype)), distinct.size
        places = cast(searchsorted(table[:-1], labels), dtypes.int32)
        bins = where(table[places] == labels, places, -1)
    # One more bin stays empty, for the labels that no element can have.
    chosen = np.full(index.shape, count, np.int32)
    chosen[possible] = found
    return bins, count + 1, chosen


class Groups:
    """`values` are the input's elements in row-major order, and `bins` says which group each is in, or is -1."""

    def __init__(self, input: ArrayLike, labels: ArrayLike, index: ArrayLike) -> None:
        self.chosen: HostArray = np.zeros((), np.int32)
        self.count = 1
        if labels is None:
            (image,) = as_arrays(input)
            bins = zeros(image.shape, dtype=dtypes.int32, device=image.device)
        else:
            image, labels = broadcast_arrays(*as_arrays(input, labels))
            if labels.dtype.kind == "c":
                raise TypeError("Complex type not supported for labels")
            if index is None:
                bins = cast(labels > 0, dtypes.int32) - 1
            else:
                bins, self.count, self.chosen = _binned(labels, on_host(index))
        self.shape = image.shape
        self.values, self.bins = flat(image), flat(bins)
        self.is_single = not self.chosen.ndim

    def totals(self, op: str, terms: Array) -> Array:
        """For each bin, `op` over the `terms` of its elements."""
        return wrap(bin_totals(op, self.bins._value, terms._value, self.count))

    @cached_property
    def sizes(self) -> Array:
        return wrap(bin_counts(self.bins._value, self.count))

    def spread(self, of_bins: Array) -> Array:
        """For each element, its bin's entry. One in no bin gets the last."""
        return of_bins[self.bins]

    def pick(self, of_bins: Array) -> Array:
        """The entries that were asked for, in the shape of `index`."""
        return of_bins[int(self.chosen) if self.is_single else asarray(self.chosen, device=of_bins.device)]

    def in_order(self, positions: Array | None = None) -> Array:
        """The elements' positions bin after bin, and otherwise in the order given. Those in no bin come last."""
        unsigned = cast(self.bins, dtypes.uint32)
        return argsort(unsigned) if positions is None else positions[argsort(unsigned[positions])]

    def as_tuples(self, columns: list[Array]) -> Any:
        """A bin's entries in `columns` as a tuple of Python numbers, or a list of such if several were asked for."""
        rows = list(zip(*(on_host(column)[self.chosen.ravel()].tolist() for column in columns)))
        rows = rows if columns else [()] * self.chosen.size
        return rows[0] if self.is_single else rows
