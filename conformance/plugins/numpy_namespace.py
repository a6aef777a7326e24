"""Hands NumPy's test files our namespace in place of NumPy's, as changing a program's import does.

NumPy keeps its scalar types, its random numbers and the names that we lack. Its assertions get host copies of our
arrays. A test that uses nothing of ours counts as skipped.
"""

import builtins
import inspect
import re
from collections.abc import Callable, Generator
from functools import cache, wraps
from types import ModuleType
from typing import Any

import numpy as np
import pytest

import greed_array as xp

_plain_import = builtins.__import__
# While files are collected these stay NumPy's, so that a table with a dtype that we lack fails only its own tests.
_MAKE_TABLES = frozenset({"arange", "array", "asarray", "empty", "eye", "full", "linspace", "ones", "zeros"})
# These call NumPy's private functions.
_NOT_ABOUT_THE_NAMESPACE = re.compile(r"::(TestAsPairs|TestLerp|test__\w+)\b|\[force_(concatenate|slicing)")


class _State:
    is_collecting = True
    calls = 0


def _watched(name: str, ours: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(ours)
    def watched(*arguments: Any, **named: Any) -> Any:
        _State.calls += 1
        return (getattr(np, name) if _State.is_collecting and name in _MAKE_TABLES else ours)(*arguments, **named)

    return watched


def _on_host(obj: Any) -> Any:
    if isinstance(obj, xp.Array):
        return obj.to_numpy()
    if isinstance(obj, list | tuple):
        return (list if isinstance(obj, list) else tuple)(map(_on_host, obj))
    return obj


def _comparing_copies(assertion: Callable[..., None]) -> Callable[..., None]:
    return lambda *arguments, **named: assertion(*_on_host(arguments), **named)


@cache
def _replacements() -> dict[int, Any]:
    """Ours, by the identity of NumPy's."""
    found = {}
    for theirs in (np, np.lib.stride_tricks):
        for name in dir(theirs):
            ours = getattr(xp, name, None)
            if not (name.startswith("_") or ours is None or isinstance(ours, ModuleType | np.dtype | float)):
                found[id(getattr(theirs, name))] = _watched(name, ours) if inspect.isfunction(ours) else ours
    for name in dir(np.testing):
        if name.startswith("assert_") and name.endswith(("equal", "allclose", "less", "ulp")):
            found[id(getattr(np.testing, name))] = _comparing_copies(getattr(np.testing, name))
    return found


class _Front(ModuleType):
    """One of NumPy's modules as the tests see it."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__(module.__name__)
        self._module = module

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._module, name)
        if isinstance(value, ModuleType) and value in (np.lib, np.lib.stride_tricks, np.testing):
            return _Front(value)
        return _replacements().get(id(value), value)


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> ModuleType:
    module = _plain_import(name, globals, locals, fromlist, level)
    from_test = ((globals or {}).get("__name__") or "").rpartition(".")[2].startswith("test_")
    return _Front(module) if from_test and name.partition(".")[0] == "numpy" else module


def pytest_configure() -> None:
    builtins.__import__ = _import


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if not _NOT_ABOUT_THE_NAMESPACE.search(item.nodeid)]
    _State.is_collecting = False


def _uses() -> int:
    counts = xp.counters()
    return _State.calls + counts.dispatches + counts.host_ops + counts.bytes_uploaded


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None]:
    before = _uses()
    yield
    if _uses() == before:
        pytest.skip("it uses nothing of ours")
