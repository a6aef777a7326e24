"""Binary morphology, labels and measurements against SciPy's."""

import numpy as np
import pytest
import scipy.ndimage

import greed_array as xp
from greed_array import ndimage
from greed_array._gpu.kernels.ndimage import components
from images import assert_agrees, assert_like_scipy, image
from support import assert_same, counting

pytestmark = pytest.mark.usefixtures("each_executor")


def winding_path(side):
    """One corridor that runs down and up through the whole square."""
    path = np.zeros((side, side), bool)
    path[:, ::2] = path[0, 1::4] = path[-1, 3::4] = True
    return path


@pytest.mark.parametrize("name", ["binary_erosion", "binary_dilation", "binary_opening", "binary_closing"])
def test_binary_steps(rng, name):
    data, structure = rng.random((30, 41)) < 0.7, [[1, 0, 1, 1], [0, 1, 1, 0]]
    assert_like_scipy(name, data, iterations=2, border_value=1)
    assert_like_scipy(name, data, structure, 3, mask=rng.random(data.shape) < 0.8, origin=(0, -1), brute_force=True)


def test_repeating_until_nothing_changes(rng):
    seeds, mask = rng.random((30, 41)) < 0.01, rng.random((30, 41)) < 0.6
    for structure in (None, np.ones((1, 3)), [[0, 1, 0], [0, 1, 1], [0, 0, 1]]):
        assert_like_scipy("binary_propagation", seeds, structure, mask)
        assert_like_scipy("binary_erosion", ~seeds, structure, -1, mask, border_value=1)
    assert_like_scipy("binary_fill_holes", mask)
    assert_like_scipy("binary_hit_or_miss", mask, [[1, 0], [1, 1]])


def test_a_flood_takes_no_step_for_each_element_of_its_path():
    path = winding_path(101)
    seed = np.zeros_like(path)
    seed[-1, 0] = True
    with counting() as change:
        assert_same(ndimage.binary_propagation(xp.asarray(seed), mask=path), path)
    assert change.dispatches + change.host_ops < 60


@pytest.mark.parametrize(
    "shape", [(1000,), (61, 97), (40, 64), (200, 1), (50, 3), (9, 10, 35), (4, 5, 3, 6), (1, 1), (0, 3)]
)
def test_labels_are_numbered_as_scipys(rng, shape):
    uneven = rng.random((3,) * len(shape)) < 0.3
    for density in (0, 0.3, 0.6, 1):
        for structure in (None, np.ones(uneven.shape), uneven | np.flip(uneven)):
            assert_like_scipy("label", rng.random(shape) < density, structure)


def test_labelling_goes_on_when_threads_run_out_of_steps(rng, monkeypatch):
    monkeypatch.setattr(components, "_STEPS_PER_THREAD", 80)
    assert_like_scipy("label", winding_path(300))
    assert_like_scipy("label", rng.random((90, 90)) < 0.6)


def test_the_output_of_label():
    dots, output = xp.arange(600) % 2, xp.zeros(600, dtype=xp.int16)
    assert ndimage.label(dots, output=output) == 300 == int(output[-1])
    with pytest.raises(RuntimeError, match="bit-depth"):
        ndimage.label(dots, output=xp.uint8)
    with pytest.raises(ValueError, match="symmetric"):
        ndimage.label(dots, [1, 1, 0])


@pytest.mark.parametrize("index", [None, 2, [4, 1, 1, 9], [3, 10**9]])
@pytest.mark.parametrize("name", ["sum_labels", "mean", "standard_deviation", "extrema", "center_of_mass"])
def test_measurements(rng, name, index):
    assert_like_scipy(name, image(rng, (30, 41), "float64"), rng.integers(-1, 6, (30, 41), np.int32), index)


def test_medians_and_histograms(rng):
    data, labels = image(rng, (30, 41), "float64"), rng.integers(0, 6, (30, 41), np.int32)
    for index in (None, 2, [4, 1, 1]):
        assert_like_scipy("median", data, labels, index)
        assert_like_scipy("histogram", data, 10, 80, 7, labels, index)
    assert xp.isnan(ndimage.median(data, labels, [7, 1])).tolist() == [True, False]


def test_a_label_that_its_dtype_cannot_hold_is_absent():
    sums = ndimage.sum_labels(xp.ones(3), xp.asarray([1, 1, 255], dtype=xp.uint8), [257, -1, 1.5, 255])
    assert sums.tolist() == [0, 0, 0, 1]


def test_boxes_positions_and_comprehensions(rng):
    labels = rng.integers(0, 300, (30, 21), np.int32)
    assert_like_scipy("find_objects", labels)
    ours, theirs = (module.value_indices(labels % 4, ignore_value=0) for module in (ndimage, scipy.ndimage))
    assert list(ours) == list(theirs)
    assert_agrees(list(ours.values()), list(theirs.values()), 0)
    arguments = (labels % 4, [3, 7, 1], lambda values, places: (values * places).sum(), np.int64, -1, True)
    assert_like_scipy("labeled_comprehension", labels, *arguments)
