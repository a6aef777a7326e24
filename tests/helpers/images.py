"""Compares `xp.ndimage` with SciPy's."""

import numpy as np
import scipy.ndimage

import greed_array as xp
from support import host

MODES = ["reflect", "constant", "nearest", "mirror", "wrap"]


def image(rng, shape, dtype="float32"):
    return (100 * rng.random(shape)).astype(dtype)


def assert_agrees(got, want, tolerance):
    """Arrays agree in dtype too. Floats may differ by `tolerance` of the greatest."""
    if isinstance(want, list | tuple) or getattr(want, "dtype", None) == np.dtype(object):
        assert len(got) == len(want)
        for one, other in zip(got, want):
            assert_agrees(one, other, tolerance)
    elif want is None or isinstance(want, slice):
        assert got == want
    else:
        got, want = host(got) if isinstance(got, xp.Array) else np.asarray(got), np.asarray(want)
        assert got.shape == want.shape and (got.dtype == want.dtype or not want.ndim)
        if want.dtype.kind in "fc":
            scale = np.abs(want[np.isfinite(want)]).max(initial=0)
            np.testing.assert_allclose(got, want, rtol=0, atol=tolerance * scale)
        else:
            np.testing.assert_array_equal(got, want)


def assert_like_scipy(name, data, *arguments, **named):
    tolerance = 2e-6 if data.dtype.name in ("float32", "complex64") else 1e-13
    with np.errstate(invalid="ignore"):
        want = getattr(scipy.ndimage, name)(data, *arguments, **named)
    assert_agrees(getattr(xp.ndimage, name)(xp.asarray(data), *arguments, **named), want, tolerance)
