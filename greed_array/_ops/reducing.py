"""The checks and the placement that all reductions share."""

from functools import lru_cache
from math import prod
from typing import Any

from .._core import dtypes, layout, placement
from .._core.elementwise import as_dtype
from .._core.executor import Reducer
from .._core.layout import Axes, Shape, Strides
from .._core.values import Value, View
from .conversion import value_of

_NEED_AN_ELEMENT = frozenset({"min", "max", "argmin", "argmax"})


def reduced(reducer: Reducer, value: Value, axis: Axes, keepdims: bool, correction: float = 0) -> View:
    """Reduces `value` in its own dtype. `mean`, `var` and `std` divide by the count less `correction`."""
    shape = value.shape
    axes, count, size, kept, strides = _split(shape, None if axis is None else layout.as_axes(axis, len(shape)))
    if not count and reducer in _NEED_AN_ELEMENT:
        raise ValueError(f"attempt to get {reducer} of an empty sequence: shape {shape} has no elements on axes {axes}")
    work = 4 * size if reducer in ("var", "std") else size
    executor = (
        placement.executor_for_reduction(work, value) if size > count else placement.executor_among(work, value, ())
    )
    result = executor.reduce(reducer, value, axes, count - correction if count > correction else float("nan"))
    return result if keepdims else View(result.device, result.storage, result.dtype, kept, strides, result.offset)


def mask_of(where: Any, value: Value) -> Value:
    """NumPy's `where` argument as truth values that broadcast to the shape of `value`."""
    mask = value_of(where, value.device)
    if hasattr(where, "dtype") and mask.dtype is not dtypes.bool_:
        raise TypeError(f"`where` must hold booleans, not {mask.dtype}")
    if not layout.broadcasts_to(mask.shape, value.shape):
        raise ValueError(f"`where` of shape {mask.shape} could not be broadcast to shape {value.shape}")
    return as_dtype(mask, dtypes.bool_)


@lru_cache(maxsize=1024)
def _split(shape: Shape, axes: tuple[int, ...] | None) -> tuple[tuple[int, ...], int, int, Shape, Strides]:
    """The axes in order, the elements along them and in all, and the shape and strides of what is left."""
    axes = tuple(range(len(shape)) if axes is None else sorted(axes))
    kept = tuple([extent for axis, extent in enumerate(shape) if axis not in axes])
    return axes, prod([shape[axis] for axis in axes]), prod(shape), kept, layout.contiguous_strides(kept)
