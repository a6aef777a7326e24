"""Runs a call of one of NumPy's functions or ufuncs as a call of ours, and in NumPy only if we lack what it needs."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from .._array.array import Array
from .._array.numpy_fallback import run_in_numpy
from .._core.errors import UnsupportedError
from . import dask_hooks
from .numpy_table import counterpart

_WRITES_FIRST_ARGUMENT = frozenset({"copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask"})
# The default of NumPy's arguments that have no value of their own.
_NO_VALUE = np._NoValue


def run_function(
    array: Array, function: Any, types: Collection[type], args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> Any:
    """`function(*args, **kwargs)`, as the `__array_function__` of `array` receives it."""
    for each in types:
        if each is not Array and not issubclass(each, Array | np.ndarray):
            dask_hooks.register_chunk_type()
            return NotImplemented
    cause = f"{function.__module__}.{function.__name__}, which greed_array lacks"
    if (ours := counterpart(function)) is not None:
        kwargs = {name: each for name, each in kwargs.items() if each is not _NO_VALUE} if kwargs else kwargs
        try:
            if function.__name__ in _WRITES_FIRST_ARGUMENT and args and isinstance(args[0], np.ndarray):
                raise UnsupportedError("the destination is on the host")
            return ours(*args, **kwargs)
        except TypeError as error:
            cause += _lack(error, ours, args, kwargs)
    named = {**dict(zip(_parameter_names(function), args)), **kwargs}
    written = [named.get("out")]
    if function.__name__ in _WRITES_FIRST_ARGUMENT:
        written.append(args[0] if args else next(iter(kwargs.values())))
    # Past the dispatch, which would come back here for arrays in a container other than a list or a tuple.
    return run_in_numpy(getattr(function, "_implementation", function), cause + ",", args, kwargs, written, array)


def run_ufunc(array: Array, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """`ufunc.method(*inputs, **kwargs)`, as the `__array_ufunc__` of `array` receives it."""
    written = inputs[:1] if method == "at" else kwargs.get("out", ())
    for each in inputs + written:
        if type(each) is not Array and type(each) is not np.float64 and _takes_precedence(each):
            dask_hooks.register_chunk_type()
            return NotImplemented
    ours = counterpart(ufunc)
    if method != "__call__":
        ours = getattr(ours, method, None)
    refusal = ""
    if ours is not None:
        try:
            if written and any(isinstance(each, np.ndarray) for each in written):
                raise UnsupportedError("the destination is on the host")
            return ours(*inputs, **kwargs)
        except TypeError as error:
            refusal = _lack(error, ours, inputs, kwargs)
    cause = f"the ufunc {ufunc.__name__}{'' if method == '__call__' else '.' + method}, which greed_array lacks"
    return run_in_numpy(getattr(ufunc, method), cause + refusal + ",", inputs, kwargs, written, array)


def _takes_precedence(operand: Any) -> bool:
    """Containers such as Dask's and xarray's wrap our arrays, and get asked instead. A pandas object is data."""
    return (
        hasattr(operand, "__array_ufunc__")
        and not isinstance(operand, Array | np.ndarray)
        and not hasattr(operand, "__pandas_priority__")
    )


def _lack(error: TypeError, ours: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> str:
    """What `error` says that we lack. If it is the caller's mistake or ours, it is raised."""
    if not isinstance(error, UnsupportedError):
        # NumPy has checked the arguments against its own signature, which in another version may have more of them.
        try:
            inspect.signature(ours).bind(*args, **kwargs)
        except TypeError:
            pass
        else:
            raise error
    return f" for these arguments ({error})"


def _parameter_names(function: Callable[..., Any]) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except ValueError:
        # Before NumPy 2.4, functions written in C have no signature.
        return []
