"""Runs a call of one of NumPy's functions as a call of ours.

The counterpart is found by name: in `numpy_forms` if NumPy's function differs from the standard's, and else in our
namespace. A call that the counterpart refuses with TypeError, such as for an option or a dtype, goes to NumPy.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

import greed_array as xp

from .._core.device import Device
from . import numpy_forms
from .implicit_copies import run_in_numpy

_RENAMED = {"ddof": "correction", "newshape": "shape"}
# Options that change only how NumPy works, or how it lays out its result.
_HINTS = frozenset({"assume_unique", "kind", "optimize", "overwrite_input", "stable", "subok"})
# NumPy's own code for these touches only attributes, methods, indexing and other overridable functions.
_DUCK_TYPED = frozenset({
    "array_split", "dsplit", "hsplit", "iscomplexobj", "isrealobj", "ndim", "rollaxis", "shape", "size", "split",
    "vsplit",
})  # fmt: skip
_WRITES_FIRST_ARGUMENT = frozenset({"copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask"})
_Parameter = inspect.Parameter


def _counterpart(function: Any) -> Callable[..., Any] | None:
    name, module = function.__name__, function.__module__
    if module == "numpy" and name in _DUCK_TYPED:
        return function._implementation  # type: ignore[no-any-return]
    if function in numpy_forms.FORMS:
        return numpy_forms.FORMS[function]
    namespaces = {"numpy": xp, "numpy.lib.stride_tricks": xp, "numpy.linalg": xp.linalg, "numpy.fft": xp.fft}
    return getattr(namespaces[module], name, None) if module in namespaces else None


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


class Route:
    """How the arguments of one NumPy function reach its counterpart."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._target = _counterpart(function)
        self._lack = f"{function.__module__}.{function.__name__}, which greed_array lacks"
        try:
            theirs = _parameters(function)
        except ValueError:
            # Before NumPy 2.4, functions written in C have no signature.
            theirs = []
        self._defaults = {each.name: each.default for each in theirs if each.default is not _Parameter.empty}
        self._positional = [each.name for each in theirs if each.kind <= _Parameter.POSITIONAL_OR_KEYWORD]
        ours = _parameters(self._target) if self._target else []
        self._accepted = {each.name for each in ours}
        if any(each.kind is _Parameter.VAR_POSITIONAL for each in theirs):
            self._positional = []
        # NumPy's names for the parameters that ours takes by position alone, or under other names.
        self._leading = [
            name
            for name, each in zip(self._positional, ours)
            if each.kind is _Parameter.POSITIONAL_ONLY
            or (each.kind is _Parameter.POSITIONAL_OR_KEYWORD and each.name not in self._positional)
        ]

    def __call__(self, args: tuple[Any, ...], kwargs: Mapping[str, Any], device: Device) -> Any:
        cause = self._lack
        if self._target is not None:
            try:
                return self._run(self._target, args, kwargs)
            except TypeError as refusal:
                cause += f" for these arguments ({refusal})"
        named = {**dict(zip(self._positional, args)), **kwargs}
        written = [named.get("out")]
        if self._function.__name__ in _WRITES_FIRST_ARGUMENT:
            written.append(args[0] if args else named[self._positional[0]])
        # Past the dispatch, which would come back here for arrays in a container other than a list or a tuple.
        implementation = getattr(self._function, "_implementation", self._function)
        return run_in_numpy(implementation, cause + ",", args, kwargs, written, device)

    def _run(self, target: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
        if not kwargs and len(args) <= len(self._leading):
            return target(*args)
        named = dict(zip(self._positional, args), **kwargs)
        if self._positional:
            if len(named) != len(args) + len(kwargs):
                raise TypeError("too many arguments, or one given twice")
            args = tuple([named.pop(name) for name in self._leading if name in named])
        out = named.pop("out", None)
        options = {}
        for name, value in named.items():
            default = self._defaults.get(name, _Parameter.empty)
            if value is default or (type(value) is type(default) and value == default):
                continue
            if name in self._accepted:
                options[name] = value
            elif name not in _HINTS:
                options[_RENAMED.get(name, name)] = value
        result = target(*args, **options)
        return result if out is None else stored_in(out, result)


route = cache(Route)


def stored_in(out: Any, result: Any, casting: Any = "same_kind") -> Any:
    """Fills NumPy's `out` argument, and returns it."""
    if not isinstance(out, xp.Array | np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    if not np.can_cast(result.dtype, out.dtype, casting):
        raise TypeError(f"cannot cast the result from {result.dtype} to {out.dtype} with casting rule {casting!r}")
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    out[...] = result
    return out
