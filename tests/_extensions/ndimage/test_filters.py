"""Linear filters, ranks and grey morphology against SciPy's."""

import pickle

import numpy as np
import pytest
import scipy.ndimage

import greed_array as xp
from greed_array import ndimage
from greed_array._gpu.kernels.ndimage import tiling
from images import MODES, assert_agrees, assert_like_scipy, image
from support import assert_same, host, sample

pytestmark = pytest.mark.usefixtures("each_executor")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("shape", [(67, 45), (3, 300), (2, 2)])
def test_every_boundary(rng, shape, mode):
    data, options = image(rng, shape), {"mode": mode, "cval": 7.5}
    assert_like_scipy("convolve", data, rng.random((4, 3)), origin=(-2, 1), **options)
    assert_like_scipy("gaussian_filter", data, 2.5, **options)
    assert_like_scipy("median_filter", data, 3, **options)


@pytest.mark.parametrize("shape", [(2500,), (9, 1, 11), (5, 6, 4, 7)])
def test_any_rank(rng, shape):
    weights = rng.standard_normal((3,) * len(shape))
    assert_like_scipy("correlate", image(rng, shape), weights * (weights > -0.5))


def test_chosen_axes_have_their_own_settings(rng):
    data = image(rng, (21, 34, 3))
    assert_like_scipy("gaussian_filter", data, (1, 2), (0, 1), mode=("wrap", "nearest"), axes=(1, 0))
    assert_like_scipy("maximum_filter", data, (2, 5), origin=(-1, 2), axes=(1, 0))


def test_an_integer_image_has_scipys_bits(rng):
    """A flat image is the hard case: each sum falls a last bit above or below an integer, and is then cut off."""
    for data in (np.repeat(np.arange(256, dtype=np.uint8), 40).reshape(256, 40), image(rng, (30, 40), "uint8")):
        for sigma in (0.8, 1.3, 2):
            assert_like_scipy("gaussian_filter1d", data, sigma)
        assert_like_scipy("uniform_filter1d", data, 7)
        assert_like_scipy("sobel", data)


def test_derivatives(rng):
    data = image(rng, (20, 33))
    for name in ("sobel", "prewitt", "laplace"):
        assert_like_scipy(name, data)
    for name in ("gaussian_laplace", "gaussian_gradient_magnitude"):
        assert_like_scipy(name, data - 50, 0.8)
    assert not ndimage.gaussian_filter1d(xp.full((20, 33), 1e6 / 3), 2, order=1).any()


def test_complex_images_and_weights(rng):
    data, weights = sample(rng, (9, 14), "complex64"), sample(rng, (2, 3), "complex128")
    assert_like_scipy("correlate", data, weights, mode="constant", cval=1 - 2j)
    assert_like_scipy("convolve", data, weights.real, mode="constant", cval=1 - 2j)


def test_the_greatest_floats_do_not_overflow_in_pairs():
    data = np.full((20, 33), -3e38, np.float32)
    assert_like_scipy("gaussian_filter", data, 1)


def test_a_weight_of_zero_hides_nan():
    data = np.array([[1, np.nan, 3], [4, 5, 6]], np.float32)
    assert_like_scipy("correlate", data, [[1, 0, 1], [0, 0, 2]])


@pytest.mark.parametrize("size", [65, 100, 301])
def test_long_runs(rng, size):
    data = image(rng, (3, 200))
    assert_like_scipy("uniform_filter1d", data, size, origin=5)
    assert_like_scipy("minimum_filter1d", data, size, mode="constant", cval=0.5, origin=-7)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64", "float64"])
def test_ranks_of_each_kind_of_key(rng, dtype):
    data = sample(rng, (9, 40), dtype)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(data, [(0, 0), (2, 2)], "symmetric"), 5, axis=1)
    assert_same(ndimage.rank_filter(xp.asarray(data), -2, (1, 5)), np.sort(windows)[..., -2])


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_ranks_in_large_windows(rng, dtype):
    assert_like_scipy("percentile_filter", sample(rng, (20, 37), dtype), 30, (13, 12))


def test_nan_of_either_sign_sorts_last():
    data = xp.asarray(np.array([1, -np.nan, -np.inf, np.nan, np.nan, 2], np.float32))
    assert_same(ndimage.median_filter(data, 3), np.array([1, 1, np.nan, np.nan, np.nan, 2], np.float32))


def test_a_window_may_take_several_dispatches(rng, monkeypatch):
    monkeypatch.setattr(tiling, "READS_PER_DISPATCH", 1)
    data = image(rng, (20, 37))
    assert_like_scipy("correlate", data, rng.random((7, 7)))
    assert_like_scipy("uniform_filter1d", data, 40)
    assert_like_scipy("median_filter", data, (13, 12))


@pytest.mark.parametrize(
    "name",
    ["grey_opening", "grey_closing", "morphological_gradient", "morphological_laplace", "white_tophat", "black_tophat"],
)
def test_grey_morphology(rng, name):
    data, footprint = image(rng, (20, 33)), np.array([[1, 0, 1, 1], [0, 1, 1, 0]])
    assert_like_scipy(name, data, (2, 3))
    assert_like_scipy(name, data, footprint=footprint, origin=(-1, 1))
    assert_like_scipy(name, data, footprint=footprint, structure=rng.integers(0, 9, (2, 4)))


def test_output_may_be_a_dtype_a_view_the_input_or_numpys(rng):
    data = image(rng, (20, 33))
    want = scipy.ndimage.median_filter(data, 3)
    x, wide, theirs = xp.asarray(data), xp.zeros((20, 66)), np.zeros((20, 33), ">f8")
    assert_same(ndimage.median_filter(x, 3, output="int16"), want.astype(np.int16))
    assert ndimage.median_filter(x, 3, output=theirs) is theirs and (theirs == want).all()
    ndimage.median_filter(x, 3, output=wide[::-1, 1::2])
    assert (host(wide)[::-1, 1::2] == want).all() and not host(wide)[:, ::2].any()
    assert ndimage.median_filter(x, 3, output=x) is x
    assert_same(x, want)


def test_a_filter_that_does_nothing_still_copies():
    x = xp.ones((3, 3))
    for result in (
        ndimage.gaussian_filter(x, 0),
        ndimage.uniform_filter(x, 1),
        ndimage.zoom(x, 1),
        ndimage.minimum_filter(x, 1),
    ):
        result[0, 0] = 5
    assert_same(x, np.ones((3, 3), np.float32))


def test_input_in_any_form(rng):
    data, weights = image(rng, (20, 33)), rng.random((3, 3))
    want = scipy.ndimage.convolve(data, weights)
    for form in (data.tolist(), data.astype(">f4"), xp.asarray(data.T.copy()).T, xp.asarray(data) + 0):
        assert_agrees(ndimage.convolve(form, xp.asarray(weights), mode="Reflect"), want, 2e-6)
    assert ndimage.gaussian_filter(xp.zeros((0, 4)), 1).shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: ndimage.gaussian_filter(x, 1, mode="edge"), RuntimeError, "'edge' is none of"),
        (lambda x: ndimage.gaussian_filter(x, (1, 2, 3)), RuntimeError, "sigma has 3 items"),
        (lambda x: ndimage.correlate(x, [1, 2]), RuntimeError, "weights.ndim"),
        (lambda x: ndimage.uniform_filter(x, 3, origin=2), ValueError, "invalid origin"),
        (lambda x: ndimage.rank_filter(x, 9, 3), RuntimeError, "rank not within"),
        (lambda x: ndimage.median_filter(x + 1j, 3), TypeError, "Complex"),
        (lambda x: ndimage.sobel(x, output=xp.zeros(3)), RuntimeError, "output shape"),
        (lambda x: ndimage.laplace(x, axes=(0, -2)), ValueError, "unique"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call(xp.zeros((4, 5)))


def test_functions_pickle_under_their_public_name():
    assert b"_extensions" not in pickle.dumps(ndimage.label)
