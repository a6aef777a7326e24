"""`at` and `reduceat` of the ufuncs. The executors combine by a few operations; the others go in rounds."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import dtypes, elementwise, layout, memory
from .._core.dtypes import NUMBER_TYPES
from .._core.ops import OPS
from .._core.values import Scalar
from .._ops import binning
from .._ops.conversion import operands_of
from .._ops.positions import fitted, index_value
from .._ops.selecting import flat_target
from .array import Array, wrap
from .ufunc_folds import terms_of

if TYPE_CHECKING:
    from .ufunc import ufunc

# For these, wrapping an integer operand first gives what wrapping the result does.
_MODULAR = frozenset({"add", "bitwise_and", "bitwise_or", "bitwise_xor", "multiply", "subtract"})


def _counting(like: Array, shape: layout.Shape) -> Array:
    return wrap(elementwise.ramp(like.device, shape, layout.contiguous_strides(shape)))


def applied_at(function: ufunc, a: Array, key: Any, b: Any) -> None:
    name = function.__name__
    source = None if b is None else operands_of(a, b)[1]
    if source is not None and _combines_in_dtype(name, a.dtype, source):
        if type(source) in NUMBER_TYPES:
            source = elementwise.full(a.device, (), source, a.dtype)
        if name == "subtract":
            name, source = "add", elementwise.apply(OPS["negative"], elementwise.as_dtype(source, a.dtype))
        return binning.combine_at(name, memory.own_view(a), key, source)
    positions = _counting(a, a.shape)[key]
    operand = source
    if source is not None and type(source) not in NUMBER_TYPES:
        spread = fitted(source, positions.shape, source.dtype)
        assert not isinstance(spread, Scalar)
        operand = wrap(memory.as_view(spread).broadcast(positions.shape)).flatten()
    with flat_target(memory.own_view(a)) as flat:
        _in_rounds(function, wrap(flat), positions.ravel(), operand)


def _combines_in_dtype(name: str, dtype: dtypes.DType, source: Any) -> bool:
    """Whether an executor's combiner, which computes in the target's dtype, gives NumPy's result."""
    if name not in binning.COMBINERS and name != "subtract":
        return False
    signature = OPS[name].resolve((dtype, type(source) if type(source) in NUMBER_TYPES else source.dtype))
    own = signature.inputs[0]
    is_modular = name in _MODULAR and own.kind in "iu" and dtype.kind in "iu"
    return own is dtype or is_modular or (own.kind in "fc" and own.kind == dtype.kind)


def _in_rounds(function: ufunc, target: Array, positions: Array, operand: Any) -> None:
    """Round k updates every row of `target` for the k-th time that `positions` names it, so none repeats in a round."""
    order = positions.argsort()
    ascending = positions[order]
    repeats = _counting(positions, positions.shape) - ascending.searchsorted(ascending)
    by_round = repeats.argsort()
    order, repeats = order[by_round], repeats[by_round]
    rounds = int(repeats[-1]) + 1 if positions.size else 0
    for start, stop in pairwise(repeats.searchsorted(_counting(positions, (rounds + 1,))).tolist()):
        picks = order[start:stop]
        places = positions[picks]
        others = () if operand is None else (operand[picks] if isinstance(operand, Array) else operand,)
        target[places] = function(target[places], *others)


def reduced_at(function: ufunc, x: Array, indices: Any, axis: int, dtype: Any, out: Any) -> Array:
    if not x.ndim:
        raise TypeError("cannot reduceat on a scalar")
    starts = index_value(indices, x.device)
    if starts is None:
        raise TypeError("the indices of reduceat must be integers")
    if len(starts.shape) != 1:
        raise ValueError(f"the indices of reduceat must have one dimension, but their shape is {starts.shape}")
    axis, x = layout.as_axis(axis, x.ndim), terms_of(function, x, dtype, out)
    if function.__name__ in binning.COMBINERS:
        return wrap(binning.reduce_at(function.__name__, x._value, starts, axis))
    rows, firsts = x.swapaxes(0, axis), wrap(elementwise.convert(starts, dtypes.int64))
    # As unsigned, a negative start is out of bounds.
    result = rows[firsts.astype(np.uint64)]
    lengths = len(rows) - 1 - firsts
    lengths[:-1] = (firsts[1:] - firsts[:-1] - 1).clip(0)
    labels = _counting(x, firsts.shape).repeat(lengths)
    sources = _counting(x, labels.shape) + (firsts + 1 + lengths - lengths.cumsum())[labels]
    _in_rounds(function, result, labels, rows[sources])
    return result.swapaxes(0, axis)
