"""Reductions and running totals with NumPy's arguments, under the functions and the methods of those names."""

import operator
from math import nan, prod
from typing import Any, Literal

from .._core import dtypes, elementwise, layout, memory, placement
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype, widened
from .._core.errors import UnsupportedError
from .._core.layout import Axes
from .._core.ops import OPS
from .._core.values import ArrayBase, Value
from .conversion import number_like, value_for
from .outputs import checked_output
from .reducing import mask_of, reduced

Fold = Literal["sum", "prod", "max", "min"]

_COMBINING = {"sum": OPS["add"], "prod": OPS["multiply"], "max": OPS["maximum"], "min": OPS["minimum"]}
# As truth values, which widen no dtype.
_IDENTITIES = {"sum": False, "prod": True}
# One step of a running total, in the units of `Crossover.work`.
_SCAN_WORK = 4


def _terms(a: Any, dtype: Any, out: Any) -> Value:
    return value_for(a, getattr(out, "dtype", None) if dtype is None else dtype)


def working_dtype(value: Value, dtype: Any, out: Any) -> DType | None:
    """The dtype to compute in: the one asked for, or else that of an `out` which is floating and the wider."""
    if dtype is not None:
        return dtypes.canonical(dtype)
    offered = None if out is None else dtypes.CANONICAL.get(checked_output(out).dtype)
    if offered is None or offered.kind not in "fc":
        return None
    return offered if dtypes.promote(value.dtype, offered) is offered else None


def folded(fold: Fold, value: Value, axis: Axes, keepdims: bool, initial: Any = None, where: Any = True) -> Value:
    """Reduces, in its own dtype, the elements of `value` that `where` picks, starting from `initial`."""
    if initial is None and where is True:
        return reduced(fold, value, axis, keepdims)
    start = None if initial is None else number_like(initial, value)
    if where is not True:
        neutral = _IDENTITIES.get(fold, start)
        if neutral is None:
            raise ValueError(f"{fold} has no identity, so `where` needs `initial`")
        value = apply(OPS["where"], mask_of(where, value), value, neutral)
    if start is None:
        return reduced(fold, value, axis, keepdims)
    if not value.size:
        return apply(OPS["where"], True, start, reduced("sum", value, axis, keepdims))
    return apply(_COMBINING[fold], reduced(fold, value, axis, keepdims), start)


def total(
    fold: Literal["sum", "prod"], a: Any, axis: Axes, dtype: Any, out: Any, keepdims: bool, initial: Any, where: Any
) -> Value:
    """A sum or a product. Integers accumulate in 64 bits."""
    if dtype is None and out is None and isinstance(a, ArrayBase) and a._value.dtype.kind in "fc":
        return folded(fold, a._value, axis, keepdims, initial, where)
    value = _terms(a, dtype, out)
    dtype = working_dtype(value, dtype, out) or dtypes.summed(value.dtype)
    return folded(fold, widened(value, dtype), axis, keepdims, initial, where)


def truth(fold: Literal["sum", "prod"], value: Value, axis: Axes, keepdims: bool, where: Any) -> Value:
    """Whether any element is not zero, as a sum of truth values, or whether all are, as a product."""
    return folded(fold, as_dtype(value, dtypes.bool_), axis, keepdims, None, where)


def position(reducer: Literal["argmax", "argmin"], value: Value, axis: int | None, keepdims: bool) -> Value:
    return reduced(reducer, value, axis if axis is None else operator.index(axis), keepdims)


def running(
    fold: Literal["sum", "prod"], a: Any, axis: int | None, dtype: Any, out: Any, include_initial: bool = False
) -> Value:
    """Running sums or products. With no axis, those of the flattened array."""
    value = _terms(a, dtype, out)
    if len(value.shape) != 1 and (axis is None or not value.shape):
        value = memory.reshaped(value, (value.size,))
    axis = 0 if axis is None else layout.as_axis(axis, len(value.shape))
    value = as_dtype(value, working_dtype(value, dtype, out) or dtypes.summed(value.dtype))
    return placement.executor_for(_SCAN_WORK * value.size, value).scan(fold, value, axis, bool(include_initial))


def mean(a: Any, axis: Axes, dtype: Any, out: Any, keepdims: bool, where: Any) -> Value:
    value = _terms(a, dtype, out)
    dtype = working_dtype(value, dtype, out)
    if dtype is None:
        return as_dtype(_mean(_inexact(value), axis, keepdims, where), dtypes.floating(value.dtype))
    if dtype.kind in "fc":
        return _mean(widened(value, dtype), axis, keepdims, where)
    # NumPy sums in that dtype, and truncates the quotient.
    terms = as_dtype(folded("sum", widened(value, dtype), axis, keepdims, None, where), dtypes.float64)
    return as_dtype(apply(OPS["divide"], terms, _count(value, axis, keepdims, where)), dtype)


def variance(
    a: Any,
    axis: Axes,
    dtype: Any,
    out: Any,
    ddof: float,
    keepdims: bool,
    where: Any,
    centre: Any,
    correction: float | None,
    root: bool = False,
) -> Value:
    """The squared deviations from `centre`, or else from the mean, over the count less `ddof` or `correction`.

    With `root`, the square root of that.
    """
    if correction is not None and ddof:
        raise ValueError("ddof and correction are two names for one argument; give only one")
    lost = float(ddof if correction is None else correction)
    value = _terms(a, dtype, out)
    dtype = working_dtype(value, dtype, out)
    if dtype is None:
        terms, dtype = _inexact(value), dtypes.floating(value.dtype)
    elif dtype.kind in "fc":
        terms = widened(value, dtypes.complex_of(dtype) if value.dtype.kind == "c" else dtype)
    else:
        raise UnsupportedError(f"a variance in dtype {dtype} is not supported; use a floating dtype")
    if where is not True or centre is not None:
        result = _variance_about(terms, centre, axis, keepdims, lost, where)
    elif terms.dtype.kind == "c":
        parts = [reduced("var", apply(OPS[part], terms), axis, keepdims, lost) for part in ("real", "imag")]
        result = apply(OPS["add"], *parts)
    elif root and terms.dtype is dtype:
        return reduced("std", terms, axis, keepdims, lost)
    else:
        result = reduced("var", terms, axis, keepdims, lost)
    result = as_dtype(result, dtypes.real_of(dtype))
    return apply(OPS["sqrt"], result) if root else result


def _inexact(value: Value) -> Value:
    """float32 would round wide integers, and lose the spread of large ones such as timestamps."""
    if value.dtype.kind in "fc":
        return value
    return widened(value, dtypes.float64 if value.dtype.itemsize > 2 else dtypes.floating(value.dtype))


def _count(value: Value, axis: Axes, keepdims: bool, where: Any) -> Value | int:
    """How many elements go into each result."""
    if where is True:
        return prod([value.shape[each] for each in layout.as_axes(axis, len(value.shape))])
    mask = mask_of(where, value)
    spread = mask if mask.shape == value.shape else memory.as_view(mask).broadcast(value.shape)
    return reduced("sum", widened(spread, dtypes.int64), axis, keepdims)


def _mean(value: Value, axis: Axes, keepdims: bool, where: Any) -> Value:
    if where is True:
        return reduced("mean", value, axis, keepdims)
    terms = folded("sum", value, axis, keepdims, None, where)
    return apply(OPS["divide"], terms, _count(value, axis, keepdims, where))


def _variance_about(value: Value, centre: Any, axis: Axes, keepdims: bool, lost: float, where: Any) -> Value:
    centre = _mean(value, axis, True, where) if centre is None else value_for(centre, value.dtype, value.device)
    if not layout.broadcasts_to(centre.shape, value.shape):
        raise ValueError(f"a mean of shape {centre.shape} could not be broadcast to shape {value.shape}")
    squares = apply(OPS["square"], apply(OPS["abs"], apply(OPS["subtract"], value, centre)))
    terms, count = folded("sum", squares, axis, keepdims, None, where), _count(value, axis, keepdims, where)
    count = elementwise.full(value.device, (), count, terms.dtype) if isinstance(count, int) else count
    freedom = apply(OPS["subtract"], as_dtype(count, terms.dtype), lost)
    return apply(OPS["where"], apply(OPS["greater"], freedom, 0), apply(OPS["divide"], terms, freedom), nan)
