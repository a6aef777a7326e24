"""NumPy's routines that find elements, and that choose among arrays."""

from collections.abc import Sequence

from .._array.arguments import as_array, as_arrays
from .._array.array import Array
from .._core import dtypes, layout
from .._core.dtypes import NUMBER_TYPES
from .._standard import utility
from .._standard.indexing import take
from .._standard.manipulation import stack
from .._standard.searching import nonzero, where
from .._standard.sorting import searchsorted
from .operands import ArrayLike, as_exact_arrays, beside, cast, flat
from .shapes import with_axes

__all__ = ["argwhere", "digitize", "extract", "flatnonzero", "select"]


def flatnonzero(a: ArrayLike) -> Array:
    """The positions in the flattened array of the elements that are not zero. Waits for their number."""
    return nonzero(flat(as_array(a)))[0]


def argwhere(a: ArrayLike) -> Array:
    """A row of coordinates for each element that is not zero. Waits for their number."""
    x = as_array(a)
    return stack(nonzero(with_axes(x, 1)), axis=1)[:, : x.ndim]


def extract(condition: ArrayLike, arr: ArrayLike) -> Array:
    """The elements of the flattened `arr` where the flattened `condition` holds. Waits for their number."""
    mask, x = as_arrays(condition, arr)
    if mask.shape == x.shape:
        return x[cast(mask, dtypes.bool_)]
    return take(flat(x), flatnonzero(mask))


def select(condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0) -> Array:
    """At each position, the choice of the first condition that holds there, or else `default`."""
    count = len(condlist)
    if count != len(choicelist):
        raise ValueError(f"list of cases must be same length as list of conditions, not {len(choicelist)} and {count}")
    if not count:
        raise ValueError("select with an empty condition list is not possible")
    given = [*choicelist, default]
    arrays = as_arrays(*condlist, *(each for each in given if type(each) not in NUMBER_TYPES))
    conditions, typed = arrays[:count], iter(arrays[count:])
    for index, condition in enumerate(conditions):
        if condition.dtype is not dtypes.bool_:
            raise TypeError(f"invalid entry {index} in condlist: should be a boolean array, not {condition.dtype}")
    layout.broadcast_shapes(*(each.shape for each in arrays))
    choices = [each if type(each) in NUMBER_TYPES else next(typed) for each in given]
    dtype = dtypes.common([type(each) if type(each) in NUMBER_TYPES else each.dtype for each in choices])
    result = beside(conditions[0], choices.pop(), dtype)
    for condition, choice in zip(conditions[::-1], choices[::-1]):
        result = where(condition, choice if type(choice) in NUMBER_TYPES else cast(choice, dtype), result)
    return result


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Array:
    """The number of the bin that each element falls in. Waits for the device, to learn which way `bins` runs."""
    x, edges = as_exact_arrays((x, bins))
    if "c" in (x.dtype.kind, edges.dtype.kind):
        raise TypeError("x and bins may not be complex")
    if edges.ndim != 1:
        raise ValueError(f"bins must have one dimension, but its shape is {edges.shape}")
    falls, rises = stack([utility.any(edges[1:] < edges[:-1]), utility.any(edges[1:] > edges[:-1])]).tolist()
    if falls and rises:
        raise ValueError("bins must be monotonically increasing or decreasing")
    found = searchsorted(edges[::-1] if falls else edges, x, side="left" if right else "right")
    return edges.size - found if falls else found
