"""NumPy's array manipulation routines that give views, and its questions about a shape."""

import operator
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

import numpy as np

from .._array.arguments import as_array, as_arrays
from .._array.array import Array
from .._core import layout
from .._core.layout import Axes, Shape
from .._ops.conversion import arrays_in
from .._standard.manipulation import broadcast_to, flip, moveaxis
from .operands import ArrayLike

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast",
    "fliplr",
    "flipud",
    "ndim",
    "rollaxis",
    "rot90",
    "shape",
    "size",
    "swapaxes",
    "transpose",
]


def shape(a: ArrayLike) -> Shape:
    """The shape of an array, or the one that `asarray(a)` would have."""
    if isinstance(a, Array) or (isinstance(a, list | tuple) and next(arrays_in(a), None) is not None):
        return as_array(a).shape
    return np.shape(a)


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return len(shape(a))


def size(a: ArrayLike, axis: Axes = None) -> int:
    """The number of elements, in all or along the given axes."""
    extents = shape(a)
    return prod(extents[each] for each in layout.as_axes(axis, len(extents)))


def transpose(a: ArrayLike, axes: Sequence[int] | None = None) -> Array:
    """A view with the axes in this order, or else reversed."""
    return as_array(a).transpose(axes)


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Array:
    """A view with two axes exchanged."""
    return as_array(a).swapaxes(axis1, axis2)


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> Array:
    """A view with `axis` moved to just before axis `start`. `moveaxis` is easier to read."""
    x, start = as_array(a), operator.index(start)
    axis = layout.as_axis(axis, x.ndim)
    if not -x.ndim <= start <= x.ndim:
        raise np.exceptions.AxisError(f"'start' arg requires {-x.ndim} <= start < {x.ndim + 1}, but {start} was passed")
    start += x.ndim if start < 0 else 0
    return moveaxis(x, axis, start - (axis < start))


def with_axes(x: Array, count: int) -> Array:
    """`x`, with leading axes of length 1 if it has fewer than `count`."""
    return x if x.ndim >= count else x[(None,) * (count - x.ndim)]


def with_depth(x: Array) -> Array:
    """`x` with at least three axes. The third is added last."""
    return x if x.ndim >= 3 else with_axes(x, 2)[..., None]


def _one_or_all(arrays: list[Array]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def atleast_1d(*arys: ArrayLike) -> Any:
    """Each argument with at least one axis. Several come back as a tuple."""
    return _one_or_all([with_axes(each, 1) for each in as_arrays(*arys)])


def atleast_2d(*arys: ArrayLike) -> Any:
    """Each argument with at least two axes; a vector becomes a row. Several come back as a tuple."""
    return _one_or_all([with_axes(each, 2) for each in as_arrays(*arys)])


def atleast_3d(*arys: ArrayLike) -> Any:
    """Each argument with at least three axes; a matrix gets the third one last. Several come back as a tuple."""
    return _one_or_all([with_depth(each) for each in as_arrays(*arys)])


def _flipped(m: ArrayLike, axis: int) -> Array:
    x = as_array(m)
    if x.ndim <= axis:
        raise ValueError(f"Input must be >= {axis + 1}-d, but its shape is {x.shape}")
    return flip(x, axis=axis)


def flipud(m: ArrayLike) -> Array:
    """A view with the order of the rows reversed."""
    return _flipped(m, 0)


def fliplr(m: ArrayLike) -> Array:
    """A view with the order of the columns reversed."""
    return _flipped(m, 1)


def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> Array:
    """A view turned by `k` quarter turns, from the first of two axes toward the second."""
    x = as_array(m)
    if len(axes) != 2:
        raise ValueError(f"len(axes) must be 2, but the axes are {axes}")
    first, second = layout.as_axes(axes, x.ndim)
    turns = k % 4
    turned = flip(x, axis=((), second, (first, second), first)[int(turns)])
    return swapaxes(turned, first, second) if turns % 2 else turned


class broadcast:
    """The shape that the arguments broadcast to. Iterating over it gives tuples of their matching elements."""

    _iters: tuple[Iterator[Array], ...] | None

    def __init__(self, *arrays: ArrayLike) -> None:
        self._operands: list[ArrayLike] = [
            part for each in arrays for part in (each._operands if isinstance(each, broadcast) else [each])
        ]
        self.shape = layout.broadcast_shapes(*map(shape, self._operands))
        self.size = prod(self.shape)
        self.ndim = self.nd = len(self.shape)
        self.numiter = len(self._operands)
        self.reset()

    @property
    def iters(self) -> tuple[Iterator[Array], ...]:
        """For each argument, an iterator over its broadcast elements."""
        if self._iters is None:
            self._iters = tuple(iter(broadcast_to(each, self.shape).flat) for each in as_arrays(*self._operands))
        return self._iters

    def reset(self) -> None:
        """Starts the iteration again."""
        self.index = 0
        self._iters = None

    def __iter__(self) -> "broadcast":
        return self

    def __next__(self) -> tuple[Array, ...]:
        if self.index == self.size:
            raise StopIteration
        self.index += 1
        return tuple(map(next, self.iters))
