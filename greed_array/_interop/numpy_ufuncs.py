"""Runs a call of a ufunc, NumPy's or SciPy's, as a call of ours. One that we refuse with TypeError goes to NumPy."""

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

import greed_array as xp

from .._core.device import Device
from .implicit_copies import run_in_numpy
from .numpy_forms import FORMS
from .numpy_functions import stored_in

_STANDARD_NAMES = {
    "absolute": "abs",
    "arccos": "acos",
    "arccosh": "acosh",
    "arcsin": "asin",
    "arcsinh": "asinh",
    "arctan": "atan",
    "arctan2": "atan2",
    "arctanh": "atanh",
    "conjugate": "conj",
    "invert": "bitwise_invert",
    "left_shift": "bitwise_left_shift",
    "power": "pow",
    "right_shift": "bitwise_right_shift",
}
_COMPOSED: dict[str, Callable[..., Any]] = {
    "deg2rad": lambda x: x * (math.pi / 180),
    "degrees": lambda x: x * (180 / math.pi),
    "divmod": lambda a, b: (xp.floor_divide(a, b), xp.remainder(a, b)),
    "exp2": lambda x: xp.pow(2.0, x),
    "fabs": lambda x: xp.copysign(x, 1.0),
    "fmax": lambda a, b: xp.where(xp.logical_or(xp.greater_equal(a, b), xp.not_equal(b, b)), a, b),
    "fmin": lambda a, b: xp.where(xp.logical_or(xp.less_equal(a, b), xp.not_equal(b, b)), a, b),
    "rad2deg": lambda x: x * (180 / math.pi),
    "radians": lambda x: x * (math.pi / 180),
    "rint": lambda x: xp.round(x * 1.0 if x.dtype.kind in "biu" else x),
}
# The function that does the work of each ufunc's `reduce` and `accumulate`.
_FOLDS: dict[tuple[np.ufunc, str], Any] = {
    (np.add, "reduce"): np.sum,
    (np.multiply, "reduce"): np.prod,
    (np.maximum, "reduce"): np.max,
    (np.minimum, "reduce"): np.min,
    (np.logical_and, "reduce"): np.all,
    (np.logical_or, "reduce"): np.any,
    (np.add, "accumulate"): np.cumsum,
    (np.multiply, "accumulate"): np.cumprod,
}


@cache
def _counterpart(ufunc: np.ufunc) -> Callable[..., Any] | None:
    name = ufunc.__name__
    if getattr(np, name, None) is ufunc:
        return _COMPOSED.get(name) or getattr(xp, _STANDARD_NAMES.get(name, name), None)
    if getattr(sys.modules.get("scipy.special"), name, None) is ufunc:
        return getattr(xp.special, "digamma" if name == "psi" else name, None)
    return None


def run(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], kwargs: dict[str, Any], device: Device) -> Any:
    """`ufunc.method(*inputs, **kwargs)`, as `__array_ufunc__` receives it."""
    cause = f"the ufunc {ufunc.__name__}{'' if method == '__call__' else '.' + method}, which greed_array lacks"
    try:
        if (ufunc, method) in _FOLDS:
            return _fold(FORMS[_FOLDS[ufunc, method]], *inputs, **kwargs)
        if method in ("__call__", "outer") and (function := _counterpart(ufunc)):
            operands = _crossed(inputs[0], inputs[1], device) if method == "outer" else inputs
            return _call(function, operands, ufunc.signature is None, **kwargs) if kwargs else function(*operands)
    except TypeError as refusal:
        cause += f" for these arguments ({refusal})"
    written = inputs[:1] if method == "at" else kwargs.get("out", ())
    return run_in_numpy(getattr(ufunc, method), cause + ",", inputs, kwargs, written, device)


def _crossed(a: Any, b: Any, device: Device) -> tuple[Any, Any]:
    a, b = (xp.asarray(each, device=device) for each in (a, b))
    return a[(..., *[None] * b.ndim)], b


def _fold(form: Callable[..., Any], a: Any, *, axis: Any = 0, out: Any = None, **options: Any) -> Any:
    given = {
        name: each for name, each in options.items() if each is not None and (name, each is True) != ("where", True)
    }
    result = form(a, axis=axis, **given)
    return result if out is None else stored_in(out[0], result, "unsafe")


def _call(
    function: Callable[..., Any],
    inputs: tuple[Any, ...],
    is_elementwise: bool,
    *,
    out: Any = None,
    where: Any = True,
    dtype: Any = None,
    casting: Any = "same_kind",
    order: Any = None,
    subok: Any = None,
    **options: Any,
) -> Any:
    if out is not None and (len(out) > 1 or not isinstance(out[0], xp.Array)):
        raise TypeError("out is on the host, or there are several")
    result = function(*(inputs if dtype is None else [_cast(each, dtype, casting) for each in inputs]), **options)
    if dtype is not None and getattr(result, "dtype", None) != dtype:
        raise TypeError(f"it does not compute in {np.dtype(dtype)}")
    if out is None:
        return result
    (target,) = out
    if dtype is None and target.dtype.kind == result.dtype.kind == "f" and _are_integers(inputs):
        # The default float could be narrower than the caller's.
        result = function(*[_cast(each, target.dtype, "unsafe") for each in inputs], **options)
    if is_elementwise:
        result = xp.broadcast_to(result, target.shape)
    if where is not True:
        result = xp.where(where, _cast(result, target.dtype, casting), target)
    return stored_in(target, result, casting)


def _are_integers(operands: tuple[Any, ...]) -> bool:
    return all(each.dtype.kind in "biu" for each in operands if hasattr(each, "dtype"))


def _cast(operand: Any, dtype: Any, casting: Any) -> Any:
    if not hasattr(operand, "dtype"):
        return operand
    if not np.can_cast(operand.dtype, dtype, casting):
        raise TypeError(f"cannot cast from {operand.dtype} to {np.dtype(dtype)} with casting rule {casting!r}")
    return xp.asarray(operand, dtype=dtype)
