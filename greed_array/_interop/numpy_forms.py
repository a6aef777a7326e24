"""NumPy's functions whose arguments or meaning differ from the standard's, written in terms of ours.

Parameters have NumPy's names. Those left out send the call to NumPy, unless they have their default values.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .._array.array import wrap
from .._core import layout
from .._core.dtypes import NUMBER_TYPES
from .._core.errors import UnsupportedError
from .._core.values import ArrayBase, View
from .._ops.conversion import each_value

xp: Any = sys.modules["greed_array"]
Form = TypeVar("Form", bound=Callable[..., Any])

FORMS: dict[Any, Callable[..., Any]] = {}


def _stands_for(*functions: Any) -> Callable[[Form], Form]:
    def register(form: Form) -> Form:
        FORMS.update(dict.fromkeys(functions, form))
        return form

    return register


def _arrays(objects: Any) -> list[Any]:
    """Each object as an array, on the device of the first that is one."""
    return [wrap(value) for value in each_value(list(objects))]


def _flat_unless(a: Any, axis: int | None) -> tuple[Any, int]:
    """NumPy takes no axis to mean the array flattened."""
    return (xp.reshape(a, (-1,)), 0) if axis is None else (a, axis)


def _as(a: Any, dtype: Any) -> Any:
    return a if dtype is None else xp.astype(a, dtype, copy=False)


# Reductions


def _fold(
    reduce: str, combine: str, a: Any, /, *, axis: Any = None, initial: Any = None, where: Any = None, **options: Any
) -> Any:
    """A reduction with NumPy's `initial` and `where`."""
    a, function = xp.asarray(a), getattr(xp, reduce)
    neutral: Any = {"sum": False, "any": False, "prod": True, "all": True}.get(reduce)
    if neutral is None and initial is not None:
        neutral = xp.asarray(initial, dtype=a.dtype, device=a.device)
        if not a.size:
            a = xp.sum(a, axis=axis, dtype=a.dtype, **options)
            return xp.full_like(a, neutral)
    if where is not None:
        if neutral is None:
            raise ValueError(f"{reduce} has no identity, so `where` needs `initial`")
        a = xp.where(xp.broadcast_to(xp.asarray(where, device=a.device), a.shape), a, neutral)
    result = function(a, axis=axis, **options)
    if initial is None:
        return result
    return getattr(xp, combine)(result, xp.asarray(initial, dtype=result.dtype, device=a.device))


for _functions, _combine in {
    (np.sum,): "add",
    (np.prod,): "multiply",
    (np.max, np.amax): "maximum",
    (np.min, np.amin): "minimum",
    (np.any,): "logical_or",
    (np.all,): "logical_and",
}.items():
    _stands_for(*_functions)(partial(_fold, _functions[0].__name__, _combine))


def _moment(name: str, a: Any, /, *, dtype: Any = None, **options: Any) -> Any:
    if dtype is not None and np.dtype(dtype).kind not in "fc":
        raise UnsupportedError(f"{name} in {np.dtype(dtype)} is not supported")
    return getattr(xp, name)(_as(a, dtype), **options)


for _function in (np.mean, np.std, np.var):
    _stands_for(_function)(partial(_moment, _function.__name__))


@_stands_for(np.average)
def _average(a: Any, axis: Any = None, weights: Any = None, *, keepdims: bool = False) -> Any:
    if weights is None:
        return xp.mean(a, axis=axis, keepdims=keepdims)
    a, weights = _arrays((a, weights))
    if weights.shape != a.shape:
        if not isinstance(axis, int) or weights.shape != (a.shape[layout.as_axis(axis, a.ndim)],):
            raise UnsupportedError(f"weights of shape {weights.shape} do not match axis {axis} of shape {a.shape}")
        weights = xp.broadcast_to(weights[(..., *[None] * (a.ndim - 1 - axis % a.ndim))], a.shape)
    # Products of integers would wrap.
    weights = weights * 1.0 if weights.dtype.kind in "biu" and a.dtype.kind in "biu" else weights
    total = xp.sum(weights, axis=axis, keepdims=keepdims)
    if xp.any(total == 0):
        raise ZeroDivisionError("weights sum to zero, can't be normalized")
    return xp.sum(a * weights, axis=axis, keepdims=keepdims) / total


@_stands_for(np.ptp)
def _ptp(a: Any, /, **options: Any) -> Any:
    return xp.max(a, **options) - xp.min(a, **options)


@_stands_for(np.cumsum)
def _cumsum(a: Any, axis: int | None = None, dtype: Any = None) -> Any:
    a, axis = _flat_unless(a, axis)
    return xp.cumulative_sum(a, axis=axis, dtype=dtype)


@_stands_for(np.cumprod)
def _cumprod(a: Any, axis: int | None = None, dtype: Any = None) -> Any:
    a, axis = _flat_unless(a, axis)
    return xp.cumulative_prod(a, axis=axis, dtype=dtype)


# Elements


@_stands_for(np.clip)
def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    bounds = min if a_min is None else a_min, max if a_max is None else a_max
    # The standard's `clip` keeps the dtype of `a`, which may not hold the bounds.
    a, *typed = _arrays([a, *(each for each in bounds if each is not None and type(each) not in NUMBER_TYPES)])
    return xp.clip(_as(a, xp.result_type(a, *typed)), *bounds)


@_stands_for(np.round, np.around)
def _round(a: Any, decimals: int = 0) -> Any:
    if not decimals or (decimals > 0 and a.dtype.kind in "iu"):
        return xp.round(a)
    if a.dtype.kind != "f":
        raise UnsupportedError(f"rounding {a.dtype} to {decimals} decimals is not supported")
    scale = 10.0 ** abs(decimals)
    return xp.round(a * scale) / scale if decimals > 0 else xp.round(a / scale) * scale


@_stands_for(np.where)
def _where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    return xp.nonzero(condition) if x is None and y is None else xp.where(condition, x, y)


@_stands_for(np.copyto)
def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = None) -> None:
    if not isinstance(dst, xp.Array):
        raise UnsupportedError("the destination is on the host")
    source = np.result_type(dst.dtype, src) if isinstance(src, int | float | complex) else _arrays((dst, src))[1].dtype
    if not np.can_cast(source, dst.dtype, casting):
        raise UnsupportedError(f"cannot cast from {source} to {dst.dtype} with casting rule {casting!r}")
    dst[...] = src if where is None else xp.where(where, xp.asarray(src, dtype=dst.dtype, device=dst.device), dst)


FORMS[np.real] = lambda val: val.real
FORMS[np.imag] = lambda val: val.imag


# Shapes and joins


@_stands_for(np.reshape)
def _reshape(a: Any, /, shape: Any, order: str = "C", *, copy: bool | None = None) -> Any:
    if order == "F":
        return xp.reshape(a.T, layout.as_integers(shape)[::-1], copy=copy).T
    if order != "C":
        raise UnsupportedError(f"order {order!r} is not supported")
    return xp.reshape(a, shape, copy=copy)


@_stands_for(np.ravel)
def _ravel(a: Any, order: str = "C") -> Any:
    return _reshape(a, -1, order)


@_stands_for(np.diagonal)
def _diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    return xp.linalg.diagonal(xp.moveaxis(a, (axis1, axis2), (-2, -1)), offset=offset)


@_stands_for(np.trace)
def _trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None) -> Any:
    return xp.sum(_diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype)


@_stands_for(np.concatenate)
def _concatenate(arrays: Any, /, axis: int | None = 0, *, dtype: Any = None) -> Any:
    arrays = _arrays(arrays)
    if dtype is not None and not all(np.can_cast(each.dtype, dtype, "same_kind") for each in arrays):
        raise UnsupportedError(f"cannot cast every array to {np.dtype(dtype)}")
    return xp.concat([_as(each, dtype) for each in arrays], axis=axis)


def _at_least(ndim: int, a: Any) -> Any:
    if a.ndim >= ndim:
        return a
    return a[(None,) * (ndim - a.ndim)] if ndim < 3 else _at_least(2, a)[..., None]


def _all_at_least(ndim: int, *arrays: Any) -> Any:
    results = tuple(_at_least(ndim, each) for each in _arrays(arrays))
    return results[0] if len(results) == 1 else results


for _ndim in (1, 2, 3):
    FORMS[getattr(np, f"atleast_{_ndim}d")] = partial(_all_at_least, _ndim)


@_stands_for(np.hstack)
def _hstack(tup: Any) -> Any:
    arrays = [_at_least(1, each) for each in _arrays(tup)]
    return xp.concat(arrays, axis=min(arrays[0].ndim - 1, 1))


FORMS[np.vstack] = lambda tup: xp.concat([_at_least(2, each) for each in _arrays(tup)])
FORMS[np.dstack] = lambda tup: xp.concat([_at_least(3, each) for each in _arrays(tup)], axis=2)
FORMS[np.column_stack] = lambda tup: _hstack([_at_least(2, a).T if a.ndim < 2 else a for a in _arrays(tup)])
FORMS[np.append] = lambda arr, values, axis=None: xp.concat((arr, values), axis=axis)
FORMS[np.flipud] = lambda m: xp.flip(m, axis=0)
FORMS[np.fliplr] = lambda m: xp.flip(m, axis=1)


@_stands_for(np.pad)
def _pad(array: Any, pad_width: Any, mode: Any = "constant", **options: Any) -> Any:
    if callable(mode):
        raise UnsupportedError("a function as the mode is not supported")
    return xp.pad(array, pad_width, mode, **options)


# Creation. Arrays are always row-major, so `order` is moot.


def _like(name: str, a: Any, /, *, dtype: Any = None, shape: Any = None, order: Any = None, **options: Any) -> Any:
    device = options.pop("device", a.device)
    dtype = a.dtype if dtype is None else dtype
    return getattr(xp, name)(a.shape if shape is None else shape, dtype=dtype, device=device, **options)


for _name in ("empty", "full", "ones", "zeros"):
    FORMS[getattr(np, f"{_name}_like")] = partial(_like, _name)


@_stands_for(np.linspace)
def _linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True, *, dtype: Any = None) -> Any:
    start, stop = _arrays((start, stop))
    if start.ndim or stop.ndim:
        raise UnsupportedError("the ends must be numbers")
    dtype = xp.result_type(start, stop, 1.0) if dtype is None else dtype
    return xp.linspace(start, stop, num, dtype=dtype, device=start.device, endpoint=endpoint)


@_stands_for(np.copy)
def _copy(a: Any, order: Any = None) -> Any:
    return xp.asarray(a, copy=True)


@_stands_for(np.asarray, np.asanyarray)
def _asarray(a: Any, /, dtype: Any = None, order: Any = None, *, copy: bool | None = None) -> Any:
    return xp.asarray(a, dtype=dtype, copy=copy)


@_stands_for(np.array)
def _array(a: Any, /, dtype: Any = None, *, order: Any = None, copy: bool | None = True, ndmin: int = 0) -> Any:
    result = xp.asarray(a, dtype=dtype, copy=copy)
    return result[(None,) * (ndmin - result.ndim)] if ndmin > result.ndim else result


# Sorting and selection


def _ordered(name: str, a: Any, /, axis: int | None = -1) -> Any:
    a, axis = _flat_unless(a, axis)
    return getattr(xp, name)(a, axis=axis)


FORMS[np.sort], FORMS[np.argsort] = partial(_ordered, "sort"), partial(_ordered, "argsort")
FORMS[np.flatnonzero] = lambda a: xp.nonzero(_ravel(a))[0]
FORMS[np.argwhere] = lambda a: xp.stack(xp.nonzero(_at_least(1, a)), axis=1)[:, : a.ndim]


@_stands_for(np.compress)
def _compress(condition: Any, a: Any, axis: int | None = None) -> Any:
    condition, a = _arrays((condition, a))
    if condition.ndim != 1:
        raise ValueError(f"the condition must have one dimension, but its shape is {condition.shape}")
    return xp.take(a, xp.nonzero(condition)[0], axis=axis)


@_stands_for(np.unique)
def _unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    equal_nan: bool = True,
) -> Any:
    if equal_nan and ar.dtype.kind in "fc" and xp.any(xp.isnan(ar)):
        raise UnsupportedError("NumPy counts all NaNs as one value")
    wanted = (True, return_index, return_inverse, return_counts)
    if return_index or return_inverse:
        return tuple(part for part, flag in zip(xp.unique_all(ar), wanted) if flag)
    return tuple(xp.unique_counts(ar)) if return_counts else xp.unique_values(ar)


# Products


@_stands_for(np.dot)
def _dot(a: Any, b: Any) -> Any:
    if not (np.ndim(a) and np.ndim(b)):
        return xp.multiply(a, b)
    return xp.matmul(a, b) if np.ndim(b) <= 2 else xp.tensordot(a, b, axes=([-1], [-2]))


@_stands_for(np.inner)
def _inner(a: Any, b: Any) -> Any:
    return xp.tensordot(a, b, axes=([-1], [-1])) if np.ndim(a) and np.ndim(b) else xp.multiply(a, b)


FORMS[np.vdot] = lambda a, b: xp.vecdot(*map(_ravel, _arrays((a, b))))
FORMS[np.outer] = lambda a, b: xp.linalg.outer(*map(_ravel, _arrays((a, b))))


@_stands_for(np.linalg.norm)
def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    axes = layout.as_axes(axis, x.ndim)
    if len(axes) == 1 or (ord is None and (axis is None or len(axes) == 2)):
        return xp.linalg.vector_norm(x, axis=axis, keepdims=keepdims, ord=2 if ord is None else ord)
    if len(axes) != 2:
        raise ValueError(f"a norm takes one axis or two, not axes {axes} of shape {x.shape}")
    norms = xp.linalg.matrix_norm(xp.moveaxis(x, axes, (-2, -1)), ord=ord)
    return xp.expand_dims(norms, axis=axes) if keepdims else norms


@_stands_for(np.linalg.svd)
def _svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    return xp.linalg.svd(a, full_matrices=full_matrices) if compute_uv else xp.linalg.svdvals(a)


@_stands_for(np.linalg.qr)
def _qr(a: Any, mode: Any = "reduced") -> Any:
    if mode not in ("reduced", "complete", "r"):
        raise UnsupportedError(f"mode {mode!r} is not supported")
    return xp.linalg.qr(a)[1] if mode == "r" else xp.linalg.qr(a, mode=mode)


# Questions that need no elements


def _of_dtypes(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    return function(*[np.empty(0, each.dtype) if isinstance(each, xp.Array) else each for each in args], **kwargs)


FORMS[np.result_type], FORMS[np.common_type] = partial(_of_dtypes, np.result_type), partial(_of_dtypes, np.common_type)
FORMS[np.can_cast] = lambda from_, to, casting="safe": np.can_cast(from_.dtype, to, casting)


@_stands_for(np.may_share_memory)
def _may_share_memory(a: Any, b: Any, /) -> bool:
    views = _stored_views(a, b)
    return a is b or (views is not None and views[0].overlaps(views[1]))


@_stands_for(np.shares_memory)
def _shares_memory(a: Any, b: Any, /) -> bool:
    views = _stored_views(a, b)
    if views is None or views[0].storage is not views[1].storage:
        return bool(a is b and a.size)
    # NumPy solves this from addresses alone, so stand-ins that are never read will do.
    origin = np.empty(1, np.uint8).ctypes.data
    first, second = (np.asarray(_Addresses(view, origin)) for view in views)
    return bool(np.shares_memory(first, second))


def _stored_views(a: Any, b: Any) -> tuple[View, View] | None:
    one, other = (
        getattr(each._value, "stored", each._value) if isinstance(each, ArrayBase) else None for each in (a, b)
    )
    return (one, other) if isinstance(one, View) and isinstance(other, View) else None


class _Addresses:
    """Where a view's elements would be if its storage began at `origin`."""

    def __init__(self, view: View, origin: int) -> None:
        width = view.dtype.itemsize
        self.__array_interface__ = {
            "version": 3,
            "typestr": view.dtype.str,
            "shape": view.shape,
            "strides": tuple(stride * width for stride in view.strides),
            "data": (origin + view.offset * width, True),
        }


for _name in [
    "array_split",
    "dsplit",
    "hsplit",
    "iscomplexobj",
    "isrealobj",
    "ndim",
    "rollaxis",
    "shape",
    "size",
    "split",
    "vsplit",
]:
    FORMS[getattr(np, _name)] = getattr(np, _name)._implementation
