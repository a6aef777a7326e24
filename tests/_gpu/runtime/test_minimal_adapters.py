"""A cross-section of the library on devices that have no optional feature."""

import dataclasses
import re
from functools import cache

import numpy as np
import pytest

import greed_array as xp
from greed_array._core.settings import OPTIONAL_FEATURES
from greed_array._gpu.runtime.adapters import find_adapters
from greed_array._gpu.runtime.native import Connection
from greed_array._ops import devices
from support import assert_close, assert_same, sample

# WebGPU's defaults.
LIMITS = {
    "maxStorageBuffersPerShaderStage": 8,
    "maxComputeWorkgroupStorageSize": 16384,
    "maxComputeInvocationsPerWorkgroup": 256,
    "minStorageBufferOffsetAlignment": 256,
    "minUniformBufferOffsetAlignment": 256,
    "maxImmediateSize": 0,
}
OPTIONAL_WGSL = re.compile(r"\b[fiu]64\b|\d(lf|lu|li)\b|var<immediate>|\bsubgroup")


def gram(xp, x):
    return x.mT @ x + xp.eye(x.shape[-1], dtype=x.dtype, device=x.device)


def assigned(xp, x):
    y = xp.asarray(x, copy=True)
    y[xp.argmax(x, axis=0), xp.arange(x.shape[1], device=x.device)] = 7
    return y


# Each takes a namespace and a (300, 70) array.
EXACT = {
    "fused arithmetic": lambda xp, x: (x * x - x[0]) * 3 + xp.where(x > 0, x, 1),
    "transpose": lambda xp, x: x.T[::-1] + 1,
    "argmax": lambda xp, x: xp.argmax(x, axis=0),
    "mask": lambda xp, x: x[x > 0],
    "scatter": assigned,
    "long sort": lambda xp, x: xp.sort(xp.reshape(x, (-1,))),
    "short argsort": lambda xp, x: xp.argsort(x, axis=1, stable=True),
    "searchsorted": lambda xp, x: xp.searchsorted(xp.sort(x[0]), x[1]),
}
SUMS = {
    "sum": lambda xp, x: xp.sum(x, axis=1),
    "long scan": lambda xp, x: xp.cumulative_sum(xp.reshape(x, (-1,))),
    "matmul": lambda xp, x: x.T @ x,
}
FLOATING = {
    "division and roots": lambda xp, x: xp.sqrt(xp.abs(x)) / x[0],
    "exp and log": lambda xp, x: xp.log(xp.exp(x) + 1),
    "sin": lambda xp, x: xp.sin(x * 1e9),
    "var": lambda xp, x: xp.var(x, axis=0),
    "fft": lambda xp, x: xp.fft.fft(x[:256], axis=0),
    "cholesky": lambda xp, x: xp.linalg.cholesky(gram(xp, x)),
    "solve": lambda xp, x: xp.linalg.solve(gram(xp, x), x.T),
    "qr": lambda xp, x: xp.abs(xp.linalg.qr(x[:, :12]).R),
    "eigvalsh": lambda xp, x: xp.linalg.eigvalsh(gram(xp, x[:, :12])),
    "svdvals": lambda xp, x: xp.linalg.svdvals(x[:, :12]),
}
PROGRAMS = EXACT | SUMS | FLOATING
CASES = [(name, "float32") for name in PROGRAMS] + [(name, "float64") for name in PROGRAMS]
CASES += [(name, "int64") for name in EXACT | SUMS]


def check(rng, device, name, dtype):
    x = sample(rng, (300, 70), dtype)
    got, want = PROGRAMS[name](xp, xp.asarray(x, device=device)), PROGRAMS[name](np, x)
    if name in EXACT or dtype == "int64":
        assert_same(got, want)
    else:
        assert got.dtype == want.dtype
        assert_close(got, want, atol=100 * np.finfo(dtype).eps * np.abs(want).max())


@cache
def device_granting(*features):
    """Its adapter lists all its abilities but grants only these, so wgpu refuses a kernel that ignores a switch."""
    adapter = find_adapters()[0]
    granted = {name: code for name, code in adapter.features.items() if name in features}
    restricted = dataclasses.replace(adapter, features=granted, limits=adapter.limits | LIMITS)

    def opener(device):
        gpu = devices._open(restricted, device)
        gpu.runtime.adapter = adapter
        gpu.reconfigure()
        return gpu

    return xp.Device("restricted", str(adapter), devices.CPU._host, opener)


@pytest.fixture
def sources(monkeypatch):
    """The WGSL that gets compiled during the test."""
    seen = []
    create = Connection.create_pipeline

    def record(connection, source, *arguments):
        seen.append(source)
        return create(connection, source, *arguments)

    monkeypatch.setattr(Connection, "create_pipeline", record)
    return seen


@pytest.mark.parametrize(("name", "dtype"), CASES)
def test_within_webgpu_defaults(rng, sources, name, dtype):
    with xp.config(disable_features=OPTIONAL_FEATURES, limits="webgpu"):
        check(rng, device_granting(), name, dtype)
    assert not [found[0] for found in map(OPTIONAL_WGSL.search, sources) if found]


@pytest.mark.parametrize("name", ["fused arithmetic", "sum", "exp and log"])
def test_native_int64_without_float64(rng, name):
    with xp.config(disable_features=OPTIONAL_FEATURES - {"shader-int64"}, limits="webgpu"):
        check(rng, device_granting("shader-int64"), name, "float64")


@pytest.mark.parametrize(
    ("name", "dtype"),
    [(name, "float64") for name in ["fused arithmetic", "division and roots", "exp and log", "sum", "matmul"]]
    + [(name, "float32") for name in ["division and roots", "long sort", "fft", "solve"]]
    + [(name, "int64") for name in ["argmax", "mask", "scatter", "long scan"]],
)
def test_opengl(rng, name, dtype):
    found = [device for device in xp.__array_namespace_info__().devices() if "OpenGL" in device.description]
    if not found and find_adapters()[0].is_hardware:
        pytest.skip("this GPU's driver has no OpenGL adapter that computes")
    assert found, "no OpenGL adapter; on Debian or Ubuntu install libegl1 and libgl1-mesa-dri"
    check(rng, found[0], name, dtype)
