"""Nothing is lost on the way in: precision, missing values, truth values, or the agreement of devices."""

import pickle

import numpy as np
import pandas as pd
import pytest

import greed_array as xp
from beside_numpy import calls
from support import FLOATS, INTEGERS, assert_same, host


@pytest.mark.parametrize(
    "call",
    calls("""
        np.multiply.outer(one, 0.1); xp.multiply.outer([0.1], one); xp.dot(one, 0.1); xp.dot([0.1], one)
        xp.clip(0.1, -one, one); xp.multiply(np.ones(1), [0.1]); xp.broadcast_arrays(0.1, one)[0]
        xp.meshgrid([0.1], one)[0]; xp.sum([0.1], dtype=float); xp.cumsum([0.1], dtype=float)
        xp.mean([0.1], dtype=float); xp.concat([[0.1]], dtype=float); xp.trace([[0.1]], dtype=float)
        xp.add(0, 0.1, dtype=float); xp.add([0.1], 0, out=one); xp.stack([0.1], out=one); xp.linspace(one[0], 0.1, 2)[1]
        xp.linspace(one, [0.1], 2)[1]; xp.choose([1], [one, [0.1]]); xp.min(one, initial=0.1); xp.full_like(one, [0.1])
        xp.add.reduce([0.1], dtype=float); xp.matmul([0.1], [1], dtype=float); xp.where([False], one, [0.1])
        xp.float_power(one * 0.1, 1); xp.float_power(0.1, 1); xp.float_power([0.1], one)
        xp.sum([0.1], out=one.reshape(())); xp.where(True, 0.1, one)
    """),
)
def test_a_python_float_beside_float64_is_not_rounded(each_executor, call):
    assert eval(call, {"xp": xp, "np": np, "one": xp.ones(1, xp.float64)}).item() == 0.1


def test_linspace_between_float32_ends_has_numpys_bits(each_executor, rng):
    for low, high in np.sort(rng.random((20, 2), np.float32)):
        assert_same(xp.linspace(low, high, 14, dtype=xp.float32), np.linspace(low, high, 14))
        assert_same(xp.linspace(xp.asarray(low), xp.asarray(high), 14), np.linspace(low, high, 14))


def test_dot_with_a_python_integer_does_not_wrap():
    assert np.dot(xp.asarray(np.uint8([74, 166])), 2).tolist() == [148, 332]


ROUTES = calls("""
    xp.asarray(bad, int); xp.array([bad, bad], int); xp.asarray([[bad]], bool); xp.asarray([x, bad], int)
    x.__setitem__(..., bad); xp.full(2, bad, int); x[bad]; x[[bad]]; x.take(bad); x.repeat(bad); x.put([0, 1], bad)
    xp.astype(bad, xp.int8); x.__setitem__(bad, 0); xp.asarray(bad, int, "F"); xp.full_like(x, bad)
    xp.sum(bad, dtype=int); xp.add.at(x, bad, 1); xp.concat([x, bad], dtype=int, casting="unsafe")
    xp.add(x, bad, dtype=int, casting="unsafe"); xp.sum(x, where=bad > 0)
""")


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "bad",
    [np.ma.masked_equal([1, 0], 0), pd.Series([1, None], dtype="Int64"), pd.array([1, None]), pd.Series([1, np.nan])],
)
def test_missing_values_do_not_become_integers(route, bad):
    if "where" in route and bad.dtype == np.float64:
        bad = bad.astype("Float64")
    with pytest.raises((TypeError, ValueError, IndexError)):
        eval(route, {"xp": xp, "x": xp.asarray([5, 6]), "bad": bad})


@pytest.mark.parametrize(
    "route",
    calls("""
        xp.asarray([bad]); xp.asarray([1.0, bad[1]]); x + bad; x + [bad]; x * bad[1]; xp.from_dlpack(bad)
        xp.where(bad > 0, x, 0); x.fill(bad[1]); xp.linspace(0, bad[1]); xp.asarray(bad, device="cpu", copy=False)
        xp.stack([x, bad]); xp.isin(x, bad)
    """),
)
def test_a_mask_is_never_dropped(route):
    with pytest.raises(xp.UnsupportedError, match="mask"):
        eval(route, {"xp": xp, "x": xp.asarray([5.0, 6.0]), "bad": np.ma.masked_equal([1.0, 0.0], 0)})


def test_missing_values_stay_nan_among_floats():
    assert_same(xp.asarray(pd.Series([1, None], dtype="Int64"), dtype=xp.float32), np.float32([1, np.nan]))
    assert_same(xp.asarray(np.ma.masked_equal([1, 2], 0)), [1, 2])


# Pillow's mode "1" images hold 255 for True.
BYTES = np.array([255, 1, 0, 2, 1, 0, 128, 0], np.uint8)


def unpickled():
    x = xp.Array.__new__(xp.Array)
    x.__setstate__(xp.asarray(BYTES != 0).__reduce_ex__(4)[2] | {"data": BYTES.tobytes()})
    return pickle.loads(pickle.dumps(x))


@pytest.mark.parametrize(
    "make",
    [
        lambda: xp.asarray(BYTES.view(bool)),
        lambda: xp.asarray(BYTES).view(bool),
        lambda: xp.from_dlpack(BYTES.view(bool)),
        unpickled,
    ],
)
def test_any_byte_but_zero_is_true(each_executor, make):
    uses = """
        x.argsort(stable=True); xp.sort(x)[::-1].cumsum(); x.argmax(); x[1:].argmax(); x[:2].argmin(); x.sum()
        x.astype("i1"); ~x; x == x[::-1]; x ^ x[::-1]; x & x[::-1]; x < x[::-1]; x.nonzero()[0]
        xp.unique_counts(x).counts; xp.sort(x).searchsorted(x, "right"); x @ x[::-1]; xp.isin(x, x[1:2])
        xp.arange(8)[x]; x.max() == x[1]; xp.count_nonzero(x); x * 1.5; x[x.argpartition(3)][3]; xp.diff(x)
        xp.arange(8).repeat(x); xp.arange(2).take(x); xp.logical_xor.reduceat(x, [0, 4]); xp.bincount(x); x.mean()
    """
    got, want = (
        {use: eval(use, {"xp": module, "x": x}).tolist() for use in calls(uses)}
        for module, x in ((xp, make()), (np, BYTES != 0))
    )
    assert [use for use in want if got[use] != want[use]] == []


@pytest.mark.uses_host
@pytest.mark.parametrize("source", FLOATS)
def test_casts_out_of_range_are_the_same_everywhere(source):
    sizes = [0.5, 1, 200, 4e4, 2**31, 3e9, 2**32, 5e9, 2**63, 1e19, 2**64, 1e30, np.inf, np.nan]
    values = np.array([*sizes, *np.negative(sizes)], source)
    for dtype in INTEGERS:
        want = host(xp.asarray(values).astype(dtype))
        assert_same(xp.asarray(values, device="cpu").astype(dtype), want)
        assert_same(xp.asarray(values, dtype), want)
        assert [xp.asarray(each, device="cpu").astype(dtype).item() for each in values] == want.tolist()


def test_long_rows_of_any_true_bytes_sort_and_compress():
    many = np.tile(BYTES, 3000)
    x, truths = xp.asarray(many).view(bool), many != 0
    assert_same(x.argsort(), truths.argsort(stable=True))
    assert_same(x.nonzero()[0], truths.nonzero()[0])
    assert_same(x.sum(), truths.sum())
