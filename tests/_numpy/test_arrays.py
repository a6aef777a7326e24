import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import greed_array as xp
from greed_array._numpy import contraction, convolution
from support import assert_close, assert_same, sample

pytestmark = pytest.mark.usefixtures("each_executor")


def test_isclose():
    data = np.array([0, 1e-9, 1, 1 + 5e-6, 1.001, np.inf, -np.inf, np.nan], "float32")
    x = xp.asarray(data)
    for options in ({}, {"rtol": 0.01, "atol": 0}, {"equal_nan": True}):
        assert_same(xp.isclose(x[:, None], x, **options), np.isclose(data[:, None], data, **options))
    assert_same(xp.isclose(xp.asarray([2**30, 2**30 + 1]), 2**30, rtol=0), [True, False])
    assert_same(xp.isclose(xp.asarray([1, 3], dtype=xp.uint8), 2, atol=1), [True, True])
    assert not xp.isclose(1.0, 1 + 1e-9, rtol=0, atol=0)
    assert xp.allclose(x[:4], data[:4] * (1 + 1e-6)) is True
    assert xp.allclose(x, x) is False


def test_array_equal():
    x = xp.asarray([1.0, np.nan])
    assert xp.array_equal(x, x) is False
    assert xp.array_equal(x, x, equal_nan=True) is True
    assert xp.array_equal(x[:1], [1])
    assert not xp.array_equal(x[:1], [[1]])
    assert not xp.array_equal(xp.asarray([2**24 + 1]), xp.asarray([2.0**24]))


def test_swapaxes_and_windows_are_views():
    data = np.arange(24, dtype="int32").reshape(2, 3, 4)
    x = xp.asarray(data)
    xp.swapaxes(x, 0, -1)[3, 2, 0] = data[0, 2, 3] = -1
    for window, axis in [(2, -1), ((2, 1, 3), None), ((2, 2), (2, 2)), (0, 1)]:
        assert_same(xp.sliding_window_view(x, window, axis), sliding_window_view(data, window, axis))
    for window, axis in [(5, 2), (2, None), (-1, 0)]:
        with pytest.raises(ValueError, match=str(window)):
            xp.sliding_window_view(x, window, axis)
    with pytest.raises(ValueError, match="read-only"):
        xp.sliding_window_view(x, 2, 2)[...] = 0


def test_unravel_index():
    flat = np.array([[0, 7], [23, 12]])
    for indices, order in [(flat, "C"), (flat, "F"), (5, "C")]:
        got, want = xp.unravel_index(indices, (2, 3, 4), order), np.unravel_index(indices, (2, 3, 4), order)
        assert_same(xp.stack(got), np.stack(want))
    for index in (24, -1):
        with pytest.raises(ValueError, match=str(index)):
            xp.unravel_index(xp.asarray([index]), (2, 3, 4))


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("constant", {}),
        ("constant", {"constant_values": ((1, 2), (3, 4), (5, 6))}),
        ("edge", {}),
        ("wrap", {}),
        ("reflect", {}),
        ("symmetric", {}),
        ("reflect", {"reflect_type": "odd"}),
        ("symmetric", {"reflect_type": "odd"}),
        ("linear_ramp", {"end_values": (5, -3)}),
        ("maximum", {"stat_length": (1, 2)}),
        ("minimum", {}),
        ("mean", {"stat_length": 9}),
        ("median", {"stat_length": 2}),
    ],
)
def test_pad_in_each_mode_also_wider_than_the_array(rng, mode, options):
    data = rng.integers(-50, 50, (3, 1, 4), "int32")
    widths = ((8, 1), (0, 2), (2, 16))
    assert_same(xp.pad(xp.asarray(data), widths, mode, **options), np.pad(data, widths, mode, **options))


def test_pad_takes_each_form_of_width_and_constant():
    data = np.ones((2, 3), "float32")
    x = xp.asarray(data)
    for widths in (0, 1, (1, 2), [[1], [2]], np.array([[0, 1], [2, 0]])):
        assert_same(xp.pad(x, widths, constant_values=np.nan), np.pad(data, widths, constant_values=np.nan))
    assert_same(xp.pad(x, {-1: (1, 2)}, constant_values=x[0, 0]), np.ones((2, 6), "float32"))
    assert_same(xp.pad(x[:0], 1), np.zeros((2, 5), "float32"))
    assert_close(xp.pad(x[0], 3, "linear_ramp"), np.pad(data[0], 3, "linear_ramp"), 2e-7)
    assert xp.pad(x, 1, "empty").shape == (4, 5)


def test_pad_rejects_bad_arguments():
    x = xp.ones((2, 0))
    for widths, mode, options, message in [
        (-1, "constant", {}, "negative"),
        ((1, 2, 3), "constant", {}, "pair"),
        (1, "edge", {}, "empty axis"),
        (1, "mirror", {}, "not supported"),
        (1, "wrap", {"constant_values": 1}, "constant_values"),
        (1, "mean", {"stat_length": -1}, "stat_length"),
    ]:
        with pytest.raises(ValueError, match=message):
            xp.pad(x, widths, mode, **options)
    with pytest.raises(TypeError, match="integers"):
        xp.pad(x, 1.5)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("in_steps", [False, True])
def test_convolve(each_executor, rng, monkeypatch, mode, in_steps):
    if in_steps:
        for name, limit in [("_EDGE_ROWS", 3), ("_PRODUCTS", 80)]:
            monkeypatch.setattr(convolution, name, limit)
    for sizes in [(1, 1), (30, 1), (30, 8), (8, 30), (7, 7), (8, 8)]:
        a, v = (rng.integers(1, 9, size).astype("float32") for size in sizes)
        assert_same(xp.convolve(xp.asarray(a), xp.asarray(v), mode), np.convolve(a, v, mode))
        a[0] = v[-1] = np.inf
        assert_same(xp.convolve(xp.asarray(a), xp.asarray(v), mode), np.convolve(a, v, mode))


def test_convolve_of_other_dtypes_and_bad_input(each_executor, rng):
    for dtype in ("bool", "int8", "complex64"):
        a, v = sample(rng, 9, dtype), sample(rng, 3, dtype)
        result = xp.convolve(a, v)
        assert result.dtype == dtype
        assert_close(result, np.convolve(a, v), atol=2e-6)
    for arguments in [([], [1]), ([[1]], [1]), ([1], [1], "circular")]:
        with pytest.raises(ValueError, match="not"):
            xp.convolve(*arguments)


def test_convolve_stores_no_table_of_products():
    signal, kernel = xp.ones(20_000), xp.ones(200)
    xp.empty_cache()
    before = xp.counters().bytes_in_use
    assert_same(xp.convolve(signal, kernel), np.convolve(np.ones(20_000, "float32"), np.ones(200, "float32")))
    after = xp.counters()
    assert after.bytes_in_use + after.bytes_pooled - before < 20 * 4 * signal.size


@pytest.mark.parametrize(
    ("subscripts", "shapes"),
    [
        ("ij,jk", [(2, 3), (3, 4)]),
        ("ba", [(2, 3)]),
        ("aB,Bc", [(2, 3), (3, 4)]),
        ("ii", [(3, 3)]),
        ("iji->ij", [(3, 2, 3)]),
        ("i,j->ji", [(2,), (3,)]),
        ("ij, ij -> i", [(2, 3), (2, 3)]),
        ("ij,ij->", [(1, 3), (2, 1)]),
        (",i", [(), (3,)]),
        ("...ij,...jk->...ki", [(5, 1, 2, 3), (4, 3, 2)]),
        ("i...i,...", [(2, 3, 2), (3,)]),
        ("ijk,jil->kl", [(2, 3, 4), (3, 2, 5)]),
        ("ab,cd,bc,de,x->ae", [(2, 3), (4, 5), (3, 4), (5, 2), (3,)]),
        ("i,i,i", [(3,), (3,), (3,)]),
        ("ij,jk", [(2, 0), (0, 3)]),
    ],
)
def test_einsum(rng, subscripts, shapes):
    operands = [np.asarray(rng.integers(1, 9, shape), "float32") for shape in shapes]
    assert_same(xp.einsum(subscripts, *map(xp.asarray, operands)), np.einsum(subscripts, *operands))


def test_einsum_takes_lists_of_labels_and_keeps_dtypes(rng):
    a, b = sample(rng, (2, 3), "int8"), sample(rng, 3, "int8")
    assert_same(xp.einsum(a, [..., 30], b, [30], [...]), np.einsum(a, [..., 30], b, [30], [...]))
    assert_same(xp.einsum("ij->i", a, dtype=xp.int32), np.einsum("ij->i", a, dtype="int32"))
    x = xp.zeros((2, 2))
    xp.einsum("ii->i", x)[...] = 1
    assert_same(x, np.eye(2, dtype="float32"))


def test_einsum_chooses_an_order_with_small_intermediates(monkeypatch):
    sizes, contract = [], contraction._contract

    def recorded(*arguments):
        result = contract(*arguments)
        sizes.append(result.value.size)
        return result

    monkeypatch.setattr(contraction, "_contract", recorded)
    matrix, vector = xp.ones((40, 40)), xp.ones(40)
    assert float(xp.einsum("i,l,ij,kl,jk", vector, vector, matrix, matrix, matrix)) == 40**4
    assert max(sizes) == 40


@pytest.mark.parametrize(
    "subscripts", ["ij", "ij,jk,k", "i,jk", "ij,ij", "ii,jk", "ij,jk->ii", "ij,jk->z", "i1,jk", "...j,jk->k", "i..,jk"]
)
def test_einsum_rejects_bad_subscripts(subscripts):
    with pytest.raises(ValueError, match="einsum"):
        xp.einsum(subscripts, xp.ones((2, 3)), xp.ones((3, 4)))


@pytest.mark.parametrize("k", [0, 2, -1, 9])
def test_diag(each_executor, rng, k):
    for shape in [(4,), (0,), (3, 5)]:
        a = sample(rng, shape, "int16")
        assert_same(xp.diag(xp.asarray(a), k), np.diag(a, k))
    with pytest.raises(ValueError, match=r"\(1, 2, 3\)"):
        xp.diag(xp.ones((1, 2, 3)), k)


def test_logspace(each_executor):
    assert_same(xp.logspace(-3, 3, 7), np.logspace(-3, 3, 7).astype("float32"))
    assert_same(xp.logspace(0, 8, 8, endpoint=False, base=2, dtype=xp.int16), 2 ** np.arange(8, dtype="int16"))
    assert_close(xp.logspace(0.5, 300, dtype=xp.float64), np.logspace(0.5, 300), 1e-12)


def test_put_along_axis_takes_the_keywords_that_scipy_uses(each_executor):
    x = xp.zeros(3, dtype=xp.int32)
    xp.put_along_axis(x, xp.asarray([2, 0]), values=xp.asarray([5, 7]), axis=-1)
    assert x.tolist() == [7, 0, 5]


def test_array_equal_does_not_round_mixed_integers(each_executor):
    signed = xp.asarray([2**60])
    assert not xp.array_equal(signed, xp.asarray([2**60 + 1], dtype=xp.uint64))
    assert xp.array_equal(signed, xp.asarray([2**60], dtype=xp.uint64), equal_nan=True)
