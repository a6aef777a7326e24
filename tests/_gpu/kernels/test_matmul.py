"""Matrix products. Small whole numbers make every sum exact, in any order."""

import numpy as np
import pytest

import greed_array as xp
from greed_array._gpu.kernels.products import direct, gram, tiled
from support import DTYPES, assert_close, assert_same, counting, host, sample


def whole(rng, shape, dtype="float32"):
    if np.dtype(dtype).kind in "biu":
        return sample(rng, shape, dtype) & sample(rng, shape, dtype) & sample(rng, shape, dtype)
    parts = rng.integers(-4, 5, (2, *shape))
    return (parts[0] + 1j * parts[1] if "complex" in dtype else parts[0]).astype(dtype)


def assert_equal(x, want):
    np.testing.assert_array_equal(host(x), want, strict=True)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype(each_executor, rng, dtype):
    a, b = whole(rng, (35, 21), dtype), whole(rng, (21, 47), dtype)
    x, y = xp.asarray(a), xp.asarray(b)
    assert_equal(x @ y, a @ b)
    assert_equal(x @ y[:, 0], a @ b[:, 0])
    assert_equal(xp.vecdot(x, x[::-1]), np.vecdot(a, a[::-1]))


@pytest.mark.parametrize("tile", tiled.TILES, ids=str)
def test_every_tile_with_transposed_operands(rng, monkeypatch, tile):
    monkeypatch.setattr(tiled, "_choose_tile", lambda *key: tiled._Choice(0, tile, 1))
    xp.empty_cache()
    dtype = {2: "complex64", 6: "float64"}.get(tile.columns_each, "float32")
    a, b = whole(rng, (8 * 128 + 3, 29), dtype), whole(rng, (29, 131), dtype)
    assert_equal(xp.asarray(a) @ xp.asarray(b), a @ b)
    x, y = xp.asarray(a.T.copy()).T, xp.asarray(b.T.copy()).T
    with counting() as change:
        product = x[::-1] @ y[:, 1:]
    assert change.dispatches == 1
    assert_equal(product, a[::-1] @ b[:, 1:])


@pytest.mark.parametrize(
    "left, right",
    [
        ((5,), (5,)),
        ((300,), (4, 300, 20)),
        ((3, 40, 9), (9,)),
        ((7, 3, 3), (7, 3, 3)),
        ((5, 20, 17), (17, 19)),
        ((2, 1, 20, 17), (3, 17, 19)),
        ((20, 70_001), (70_001, 21)),
        ((3, 12, 1500), (3, 1500, 12)),
        ((30, 1), (1, 40)),
        ((70_001,), (70_001,)),
        ((3, 40_000), (40_000,)),
        ((40_000,), (40_000, 3)),
        ((3, 300), (300, 70)),
        ((70, 50), (50, 7)),
        ((3, 30, 50), (3, 50, 13)),
        ((3, 19, 8), (3, 8, 41)),
        ((19, 17), (23, 17, 1)),
        ((23, 1, 17), (17, 19)),
        ((20, 0), (0,)),
        ((0, 20), (20,)),
        ((0, 20), (20, 30)),
        ((20, 0), (0, 30)),
        ((0, 20, 20), (20, 20)),
    ],
    ids=str,
)
def test_shapes(each_executor, rng, left, right):
    a, b = whole(rng, left), whole(rng, right)
    assert_equal(xp.asarray(a) @ xp.asarray(b), a @ b)


@pytest.mark.parametrize("rows, columns", [(77, 5), (6, 41)])
def test_deep_products_with_one_short_side(rng, rows, columns):
    a, b = whole(rng, (1500, rows)), whole(rng, (columns, 1500))
    assert_equal(xp.asarray(a).T @ xp.asarray(b).T, a.T @ b.T)
    assert_equal(xp.asarray(a.T.copy()) @ xp.asarray(b.T.copy()), a.T @ b.T)


def test_products_with_slices_of_any_length_take_one_dispatch_and_no_compile(rng):
    a = whole(rng, (301, 301), "float64")
    x = xp.asarray(a)
    host(x[0] @ x[1])
    for i in (1, 2, 7, 33, 130, 300):
        for left, right in zip(
            (np.s_[i, :i], np.s_[i:, :i], np.s_[::-1, i]), (np.s_[:i, i], np.s_[i, :i], np.s_[:, i:])
        ):
            with counting() as change:
                product = host(x[left] @ x[right])
            assert (change.dispatches, change.pipelines_compiled) == (1, 0)
            np.testing.assert_array_equal(product, a[left] @ a[right])


@pytest.mark.parametrize("dtype, tile", [("float32", 0), ("float32", 1), ("float64", 0), ("float64", 2)])
def test_operands_on_and_off_whole_vectors(rng, monkeypatch, dtype, tile):
    monkeypatch.setattr(tiled, "_choose_tile", lambda *key: tiled._Choice(0, list(tiled.TILES)[tile], 1))
    xp.empty_cache()
    monkeypatch.setattr(tiled, "_MIN_VECTOR_DEPTH", 0)
    a = whole(rng, (264, 264), dtype)
    x = xp.asarray(a)
    for left, right in [(np.s_[4:136, :260], np.s_[:260, 8:144]), (np.s_[4:136, 1:261], np.s_[:260, 8:143])]:
        assert_equal(x[left] @ x[right], a[left] @ a[right])
    assert_equal(x[:260, 4:136].T @ x[8:144, :260].T, a[:260, 4:136].T @ a[8:144, :260].T)


@pytest.mark.parametrize("dtype, tile", [("float32", 1), ("float64", 0), ("float64", 3)])
def test_slices_in_pairs_at_odd_and_even_counts(rng, monkeypatch, dtype, tile):
    monkeypatch.setattr(tiled, "_choose_tile", lambda *key: tiled._Choice(0, list(tiled.TILES)[tile], 2))
    monkeypatch.setattr(tiled, "unrolls", lambda gpu, dtype: not gpu.emulates(dtype))
    monkeypatch.setattr(tiled, "_MIN_VECTOR_DEPTH", 0)
    xp.empty_cache()
    for depth in (5, 17, 31, 33, 47, 49, 63, 81):
        a, b = whole(rng, (131, depth), dtype), whole(rng, (depth, 133), dtype)
        assert_equal(xp.asarray(a) @ xp.asarray(b), a @ b)


@pytest.mark.parametrize("shape", [(20, 150), (3, 1000, 70)], ids=str)
def test_gram_matrices_mirror_one_triangle(rng, shape):
    a = whole(rng, shape)
    x = xp.asarray(a)
    assert_equal(x.mT @ x, a.mT @ a)
    assert_equal(x[..., 1:].mT @ x[..., :-1], a[..., 1:].mT @ a[..., :-1])


@pytest.mark.parametrize("columns", [1, 3, 70, None], ids=str)
def test_a_long_product_takes_several_launches(rng, monkeypatch, columns):
    for planner in (direct, tiled):
        monkeypatch.setattr(planner, "WORK_AT_ONCE", 1 << 16)
    a, b = whole(rng, (100, 70)), whole(rng, (100, columns or 1))
    x, y = xp.asarray(a), xp.asarray(b)
    with counting() as change:
        assert_equal(x.T @ (y if columns else x), a.T @ (b if columns else a))
    assert change.dispatches > 1


def test_many_tiles_take_several_launches(rng, monkeypatch):
    monkeypatch.setattr(tiled, "WORK_AT_ONCE", 1 << 22)
    monkeypatch.setattr(tiled, "CORES", 2)
    a, b = whole(rng, (3, 301, 90)), whole(rng, (3, 90, 263))
    with counting() as change:
        assert_equal(xp.asarray(a) @ xp.asarray(b), a @ b)
    assert change.dispatches > 2


def test_a_vector_times_a_large_matrix_is_split_along_its_rows(rng, monkeypatch):
    monkeypatch.setattr(direct, "_LARGE_BYTES", 0)
    xp.empty_cache()
    a, v = whole(rng, (2100, 1031), "float64"), whole(rng, (2100,), "float64")
    assert_equal(xp.asarray(v) @ xp.asarray(a), v @ a)


def test_the_rows_of_a_last_wave_are_a_product_of_their_own(rng):
    a, b = whole(rng, (1501, 600)), whole(rng, (600, 1503))
    x, y = xp.asarray(a), xp.asarray(b)
    with counting() as change:
        assert_equal(x[::-1] @ y, a[::-1] @ b)
    assert change.dispatches > 1


@pytest.mark.parametrize("dtype, columns", [("float32", 9), ("float32", 40), ("float32", 141), ("float64", 70)])
def test_gram_matrices_of_narrow_tables(rng, monkeypatch, dtype, columns):
    monkeypatch.setattr(gram, "_MIN_DEPTH", 0)
    monkeypatch.setattr(gram, "_MIN_ELEMENTS", 0)
    monkeypatch.setattr(gram, "CORES", 3)
    a = whole(rng, (2, 1203, columns), dtype)
    x = xp.asarray(a)
    for part in (np.s_[1], np.s_[:, ::-2], np.s_[0, :7], np.s_[0, :, ::-1]):
        assert_equal(x[part].mT @ x[part], a[part].mT @ a[part])
    wide = xp.asarray(a[0].T.copy())
    assert_equal(wide @ wide.T, a[0].T @ a[0])


def test_a_long_gram_matrix_takes_several_launches_and_keeps_infinity_in_its_lines(rng, monkeypatch):
    monkeypatch.setattr(gram, "WORK_AT_ONCE", 1 << 26)
    a = abs(whole(rng, (280_001, 19))) + 1
    a[-1, -1] = a[0, 2] = np.inf
    x = xp.asarray(a)
    with counting() as change:
        assert_equal(x.T @ x, np.einsum("ki,kj", a, a))
    assert change.dispatches > 2


def test_gram_matrix_of_a_tall_table_is_accurate(rng):
    a = rng.random((400_003, 13), "float32")
    x = xp.asarray(a)
    assert_close(x.T @ x, a.T.astype("float64") @ a, rtol=2e-6)


def test_nan_and_infinity_stay_in_their_rows(rng):
    a, b = np.ones((21, 13), "float32"), np.ones((13, 22), "float32")
    a[20, 12], a[3, 0] = np.inf, np.nan
    assert_same(xp.asarray(a) @ xp.asarray(b), a.sum(1, keepdims=True) * np.ones(22, "float32"))


def test_tensordot_and_vecdot_axes(each_executor, rng):
    a, b = whole(rng, (3, 4, 5)), whole(rng, (4, 5, 3))
    x, y = xp.asarray(a), xp.asarray(b)
    for axes in (0, 2, ([0, 2], [2, 1]), ([-1], [1])):
        assert_equal(xp.tensordot(x, y, axes=axes), np.tensordot(a, b, axes))
    assert_equal(xp.vecdot(x, y[:, :, 0], axis=-2), np.vecdot(a, b[:, :, 0], axis=-2))


def test_in_place_product_writes_through(rng):
    a = whole(rng, (20, 20))
    x = xp.asarray(a)
    row = x[0]
    x @= x
    assert_equal(row, (a @ a)[0])


def test_mismatched_shapes_are_named():
    x = xp.ones((2, 3, 4))
    with pytest.raises(ValueError, match=r"\(2, 3, 4\) and \(3, 4\)"):
        x @ x[0]
    with pytest.raises(ValueError, match="batch"):
        x @ xp.ones((3, 4, 2))
    with pytest.raises(ValueError, match=r"\(2, 3, 4\)"):
        xp.tensordot(x, x, axes=1)
    with pytest.raises(ValueError, match=r"\(2, 3, 4\)"):
        xp.vecdot(x, xp.ones(1))


@pytest.mark.parametrize("shape", [(40, 37), (3, 40_000)], ids=str)
@pytest.mark.parametrize("scale", [0.3, np.inf])
def test_a_scaled_matrix_is_not_stored_for_a_vector_and_gives_the_same_bits(rng, shape, scale):
    a, right, left = (xp.asarray(rng.random(each, "float32") + 1) for each in (shape, shape[1], shape[0]))
    a = a.copy()
    stored = scale * a
    xp.synchronize(a, stored)
    for product in (lambda matrix: matrix @ right, lambda matrix: left @ matrix):
        with counting() as plain:
            want = host(product(stored))
        with counting() as change:
            assert_equal(product(a * scale), want)
        assert change.dispatches == plain.dispatches
