"""Runs in NumPy a call that came by NumPy's names, and that needs a function, an option or a dtype which we lack."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from .._core import dtypes, memory
from .._core.counters import tally
from .._core.errors import UnsupportedError
from .._core.values import ArrayBase, HostArray
from .._ops.conversion import assigned_value, value_of
from .._ops.implicit_copies import implicit_copy
from .mixin import ArrayMixin

Method = TypeVar("Method", bound=Callable[..., Any])


def or_in_numpy(method: Method) -> Method:
    """Makes a method run as that of NumPy's arrays if it raises `UnsupportedError`."""

    @wraps(method)
    def attempt(self: ArrayMixin, /, *args: Any, **kwargs: Any) -> Any:
        try:
            return method(self, *args, **kwargs)
        except UnsupportedError as refusal:
            cause = f"ndarray.{method.__name__}, which greed_array lacks for these arguments ({refusal}),"
        # A method takes `out` at the position that its own code names.
        named = dict(zip(method.__code__.co_varnames[1:], args), **kwargs)
        written = [named.get("out")]
        return run_in_numpy(getattr(np.ndarray, method.__name__), cause, (self, *args), kwargs, written, self)

    return cast(Method, attempt)


def run_in_numpy(
    function: Callable[..., Any],
    cause: str,
    args: Iterable[Any],
    kwargs: Mapping[str, Any],
    written: Iterable[Any],
    like: ArrayMixin,
) -> Any:
    """Calls `function` on host copies. The arrays in `written` are updated, and array results go beside `like`."""
    copies: dict[int, HostArray] = {}
    written = [each for each in written if each is not None]

    def lowered(obj: Any) -> Any:
        if isinstance(obj, ArrayBase):
            if id(obj) not in copies:
                copies[id(obj)] = implicit_copy(obj._value, cause)
                # Any other write would be lost.
                copies[id(obj)].flags.writeable = any(obj is each for each in written)
            return copies[id(obj)]
        return _mapped(lowered, obj)

    result = function(*map(lowered, args), **{name: lowered(each) for name, each in kwargs.items()})
    tally.host_ops += 1
    for each in written:
        if isinstance(each, ArrayBase):
            memory.assign(memory.own_view(each), assigned_value(copies[id(each)], each._value))
    outputs = {id(copies.get(id(each), each)): each for each in written}

    def raised(obj: Any) -> Any:
        if id(obj) in outputs:
            return outputs[id(obj)]
        if type(obj) is np.ndarray and obj.dtype in dtypes.ALL:
            return like._wrap(value_of(obj, like._value.device))
        return _mapped(raised, obj)

    return raised(result)


def _mapped(convert: Callable[[Any], Any], obj: Any) -> Any:
    """A list or tuple with its items converted; anything else as it is."""
    if type(obj) in (list, tuple):
        return type(obj)(map(convert, obj))
    return obj._make(map(convert, obj)) if isinstance(obj, tuple) and hasattr(obj, "_make") else obj
