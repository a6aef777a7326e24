"""The standard's set functions."""

from typing import NamedTuple

from .._array.array import Array, wrap
from .._core import dtypes, elementwise, memory, placement
from .._core.elementwise import apply, as_dtype
from .._core.executor import Distinct
from .._core.ops import OPS
from .._core.values import Value
from .._ops.comparing import comparison_dtype, exact_operands
from .._ops.conversion import value_of

__all__ = [
    "UniqueAllResult",
    "UniqueCountsResult",
    "UniqueInverseResult",
    "isin",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAllResult(NamedTuple):
    """What `unique_all` returns."""

    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    """What `unique_counts` returns."""

    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    """What `unique_inverse` returns."""

    values: Array
    inverse_indices: Array


def _unique(x: Array, *, firsts: bool = False, inverse: bool = False, counts: bool = False) -> list[Array]:
    """The distinct elements, followed by what is asked for."""
    value = value_of(x)
    size = value.size
    flat = value if len(value.shape) == 1 else memory.reshaped(value, (size,))
    if size:
        found = placement.executor_for(size * size.bit_length(), flat).unique(flat, firsts, inverse, counts)
    else:
        found = Distinct(*[memory.empty_beside(flat, (0,), dtype) for dtype in (flat.dtype, *[dtypes.int64] * 3)])
    if found.inverse is not None and len(value.shape) != 1:
        found = found._replace(inverse=memory.reshaped(found.inverse, value.shape))
    return [wrap(part) for part, wanted in zip(found, (True, firsts, inverse, counts)) if wanted and part is not None]


def unique_all(x: Array, /) -> UniqueAllResult:
    """`unique_values`, where each first occurs in the flattened `x`, which one each element is, and their counts."""
    return UniqueAllResult(*_unique(x, firsts=True, inverse=True, counts=True))


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """`unique_values`, and how often each occurs."""
    return UniqueCountsResult(*_unique(x, counts=True))


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """`unique_values`, and which of them each element of `x` is."""
    return UniqueInverseResult(*_unique(x, inverse=True))


def unique_values(x: Array, /) -> Array:
    """The distinct elements, always ascending, unlike NumPy's. Every NaN is distinct; of -0 and +0 the first stays."""
    return _unique(x)[0]


def isin(
    element: Array | int,
    test_elements: Array | int,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each of `element` equals any of `test_elements`; with `invert`, whether it equals none.

    `assume_unique` and `kind` are hints in NumPy, and change nothing here.
    """
    if kind not in (None, "sort", "table"):
        raise ValueError(f"kind must be None, 'sort' or 'table', not {kind!r}")
    needles, members = exact_operands(element, test_elements)
    if kind == "table" and not (needles.dtype.kind in "biu" and members.dtype.kind in "biu"):
        raise ValueError(f"kind='table' needs bool or integer arrays, not {needles.dtype} and {members.dtype}")
    if not members.size:
        return wrap(elementwise.full(needles.device, needles.shape, bool(invert), dtypes.bool_))
    dtype = comparison_dtype(needles, members)
    # A signed integer and a uint64 would meet as floats. They are equal if their bits are and the top one is clear.
    mixed_signs = dtype.kind == "f" and needles.dtype.kind in "iu" and members.dtype.kind in "iu"
    dtype = dtypes.int64 if mixed_signs else dtype
    needles, members = as_dtype(needles, dtype), as_dtype(members, dtype)
    if mixed_signs:
        found = apply(OPS["logical_and"], _is_among(needles, members, False), apply(OPS["greater_equal"], needles, 0))
        return wrap(apply(OPS["logical_not"], found) if invert else found)
    return wrap(_is_among(needles, members, bool(invert)))


def _is_among(needles: Value, members: Value, inverts: bool) -> Value:
    size = members.size
    if size == 1:
        return apply(OPS["not_equal" if inverts else "equal"], needles, memory.reshaped(members, ()))
    flat = members if len(members.shape) == 1 else memory.reshaped(members, (size,))
    executor = placement.executor_for((needles.size + size) * size.bit_length(), flat, needles)
    return executor.contains(flat, needles, inverts)
