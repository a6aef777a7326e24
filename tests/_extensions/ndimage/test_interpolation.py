"""Splines against SciPy's."""

import numpy as np
import pytest

import greed_array as xp
from greed_array import ndimage
from greed_array._gpu.kernels.ndimage import resampling
from images import MODES, assert_like_scipy, image
from support import assert_close, assert_same

pytestmark = pytest.mark.usefixtures("each_executor")


@pytest.mark.parametrize("mode", [*MODES, "grid-constant", "grid-wrap"])
@pytest.mark.parametrize("order", [0, 1, 3])
def test_every_mode_far_past_both_ends(rng, order, mode):
    """Halves are among the coordinates, where order 0 has to break a tie."""
    coordinates = np.concatenate([np.arange(-150, 150) / 2, rng.normal(0, 30, 100)])[None]
    assert_like_scipy("map_coordinates", image(rng, 19, "float64"), coordinates, order=order, mode=mode, cval=-3)


@pytest.mark.parametrize("order", [2, 4, 5])
def test_the_other_orders(rng, order):
    assert_like_scipy("shift", image(rng, 40, "float64"), 2.3, order=order, mode="mirror")


@pytest.mark.parametrize("angle", [30, -107.5, 90, 180])
def test_rotation(rng, angle):
    assert_like_scipy("rotate", image(rng, (41, 70)), angle)


def test_a_stack_turns_plane_by_plane(rng):
    assert_like_scipy("rotate", image(rng, (12, 3, 17)), 20, (0, -1), reshape=False, prefilter=False)


def test_a_volume_under_a_homogeneous_matrix(rng):
    matrix = np.eye(4)
    matrix[:3] += rng.normal(0, 0.2, (3, 4))
    assert_like_scipy("affine_transform", image(rng, (7, 8, 9)), matrix, output_shape=(5, 11, 6), mode="mirror")


def test_integers_are_rounded_and_clipped(rng):
    data = 255 * (rng.random((15, 18)) < 0.5).astype(np.uint8)
    assert_like_scipy("zoom", data, 1.7)
    assert_like_scipy("zoom", data, 3, order=1, mode="nearest", grid_mode=True)


def test_the_nearest_element_keeps_all_its_bits():
    data = np.array([2**63 - 1, 2**53 + 1, -(2**63)])
    assert_same(ndimage.zoom(xp.asarray(data), 2, order=0), data.repeat(2))


def test_a_long_float32_image_is_sampled_at_exact_places(rng):
    assert_like_scipy("zoom", image(rng, 30_000), 0.77, order=1)


def test_coordinates_in_single_precision_and_complex_images(rng):
    data = image(rng, (9, 14)) + 1j * image(rng, (9, 14))
    assert_like_scipy("map_coordinates", data, rng.normal(5, 5, (2, 3, 50)).astype(np.float32), order=1, cval=2j)


def test_coordinates_that_lead_nowhere(rng):
    data, coordinates = image(rng, 19, "float64"), [[np.nan, np.inf, -np.inf, 1e300, -1e300]]
    for mode in MODES:
        result = ndimage.map_coordinates(xp.asarray(data), coordinates, order=1, mode=mode, cval=-3)
        assert_close(result[:3], np.full(3, np.nan if mode == "nearest" else -3))
        assert xp.all((result[3:] == -3) if mode == "constant" else (result[3:] >= 0) & (result[3:] <= 100))


def test_the_spline_passes_through_a_short_image(rng):
    """SciPy's does not, in this mode."""
    data = image(rng, 2, "float64")
    assert_close(ndimage.map_coordinates(xp.asarray(data), [[0, 1]], mode="reflect"), data, rtol=1e-14)


def test_a_result_may_take_several_dispatches(rng, monkeypatch):
    monkeypatch.setattr(resampling, "READS_PER_DISPATCH", 3 * 256 * 16)
    assert_like_scipy("rotate", image(rng, (41, 70)), 30)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: ndimage.shift(x, 1, order=6), RuntimeError, "spline order"),
        (lambda x: ndimage.map_coordinates(x, [[1.0]]), RuntimeError, "invalid shape"),
        (lambda x: ndimage.affine_transform(x, np.ones((3, 3))), ValueError, "bottom row"),
        (lambda x: ndimage.rotate(x, 10, (0, 2)), ValueError, "rotation plane"),
        (lambda x: ndimage.shift(xp.zeros((2,) * 9), 0.5), ValueError, "at most 65,536"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call(xp.zeros((4, 5)))


@pytest.mark.parametrize("order", [0, 1, 3, 4])
@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32"])
def test_a_map_that_moves_nothing_copies_the_image(dtype, order):
    pixels = (np.arange(12).reshape(3, 4) + (2**60 if dtype == "int64" else 0)).astype(dtype)
    x = xp.asarray(pixels)
    for result in (
        ndimage.shift(x, 0, order=order, mode="nearest"),
        ndimage.zoom(x, 1, order=order),
        ndimage.affine_transform(x, np.eye(2), order=order),
    ):
        assert_same(result, pixels)
