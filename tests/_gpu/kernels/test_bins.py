import math

import numpy as np
import pytest

import greed_array as xp
from greed_array._array.array import wrap
from greed_array._core import memory
from greed_array._core.settings import OPTIONAL_FEATURES
from greed_array._core.values import Scalar
from greed_array._gpu.kernels import bins as planner
from greed_array._gpu.kernels import tally
from greed_array._ops import binning
from greed_array._ops.conversion import value_of
from support import DTYPES, assert_close, assert_same, counting, host, sample

CASES = [
    *[("add", dtype) for dtype in DTYPES if dtype not in ("int16", "uint8", "uint32", "uint64", "complex128")],
    *[("multiply", dtype) for dtype in ("int8", "int64", "float32")],
    *[("minimum", dtype) for dtype in ("int8", "uint64", "float32", "complex64")],
    *[("maximum", dtype) for dtype in ("uint16", "int64", "float64")],
    ("bitwise_and", "int16"),
    ("bitwise_or", "uint64"),
    ("bitwise_xor", "int32"),
    ("logical_and", "bool"),
    ("logical_xor", "bool"),
]


def values(*arrays):
    return [value_of(xp.asarray(array)) for array in arrays]


def exact(rng, shape, dtype):
    """Terms whose sums and products do not round."""
    if np.dtype(dtype).kind not in "fc":
        return sample(rng, shape, dtype)
    parts = rng.choice([1, -1, 2, -0.5], (2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def check_at(op, data, key, terms):
    x, want = xp.asarray(data), data.copy()
    source = Scalar(terms, x.dtype) if np.isscalar(terms) else values(terms)[0]
    binning.combine_at(op, memory.as_view(value_of(x)), key, source)
    with np.errstate(all="ignore"):
        getattr(np, op).at(want, key, terms)
    assert_same(x, want)


def grouped(terms, labels, bins):
    return np.split(terms[np.argsort(labels)], np.cumsum(np.bincount(labels, minlength=bins))[:-1])


def totals(op, labels, terms, bins):
    return wrap(binning.bin_totals(op, *values(labels, terms), bins))


@pytest.mark.parametrize(("op", "dtype"), CASES)
def test_every_repeat_of_an_index_counts(each_executor, rng, op, dtype):
    check_at(op, exact(rng, (300,), dtype), rng.integers(-200, 50, 700), exact(rng, (700,), dtype))


@pytest.mark.parametrize("sparse", [False, True], ids=["table", "sorted"])
def test_each_form_of_key(each_executor, rng, monkeypatch, sparse):
    if sparse:
        monkeypatch.setattr(planner, "_FEW_BINS", 0)
        monkeypatch.setattr(planner, "_BINS_PER_TERM", 0)
    data, index = sample(rng, (4, 5, 6), "int32"), np.array([[1, 3], [1, -1]])
    for key in [index, (slice(None), index), (index, slice(1, 4), index), (1, ..., index), data > 0, (1, 2), [], ...]:
        check_at("add", data, key, sample(rng, data[key].shape, "int32"))
    check_at("add", data, index, 7)
    check_at("maximum", data, index, 7)
    check_at("add", data, index, sample(rng, 6, "int32"))


def test_a_view_is_combined_in_place_with_its_own_old_values(each_executor):
    x = xp.asarray([1.0, 2, 3, 4, 5, 6])
    binning.combine_at("add", value_of(x[::-2]), [0, 1, 1], value_of(x[3:]))
    assert_same(x, np.array([1, 2, 3, 15, 5, 10], "float32"))


@pytest.mark.parametrize("op", ["add", "multiply"])
def test_a_bad_index_is_reported(each_executor, op):
    for key in ([0, 3], xp.asarray([0, -4])):
        x = xp.asarray([1, 2, 3])
        with pytest.raises(IndexError, match=f"{op}.at"):
            binning.combine_at(op, value_of(x), key, Scalar(2, x.dtype))
            host(x)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("op", ["add", "minimum", "maximum", "fmin", "fmax"])
def test_special_floats(each_executor, op, dtype):
    special = np.array([np.nan, np.inf, -np.inf, 1.5, -1.5, np.finfo(dtype).max, *([0.0, -0.0] * (op == "add"))], dtype)
    pairs = np.stack(np.meshgrid(special, special), -1).reshape(-1, 2)
    check_at(op, np.full(len(pairs) + 1, -0.0, dtype), np.arange(pairs.size) // 2, pairs.ravel())


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("bins", [3, 6000])
def test_each_sum_is_accurate_on_its_own_scale_and_the_same_in_any_order(rng, dtype, bins):
    labels = np.where(rng.random(40_000) < 0.3, 1, rng.integers(0, bins, 40_000))
    terms = (rng.lognormal(0, 2, 40_000) * 10.0 ** rng.integers(-25, 25, bins)[labels]).astype(dtype)
    got = totals("add", labels, terms, bins)
    assert_close(got, [math.fsum(group) for group in grouped(terms, labels, bins)], rtol=np.finfo(dtype).eps)
    order = rng.permutation(len(labels))
    assert_same(totals("add", labels[order], terms[order], bins), host(got))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("bins", [2, 1000, 6000])
def test_sums_on_a_common_scale_are_rounded_once(rng, monkeypatch, dtype, bins):
    monkeypatch.setattr(tally, "_WORTH_SURVEYING", 0)
    labels = np.where(rng.random(40_000) < 0.6, 1, rng.integers(0, bins, 40_000))
    for terms in (
        sample(rng, 40_000, dtype),
        np.full(40_000, -0.999, dtype),
        rng.lognormal(0, 3, 40_000).astype(dtype),
    ):
        want = [math.fsum(group) for group in grouped(terms, labels, bins)]
        assert_same(totals("add", labels, terms, bins), np.array(want, dtype))
    for terms in ([1, -1, 1e-30], [1, -1, 2], [np.inf, 1, 1], [0, 0, 0], [1e30, 1, 1e-30]):
        check_at("add", np.array([-0.0, 0, -0.0], dtype), [0, 0, 1], np.array(terms, dtype))
        check_at("add", np.zeros(3, dtype), [0, 0, 1], np.array(terms, dtype))


@pytest.mark.parametrize("op", ["add", "bitwise_xor", "minimum"])
def test_long_integers_in_many_bins_and_a_common_one(rng, op):
    labels = np.where(rng.random(30_000) < 0.6, 1, rng.integers(0, 9000, 30_000))
    for terms in (sample(rng, 30_000, "int64"), np.full(30_000, -(2**62) + 1)):
        check_at(op, sample(rng, 9000, "int64"), labels, terms)


@pytest.mark.parametrize(("op", "dtype"), [("add", "float64"), ("add", "int64"), ("maximum", "float64")])
def test_with_emulated_types_and_the_least_limits(rng, op, dtype):
    with xp.config(disable_features=OPTIONAL_FEATURES, limits="webgpu"):
        for bins in (40, 3000):
            check_at(op, exact(rng, (bins,), dtype), rng.integers(0, bins, 5000), exact(rng, (5000,), dtype))


def test_labels_out_of_range_are_skipped_and_empty_bins_hold_the_identity(each_executor):
    labels, terms = np.array([2, -1, 0, 2, 3, 2**32]), np.array([1, 2, 3, 4, 5, 6], "float32")
    for op, want in {"add": [3, 0, 5], "multiply": [3, 1, 4], "minimum": [3, np.inf, 1]}.items():
        assert_same(totals(op, labels, terms, 3), np.array(want, "float32"))
    assert_same(wrap(binning.bin_counts(*values(labels), 3)), [1, 0, 2])
    assert_same(wrap(binning.bin_counts(*values(np.array([-1, 1], "int8")), 300)), np.bincount([1], minlength=300))


@pytest.mark.parametrize("bins", [0, 1, 100, 2049, 8192, 8193, 70_000])
def test_counts(each_executor, rng, bins):
    for size in (0, 5, 900_001):
        labels = rng.integers(0, bins + 1, size, "int32")
        with counting() as change:
            counts = binning.bin_counts(value_of(xp.asarray(labels) - 1), bins)
        assert change.bytes_downloaded == 0
        assert_same(wrap(counts), np.bincount(labels, minlength=bins + 1)[1:])


@pytest.mark.parametrize(("op", "dtype"), CASES[::2])
def test_reduceat(each_executor, rng, op, dtype):
    data, starts = exact(rng, (2, 90, 3), dtype), np.array([0, 4, 4, 1, 70, 89, 3])
    for axis, own in enumerate([starts % 2, starts, starts % 3]):
        want = getattr(np, op).reduceat(data, own, axis, dtype)
        np.testing.assert_array_equal(host(wrap(binning.reduce_at(op, *values(data, own), axis))), want, strict=True)


@pytest.mark.parametrize("length", [0, 1, 64, 65, 4096, 70_001])
def test_ranges_of_any_length_may_overlap_or_be_empty(each_executor, rng, length):
    data = rng.integers(-99, 99, (2, length, 2), "int32")
    starts, stops = np.concatenate([rng.integers(-2, length + 3, (2, 300)), [[0, 0, 16], [length, 2**40, 32]]], 1)
    running = np.cumulative_sum(data, axis=1, dtype="int32", include_initial=True)
    want = running[:, np.maximum(starts, stops).clip(0, length)] - running[:, starts.clip(0, length)]
    assert_same(wrap(binning.reduce_ranges("add", *values(data, starts, stops), 1)), want)


@pytest.mark.parametrize("start", [-1, 3])
def test_reduceat_reports_a_bad_start(each_executor, start):
    with pytest.raises(IndexError, match=r"add\.reduceat"):
        host(wrap(binning.reduce_at("add", *values([1, 2, 3], [0, start]), 0)))
