import numpy as np
import pytest

import greed_array as xp
from support import assert_same, host, sample


def check_unique(data, x=None):
    x = xp.asarray(data) if x is None else x
    _, indices, inverse, counts = np.unique(data, True, True, True, equal_nan=False)
    want = {"values": data.ravel()[indices], "indices": indices, "inverse_indices": inverse, "counts": counts}
    for result in (xp.unique_all(x), xp.unique_counts(x), xp.unique_inverse(x)):
        for name, got in result._asdict().items():
            assert_same(got, want[name])
    assert_same(xp.unique_values(x), want["values"])


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int32", "uint64", "float64", "complex64"])
def test_unique_of_each_kind_of_dtype(each_executor, rng, dtype):
    check_unique(rng.choice(sample(rng, 20, dtype), (6, 11)))


@pytest.mark.parametrize("shape", [(), (0,), (2, 0), (1,), (2,), (20_000,)])
def test_unique_at_each_size(each_executor, rng, shape):
    check_unique(np.asarray(rng.integers(-300, 300, shape, "int32")))


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int32", "int64", "uint64"])
def test_unique_of_many_integers_in_a_small_range_and_a_large_one(rng, dtype):
    data = sample(rng, (3, 3000), dtype)
    check_unique(rng.choice(data[0], data.shape))
    if data.itemsize > 2:
        check_unique(np.iinfo(dtype).max - data % 5000)
        check_unique(np.iinfo(dtype).min + data % 5000)


def test_each_nan_is_unique_and_the_zeros_are_one(each_executor):
    data = np.array([[np.nan, -0.0, 1], [0.0, np.nan, 1]])
    check_unique(data)
    check_unique(data.T[::-1], xp.asarray(data).T[::-1])
    check_unique(np.array([complex(1, np.nan), 2, complex(1, np.nan), 2], "complex64"))


@pytest.mark.parametrize("dtype", ["bool", "int8", "int32", "uint64", "complex64"])
def test_isin(each_executor, rng, dtype):
    data = sample(rng, (4, 30), dtype)
    for members in (data[:0], data[0, :1], data[1, :2], data[::2, ::3]):
        assert_same(xp.isin(xp.asarray(data), xp.asarray(members)), np.isin(data, members))
    assert_same(xp.isin(xp.asarray(data), xp.asarray(members), invert=True), np.isin(data, members, invert=True))


def test_isin_compares_values(each_executor):
    floats = xp.asarray([np.nan, -0.0, 0.1], dtype=xp.float64)
    assert_same(xp.isin(floats, [np.nan, 0.0, 0.1]), [False, True, True])
    small = xp.asarray([1, 44], dtype=xp.int8)
    assert_same(xp.isin(small, 300), [False, False])
    assert_same(xp.isin(44, small), True)
    assert_same(xp.isin(small, [], invert=True), [True, True])
    unsigned = xp.asarray([2**64 - 1, 2**60, 2**60 + 1], dtype=xp.uint64)
    assert host(xp.isin(unsigned, xp.asarray([-1, 2**60 + 1]))).tolist() == [False, False, True]


def test_a_list_of_integers_is_compared_exactly(each_executor):
    assert_same(xp.isin(xp.asarray([7, 44], dtype=xp.uint8), [7, 300]), [True, False])
    assert_same(xp.isin(xp.asarray([7, 44], dtype=xp.uint8), [7, 8]), [True, False])
    assert_same(xp.isin(xp.asarray([2.0**24, 2]), [2**24 + 1, 2]), [False, True])
