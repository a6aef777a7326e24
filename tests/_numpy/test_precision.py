"""Nothing is rounded on the way in: not large integers, not Python floats beside float64, not levels."""

import numpy as np
import pytest

import greed_array as xp
from support import assert_close, assert_same, host

STAMPS = 1_700_000_000 + np.arange(60) ** 2 // 50
READINGS = np.sin(np.arange(60, dtype="float32"))


@pytest.mark.parametrize(
    "call",
    [
        lambda xp, t, y: xp.nanstd(t),
        lambda xp, t, y: xp.nanvar(t, ddof=1),
        lambda xp, t, y: xp.nanstd(t, dtype="float64"),
        lambda xp, t, y: xp.cov(t, y),
        lambda xp, t, y: xp.corrcoef(t, y),
        lambda xp, t, y: xp.gradient(t),
        lambda xp, t, y: xp.gradient(y[10::5], t[10::5]),
        lambda xp, t, y: xp.trapezoid(y, t),
        lambda xp, t, y: xp.interp(t, t[::10], y[::10]),
        lambda xp, t, y: xp.histogram(t, 7)[0],
        lambda xp, t, y: xp.histogram2d(t, y, 3)[0],
        lambda xp, t, y: xp.digitize(t, [1_700_000_010.5, 1_700_000_020.5]),
        lambda xp, t, y: xp.median(xp.stack([-t[0], t[-1]])),
        lambda xp, t, y: xp.quantile(xp.stack([-t[0], t[-1]]), 0.5),
        lambda xp, t, y: xp.average(xp.stack([-t[0], t[-1]]), weights=[3, 3]),
        lambda xp, t, y: xp.union1d(t, y[:1]).size,
    ],
)
def test_large_integers_keep_their_spread(each_executor, call):
    got = call(xp, xp.asarray(STAMPS), xp.asarray(READINGS))
    assert_close(xp.asarray(got), call(np, STAMPS, READINGS), 1e-5, 1e-6)


@pytest.mark.parametrize(
    "call",
    [
        lambda xp, x: xp.append(x, 0.1),
        lambda xp, x: xp.hstack([x, [0.1]]),
        lambda xp, x: xp.block([x, 0.1]),
        lambda xp, x: xp.r_[x, 0.1, [0.2], 0:0.3:4j],
        lambda xp, x: xp.insert(x, 1, 0.1),
        lambda xp, x: xp.pad(x, 1, constant_values=[0.1, 0.2]),
        lambda xp, x: xp.nan_to_num(x * np.nan, nan=[0.1, 0.2, 0.3]),
        lambda xp, x: xp.select([x > 2, x > 1], [x, [0.1, 0.2, 0.3]], 0.7),
        lambda xp, x: xp.ediff1d(x, 0.1),
        lambda xp, x: xp.outer(x, [0.1]),
        lambda xp, x: xp.kron(0.1, x),
        lambda xp, x: xp.convolve(x, [0.1]),
        lambda xp, x: xp.einsum("i,->i", x, 0.1),
        lambda xp, x: xp.interp([1.1], x, [0.1, 0.2, 0.3]),
        lambda xp, x: xp.average(x, weights=[0.1, 0.2, 0.3]),
        lambda xp, x: xp.polyval([0.1, 0.2], x),
        lambda xp, x: xp.union1d(x, [0.1]),
        lambda xp, x: xp.histogram(x, [0.1, 2.2])[1],
        lambda xp, x: xp.logspace(0.1, x[0], 3),
        lambda xp, x: xp.nansum([0.1, 0.2], dtype="float64"),
        lambda xp, x: xp.cov([0.1, 0.2, 0.7], dtype="float64"),
    ],
)
@pytest.mark.uses_host
def test_python_floats_beside_float64_are_not_rounded(call):
    data = np.array([1.0, 2, 3])
    with xp.config(device="cpu"):
        got = call(xp, xp.asarray(data))
    assert got.dtype == xp.float64
    assert_close(got, call(np, data), 1e-14)


@pytest.mark.parametrize("method", ["lower", "higher", "midpoint", "inverted_cdf", "averaged_inverted_cdf"])
def test_float32_levels_select_what_numpy_selects(each_executor, method):
    levels = np.linspace(0, 1, 11, dtype="float32")
    for data in (np.arange(11.0), np.arange(10.0)):
        want = np.quantile(data, levels, method=method)
        assert_same(xp.quantile(data, levels, method=method), want)
        assert_same(xp.quantile(data, xp.asarray(levels), method=method), want)
        assert_same(xp.nanpercentile(data, xp.arange(0.0, 101, 10), method=method), want)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("first", "last", "count"), [(0, 1, 10), (-0.7, 3.3, 1000), (1000.0, 1000.01, 100)])
def test_elements_on_and_beside_an_edge_fall_in_numpys_bin(each_executor, dtype, first, last, count):
    edges = np.linspace(first, last, count + 1).astype(dtype)
    data = np.concatenate([edges, np.nextafter(edges, -9), np.nextafter(edges, 9e9), np.array([np.nan, np.inf], dtype)])
    for elements, limits in [(data, (first, last)), (data[: count + 1], None)]:
        for got, want in zip(xp.histogram(elements, count, limits), np.histogram(elements, count, limits)):
            np.testing.assert_array_equal(host(got), want, strict=True)


@pytest.mark.parametrize(
    "product",
    [
        lambda m, x: m.einsum("i,", x, 2),
        lambda m, x: m.tensordot(x, 2, 0),
        lambda m, x: m.convolve(x, 2),
        lambda m, x: m.correlate(x, [2]),
    ],
    ids=["einsum", "tensordot", "convolve", "correlate"],
)
def test_a_product_with_a_python_integer_does_not_wrap(product):
    pixels = np.array([181, 245, 3], np.uint8)
    np.testing.assert_array_equal(product(xp, xp.asarray(pixels)).get(), product(np, pixels), strict=True)
