"""Every function beyond the standard against NumPy, by the rows of `numpy_cases`."""

import warnings
from functools import reduce
from pathlib import Path

import numpy as np
import pytest

import greed_array as xp
from greed_array import _numpy
from greed_array._extensions import polynomials
from numpy_cases import TABLES
from support import host


def cases(on_host):
    return [
        pytest.param(case, dtype, id=f"{name}-{dtype}")
        for rows, dtypes, more in TABLES
        for name, case in rows.items()
        for dtype in (dtypes + more if on_host else dtypes)
    ]


class Arrays:
    """Makes one library's arrays. Small whole numbers make ties and zeros, and halves keep floats from being whole."""

    def __init__(self, library, dtype, strided):
        self._library, self.dtype, self._strided = library, np.dtype(dtype), strided
        self._rng = np.random.default_rng(7)

    def of(self, items, dtype=None):
        data = np.array(items, dtype)
        if not (self._strided and data.ndim):
            return self._library.asarray(data)
        # Transposed, with gaps, and reversed.
        return self._library.asarray(np.ascontiguousarray(np.repeat(data[::-1], 2, axis=0).T)).T[::-2]

    def _draw(self, shape):
        if self.dtype.kind in "bu":
            return self._rng.integers(0, 2 if self.dtype.kind == "b" else 9, shape)
        real, imaginary = self._rng.integers(-6, 7, (2, *shape))
        return (
            real if self.dtype.kind == "i" else real / 2 if self.dtype.kind == "f" else real / 2 + 1j * (imaginary // 3)
        )

    def __call__(self, *shape):
        return self.of(self._draw(shape), self.dtype)

    def gappy(self, *shape):
        """With NaN at every fifth position, if the dtype has it."""
        data = self._draw(shape)
        if self.dtype.kind in "fc":
            data.flat[1::5] = np.nan
        return self.of(data, self.dtype)


def assert_agree(got, want, tolerance, same_precision):
    if isinstance(want, list | tuple):
        assert type(got) is type(want)
        assert len(got) == len(want)
        for pair in zip(got, want):
            assert_agree(*pair, tolerance, same_precision)
    elif isinstance(want, np.ndarray | np.generic):
        assert isinstance(got, xp.Array)
        assert got.shape == want.shape
        if want.dtype.kind in "fc":
            assert got.dtype == want.dtype if same_precision else got.dtype.kind == want.dtype.kind
            np.testing.assert_allclose(host(got), want, tolerance, tolerance)
        else:
            np.testing.assert_array_equal(host(got), want, strict=True)
    else:
        assert got == want


def check(case, dtype, strided, default_float):
    with warnings.catch_warnings(action="ignore"):
        want = case(np, Arrays(np, dtype, strided))
    with xp.config(default_float=default_float):
        got = case(xp, Arrays(xp, dtype, strided))
    is_double = default_float == "float64"
    assert_agree(got, want, 1e-12 if is_double and dtype not in ("float32", "complex64") else 2e-5, is_double)


@pytest.mark.parametrize(("case", "dtype"), cases(on_host=False))
def test_on_the_gpu(case, dtype):
    check(case, dtype, strided=dtype == "float32", default_float="float32")


@pytest.mark.uses_host
@pytest.mark.parametrize(("case", "dtype"), cases(on_host=True))
def test_on_the_host_with_numpys_default_float(case, dtype):
    with xp.config(device="cpu"):
        check(case, dtype, strided=False, default_float="float64")
        check(case, dtype, strided=True, default_float="float64")


def test_every_function_has_a_row():
    tested_apart = {*_numpy.files.__all__, *_numpy.text.__all__, "roots", "vectorize"}
    ours = {
        name for name in [*_numpy.__all__, *polynomials.__all__] if getattr(xp, name) is not getattr(np, name, None)
    }
    assert ours - tested_apart == {name for rows, *_ in TABLES for name in rows}


def test_every_name_that_numpy_and_cupy_share_exists():
    lines = Path(__file__).with_name("numpy_names.txt").read_text().splitlines()
    names = [line for line in lines if line and not line.startswith("#")]
    assert len(names) > 400
    assert [name for name in names if reduce(lambda at, part: getattr(at, part, ...), name.split("."), xp) is ...] == []
