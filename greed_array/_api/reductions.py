"""The checks and the placement that all reductions share."""

from math import prod

from .._core import layout, placement
from .._core.executor import Reducer
from .._core.layout import Axes
from .._core.values import Value, View

_NEED_AN_ELEMENT = frozenset({"min", "max", "argmin", "argmax"})


def reduced(reducer: Reducer, value: Value, axis: Axes, keepdims: bool, correction: float = 0) -> View:
    """Reduces `value` in its own dtype. `mean` and `var` divide by the count less `correction`."""
    shape = value.shape
    axes = tuple(sorted(layout.as_axes(axis, len(shape))))
    count = prod([shape[each] for each in axes])
    if not count and reducer in _NEED_AN_ELEMENT:
        raise ValueError(f"{reducer} of no elements has no value: the shape is {shape} and the axes are {axes}")
    executor = placement.executor_for(value.size * (4 if reducer == "var" else 1), value)
    result = executor.reduce(reducer, value, axes, count - correction if count > correction else float("nan"))
    if keepdims:
        return result
    kept = tuple([extent for each, extent in enumerate(shape) if each not in axes])
    return result.restrided(kept, layout.contiguous_strides(kept))
