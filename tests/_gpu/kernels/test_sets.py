import math

import numpy as np
import pytest

import greed_array as xp
from greed_array._ops.binning import range_of
from support import assert_same, sample


@pytest.mark.parametrize(
    ("dtype", "least", "spread"),
    [
        ("int8", -128, 256),
        ("int32", -70_000, 150_000),
        ("int64", 2**32 - 900, 2000),
        ("uint64", 2**64 - 99_999, 99_999),
    ],
)
def test_integers_of_a_small_range_are_not_sorted(rng, dtype, least, spread):
    data = rng.integers(least, least + spread, 9001, dtype)
    x, expected = xp.asarray(data)[::-1], np.unique(data[::-1], True, True, True)
    with xp.profile() as profile:
        found = [xp.unique_values(x), *xp.unique_counts(x), *xp.unique_inverse(x), *xp.unique_all(x)]
    assert not any("sort/scatter" in row.name for row in profile.rows)
    for part, place in zip(found, [0, 0, 3, 0, 2, 0, 1, 2, 3], strict=True):
        assert_same(part, expected[place])


@pytest.mark.parametrize("dtype", ["bool", "int16", "int64", "float32", "complex128"])
@pytest.mark.parametrize("count", [2, 3000])
def test_members_are_found_by_their_hashes(rng, dtype, count):
    members = sample(rng, count, dtype)
    needles = rng.permutation(np.concatenate([members, members[:9], sample(rng, 2001, dtype)]))
    for invert in (False, True):
        found = xp.isin(xp.asarray(needles), xp.asarray(members)[::-1], invert=invert)
        assert_same(found, np.isin(needles, members, invert=invert))


def test_zeros_of_either_sign_are_members_and_nan_is_none():
    needles = xp.asarray([0.0, -0.0, np.nan, np.inf, -np.inf])
    for members in ([-0.0, np.nan, np.inf], [np.nan, np.inf, 0.0, np.nan]):
        assert xp.isin(needles, xp.asarray(members)).tolist() == [True, True, False, True, False]


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float64"])
@pytest.mark.parametrize("size", [1, 7, 5001])
def test_the_range_of_an_array(each_executor, rng, dtype, size):
    data = sample(rng, size + 4, dtype)
    for window in (np.s_[:size], np.s_[3:-1]):
        assert range_of(xp.asarray(data)[window]._value) == (data[window].min(), data[window].max())


def test_a_nan_is_both_ends_of_a_range(each_executor):
    data = np.arange(5001, dtype="float32")
    data[3000] = np.nan
    assert np.isnan(range_of(xp.asarray(data)._value)).all()


@pytest.mark.parametrize("count", [300, 1 << 20])
def test_single_precision_weights_are_summed_in_double(rng, count):
    labels, weights = rng.integers(0, 7, count, "int8"), rng.normal(size=count).astype("float32")
    exact = [math.fsum(weights[labels == label].tolist()) for label in range(9)]
    assert_same(xp.bincount(xp.asarray(labels), xp.asarray(weights), 9), np.array(exact))
