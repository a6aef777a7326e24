"""Fits array-api-tests to a library that compiles its kernels at first use."""

import pytest
from hypothesis import HealthCheck, settings


@pytest.hookimpl(trylast=True)
def pytest_configure() -> None:
    # Hypothesis would count a compile while it draws an example as a slow strategy. No check of a value changes.
    settings.register_profile("compiling", settings.default, suppress_health_check=[HealthCheck.too_slow])
    settings.load_profile("compiling")
