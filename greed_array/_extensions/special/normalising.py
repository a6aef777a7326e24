"""Sums of exponentials, taken relative to the greatest so that none overflows."""

from math import inf, nan
from typing import Any, Literal, overload

from ..._array.array import Array, wrap
from ..._core import dtypes, layout
from ..._core.elementwise import apply, as_dtype, full
from ..._core.layout import Axes
from ..._core.ops import OPS
from ..._core.values import Value
from ..._ops.conversion import values_of
from ..._ops.reducing import reduced
from ..._standard.manipulation import reshape

__all__ = ["log_softmax", "logsumexp", "softmax"]


def _op(name: str, *operands: Any) -> Value:
    return apply(OPS[name], *operands)


def _floating(*objects: Any) -> list[Value]:
    return [as_dtype(value, dtypes.floating(value.dtype)) for value in values_of(*objects)]


def _greatest(x: Value, axis: Axes) -> Value:
    return reduced("max", _op("real", x) if x.dtype.kind == "c" else x, axis, keepdims=True)


def _finite_or_zero(x: Value) -> Value:
    return _op("where", _op("isfinite", x), x, 0)


def softmax(x: Array, axis: Axes = None) -> Array:
    """`exp(x)` over its sum along `axis`, which by default is all of them."""
    (value,) = _floating(x)
    powers = _op("exp", _op("subtract", value, _greatest(value, axis)))
    return wrap(_op("divide", powers, reduced("sum", powers, axis, keepdims=True)))


def log_softmax(x: Array, axis: Axes = None) -> Array:
    """The logarithm of `softmax`, accurate where that underflows."""
    (value,) = _floating(x)
    shifted = _op("subtract", value, _finite_or_zero(_greatest(value, axis)))
    return wrap(_op("subtract", shifted, _op("log", reduced("sum", _op("exp", shifted), axis, keepdims=True))))


def _log_of_sum(shifted: Value, terms: Value, axis: Axes) -> tuple[Value, Value]:
    """The logarithm of the absolute value of the terms' sum, and the sum."""
    if terms.dtype.kind == "c":
        total: Value = reduced("sum", terms, axis, keepdims=True)
        return _op("log", _op("abs", total)), total
    # The greatest terms would round away the rest. As the parts of a complex number, the two sum apart in one pass.
    on_top = _op("equal", shifted, 0)
    apart = _op("complex", _op("where", on_top, terms, 0), _op("where", on_top, 0, terms))
    sums = reduced("sum", apart, axis, keepdims=True)
    top, rest = _op("real", sums), _op("imag", sums)
    leads = _op("less", _op("abs", rest), _op("abs", top))
    total = _op("add", top, rest)
    share = _op("where", leads, _op("divide", rest, top), 0)
    return _op("add", _op("log", _op("abs", _op("where", leads, top, total))), _op("log1p", share)), total


@overload
def logsumexp(
    a: Array, axis: Axes = ..., b: Array | complex | None = ..., keepdims: bool = ..., return_sign: Literal[False] = ...
) -> Array: ...
@overload
def logsumexp(
    a: Array, axis: Axes = ..., b: Array | complex | None = ..., keepdims: bool = ..., *, return_sign: Literal[True]
) -> tuple[Array, Array]: ...
def logsumexp(
    a: Array, axis: Axes = None, b: Array | complex | None = None, keepdims: bool = False, return_sign: bool = False
) -> Array | tuple[Array, Array]:
    """`log(sum(b * exp(a)))`. With `return_sign`, the logarithm of the sum's absolute value, and the sum's sign."""
    exponents, *weights = _floating(a) if b is None else _floating(a, b)
    if weights:
        exponents = _op("where", _op("equal", weights[0], 0), -inf, exponents)
    if not exponents.shape:
        exponents = reshape(wrap(exponents), (1,))._value
    axes = layout.as_axes(axis, len(exponents.shape))
    if exponents.size:
        shift = _finite_or_zero(_greatest(exponents, axes))
    else:
        shift = full(exponents.device, (), 0, dtypes.real_of(exponents.dtype))
    shifted = _op("subtract", exponents, shift)
    terms = _op("multiply", _op("exp", shifted), *weights) if weights else _op("exp", shifted)
    logarithm, total = _log_of_sum(shifted, terms, axes)
    result = _op("add", logarithm, shift)

    def shaped(value: Value) -> Array:
        kept = tuple(extent for each, extent in enumerate(value.shape) if keepdims or each not in axes)
        return reshape(wrap(value), kept)

    if return_sign:
        return shaped(result), shaped(_op("sign", total))
    if total.dtype.kind == "c":
        return shaped(_op("complex", result, _op("atan2", _op("imag", total), _op("real", total))))
    return shaped(_op("where", _op("less", total, 0), nan, result) if weights else result)
