"""Makes greed_array the one backend of SciPy's `xp` fixture. It patches private names of SciPy 1.17."""

import importlib
import sys
from types import ModuleType
from typing import Any

import pytest

import greed_array

from ..suites import NAMESPACE


def _import_scipy_conftest() -> ModuleType:
    """Without the other backends, which it would start in every worker, on the GPU too."""
    others = [name for name in ("torch", "cupy", "jax", "dask") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(others))  # type: ignore[arg-type]
    try:
        return importlib.import_module("scipy.conftest")
    finally:
        for name in others:
            del sys.modules[name]


_conftest = _import_scipy_conftest()
# SciPy skips its NumPy-only tests for the backends that it knows.
_conftest.xp_known_backends.add(NAMESPACE)


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """The fixtures were frozen at import, so their definitions are changed."""
    definitions: Any = metafunc._arg2fixturedefs
    for definition in definitions.get("xp", ()):
        if definition.func.__module__ == _conftest.__name__:
            definition.params = [pytest.param(greed_array, id=NAMESPACE, marks=pytest.mark.array_api_backends)]
    for definition in definitions.get("devices", ()):
        definition.func = _devices


def _devices(xp: ModuleType) -> list[object]:
    """SciPy's fixture adds a list to `devices()`, which the 2025.12 standard makes a tuple.

    The second device here is `cpu`, so that a run does not depend on which other adapters the machine has.
    """
    info = xp.__array_namespace_info__()
    return [*(each for each in info.devices() if each == info.default_device() or str(each) == "cpu"), None]
