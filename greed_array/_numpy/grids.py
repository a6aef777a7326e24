"""The objects that build arrays from index notation: `mgrid`, `ogrid`, `r_` and `c_`."""

import math
from typing import Any

from .._array.arguments import as_array
from .._array.array import Array
from .._core import dtypes
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.errors import UnsupportedError
from .._standard.creation import arange, asarray, linspace
from .._standard.manipulation import broadcast_arrays, concat, moveaxis, stack
from .index_arrays import ix_
from .operands import DeviceLike
from .shapes import with_axes

__all__ = ["c_", "mgrid", "ogrid", "r_"]


def _terms(key: slice) -> tuple[Any, Any, Any]:
    return 0 if key.start is None else key.start, key.stop, 1 if key.step is None else key.step


def _counts_points(step: Any) -> bool:
    """An imaginary step is the number of points, and then the stop is included."""
    return isinstance(step, complex) or (hasattr(step, "dtype") and step.dtype.kind == "c")


def _types(key: slice) -> list[Any]:
    """What a slice's numbers bring to promotion."""
    start, stop, step = _terms(key)
    numbers = (start, stop, abs(step) if _counts_points(step) else step)
    return [int, *(type(each) if type(each) in NUMBER_TYPES else as_array(each).dtype for each in numbers)]


def _range(key: slice, dtype: DType, device: DeviceLike = None) -> Array:
    start, stop, step = _terms(key)
    if _counts_points(step):
        points: Array = linspace(start, stop, math.floor(abs(step)), dtype=dtype, device=device)
        return points
    return arange(start, stop, step, dtype=dtype, device=device)


class _Grid:
    """Index it with a slice for each axis to get the coordinates of a grid. A step such as `5j` is a count of points.

    `mgrid` stacks full arrays of coordinates, and `ogrid` gives a tuple of vectors that broadcast to them.
    """

    def __init__(self, sparse: bool) -> None:
        self._sparse = sparse

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        slices = key if isinstance(key, tuple) else (key,)
        if not all(isinstance(each, slice) and each.stop is not None for each in slices):
            raise TypeError(f"a grid is indexed with slices that have a stop, not with {key}")
        dtype = dtypes.common([each for item in slices for each in _types(item)])
        if isinstance(key, slice):
            return _range(key, dtypes.promote(dtype, dtypes.default_for(float)) if dtype.kind == "f" else dtype)
        lines = ix_(*(_range(each, dtype) for each in slices))
        return lines if self._sparse else stack(broadcast_arrays(*lines))


class _Joiner:
    """Index it with arrays, numbers and slices to join them: `r_` along the first axis, and `c_` as columns.

    A leading string such as "0,2,1" gives the axis, the least number of axes, and where a shorter item's axes start.
    """

    def __init__(self, axis: int, ndim: int, placement: int) -> None:
        self._defaults = (axis, ndim, placement)

    def _directive(self, text: str) -> tuple[int, ...]:
        if text in ("r", "c"):
            raise UnsupportedError(f"the directive {text!r} is not supported: it asks for a numpy.matrix")
        try:
            given = tuple(map(int, text.split(",")))[:3]
        except ValueError:
            raise ValueError(f"unknown special directive {text!r}") from None
        return given + self._defaults[len(given) :]

    def __getitem__(self, key: Any) -> Array:
        items = list(key) if isinstance(key, tuple) else [key]
        axis, ndim, placement = self._directive(items.pop(0)) if isinstance(items[0], str) else self._defaults
        if any(isinstance(item, str) for item in items):
            raise ValueError("special directives must be the first entry")
        device = next((item.device for item in items if isinstance(item, Array)), None)
        dtype = dtypes.common([each for item in items for each in self._types(item, device)])
        parts = []
        for item in items:
            part = _range(item, dtype, device) if isinstance(item, slice) else asarray(item, dtype=dtype, device=device)
            own, part = part.ndim, with_axes(part, ndim)
            if 0 < own < ndim:
                start = placement if placement >= 0 else placement + ndim - own + 1
                part = moveaxis(part, tuple(range(ndim - own, ndim)), tuple(range(start, start + own)))
            parts.append(part)
        return concat(parts, axis=axis)

    @staticmethod
    def _types(item: Any, device: DeviceLike) -> list[Any]:
        if isinstance(item, slice):
            return [dtypes.common(_types(item))]
        return [type(item) if type(item) in NUMBER_TYPES else asarray(item, device=device).dtype]


mgrid, ogrid = _Grid(sparse=False), _Grid(sparse=True)
r_, c_ = _Joiner(0, 1, -1), _Joiner(-1, 2, 0)
