"""Makes greed_array the one namespace of scikit-learn's array API tests. It patches private names of version 1.9."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pytest
from sklearn.utils import _array_api

from ..suites import NAMESPACE


def _combinations(include_numpy_namespaces: bool = True) -> Iterator[tuple[str, None, str]]:
    return iter([(NAMESPACE, None, "float32"), (NAMESPACE, None, "float64")])


def _mixed_inputs() -> Iterator[tuple[Any, Any, str]]:
    ours, host = _array_api.NamespaceAndDevice(NAMESPACE, None), _array_api.NamespaceAndDevice("numpy", None)
    return iter([(ours, host, f"{NAMESPACE} to numpy"), (host, ours, f"numpy to {NAMESPACE}")])


# Each name is patched before the module that imports it by name is loaded.
_array_api.yield_namespaces = lambda include_numpy_namespaces=True: iter([NAMESPACE])
_array_api.yield_namespace_device_dtype_combinations = _combinations
_array_api.yield_mixed_namespace_input_permutations = _mixed_inputs

from sklearn.utils import _testing  # noqa: E402

_namespace_for_tests = _testing._array_api_for_tests


def _namespace_with_device(array_namespace: str, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
    """Tests compare `x.device` with this device, so it cannot be None."""
    xp, device = _namespace_for_tests(array_namespace, *args, **kwargs)
    if array_namespace == NAMESPACE and device is None:
        device = xp.__array_namespace_info__().default_device()
    return xp, device


_testing._array_api_for_tests = _namespace_with_device

from sklearn.utils import estimator_checks  # noqa: E402

_all_checks = estimator_checks._yield_all_checks


def _our_checks(estimator: Any, legacy: bool) -> Iterator[Any]:
    """Saves test_common from building 10,000 checks only to have them deselected."""
    for check in _all_checks(estimator, legacy):
        keywords = getattr(check, "keywords", {})
        # One check names array-api-strict outright.
        if keywords.get("array_namespace") == "array_api_strict":
            yield partial(check, array_namespace=NAMESPACE)
        elif NAMESPACE in str(keywords):
            yield check


estimator_checks._yield_all_checks = _our_checks


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    config.hook.pytest_deselected(items=[item for item in items if NAMESPACE not in item.name])
    items[:] = [item for item in items if NAMESPACE in item.name]
