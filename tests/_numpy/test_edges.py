"""Special values, bounds and bad arguments."""

import numpy as np
import pytest

import greed_array as xp
from greed_array.lib.stride_tricks import as_strided
from support import assert_close, assert_same, counting

nan, inf = np.nan, np.inf


def test_as_strided_reaches_all_of_its_base_and_no_further(each_executor):
    x = xp.arange(10, dtype=xp.int32)
    assert as_strided(x[4:5], (2, 2), (20, -16)).tolist() == [[4, 0], [9, 5]]
    as_strided(x, (2,), (36,))[...] = -1
    assert x.tolist() == [-1, 1, 2, 3, 4, 5, 6, 7, 8, -1]
    assert as_strided(x, (0, 3), (1 << 40, 4)).shape == (0, 3)
    for view, shape, strides in [(x, (11,), (4,)), (x[1:], (2,), (36,)), (x, (2,), (-4,)), (x + 1, (2,), (1 << 34,))]:
        with pytest.raises(ValueError, match="out of bounds"):
            as_strided(view, shape, strides)
    with pytest.raises(ValueError, match="whole numbers"):
        as_strided(x, (2,), (6,))
    with pytest.raises(ValueError, match="read-only"):
        as_strided(x, (3, 3), (4, 4))[...] = 0


def test_a_deferred_array_shares_memory_with_its_views():
    x = xp.ones((5, 6)) + 1
    assert xp.shares_memory(x, x[::-1]) and xp.may_share_memory(x[1:], x)
    assert not xp.may_share_memory(x, x + 0)


@pytest.mark.parametrize(
    ("knots", "heights"),
    [
        ([0, 1, 1, 2], [0, 1, 5, 7]),
        ([0, 1, 2, 3], [inf, inf, 1, nan]),
        ([-inf, 1, inf], [2, 3, 3]),
        ([1], [4]),
        ([0.25, nan], [0, 10]),
    ],
)
def test_interp_at_knots_and_special_values(knots, heights):
    points = np.array([-inf, -1, 0, 0.5, 1, 1.5, 2, 2.5, 3, inf, nan])
    for ends in [(), (-7, 7)]:
        assert_same(xp.interp(xp.asarray(points), knots, heights, *ends), np.interp(points, knots, heights, *ends))


def test_many_points_among_many_knots(rng):
    knots, heights = np.sort(rng.random(1001, "float32")), rng.random(1001, "float32")
    points = rng.random(70_001, "float32")
    assert_close(xp.interp(xp.asarray(points)[3:], knots, heights), np.interp(points[3:], knots, heights), atol=3e-7)


@pytest.mark.parametrize("equal_nan", [True, False])
def test_unique_with_nan(each_executor, equal_nan):
    data = np.array([[2, nan], [1, nan], [2, nan], [1, 0], [1, -0.0]], "float32")
    for axis in (None, 0):
        got = xp.unique(xp.asarray(data), True, True, True, axis, equal_nan=equal_nan)
        for ours, theirs in zip(got, np.unique(data, True, True, True, axis, equal_nan=equal_nan), strict=True):
            assert_close(ours, theirs)


def test_wide_rows_take_few_sorts(rng):
    rows = rng.integers(0, 2, (5, 301))[[0, 3, 1, 0, 4, 3]]
    with counting() as change:
        assert_same(xp.unique(xp.asarray(rows), axis=0), np.unique(rows, axis=0))
    assert change.dispatches < rows.shape[1]


def test_the_common_calls_take_few_passes_and_no_wait():
    x = xp.asarray(np.linspace(0, 1, 5000, dtype="float32"))
    for call, most in [
        (lambda: xp.histogram(x, 16, (0, 1))[0], 2),
        (lambda: xp.interp(x, x[:99], x[:99]), 1),
        (lambda: xp.gradient(x), 2),
        (lambda: xp.pad(x.reshape(50, 100), 1) + 1, 1),
    ]:
        with counting() as change:
            xp.synchronize(call())
        assert change.dispatches <= most
        assert change.bytes_downloaded == 0


@pytest.mark.uses_host
@pytest.mark.parametrize(
    "call",
    [
        lambda xp, x: xp.resize(x, 6),
        lambda xp, x: xp.pad(x, 0),
        lambda xp, x: xp.block(x),
        lambda xp, x: xp.hstack([x]),
        lambda xp, x: xp.delete(x, [], 0),
        lambda xp, x: xp.insert(x, [], [], 0),
        lambda xp, x: xp.r_[x],
        lambda xp, x: xp.kron(x, 1),
        lambda xp, x: xp.unwrap(x[:, :0]),
        lambda xp, x: xp.median(x, ()),
        lambda xp, x: xp.quantile(x, 0.5, (), method="lower"),
        lambda xp, x: xp.partition(x[:, :1], 0),
        lambda xp, x: xp.unique(x[:1, :1]),
        lambda xp, x: xp.nan_to_num(x),
        lambda xp, x: xp.vectorize(lambda item: item)(x),
        lambda xp, x: xp.polyval(x[:1], 1),
    ],
)
def test_what_numpy_copies_is_a_copy(call):
    x = xp.asarray(np.arange(6.0).reshape(2, 3), device="cpu")
    assert not xp.shares_memory(call(xp, x), x)


@pytest.mark.parametrize(
    "call",
    [
        lambda xp, x: xp.array_split(x, 0),
        lambda xp, x: xp.average(x, weights=x[0]),
        lambda xp, x: xp.average(x, 0, x[0]),
        lambda xp, x: xp.block([x, [x]]),
        lambda xp, x: xp.copyto(x, 1j),
        lambda xp, x: xp.cov(x[None]),
        lambda xp, x: xp.cross(x[:, :1], x),
        lambda xp, x: xp.delete(x, 2, 0),
        lambda xp, x: xp.delete(x, [0.5]),
        lambda xp, x: xp.fill_diagonal(x[0], 1),
        lambda xp, x: xp.gradient(x, 1, 2, 3),
        lambda xp, x: xp.gradient(x, edge_order=2),
        lambda xp, x: xp.histogram(x, 2.5),
        lambda xp, x: xp.histogram(x, 3, (0, inf)),
        lambda xp, x: xp.histogram(x, "best"),
        lambda xp, x: xp.histogram(x, weights=x[0]),
        lambda xp, x: xp.interp(x, [0, 1], [0]),
        lambda xp, x: xp.lexsort([x[0], x[:, 0]]),
        lambda xp, x: xp.median(x, 2),
        lambda xp, x: xp.nanmean(x, dtype="int32"),
        lambda xp, x: xp.packbits(x),
        lambda xp, x: xp.partition(x, 3),
        lambda xp, x: xp.polyfit(x[0], x, 1),
        lambda xp, x: xp.putmask(x, [True], 0),
        lambda xp, x: xp.quantile(x, 0.5, weights=x),
        lambda xp, x: xp.rot90(x, axes=(0, -2)),
        lambda xp, x: xp.select([x], [x]),
        lambda xp, x: xp.split(x, 2, 1),
        lambda xp, x: xp.unique(x, axis=2),
    ],
)
def test_a_bad_argument_gets_numpys_exception_before_anything_runs(call):
    data = np.ones((2, 3), "float32")
    with pytest.raises(Exception) as theirs:
        call(np, data)
    x = xp.asarray(data)
    xp.synchronize(x)
    with counting() as change, pytest.raises(theirs.type):
        call(xp, x)
    assert change.dispatches == 0


@pytest.mark.uses_host
def test_numpys_functions_still_write_to_numpys_arrays():
    target = np.zeros(3, "float32")
    np.copyto(target, xp.ones(3), where=xp.asarray([True, False, True]))
    assert target.tolist() == [1, 0, 1]


@pytest.mark.uses_host
@pytest.mark.parametrize(
    "call",
    [
        lambda xp, x, y: xp.histogramdd(x, 3, weights=y)[0],
        lambda xp, x, y: xp.histogram(x, y.sort_values(), weights=y)[0],
        lambda xp, x, y: xp.gradient(y, x),
        lambda xp, x, y: xp.polyfit(x, y, 1),
        lambda xp, x, y: xp.lexsort((x, y)),
        lambda xp, x, y: xp.quantile(x, y / 8),
        lambda xp, x, y: xp.cov(x, y),
    ],
)
def test_pandas_columns_with_any_index_are_data(call):
    pandas = pytest.importorskip("pandas")
    x, y = (pandas.Series(items, index=[9, 4, 7, 5]) for items in ([1.0, 2, 4, 7], [3.0, 1, 8, 2]))
    with xp.config(device="cpu"):
        assert_close(call(xp, x, y), call(np, x, y), 1e-12)
