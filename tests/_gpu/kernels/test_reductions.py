"""Reductions over any axes, in every form of the kernel."""

import itertools

import numpy as np
import pytest

import greed_array as xp
from support import DTYPES, FLOATS, assert_close, assert_same, counting, host, sample

# Short and long rows, thin and wide tables, one pass and two, and lengths on both sides of a unit of four.
SHAPES = [
    (1,),
    (3,),
    (1025,),
    (300_001,),
    (7, 3),
    (5000, 2),
    (9001, 100),
    (3, 70_001),
    (130, 257),
    (40, 300, 3),
    (5, 4, 6, 7),
]


def all_axes(ndim):
    return [axes for count in range(ndim + 1) for axes in itertools.combinations(range(ndim), count)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_sum_over_every_set_of_axes(rng, shape):
    a = sample(rng, shape, "int32")
    x = xp.asarray(a)
    for axes in all_axes(len(shape)):
        assert_same(xp.sum(x, axis=axes, dtype=xp.int32), a.sum(axes, dtype="int32"))
        assert_same(
            xp.sum(x[::-1].T, axis=axes, dtype=xp.int32, keepdims=True), a[::-1].T.sum(axes, "int32", keepdims=True)
        )


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_reduction_of_every_dtype(each_executor, rng, dtype):
    a = sample(rng, (37, 52), dtype)
    x = xp.asarray(a)
    axis = DTYPES.index(dtype) % 2
    for name in ["min", "max", "argmin", "argmax", "all", "any", "count_nonzero"]:
        assert_same(getattr(xp, name)(x, axis=axis), getattr(np, name)(a, axis=axis))
    for name in ["sum", "prod"]:
        got, want = getattr(xp, name)(x, axis=axis), getattr(np, name)(a, axis=axis)
        assert got.dtype == want.dtype
        assert_close(got, want, rtol=2e-4) if a.dtype.kind in "fc" else assert_same(got, want)
    for name in ["mean", "var"]:
        want = getattr(np, name)(a, axis=axis)
        assert_close(getattr(xp, name)(x, axis=axis), want, atol=1e-5 * np.abs(want).max())


@pytest.mark.parametrize("shape, axis", [((200_003,), None), ((30_001, 5), 0), ((5, 30_001), 1), ((50, 40), None)])
def test_ties_go_to_the_first_and_nan_wins(each_executor, rng, shape, axis):
    a = rng.integers(0, 50, shape).astype("float32")
    for data in (
        a,
        np.where(rng.random(shape) < 1e-3, np.nan, a).astype("float32"),
        np.full(shape, -np.inf, "float32"),
    ):
        for name in ["argmin", "argmax", "min", "max"]:
            assert_same(getattr(xp, name)(xp.asarray(data), axis=axis), getattr(np, name)(data, axis=axis))
    assert_same(xp.argmax(xp.asarray(a).T), a.T.argmax())


def test_a_hundred_million_terms_stay_accurate():
    tenths = xp.broadcast_to(xp.asarray(np.float32(0.1)), (10**8,))
    assert_close(xp.sum(tenths), 1e8 * float(np.float32(0.1)), rtol=1e-6)


@pytest.mark.parametrize("shape, axis", [((60_000,), 0), ((15_000, 4), 0), ((1_000_003,), 0)])
def test_variance_when_the_mean_dwarfs_the_spread(each_executor, rng, shape, axis):
    a = (1e6 + rng.standard_normal(shape)).astype("float32")
    assert_close(xp.var(xp.asarray(a), axis=axis, correction=1), a.var(axis, "float64", ddof=1), rtol=2e-6)
    assert_close(xp.mean(xp.asarray(a), axis=axis), a.mean(axis, "float64"), rtol=5e-7)
    a[0] = 0
    assert_close(xp.std(xp.asarray(a), axis=axis), a.std(axis, "float64"), rtol=1e-5)


def test_variance_of_special_values(each_executor):
    rows = xp.asarray([[1.0, np.inf, 2.0], [np.inf, 1.0, 2.0], [1.0, 2.0, np.nan], [3.0, 3.0, 3.0]])
    assert_same(xp.var(rows, axis=1), np.float32([np.nan, np.nan, np.nan, 0]))
    assert_same(xp.var(rows[3], correction=3), np.float32(np.nan))


def test_no_elements(each_executor):
    nothing = xp.zeros((0, 3))
    assert_same(xp.sum(nothing, axis=0), np.zeros(3, "float32"))
    assert_same(xp.prod(nothing, axis=0), np.ones(3, "float32"))
    assert_same(xp.max(nothing, axis=1), np.zeros(0, "float32"))
    assert np.isnan(host(xp.mean(nothing))) and np.isnan(host(xp.var(nothing, axis=0))).all()
    assert bool(xp.all(nothing)) and not bool(xp.any(nothing))
    for reduction in (xp.min, xp.max, xp.argmin, xp.argmax):
        with pytest.raises(ValueError, match=r"\(0, 3\)"):
            reduction(nothing, axis=0)


def test_bad_axes_raise_before_any_dispatch():
    x = xp.ones((2, 3))
    with counting() as change:
        with pytest.raises(np.exceptions.AxisError):
            xp.sum(x, axis=2)
        with pytest.raises(ValueError, match="repeated"):
            xp.mean(x, axis=(0, -2))
        with pytest.raises(TypeError):
            xp.argmax(x, axis=(0, 1))
    assert change.dispatches == 0


@pytest.mark.parametrize("shape", [(601, 503), (40, 12)])
def test_the_bits_do_not_depend_on_what_was_stored(rng, shape):
    x = xp.asarray(sample(rng, shape, "float32"))
    for build, reduction, axis in itertools.product((lambda: x * 1.1, lambda: x.T[1:] + 0.3), (xp.sum, xp.var), (0, 1)):
        read = build()
        repr(read)
        assert_same(reduction(build(), axis=axis), host(reduction(read, axis=axis)))


@pytest.mark.parametrize("length", [10, 28])
def test_the_sum_of_a_short_row_does_not_depend_on_the_batch(rng, length):
    x = xp.asarray(sample(rng, (40_000, length), "float32"))
    assert_same(xp.sum(x[:50], axis=1), host(xp.sum(x, axis=1))[:50])


@pytest.mark.parametrize("dtype", FLOATS)
def test_extremes_of_every_kind_of_float(dtype):
    info, words = np.finfo(dtype), f"u{np.dtype(dtype).itemsize}"
    least_nan = np.array(np.inf, dtype).view(words) + 1
    nans = np.array([least_nan, np.iinfo(words).max >> 1], words).view(dtype)
    sizes = np.array([info.smallest_subnormal, 1, info.max, np.inf, *nans], dtype)
    pairs = np.array(list(itertools.product([*sizes, *-sizes, info.dtype.type(0)], repeat=2)), dtype)
    with np.errstate(invalid="ignore"):
        for name in ["min", "max"]:
            assert_same(getattr(xp, name)(xp.asarray(pairs), axis=1), getattr(np, name)(pairs, axis=1))


@pytest.mark.parametrize("dtype", ["int32", "float32", "float64", "complex64"])
def test_std_is_the_root_of_var(each_executor, rng, dtype):
    x = xp.asarray(sample(rng, (300, 7), dtype))
    for axis in (0, 1, None):
        assert_same(xp.std(x, axis=axis, correction=1), host(xp.sqrt(xp.var(x, axis=axis, correction=1))))


@pytest.mark.parametrize("shape, most", [((2000, 50), 1), ((9000, 50), 2), ((20_000, 50), 3), ((100, 3000), 1)])
def test_standardised_columns_take_few_dispatches(rng, shape, most):
    a = sample(rng, shape, "float32")
    x = xp.asarray(a)
    with counting() as change:
        got = (x - xp.mean(x, axis=0)) / xp.std(x, axis=0)
        xp.synchronize(got)
    assert change.dispatches == most
    assert_close(got, (a - a.mean(0, "float64")) / a.std(0, "float64"), atol=1e-5)
    with xp.config(fusion="off"):
        assert_same(got, host((x - xp.mean(x, axis=0)) / xp.std(x, axis=0)))
