"""The cosine and sine transforms against SciPy's."""

import numpy as np
import pytest
import scipy.fft

import greed_array as xp
from support import assert_close, counting, sample


def check(name, x, **options):
    want = getattr(scipy.fft, name)(x, **options)
    got = getattr(xp.fft, name)(xp.asarray(x), **options)
    assert got.dtype == want.dtype
    assert_close(got, want, atol=12 * np.finfo(x.dtype).eps * np.abs(want).max())


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.parametrize("name", ["dct", "idct", "dst", "idst"])
def test_every_type_and_norm(each_executor, rng, name, kind):
    for n in (2, 3, 8, 97):
        x = sample(rng, (3, n), "float32")
        for norm in (None, "ortho", "forward"):
            check(name, x, type=kind, norm=norm)
        check(name, x, type=kind, norm="ortho", orthogonalize=False)
        check(name, x, type=kind, orthogonalize=True)


@pytest.mark.parametrize("kind", [2, 3, 4])
@pytest.mark.parametrize("name", ["dct", "dst"])
def test_one_point(each_executor, rng, name, kind):
    check(name, sample(rng, (3, 1), "float32"), type=kind, norm="ortho")


@pytest.mark.parametrize("name", ["dctn", "idctn", "dstn", "idstn"])
@pytest.mark.parametrize("options", [{}, {"axes": 1}, {"s": (3, 9), "axes": (-1, 0)}, {"s": (-1, 4)}, {"axes": ()}])
def test_several_axes_cut_and_padded(each_executor, rng, name, options):
    check(name, sample(rng, (4, 5, 6), "float32"), **options)


@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_other_dtypes(each_executor, rng, dtype):
    check("dct", sample(rng, (1000, 2), dtype), axis=0)


def test_integers_take_the_default_float(each_executor):
    assert xp.fft.dct([1, 2, 3]).dtype == xp.float32


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: xp.fft.dct(x, type=5), "type 5"),
        (lambda x: xp.fft.dct(x, n=0), "data points"),
        (lambda x: xp.fft.dct(x, type=1, n=1), "data points"),
        (lambda x: xp.fft.dst(x, norm="unitary"), "unitary"),
        (lambda x: xp.fft.dctn(x, axes=(0, -2)), "unique"),
        (lambda x: xp.fft.dctn(x, s=(2, 2), axes=0), "same length"),
    ],
)
def test_bad_input_is_refused_before_any_work(call, message):
    x = xp.asarray(np.ones((2, 3), "float32"))
    with counting() as change, pytest.raises(ValueError, match=message):
        call(x)
    assert change.dispatches == 0
