"""Which function of ours stands for each of NumPy's. Ours take NumPy's arguments, so a call passes them on."""

import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from .. import _numpy, fft, linalg, special
from .._array.array import Array, wrap
from .._array.ufunc import ufunc
from .._core.dtypes import NUMBER_TYPES
from .._extensions import polynomials
from .._numpy import array_conversion, method_forms, type_objects, ufuncs
from .._standard import (
    creation,
    data_types,
    elementwise,
    indexing,
    linear_algebra,
    manipulation,
    searching,
    sets,
    sorting,
    statistical,
    utility,
)

# For each namespace of NumPy's, the modules whose `__all__` holds our functions of the same names.
_MODULES: dict[str, tuple[ModuleType, ...]] = {
    "numpy": (
        creation,
        data_types,
        elementwise,
        indexing,
        linear_algebra,
        manipulation,
        searching,
        sets,
        sorting,
        statistical,
        utility,
        array_conversion,
        method_forms,
        type_objects,
        ufuncs,
        _numpy,
        polynomials,
    ),
    "numpy.fft": (fft,),
    "numpy.lib.stride_tricks": (_numpy,),
    "numpy.linalg": (linalg,),
}


def _result_type(*operands: Any) -> Any:
    return np.result_type(*[each.dtype if isinstance(each, Array) else each for each in operands])


# Where the standard's rule of promotion is not NumPy's, a call by NumPy's name gets NumPy's.
_DIFFERENT: dict[Any, Callable[..., Any]] = {np.clip: elementwise.promoting_clip, np.result_type: _result_type}


@cache
def _table() -> dict[Any, Callable[..., Any]]:
    table: dict[Any, Callable[..., Any]] = {}
    for namespace, modules in _MODULES.items():
        theirs = vars(import_module(namespace))
        for module in modules:
            for name in theirs.keys() & module.__all__:
                ours = getattr(module, name)
                # Some names of ours are NumPy's own objects.
                if callable(theirs[name]) and ours is not theirs[name]:
                    table[theirs[name]] = ours
    return table | _DIFFERENT


def counterpart(function: Any) -> Callable[..., Any] | None:
    """Our function for one of NumPy's, or for one of SciPy's special functions."""
    ours = _table().get(function)
    if ours is None and isinstance(function, np.ufunc):
        is_scipys = getattr(sys.modules.get("scipy.special"), function.__name__, None) is function
        return _special(function.__name__, function.nin) if is_scipys else None
    return ours


@cache
def _special(name: str, nin: int) -> ufunc | None:
    """One of our special functions, with the options of a ufunc."""
    ours = getattr(special, "digamma" if name == "psi" else name, None)
    return ours and ufunc(name, "", partial(_on_values, ours), nin)


def _on_values(function: Callable[..., Array], *operands: Any) -> Any:
    return function(*[each if type(each) in NUMBER_TYPES else wrap(each) for each in operands])._value
