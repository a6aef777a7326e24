"""Data and comparisons that many tests share."""

import contextlib
import dataclasses
import os
import types

import numpy as np

import greed_array as xp

SIGNED = ["int8", "int16", "int32", "int64"]
INTEGERS = [*SIGNED, "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float32", "float64"]
COMPLEXES = ["complex64", "complex128"]
DTYPES = ["bool", *INTEGERS, *FLOATS, *COMPLEXES]
# An environment in which Linux finds no graphics driver.
NO_DRIVERS = dict.fromkeys(["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"], os.devnull)


def host(x):
    return np.from_dlpack(x, device="cpu")


def sample(rng, shape, dtype):
    """Integers over their whole range, and standard normal floats."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind in "iu":
        return np.asarray(rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True))
    real = rng.standard_normal(shape)
    return np.asarray(real + 1j * rng.standard_normal(shape) if dtype.kind == "c" else real, dtype)


def assert_same(x, want):
    """Equal in shape, dtype and value. Zeros must agree in sign, and NaN equals NaN."""
    got, want = host(x), np.asarray(want)
    np.testing.assert_array_equal(got, want, strict=True)
    if want.dtype.kind in "fc":
        for part in (np.real, np.imag):
            zero = part(want) == 0
            np.testing.assert_array_equal(np.signbit(part(got))[zero], np.signbit(part(want))[zero], "signs of zeros")


def assert_close(x, want, rtol=0.0, atol=0.0):
    got = host(x)
    assert got.shape == np.shape(want)
    np.testing.assert_allclose(got, want, rtol=rtol, atol=atol)


@contextlib.contextmanager
def counting():
    """Yields an object that, after the block, holds the change in each counter."""
    change = types.SimpleNamespace()
    before = dataclasses.asdict(xp.counters())
    yield change
    vars(change).update({name: value - before[name] for name, value in dataclasses.asdict(xp.counters()).items()})
