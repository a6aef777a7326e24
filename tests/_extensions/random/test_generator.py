"""Random arrays have the right distributions, and the same bits on both executors."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import greed_array as xp
from greed_array._host.random_bits import philox
from greed_array.random import default_rng
from support import FLOATS, INTEGERS, assert_close, assert_same, counting, host

# With fixed seeds a test either always passes or always fails; a right generator falls below this once in 10,000.
UNLIKELY = 1e-4


def on_both(draw):
    return draw(default_rng(5)), host(draw(default_rng(5, device="cpu")))


def assert_frequencies(values, probabilities):
    counts = np.bincount(values, minlength=len(probabilities))
    assert stats.chisquare(counts, np.multiply(probabilities, len(values))).pvalue > UNLIKELY


def test_philox_gives_its_published_answers():
    ones = 0xFFFFFFFF
    assert philox((0, 0, 0, 0), 0) == (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)
    assert philox((ones, ones, ones, ones), 2**64 - 1) == (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)


@pytest.mark.uses_host
@pytest.mark.parametrize("dtype", FLOATS)
def test_floats_agree_across_devices(dtype):
    assert_same(*on_both(lambda rng: rng.random((3, 7001), dtype)))
    assert_same(*on_both(lambda rng: rng.uniform(-3, [1, 2.5], (500, 2), dtype=dtype)))
    for name in ["standard_normal", "standard_exponential"]:
        got, want = on_both(lambda rng, name=name: getattr(rng, name)(20000, dtype))
        assert got.dtype == want.dtype == dtype
        assert_close(got, want, rtol=4 * np.finfo(dtype).eps)


@pytest.mark.uses_host
@pytest.mark.parametrize("dtype", ["bool", *INTEGERS])
def test_integers_agree_across_devices_and_keep_their_bounds(dtype):
    least, greatest = (0, 1) if dtype == "bool" else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))
    for low, high in [(least, greatest), (least // 3, greatest - greatest // 5), (greatest - 1, greatest), (1, 1)]:
        got, want = on_both(lambda rng, low=low, high=high: rng.integers(low, high + 1, 3001, dtype))
        assert_same(got, want)
        assert want.dtype == dtype
        margin = (high - low) // 100
        assert low <= int(want.min()) <= low + margin
        assert high - margin <= int(want.max()) <= high


@pytest.mark.uses_host
def test_samples_agree_across_devices():
    p = np.arange(50) / 1225
    assert_same(*on_both(lambda rng: rng.permutation(3000)))
    assert_same(*on_both(lambda rng: rng.choice(50, 3000, p=p)))
    assert_same(*on_both(lambda rng: rng.choice(10**15, 100, replace=False)))
    assert_same(*on_both(lambda rng: rng.choice(50, 30, replace=False, p=p)))


@pytest.mark.parametrize("dtype", FLOATS)
def test_distributions(dtype):
    rng, count = default_rng(1), 200_000
    for values, law in [
        (rng.random(count, dtype), stats.uniform()),
        (rng.uniform(-2, 3, count, dtype=dtype), stats.uniform(-2, 5)),
        (rng.normal(1, 2, count, dtype=dtype), stats.norm(1, 2)),
        (rng.exponential(3, count, dtype=dtype), stats.expon(scale=3)),
    ]:
        assert values.dtype == dtype
        assert stats.kstest(host(values), law.cdf).pvalue > UNLIKELY


def test_draws_neighbours_seeds_and_children_are_independent():
    rng = default_rng(0)
    generators = [rng, rng, default_rng(1), *rng.spawn(2)]
    rows = [host(each.random(100_001)) for each in generators]
    correlations = np.corrcoef([rows[0][1:], *(row[:-1] for row in rows)])
    assert np.abs(correlations - np.eye(6)).max() < 0.015


def test_wide_ranges_have_no_modulo_bias():
    thirds = host(default_rng(2).integers(0, 3 << 62, 60_000, xp.uint64))
    assert_frequencies((thirds >> 62).astype(int), [1 / 3] * 3)
    assert_frequencies((thirds % 3).astype(int), [1 / 3] * 3)


def test_uniform_never_reaches_its_upper_bound():
    assert set(host(default_rng(0).uniform(2**24 - 2, 2**24, 1000)).tolist()) == {2**24 - 2, 2**24 - 1}


def test_draws_fuse_and_compile_once():
    def estimate(seed, count):
        rng = default_rng(seed)
        return float(xp.mean(rng.random(count) * rng.standard_normal(count) ** 2))

    estimate(0, 400_000)
    xp.empty_cache()
    with counting() as change:
        assert abs(estimate(1, 500_000) - 0.5) < 0.01
    assert change.pipelines_compiled == change.bytes_uploaded == 0
    assert change.bytes_pooled + change.bytes_in_use < 500_000


def test_state(each_executor):
    rng = default_rng([1, 2])
    early = rng.random(5)
    twins = [pickle.loads(pickle.dumps(rng)), copy.deepcopy(rng)]
    later = host(rng.random(5))
    for twin in twins:
        assert_same(twin.random(5), later)
    assert_same(early, host(default_rng(np.random.SeedSequence([1, 2])).random(5)))
    assert default_rng(rng) is rng
    assert_same(default_rng(np.random.default_rng(3)).random(5), host(default_rng(np.random.default_rng(3)).random(5)))
    assert (host(default_rng().random(5)) != host(default_rng().random(5))).any()


def test_shapes_dtypes_and_array_parameters(each_executor):
    rng = default_rng(0)
    assert (rng.random().shape, rng.random().dtype, rng.integers(5).dtype) == ((), xp.float32, xp.int64)
    assert rng.normal(size=(2, 0)).shape == rng.integers(0, 0, (2, 0)).shape == (2, 0)
    with xp.config(default_float="float64"):
        assert rng.exponential().dtype == xp.float64
    assert_same(rng.normal(np.array([[1.0], [2.0]]), [0, 0, 0]), [[1.0] * 3, [2.0] * 3])
    bounded = host(rng.integers([0, 250], xp.asarray([2, 256]), (500, 2), xp.uint8))
    assert [set(column) for column in bounded.T.tolist()] == [{0, 1}, set(range(250, 256))]
    out = xp.zeros((4, 2), dtype=xp.float64)
    default_rng(0).random(out=out[:, 1])
    assert_same(out, np.c_[np.zeros(4), host(default_rng(0).random(4, xp.float64))])


def test_permutations(each_executor):
    rng, table = default_rng(0), np.arange(12).reshape(3, 4)
    assert sorted(host(rng.permutation(1000)).tolist()) == list(range(1000))
    assert rng.permutation(0).shape == (0,)
    columns = host(rng.permutation(table, axis=-1))
    assert_same(columns, table[:, columns[0]])
    x = xp.arange(100)
    rng.shuffle(x)
    assert host(x).tolist() != sorted(host(x).tolist()) == list(range(100))
    assert sorted(host(rng.permuted(table)).ravel().tolist()) == list(range(12))
    orders = Counter(map(tuple, host(rng.permuted(np.tile([0, 1, 2], (6000, 1)), axis=1)).tolist()))
    assert len(orders) == 6
    assert stats.chisquare(list(orders.values())).pvalue > UNLIKELY


def test_choice(each_executor):
    rng = default_rng(0)
    assert_frequencies(host(rng.choice(5, 20_000)), [0.2] * 5)
    assert_frequencies(host(rng.choice([0, 9, 1, 2], 20_000, p=[0.1, 0, 0.6, 0.3])), [0.1, 0.6, 0.3])
    for population in (2000, 7999, 8000, 10**12):
        picked = host(rng.choice(population, (10, 100), replace=False)).ravel()
        assert len(set(picked.tolist())) == 1000
        assert_frequencies(picked[:500] * 4 // population, [0.25] * 4)
    # So few are taken that the chances hardly change.
    heavy = host(rng.choice(40_000, 1000, replace=False, p=np.tile([0, 1, 3, 0], 10_000) / 40_000))
    assert len(set(heavy.tolist())) == 1000
    assert_frequencies(heavy % 4 - 1, [0.25, 0.75])
    table = np.arange(24).reshape(2, 3, 4)
    shapes = [rng.choice(table, size, axis=1).shape for size in (None, 0, (5, 6))]
    assert shapes == [(2, 4), (2, 0, 4), (2, 5, 6, 4)]
    assert rng.choice(7).shape == ()


@pytest.mark.parametrize(
    "call",
    [
        lambda rng: rng.random(-1),
        lambda rng: rng.random(2.5),
        lambda rng: rng.random(3, "int32"),
        lambda rng: rng.uniform(1, 0),
        lambda rng: rng.uniform(0, np.inf),
        lambda rng: rng.uniform([0, 0], [1, np.nan]),
        lambda rng: rng.normal(0, -1),
        lambda rng: rng.normal(0, [1, -1]),
        lambda rng: rng.normal([0, 1, 2], 1, 2),
        lambda rng: rng.normal(1j),
        lambda rng: rng.exponential(-1),
        lambda rng: rng.integers(0),
        lambda rng: rng.integers([1, 5], [3, 5]),
        lambda rng: rng.integers(0, 257, dtype="uint8"),
        lambda rng: rng.integers([-1], 5, dtype="uint8"),
        lambda rng: rng.integers(5, dtype="float32"),
        lambda rng: rng.permutation([1, 2], axis=1),
        lambda rng: rng.choice(0),
        lambda rng: rng.choice(2.5),
        lambda rng: rng.choice(3, 4, replace=False),
        lambda rng: rng.choice(3, p=[0.5, 0.5]),
        lambda rng: rng.choice(2, p=[0.5, 0.6]),
        lambda rng: rng.choice(2, p=[1.5, -0.5]),
        lambda rng: rng.choice(2, p=[np.nan, 1]),
        lambda rng: rng.choice(2, 2, replace=False, p=[1, 0]),
    ],
)
def test_bad_arguments_raise_what_numpy_raises(each_executor, call):
    with pytest.raises((ValueError, TypeError, OverflowError)) as expected:
        call(np.random.default_rng(0))
    with pytest.raises(expected.type):
        call(default_rng(0))


@pytest.mark.parametrize("form", [float, lambda bound: [bound], np.atleast_1d])
@pytest.mark.parametrize(("low", "high"), [(51.4, 51.6), (1000.1, 1000.101), (-0.70001, -0.7), (16777215.5, 16777219)])
def test_uniform_keeps_bounds_that_float32_cannot_hold(each_executor, form, low, high):
    values = host(default_rng(0).uniform(form(low), form(high), 300_000, dtype=xp.float32)).astype(float)
    assert low <= values.min() and values.max() < high


def test_python_floats_keep_their_precision_beside_float64(each_executor):
    rng = default_rng(0)
    assert_same(rng.normal([0.1], xp.zeros(1, dtype=xp.float64)), [0.1])
    assert_same(rng.normal([0.1], 0, dtype=xp.float64), [0.1])
    assert_same(rng.uniform([0.1], [0.1], dtype=xp.float64), [0.1])
    assert_same(rng.gumbel([0.1], 0, dtype=xp.float64), [0.1])
    assert_same(rng.multivariate_normal([0.1], [[0.0]], dtype=xp.float64), [0.1])
    assert_same(rng.integers([2.0**24 + 1], [2.0**24 + 2]), [2**24 + 1])
    assert rng.normal([0.1]).dtype == rng.gamma([0.1]).dtype == xp.float32
