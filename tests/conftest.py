"""Unless a test says otherwise, everything runs in WGSL on the best WebGPU adapter, and none of it on the host."""

import os
import sys

os.environ.setdefault("GREED_DEVICE", "webgpu")
os.environ.setdefault("GREED_PLACEMENT", "gpu")
os.environ.setdefault("SCIPY_ARRAY_API", "1")

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import greed_array as xp
from greed_array._gpu.runtime import stream

# Where the package is compiled, the courier is tested on software adapters too.
stream.wants_courier = lambda adapter: adapter.backend != "OpenGL"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "uses_host: the test expects work on the host")


def pytest_report_header():
    return f"adapter: {xp.__array_namespace_info__().default_device().description}"


@pytest.fixture(autouse=True, scope="session")
def _device_is_open():
    """Opening it runs probes, which no test should have to count."""
    xp.synchronize(xp.ones(1))


@pytest.fixture(autouse=True)
def _nothing_runs_on_the_host(request):
    before = xp.counters().host_ops
    yield
    if os.environ["GREED_PLACEMENT"] == "gpu" and not request.node.get_closest_marker("uses_host"):
        assert xp.counters().host_ops == before


@pytest.fixture(autouse=True)
def _patched_planners_plan_anew(request):
    """Plans are remembered by shape, and would outlive or outrank a patch."""
    forget = xp.empty_cache if "monkeypatch" in request.fixturenames else lambda: None
    forget()
    yield
    forget()


@pytest.fixture
def rng():
    return np.random.default_rng(20251)


@pytest.fixture
def importable(monkeypatch, pytestconfig):
    """Lets a child process import this checkout, whether or not it is installed."""
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=os.pathsep)


@pytest.fixture(params=["gpu", pytest.param("cpu", marks=pytest.mark.uses_host)])
def each_executor(request):
    """Runs a test in WGSL, and again in NumPy."""
    with xp.config(**({"device": "cpu"} if request.param == "cpu" else {})):
        yield request.param


@pytest.fixture
def eager_switching():
    """Makes threads take turns as often as they can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)
