"""The methods of NumPy's arrays that compute. Each shares its code with the function of its name."""

from functools import partial
from typing import Any, Self

from .._core import layout, memory
from .._core.elementwise import apply
from .._core.layout import Axes
from .._core.ops import OPS
from .._core.values import Value
from .._ops import ordering, products, rounding, selecting, shaping, statistics
from .._ops.ufunc_options import finished
from .layout_methods import LayoutMethods
from .numpy_fallback import or_in_numpy


class NdarrayMethods(LayoutMethods):
    """Unlike NumPy's, a method that gives one number gives it as a 0-d array."""

    __slots__ = ()

    def all(self, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Self:
        """Whether every element is non-zero."""
        return self._deliver(statistics.truth("prod", self._value, axis, keepdims, where), out, "unsafe")

    def any(self, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Self:
        """Whether some element is non-zero."""
        return self._deliver(statistics.truth("sum", self._value, axis, keepdims, where), out, "unsafe")

    def argmax(self, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Self:
        """The position of the first greatest element, or of the first NaN."""
        return self._deliver(statistics.position("argmax", self._value, axis, keepdims), out)

    def argmin(self, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Self:
        """The position of the first least element, or of the first NaN."""
        return self._deliver(statistics.position("argmin", self._value, axis, keepdims), out)

    def max(
        self, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
    ) -> Self:
        """The greatest element; NaN if there is one."""
        return self._deliver(statistics.folded("max", self._value, axis, keepdims, initial, where), out, "unsafe")

    def min(
        self, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
    ) -> Self:
        """The least element; NaN if there is one."""
        return self._deliver(statistics.folded("min", self._value, axis, keepdims, initial, where), out, "unsafe")

    @or_in_numpy
    def sum(
        self,
        axis: Axes = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Self:
        """The sum. Integers accumulate in 64 bits."""
        return self._deliver(statistics.total("sum", self, axis, dtype, out, keepdims, initial, where), out, "unsafe")

    @or_in_numpy
    def prod(
        self,
        axis: Axes = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Self:
        """The product. Integers accumulate in 64 bits."""
        return self._deliver(statistics.total("prod", self, axis, dtype, out, keepdims, initial, where), out, "unsafe")

    @or_in_numpy
    def mean(
        self, axis: Axes = None, dtype: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
    ) -> Self:
        """The arithmetic mean. Unlike in NumPy, integers give the default float."""
        return self._deliver(statistics.mean(self, axis, dtype, out, keepdims, where), out, "unsafe")

    @or_in_numpy
    def var(
        self,
        axis: Axes = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Any = True,
        mean: Any = None,
        correction: float | None = None,
    ) -> Self:
        """The variance, over the count less `ddof`."""
        result = statistics.variance(self, axis, dtype, out, ddof, keepdims, where, mean, correction)
        return self._deliver(result, out, "unsafe")

    @or_in_numpy
    def std(
        self,
        axis: Axes = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Any = True,
        mean: Any = None,
        correction: float | None = None,
    ) -> Self:
        """The square root of `var`."""
        result = statistics.variance(self, axis, dtype, out, ddof, keepdims, where, mean, correction, True)
        return self._deliver(result, out)

    @or_in_numpy
    def cumsum(self, axis: int | None = None, dtype: Any = None, out: Any = None) -> Self:
        """Running sums. With no axis, those of the flattened array."""
        return self._deliver(statistics.running("sum", self, axis, dtype, out), out, "unsafe")

    @or_in_numpy
    def cumprod(self, axis: int | None = None, dtype: Any = None, out: Any = None) -> Self:
        """Running products. With no axis, those of the flattened array."""
        return self._deliver(statistics.running("prod", self, axis, dtype, out), out, "unsafe")

    def trace(self, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None) -> Self:
        """The sums along `diagonal`."""
        return self.diagonal(offset, axis1, axis2).sum(-1, dtype, out)

    @or_in_numpy
    def dot(self, b: Any, out: Any = None) -> Self:
        """Sums products over the last axis, and the last but one of `b`."""
        return self._deliver(products.dot(self, b), out)

    def round(self, decimals: int = 0, out: Any = None) -> Self:
        """Rounds to this many decimals, and halves to the even neighbour."""
        return self._deliver(rounding.rounded(self._value, decimals), out)

    @or_in_numpy
    def clip(self, min: Any = None, max: Any = None, out: Any = None, **options: Any) -> Self:
        """The elements, limited to a range. `options` are those of a ufunc."""
        result = finished(rounding.clipped(self, min, max, promotes=True), out, **options)
        return self._wrap(result) if out is None else result

    def conj(self) -> Self:
        """The complex conjugates."""
        return self._wrap(apply(OPS["conj"], self._value)) if self._value.dtype.kind == "c" else self

    conjugate = conj

    def nonzero(self) -> tuple[Self, ...]:
        """For each axis, the positions of the elements that are not zero."""
        return tuple(map(self._wrap, selecting.nonzero(self._value)))

    def take(self, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise") -> Self:
        """The elements at `indices` along `axis`, or of the flattened array."""
        return self._deliver(selecting.picked(self, indices, axis, mode), out)

    def put(
        self, indices: Any = None, values: Any = None, mode: str = "raise", *, ind: Any = None, v: Any = None
    ) -> None:
        """Writes `values`, repeated as needed, at flat positions. `ind` and `v` are the function's names for them."""
        indices, values = indices if ind is None else ind, values if v is None else v
        if indices is None or values is None:
            raise TypeError("put takes indices and values")
        selecting.put(memory.own_view(self), indices, values, mode)

    def repeat(self, repeats: Any, axis: int | None = None) -> Self:
        """Each element along `axis`, or of the flattened array, `repeats` times over."""
        return self._wrap(selecting.repeated(self, repeats, axis))

    @or_in_numpy
    def choose(self, choices: Any, out: Any = None, mode: str = "raise") -> Self:
        """At each position, the element of that one of `choices` which this array names."""
        return self._deliver(selecting.chosen(self, choices, mode), out, "unsafe")

    def compress(self, condition: Any, axis: int | None = None, out: Any = None) -> Self:
        """The slices along `axis` for which `condition` holds."""
        return self._deliver(selecting.compressed(condition, self, axis), out)

    def sort(self, axis: int = -1, kind: str | None = None, order: None = None, *, stable: bool | None = None) -> None:
        """Sorts in place, always stably."""
        ordering.check_sort_options(kind, order)
        memory.assign(memory.own_view(self), ordering.along_axis(ordering.sorted_rows, self._value, axis))

    def argsort(
        self, axis: int | None = -1, kind: str | None = None, order: None = None, *, stable: bool | None = None
    ) -> Self:
        """The positions that sort the array. Equal elements keep their order."""
        ordering.check_sort_options(kind, order)
        positions = partial(ordering.sorted_rows, positions=True)
        return self._wrap(ordering.along_axis(positions, *shaping.with_axis(self._value, axis)))

    def partition(self, kth: Any, axis: int = -1, kind: str = "introselect", order: None = None) -> None:
        """Puts in place the elements that a sort would have at `kth`, with none greater before and none less after."""
        axis = layout.as_axis(axis, len(self._value.shape))
        memory.assign(memory.own_view(self), _partitioned(self._value, axis, kth, kind, order, positions=False))

    def argpartition(self, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None) -> Self:
        """The positions that `partition` takes its elements from."""
        return self._wrap(_partitioned(*shaping.with_axis(self._value, axis), kth, kind, order, positions=True))

    @or_in_numpy
    def searchsorted(self, v: Any, side: str = "left", sorter: Any = None) -> Self:
        """Where each element of `v` belongs in this ascending vector."""
        return self._wrap(ordering.searched(self, v, side, sorter))

    def __round__(self, ndigits: int | None = None) -> Any:
        """Python's `round` of a 0-d array, which stands where NumPy would give a scalar."""
        if self._value.shape:
            raise TypeError(f"round() takes a 0-d array, but the shape is {self._value.shape}; use its round method")
        return round(self.item(), ndigits)


def _partitioned(value: Value, axis: int, kth: Any, kind: str, order: None, positions: bool) -> Value:
    if kind != "introselect":
        raise ValueError(f"the kind of partition must be 'introselect', not {kind!r}")
    ordering.check_sort_options(None, order)
    ranks = ordering.checked_ranks(kth, value.shape[axis])
    return ordering.along_axis(partial(ordering.partitioned, ranks=ranks, positions=positions), value, axis)
