"""NumPy's functions that are also methods of its arrays, or other names for those of the standard."""

from typing import Any

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._ops import products, selecting, shaping, statistics
from .._standard.creation import asarray
from .._standard.elementwise import round
from .._standard.manipulation import concat
from .._standard.statistical import max, min, sum

__all__ = [
    "amax",
    "amin",
    "around",
    "choose",
    "compress",
    "concatenate",
    "copy",
    "cumprod",
    "cumsum",
    "diagonal",
    "dot",
    "put",
    "ravel",
    "trace",
]

amax, amin, around, concatenate = max, min, round, concat


def choose(a: Any, choices: Any, out: Any = None, mode: str = "raise") -> Array:
    """At each position, the element of that one of `choices` which `a` names.

    `mode` "wrap" or "clip" brings `a` into range. With "raise" it waits for the device, to check `a`.
    """
    return delivered(selecting.chosen(a, choices, mode), out, "unsafe")


def compress(condition: Any, a: Any, axis: int | None = None, out: Any = None) -> Array:
    """The slices along `axis`, or the elements of `a` flattened, for which `condition` holds."""
    return delivered(selecting.compressed(condition, a, axis), out)


def copy(a: Any, order: str = "K", subok: bool = False) -> Array:
    """A copy, by default with its axes in the same order in memory."""
    return asarray(a, order=order or "K", copy=True)


def cumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Array:
    """As `cumulative_prod`, but no axis means the array flattened."""
    return delivered(statistics.running("prod", a, axis, dtype, out), out, "unsafe")


def cumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Array:
    """As `cumulative_sum`, but no axis means the array flattened."""
    return delivered(statistics.running("sum", a, axis, dtype, out), out, "unsafe")


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A view of the diagonals of the matrices in two axes. Unlike NumPy's, it can be written to."""
    return wrap(shaping.diagonal(a, offset, axis1, axis2))


def dot(a: Any, b: Any, out: Any = None) -> Array:
    """Sums products over the last axis of `a` and the last but one of `b`. With a number, it multiplies."""
    return delivered(products.dot(a, b), out)


def put(a: Array, ind: Any, v: Any, mode: str = "raise") -> None:
    """Writes `v`, repeated as needed, at the flat positions `ind`. Among repeated positions the last wins."""
    if not isinstance(a, Array):
        raise TypeError(f"put writes in place, so it needs a greed_array array, not {type(a).__name__}")
    a.put(ind, v, mode)


def ravel(a: Any, order: str = "C") -> Array:
    """The elements along one axis: a view if they already lie in that order with no gaps, else a copy."""
    return asarray(a, order="K").ravel(order)


def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None) -> Array:
    """The sums along `diagonal`."""
    return sum(diagonal(as_array(a, dtype), offset, axis1, axis2), -1, dtype, out)
