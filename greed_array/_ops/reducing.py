"""The checks and the placement that all reductions share."""

from functools import lru_cache
from math import prod

from .._core import layout, placement
from .._core.executor import Reducer
from .._core.layout import Axes, Shape, Strides
from .._core.values import Value, View

_NEED_AN_ELEMENT = frozenset({"min", "max", "argmin", "argmax"})


def reduced(reducer: Reducer, value: Value, axis: Axes, keepdims: bool, correction: float = 0) -> View:
    """Reduces `value` in its own dtype. `mean` and `var` divide by the count less `correction`."""
    shape = value.shape
    axes, count, size, kept, strides = _split(shape, None if axis is None else layout.as_axes(axis, len(shape)))
    if not count and reducer in _NEED_AN_ELEMENT:
        raise ValueError(f"{reducer} of no elements has no value: the shape is {shape} and the axes are {axes}")
    executor = placement.executor_for(4 * size if reducer == "var" else size, value)
    result = executor.reduce(reducer, value, axes, count - correction if count > correction else float("nan"))
    return result if keepdims else View(result.device, result.storage, result.dtype, kept, strides, result.offset)


@lru_cache(maxsize=1024)
def _split(shape: Shape, axes: tuple[int, ...] | None) -> tuple[tuple[int, ...], int, int, Shape, Strides]:
    """The axes in order, the elements along them and in all, and the shape and strides of what is left."""
    axes = tuple(range(len(shape)) if axes is None else sorted(axes))
    kept = tuple([extent for axis, extent in enumerate(shape) if axis not in axes])
    return axes, prod([shape[axis] for axis in axes]), prod(shape), kept, layout.contiguous_strides(kept)
