"""`reduce` and `accumulate` of the ufuncs."""

from __future__ import annotations

from math import inf, prod
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import dtypes, elementwise, layout, memory
from .._core.errors import UnsupportedError
from .._core.layout import Axes
from .._core.ops import OPS
from .._ops import statistics
from .._ops.conversion import number_like
from .._ops.reducing import mask_of
from .array import Array, wrap

if TYPE_CHECKING:
    from .ufunc import ufunc

IDENTITIES = {
    "add": 0,
    "bitwise_and": -1,
    "bitwise_or": 0,
    "bitwise_xor": 0,
    "gcd": 0,
    "hypot": 0,
    "logaddexp": -inf,
    "logaddexp2": -inf,
    "logical_and": True,
    "logical_or": False,
    "logical_xor": False,
    "multiply": 1,
}
# These may combine their operands in any order.
_REORDERABLE = frozenset({*IDENTITIES, "fmax", "fmin", "maximum", "minimum"})
# Those that the executors reduce in one pass. The logical ones do so on truth values.
_FOLDS: dict[str, statistics.Fold] = {
    "add": "sum",
    "logical_and": "prod",
    "logical_or": "sum",
    "maximum": "max",
    "minimum": "min",
    "multiply": "prod",
}


def terms_of(function: ufunc, x: Array, dtype: Any, out: Any) -> Array:
    """`x` in the dtype that a chain of calls of `function` stays in."""
    name = function.__name__
    dtype = statistics.working_dtype(x._value, dtype, out)
    if dtype is None:
        dtype = dtypes.summed(x.dtype) if name in ("add", "multiply") else x.dtype
    if name in OPS:
        signature = OPS[name].resolve((dtype, dtype))
        if signature.inputs[0] is not signature.output:
            raise TypeError(f"{name} cannot be chained over {dtype}, since it gives {signature.output}")
        dtype = signature.output
    else:
        nothing = wrap(memory.empty_beside(x._value, (0,), dtype))
        dtype = function(nothing, nothing).dtype
    return x if dtype is x.dtype else wrap(elementwise.widened(x._value, dtype))


def reduced(
    function: ufunc, x: Array, axis: Axes, dtype: Any, out: Any, keepdims: bool, initial: Any, where: Any
) -> Array:
    name, x = function.__name__, terms_of(function, x, dtype, out)
    axes = () if not x.ndim and axis in (0, -1) else layout.as_axes(axis, x.ndim)
    if name in _FOLDS:
        return wrap(statistics.folded(_FOLDS[name], x._value, axes, keepdims, initial, where))
    if len(axes) > 1 and name not in _REORDERABLE:
        raise ValueError(f"{name} is not reorderable, so it reduces at most one axis")
    identity = None if name not in IDENTITIES else np.asarray(IDENTITIES[name]).astype(x.dtype)
    start = identity if initial is None else initial
    start = None if start is None else wrap(number_like(start, x._value))
    if where is not True:
        x = _masked(name, x, where, start if identity is None else wrap(number_like(identity, x._value)))
    kept = [each for each in range(x.ndim) if each not in axes]
    shape = [x.shape[each] for each in kept]
    rows = x.transpose([*axes, *kept]).reshape([prod(x.shape[each] for each in axes), *shape])
    result = _rows_combined(function, rows, start)
    return result.reshape([1 if each in axes else x.shape[each] for each in range(x.ndim)]) if keepdims else result


def _masked(name: str, x: Array, where: Any, neutral: Array | None) -> Array:
    if neutral is None:
        raise ValueError(f"{name} has no identity, so `where` needs `initial`")
    if name not in _REORDERABLE:
        raise UnsupportedError(f"`where` is not supported in {name}.reduce")
    return wrap(elementwise.apply(OPS["where"], mask_of(where, x._value), x._value, neutral._value))


def _rows_combined(function: ufunc, rows: Array, start: Array | None) -> Array:
    name = function.__name__
    if start is None:
        if not len(rows):
            raise ValueError(f"{name}.reduce of no elements has no value, as {name} has no identity")
        start, rows = rows[0], rows[1:]
    if not len(rows):
        return wrap(memory.as_view(start._value).broadcast(rows.shape[1:])).copy()
    if name == "subtract":
        return start - rows.sum(0, rows.dtype)
    if name not in _REORDERABLE:
        for row in rows:
            start = function(start, row)
        return start
    while half := len(rows) // 2:
        if len(rows) % 2:
            start = function(start, rows[-1])
        rows = function(rows[:half], rows[half : 2 * half])
    return function(start, rows[0])  # type: ignore[no-any-return]


def accumulated(function: ufunc, x: Array, axis: int, dtype: Any, out: Any) -> Array:
    if not x.ndim:
        raise TypeError("cannot accumulate on a scalar")
    axes = layout.as_axes(axis, x.ndim)
    if len(axes) != 1:
        raise ValueError("accumulate does not allow multiple axes")
    name, x = function.__name__, terms_of(function, x, dtype, out)
    if name in ("add", "multiply"):
        return (x.cumsum if name == "add" else x.cumprod)(axes[0], x.dtype)
    result = x.copy()
    rows = result.swapaxes(0, axes[0])
    if name == "subtract":
        rows[1:] = -rows[1:]
        return result.cumsum(axes[0], x.dtype)
    if name in _REORDERABLE:
        _scan_in_place(function, rows)
    else:
        for at in range(1, len(rows)):
            rows[at] = function(rows[at - 1], rows[at])
    return result


def _scan_in_place(function: ufunc, rows: Array) -> None:
    """The odd rows take in the row before, and are scanned alone. Then each even row takes in the odd one before."""
    if len(rows) > 1:
        rows[1::2] = function(rows[:-1:2], rows[1::2])
        _scan_in_place(function, rows[1::2])
        rows[2::2] = function(rows[1:-1:2], rows[2::2])
