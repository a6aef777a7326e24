"""NumPy's routines that apply a user's function to parts of an array."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._array.arguments import as_array, as_arrays
from .._array.array import Array
from .._core import dtypes, layout
from .._standard import utility
from .._standard.creation import empty, zeros_like
from .._standard.manipulation import expand_dims, moveaxis, stack
from .operands import ArrayLike, beside, is_sequence
from .shapes import ndim

__all__ = ["apply_along_axis", "apply_over_axes", "piecewise"]


def apply_along_axis(func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any) -> Array:
    """What `func1d` gives for each line along `axis`, with the axes of its results in place of that one.

    It makes one call for each line, so a function that takes an `axis` itself is far quicker.
    """
    x = as_array(arr)
    axis = layout.as_axis(axis, x.ndim)
    lines = moveaxis(x, axis, -1)
    results = None
    for index in np.ndindex(lines.shape[:-1]):
        found = func1d(lines[index], *args, **kwargs)
        if results is None:
            first = as_arrays(x, found)[1]
            results = empty((*lines.shape[:-1], *first.shape), dtype=first.dtype, device=x.device)
        results[index] = found
    if results is None:
        raise ValueError(f"Cannot apply_along_axis when any iteration dimensions are 0, as in shape {x.shape}")
    new_axes = range(x.ndim - 1, results.ndim)
    return moveaxis(results, tuple(new_axes), tuple(range(axis, axis + len(new_axes))))


def apply_over_axes(func: Callable[[Array, int], ArrayLike], a: ArrayLike, axes: int | Sequence[int]) -> Array:
    """Calls `func(a, axis)` for each axis in turn, on the result so far. An axis that it drops is put back."""
    x = as_array(a)
    for axis in layout.as_integers(axes):
        axis = layout.as_axis(axis, x.ndim)
        result = as_arrays(x, func(x, axis))[1]
        if result.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(f"function is not returning an array of the correct shape: {result.shape} for {x.shape}")
        x = result if result.ndim == x.ndim else expand_dims(result, axis=axis)
    return x


def piecewise(x: ArrayLike, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any) -> Array:
    """Each function, or number, applied to the elements where its condition holds; 0 where none does.

    One more function than there are conditions applies where none holds. It waits for each function's elements.
    """
    given = as_array(x)
    is_single = not is_sequence(condlist) or (given.ndim and not ndim(next(iter(condlist), ())))
    conditions = [beside(given, each, dtypes.bool_) for each in ([condlist] if is_single else condlist)]
    count = len(conditions)
    if len(funclist) not in (count, count + 1):
        raise ValueError(f"with {count} condition(s), either {count} or {count + 1} functions are expected")
    if len(funclist) > count:
        conditions.append(~utility.any(stack(conditions), axis=0))
    result = zeros_like(given)
    for condition, piece in zip(conditions, funclist):
        if not callable(piece):
            result[condition] = piece
        elif (chosen := given[condition]).size:
            result[condition] = piece(chosen, *args, **kw)
    return result
