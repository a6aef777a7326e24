"""NumPy's routines that join arrays and split them."""

import operator
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from .._array.arguments import as_array, as_arrays
from .._array.array import Array
from .._core import layout
from .._standard.manipulation import concat
from .operands import ArrayLike, DTypeLike, along, copied
from .shapes import with_axes, with_depth

__all__ = [
    "append",
    "array_split",
    "block",
    "column_stack",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "row_stack",
    "split",
    "vsplit",
    "vstack",
]


def _parts(tup: Sequence[ArrayLike]) -> list[Array]:
    if not hasattr(tup, "__getitem__"):
        raise TypeError(f'arrays to stack must be passed as a "sequence" type such as list or tuple, not {type(tup)}')
    if not (arrays := as_arrays(*tup)):
        raise ValueError("need at least one array to concatenate")
    return arrays


def hstack(tup: Sequence[ArrayLike], *, dtype: DTypeLike = None, casting: str = "same_kind") -> Array:
    """Joins arrays along their second axis, or vectors end to end."""
    arrays = [with_axes(each, 1) for each in _parts(tup)]
    return concat(arrays, axis=min(arrays[0].ndim - 1, 1), dtype=dtype, casting=casting)


def vstack(tup: Sequence[ArrayLike], *, dtype: DTypeLike = None, casting: str = "same_kind") -> Array:
    """Joins arrays along their first axis. A vector is a row."""
    return concat([with_axes(each, 2) for each in _parts(tup)], dtype=dtype, casting=casting)


def row_stack(tup: Sequence[ArrayLike], *, dtype: DTypeLike = None, casting: str = "same_kind") -> Array:
    """An older name for `vstack`."""
    return vstack(tup, dtype=dtype, casting=casting)


def dstack(tup: Sequence[ArrayLike]) -> Array:
    """Joins arrays along their third axis. A matrix is one layer."""
    return concat([with_depth(each) for each in _parts(tup)], axis=2)


def column_stack(tup: Sequence[ArrayLike]) -> Array:
    """Joins arrays along their second axis. A vector is a column."""
    return concat([each if each.ndim > 1 else with_axes(each, 2).T for each in _parts(tup)], axis=1)


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> Array:
    """A copy with `values` joined on at the end of `axis`, or with both flattened."""
    return concat(as_arrays(arr, values), axis=axis)


def _blocks(arrays: Any, where: str) -> tuple[list[ArrayLike], int]:
    """The blocks in nested lists, and how deep they lie."""
    if isinstance(arrays, tuple):
        raise TypeError(f"{where} is a tuple. Only lists can be used to arrange blocks")
    if not isinstance(arrays, list):
        return [arrays], 0
    if not arrays:
        raise ValueError(f"List at {where} cannot be empty")
    found, depths = zip(*(_blocks(each, f"{where}[{index}]") for index, each in enumerate(arrays)))
    if len(set(depths)) > 1:
        raise ValueError(f"List depths are mismatched: the items of {where} have depths {list(depths)}")
    return [each for blocks in found for each in blocks], depths[0] + 1


def block(arrays: Any) -> Array:
    """Joins nested lists of blocks: the innermost lists along the last axis, the next along the one before, and on."""
    given, depth = _blocks(arrays, "arrays")
    blocks = as_arrays(*given)
    ndim, remaining = max(depth, *(each.ndim for each in blocks)), iter(blocks)

    def joined(nested: Any, levels: int) -> Array:
        if not levels:
            return with_axes(next(remaining), ndim)
        return concat([joined(each, levels - 1) for each in nested], axis=-levels)

    return joined(arrays, depth) if depth else copied(blocks[0])


def _cuts(indices_or_sections: Any) -> Any:
    """As Python numbers, with one wait for them all."""
    return indices_or_sections.tolist() if hasattr(indices_or_sections, "tolist") else indices_or_sections


def array_split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Views of the pieces between the given positions, or of so many pieces of nearly equal length."""
    x, cuts = as_array(ary), _cuts(indices_or_sections)
    axis = layout.as_axis(axis, x.ndim)
    if hasattr(cuts, "__len__"):
        bounds = [0, *map(operator.index, cuts), x.shape[axis]]
    elif (sections := int(cuts)) <= 0:
        raise ValueError(f"number sections must be larger than 0, but is {sections}")
    else:
        length, longer = divmod(x.shape[axis], sections)
        bounds = [*accumulate((length + (index < longer) for index in range(sections)), initial=0)]
    return [x[along(axis, slice(start, stop))] for start, stop in pairwise(bounds)]


def split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Views of the pieces between the given positions, or of so many pieces of equal length."""
    x, cuts = as_array(ary), _cuts(indices_or_sections)
    length = x.shape[layout.as_axis(axis, x.ndim)]
    if not hasattr(cuts, "__len__") and length % cuts:
        raise ValueError(f"array split does not result in an equal division: {length} elements in {cuts} pieces")
    return array_split(x, cuts, axis)


def _splittable(ary: ArrayLike, ndim: int, operation: str) -> Array:
    x = as_array(ary)
    if x.ndim < ndim:
        raise ValueError(f"{operation} only works on arrays of {ndim} or more dimensions, not on shape {x.shape}")
    return x


def hsplit(ary: ArrayLike, indices_or_sections: Any) -> list[Array]:
    """`split` along the second axis, or along a vector."""
    x = _splittable(ary, 1, "hsplit")
    return split(x, indices_or_sections, min(x.ndim - 1, 1))


def vsplit(ary: ArrayLike, indices_or_sections: Any) -> list[Array]:
    """`split` along the first axis."""
    return split(_splittable(ary, 2, "vsplit"), indices_or_sections, 0)


def dsplit(ary: ArrayLike, indices_or_sections: Any) -> list[Array]:
    """`split` along the third axis."""
    return split(_splittable(ary, 3, "dsplit"), indices_or_sections, 2)
