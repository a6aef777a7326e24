"""Runs a plain Python function of numbers on whole arrays, once for each way through its branches.

Only a function that can do nothing but compute is run so: it has no loop, and sees only numbers and the mathematical
functions. Wherever Python's numbers could behave unlike the device's, as in a division by zero, the attempt is dropped.
"""

import dis
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .._array.array import Array
from .._core import dtypes
from .._standard import elementwise, utility
from .._standard.searching import where
from .operands import beside, cast

_MOST_PATHS = 32
# float64 holds every integer below this, so integers compare and divide as Python's do.
_EXACT = 2.0**53
# Parts of the names of instructions that loop, have effects, or could tell a stand-in from a number.
_REFUSED = ("BACKWARD", "STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "DELETE", "IMPORT", "IS_OP", "MATCH", "FORMAT")
_FUNCTIONS = {
    **dict.fromkeys(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh"], 1),
    **dict.fromkeys(["atanh", "exp", "expm1", "log", "log2", "log10", "log1p", "sqrt"], 1),
    **dict.fromkeys(["atan2", "hypot", "copysign"], 2),
}


class _Untraceable(Exception):
    """The function needs real Python numbers."""


class _Path:
    """One way through the function: its choice at each branch, and the elements that make those choices."""

    def __init__(self, choices: list[bool], pending: list[list[bool]]) -> None:
        self._choices, self._pending, self._made = choices, pending, 0
        self.taken: Any = True
        # Where Python might raise, or give another number.
        self.doubts: list[Array] = []

    def choose(self, condition: Array) -> bool:
        if self._made == len(self._choices):
            self._pending.append([*self._choices, False])
            self._choices.append(True)
        choice = self._choices[self._made]
        self._made += 1
        self.taken = (condition if choice else ~condition) & self.taken
        return choice

    def doubt(self, elements: Array) -> None:
        self.doubts.append(elements & self.taken)


class _Number:
    """Stands in for a Python bool, int or float, at every position at once."""

    __hash__ = None  # type: ignore[assignment]
    __array_ufunc__ = None

    def __init__(self, elements: Array, path: _Path) -> None:
        self._elements, self._path = elements, path

    def __bool__(self) -> bool:
        return self._path.choose(self._elements != 0)


def _elements(operands: Sequence[Any]) -> tuple[list[Array], _Path]:
    """Operands in the dtypes of Python's numbers, with bools as integers."""
    first = next(each for each in operands if isinstance(each, _Number))
    arrays = []
    for each in operands:
        if type(each) not in (_Number, bool, int, float) or (type(each) is int and abs(each) >= _EXACT):
            raise _Untraceable
        array = each._elements if isinstance(each, _Number) else beside(first._elements, each)
        arrays.append(cast(array, dtypes.float64 if array.dtype.kind == "f" else dtypes.int64))
    return arrays, first._path


def _exactly(function: Callable[..., Array], *operands: Any) -> _Number:
    arrays, path = _elements(operands)
    return _Number(function(*arrays), path)


def _compute(function: Callable[..., Array], keeps_integers: bool, *operands: Any) -> _Number:
    arrays, path = _elements(operands)
    result = function(*(cast(each, dtypes.float64) for each in arrays))
    if keeps_integers and all(each.dtype is dtypes.int64 for each in arrays):
        path.doubt(~(abs(result) < _EXACT) | (arrays[-1] < 0 if function is operator.pow else False))
        return _Number(function(*arrays), path)
    path.doubt(reduce(operator.and_, map(elementwise.isfinite, arrays), ~elementwise.isfinite(result)))
    return _Number(result, path)


def _method(apply: Callable[..., _Number], *settings: Any, reflected: bool = False) -> Callable[..., _Number]:
    return lambda *operands: apply(*settings, *(operands[::-1] if reflected else operands))


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(_Number, f"__{_name}__", _method(_exactly, getattr(operator, _name)))
for _name in ("and", "or", "xor"):
    for _prefix in ("", "r"):
        setattr(_Number, f"__{_prefix}{_name}__", _method(_exactly, getattr(operator, f"__{_name}__")))
for _name in ("abs", "neg", "pos", "add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    _settings = (getattr(operator, _name), _name != "truediv")
    setattr(_Number, f"__{_name}__", _method(_compute, *_settings))
    setattr(_Number, f"__r{_name}__", _method(_compute, *_settings, reflected=True))


def _call(original: Callable[..., Any], name: str, *operands: Any) -> Any:
    if len(operands) != _FUNCTIONS[name]:
        raise _Untraceable
    if any(isinstance(each, _Number) for each in operands):
        return _compute(getattr(elementwise, name), False, *operands)
    return float(original(*operands))


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return _stand_in(getattr(self._module, name))


def _stand_in(obj: Any) -> Any:
    """What the function gets in place of something that it names."""
    if obj is None or type(obj) in (bool, int, float) or any(obj is each for each in (abs, min, max, pow)):
        return obj
    if isinstance(obj, ModuleType) and obj.__name__ in ("math", "numpy", "greed_array"):
        return _Module(obj)
    name = str(getattr(obj, "__name__", "")).replace("arc", "a")
    if name in _FUNCTIONS and any(obj is getattr(each, name) for each in (math, np, elementwise)):
        return partial(_call, obj, name)
    raise _Untraceable


def _isolated(function: Any) -> Callable[..., Any]:
    """A copy of a function that sees only stand-ins."""
    if type(function) is not FunctionType or function.__code__.co_exceptiontable:
        raise _Untraceable
    # mypy knows of `__builtins__` in a full run, but not in an incremental one.
    known = {**function.__builtins__, **function.__globals__}  # type: ignore[attr-defined, unused-ignore]
    code = function.__code__
    names: dict[str, Any] = {"__builtins__": {}}
    for instruction in dis.get_instructions(code):
        if instruction.opname == "MAKE_FUNCTION" or any(part in instruction.opname for part in _REFUSED):
            raise _Untraceable
        if instruction.opname == "LOAD_GLOBAL":
            names[instruction.argval] = _stand_in(known[instruction.argval])
    cells = tuple(CellType(_stand_in(cell.cell_contents)) for cell in function.__closure__ or ())
    copy = FunctionType(code, names, None, tuple(map(_stand_in, function.__defaults__ or ())), cells)
    copy.__kwdefaults__ = {name: _stand_in(each) for name, each in (function.__kwdefaults__ or {}).items()}
    return copy


def _argument(given: Any, path: _Path) -> Any:
    if not isinstance(given, Array):
        return _stand_in(given)
    if given.dtype.kind == "c":
        raise _Untraceable
    if given.dtype.kind in "iu" and given.dtype.itemsize == 8:
        path.doubt(abs(cast(given, dtypes.float64)) >= _EXACT)
    return _Number(given, path)


def _outcomes(function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[tuple[_Path, tuple[Any, ...]]]:
    """Each way through the function, with what it returns there."""
    isolated, outcomes = _isolated(function), []
    pending: list[list[bool]] = [[]]
    while pending:
        path = _Path(pending.pop(), pending)
        found = isolated(
            *(_argument(each, path) for each in args), **{k: _argument(v, path) for k, v in kwargs.items()}
        )
        outcomes.append((path, found if type(found) is tuple else (found,)))
        if len(outcomes) + len(pending) > _MOST_PATHS:
            raise _Untraceable
        if not all(type(each) in (_Number, bool, int, float) for each in outcomes[-1][1]):
            raise _Untraceable
    if len({len(found) for _, found in outcomes}) > 1:
        raise _Untraceable
    return outcomes


def traced(function: Any, args: Sequence[Any], kwargs: Mapping[str, Any], like: Array) -> list[Array] | None:
    """Each of the function's results for all elements of the array arguments, or None if that takes the host.

    The results are on the device of `like`, in Python's precision, and broadcast to the arguments' shape.
    """
    try:
        outcomes = _outcomes(function, args, kwargs)
    except (_Untraceable, ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError):
        # This way through the function may be one that no element takes. If one does, the host raises again.
        return None
    doubts = [each for path, _ in outcomes for each in path.doubts]
    if doubts and utility.any(reduce(operator.or_, doubts)):
        return None
    results = []
    for alternatives in zip(*(found for _, found in outcomes)):
        arrays = [each._elements if isinstance(each, _Number) else beside(like, each) for each in alternatives]
        dtype = dtypes.float64 if any(each.dtype.kind == "f" for each in arrays) else dtypes.int64
        result = cast(arrays[0], dtype)
        for (path, _), array in zip(outcomes[1:], arrays[1:]):
            result = where(path.taken, cast(array, dtype), result)
        results.append(result)
    return results
