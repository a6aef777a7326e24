import warnings

import numpy as np
import pytest

import greed_array as xp
from greed_array._numpy.quantiles import _METHODS
from support import assert_close, assert_same, counting, host, sample

pytestmark = pytest.mark.usefixtures("each_executor")


def check(name, data, *args, rtol=2e-6, **options):
    with warnings.catch_warnings(action="ignore"):
        want = getattr(np, name)(data, *args, **options)
    got = getattr(xp, name)(xp.asarray(data), *args, **options)
    assert got.dtype == want.dtype
    assert_close(got, want, rtol, rtol)


@pytest.fixture
def gappy(rng):
    """Rows with no NaN, with some, with one number, and with none."""
    data = sample(rng, (6, 8), "float32")
    data[1, ::3] = data[2, 1:] = data[3] = data[4, 5] = np.nan
    return data


@pytest.mark.parametrize("name", ["nansum", "nanprod", "nanmin", "nanmax", "nanmean", "nanvar", "nanstd"])
def test_reductions_pass_over_nan(gappy, name):
    check(name, gappy, 1)
    check(name, gappy, 1, keepdims=True)
    check(name, gappy)


def test_nan_reductions_of_other_dtypes_and_options(gappy):
    for name in ("nanmax", "nanmean", "nanvar"):
        check(name, gappy + 1j * gappy[::-1], 1)
    check("nanvar", gappy, 1, ddof=1)
    check("nanstd", gappy, 1, correction=1)
    check("nanmean", gappy, 1, np.float64)
    check("nanmean", gappy[:0], 0)
    check("nancumsum", gappy, 1)
    check("nancumsum", gappy)
    whole = np.array([[1, 2], [7, 4]], "int32")
    check("nansum", whole, 0)
    check("nanmin", whole, 0)
    assert_same(xp.nanvar(whole, 0), np.array([9, 1], "float32"))
    assert_same(xp.nanmin(xp.asarray([np.nan, np.inf])), np.float32(np.inf))
    with pytest.raises(ValueError, match="no elements"):
        xp.nanmax(xp.zeros(0))


@pytest.mark.parametrize("name", ["nanargmin", "nanargmax"])
def test_positions_pass_over_nan(gappy, name):
    check(name, gappy, 0)
    with pytest.raises(ValueError, match="All-NaN"):
        getattr(xp, name)(xp.asarray(gappy), 1)


def test_nan_to_num():
    data = np.array([np.nan, np.inf, -np.inf, -0.0, 2], "float32")
    mixed = np.stack([data, data[::-1]], axis=1).view("complex64")
    for each in (data, mixed, np.arange(3)):
        assert_same(xp.nan_to_num(xp.asarray(each)), np.nan_to_num(each))
    x = xp.asarray(data)
    assert xp.nan_to_num(x, copy=False, nan=np.float64(7), posinf=8, neginf=-8.0) is x
    assert_same(x, np.array([7, 8, -8, -0.0, 2], "float32"))


@pytest.mark.parametrize("name", ["median", "nanmedian"])
def test_medians(gappy, name):
    check(name, gappy, 1)
    check(name, gappy[:, :7], 1, keepdims=True)
    check(name, gappy[[0, 5]].reshape(2, 4, 2), (0, 2))
    check(name, gappy)
    check(name, gappy[:, :0], 1)
    check(name, gappy[:0], 1)
    assert_same(getattr(xp, name)(xp.asarray([127, 126, 3, 127], dtype=xp.int8)), np.float32(126.5))


@pytest.mark.parametrize("method", _METHODS)
def test_each_method_of_quantile(gappy, method):
    check("quantile", gappy.astype("float64"), np.arange(33) / 32, 1, method=method, rtol=1e-14)


def test_quantiles_of_any_shape_with_and_without_nan(gappy):
    levels = np.array([[0, 0.3], [0.5, 1]])
    check("nanquantile", gappy, levels, 1, keepdims=True)
    check("nanpercentile", gappy, 30, 1, method="nearest")
    check("percentile", gappy[0], 30.0)
    check("quantile", np.arange(9), 0.3, method="lower")
    assert_close(xp.quantile(gappy[0], xp.asarray(levels)), np.quantile(gappy[0], levels), 1e-6)
    assert_same(xp.quantile([1.0, np.inf, np.inf], [0, 0.75]), np.array([1, np.inf], "float32"))
    assert_same(xp.quantile(xp.zeros((2, 0)), 0.5, 1), np.full(2, np.nan, "float32"))


def test_statistics_read_nothing_back(gappy):
    x = xp.asarray(gappy)
    with counting() as change:
        xp.synchronize(xp.nanmedian(x, 1), xp.percentile(x[0], 30.0), xp.nanmin(x, 1), xp.nanvar(x, 1))
    assert change.bytes_downloaded == 0


def test_quantile_rejects_bad_arguments():
    x = xp.asarray([1.0, 2.0])
    for q in (1.5, [-0.1], np.nan, xp.asarray([2.0])):
        with pytest.raises(ValueError, match="range"):
            xp.quantile(x, q)
    with pytest.raises(ValueError, match="method"):
        xp.quantile(x, 0.5, method="cubic")
    with pytest.raises(TypeError, match="complex64"):
        xp.quantile(x * 1j, 0.5)


@pytest.mark.parametrize(("bins", "dtype"), [(2, "bool"), (255, "int64"), (256, "int64"), (70_000, "int64")])
def test_bincount(each_executor, rng, bins, dtype):
    labels = np.append(rng.integers(0, bins, 1000) // rng.integers(1, 9, 1000), bins - 1).astype(dtype)
    check("bincount", labels)
    check("bincount", labels, minlength=300)
    check("bincount", labels, sample(rng, labels.size, "float32"), rtol=1e-13)


def test_each_bin_is_summed_apart_from_the_others():
    weights = [1e300, 1e-300, np.inf, 0.1, np.nan, 1e-300]
    assert_same(xp.bincount([0, 2, 1, 5, 3, 2], weights), [1e300, np.inf, 2e-300, np.nan, 0, 0.1])


def test_bincount_of_nothing_and_of_bad_input():
    assert host(xp.bincount([], minlength=2)).tolist() == [0, 0]
    with pytest.raises(ValueError, match="-3"):
        xp.bincount([1, -3])
    with pytest.raises(TypeError, match="float32"):
        xp.bincount([1.0])
    with pytest.raises(ValueError, match=r"\(1, 1\)"):
        xp.bincount([[1]])
    with pytest.raises(ValueError, match=r"\(2,\)"):
        xp.bincount([1], [1, 2])
    with pytest.raises(ValueError, match="minlength"):
        xp.bincount([1], minlength=-1)
