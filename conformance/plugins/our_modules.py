"""Hands SciPy's test files our functions and classes in place of SciPy's. SciPy itself keeps its own.

A test that calls nothing of ours counts as skipped. A call that works on the host, when all work should be on the GPU,
fails its test.
"""

import builtins
import importlib
import os
import re
from collections.abc import Callable, Generator
from functools import cache, wraps
from types import ModuleType
from typing import Any

import numpy as np
import pytest
from scipy._lib import _array_api
from scipy._lib._array_api import xp_capabilities_table
from scipy.sparse._sputils import supported_dtypes

import greed_array as xp

from ..scipy_modules import describe
from ..suites import NAMESPACE

_plain_import = builtins.__import__
# Ours, by the identity of SciPy's.
_replacements: dict[int, Any] = {}


class _Calls:
    made = 0
    host_ops = 0


def _watched(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def watched(*arguments: Any, **named: Any) -> Any:
        _Calls.made += 1
        before = xp.counters().host_ops
        try:
            return function(*arguments, **named)
        finally:
            _Calls.host_ops += xp.counters().host_ops - before

    return watched


@cache
def _as_tests_see(module: ModuleType) -> ModuleType:
    def look_up(name: str) -> Any:
        value = getattr(module, name)
        if isinstance(value, ModuleType) and value.__name__.startswith("scipy."):
            return _as_tests_see(value)
        return _replacements.get(id(value), value)

    front = ModuleType(module.__name__)
    vars(front).update(__getattr__=look_up, __dir__=lambda: dir(module))
    return front


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> ModuleType:
    module = _plain_import(name, globals, locals, fromlist, level)
    importer = (globals or {}).get("__name__") or ""
    if importer.startswith("scipy.") and ".tests." in importer and module.__name__.partition(".")[0] == "scipy":
        return _as_tests_see(module)
    return module


def _on_numpy_copies(check: Callable[..., Any]) -> Callable[..., Any]:
    """For NumPy's `assert_equal`, which compares elementwise only if an operand is an `ndarray`."""
    return lambda *arguments, **named: check(
        *(each.to_numpy() if isinstance(each, xp.Array) else each for each in arguments), **named
    )


def pytest_configure(config: pytest.Config) -> None:
    description = describe(config.getoption("suite"))
    for their_name, our_name in description.replace.items():
        theirs, ours = importlib.import_module(their_name), importlib.import_module(our_name)
        for name in ours.__all__:
            if name in theirs.__all__ and name in (description.names or ours.__all__):
                _replace(getattr(theirs, name), getattr(ours, name))
    # The sparse tests make an array of each of these while they are collected.
    _replacements[id(supported_dtypes)] = [each for each in supported_dtypes if np.dtype(each).char not in "gG"]
    np.testing.assert_equal = _on_numpy_copies(np.testing.assert_equal)
    builtins.__import__ = _import


def _replace(theirs: Any, ours: Any) -> None:
    if isinstance(ours, type):
        ours.__init__ = _watched(ours.__init__)  # type: ignore[misc]
    elif callable(ours):
        ours = _watched(ours)
    else:
        return
    _replacements[id(theirs)] = ours
    if theirs in xp_capabilities_table:
        xp_capabilities_table[ours] = xp_capabilities_table[theirs]


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    description = describe(config.getoption("suite"))

    def matches(item: pytest.Item, patterns: list[str]) -> bool:
        return any(re.search(pattern, item.nodeid) for pattern in patterns)

    items[:] = [item for item in items if matches(item, description.tests) and not matches(item, description.leave_out)]
    for item in items if description.numpy_only else ():
        for marker in item.iter_markers("skip_xp_backends"):
            if marker.kwargs.get("np_only"):
                marker.kwargs["exceptions"] = [NAMESPACE]  # type: ignore[index]


@pytest.fixture(autouse=True)
def _our_results_may_meet_numpys(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    """A test that was written for NumPy alone gets our arrays back all the same."""
    markers = request.node.iter_markers("skip_xp_backends")
    if "xp" not in request.fixturenames or any(marker.kwargs.get("np_only") for marker in markers):
        monkeypatch.setattr(_array_api, "_assert_matching_namespace", lambda *_: None)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup() -> None:
    _Calls.made = _Calls.host_ops = 0


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    yield
    arguments = getattr(item, "funcargs", {}).values()
    if not _Calls.made and not any(type(each).__module__.startswith("greed_array.") for each in arguments):
        pytest.skip("it calls nothing of ours")
    if _Calls.host_ops and os.environ["GREED_PLACEMENT"] == "gpu" and os.environ["GREED_DEVICE"] != "cpu":
        pytest.fail(f"{_Calls.host_ops} operations ran on the host")
