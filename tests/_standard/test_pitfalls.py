"""Kinds of fault that users have met in other GPU libraries: limits of grids and bindings, aliasing, and leaks."""

import numpy as np
import pytest

import greed_array as xp
from support import assert_close, assert_same, counting, sample

# More than the workgroups that one dimension of a dispatch holds.
MANY = 66_001


@pytest.mark.parametrize("dtype", ["bool", "int16", "float64"])
def test_joining_more_arrays_than_a_kernel_can_bind(rng, dtype):
    parts = [sample(rng, (5, index % 4), dtype) for index in range(80)]
    arrays = list(map(xp.asarray, parts))
    assert_same(xp.concat(arrays, axis=1), np.concatenate(parts, axis=1))
    assert_same(xp.concat(arrays, axis=None), np.concatenate(parts, axis=None))
    assert_same(xp.stack(arrays[3::4], axis=1), np.stack(parts[3::4], axis=1))


@pytest.mark.parametrize(
    ("left", "right"),
    [((MANY, 3, 2), (MANY, 2, 3)), ((MANY, 1, 5), (5, 2)), ((33 * MANY, 1), (1, 2)), ((2, 2), (2, 33 * MANY))],
    ids=str,
)
def test_products_with_more_batches_rows_or_columns_than_a_grid_is_wide(rng, left, right):
    a, b = (rng.integers(1, 9, shape).astype("float32") for shape in (left, right))
    assert_same(xp.asarray(a) @ xp.asarray(b), a @ b)


def test_reductions_with_more_results_than_a_grid_is_wide(rng):
    a = sample(rng, (MANY, 33), "int32")
    assert_same(xp.max(xp.asarray(a), axis=1), a.max(1))
    assert_same(xp.max(xp.asarray(a.reshape(33, MANY)), axis=0), a.reshape(33, MANY).max(0))


@pytest.mark.parametrize("dtype", ["int8", "float32", "complex128"])
def test_updating_a_matrix_from_its_own_transpose_row_and_column(each_executor, rng, dtype):
    a = sample(rng, (301, 301), dtype)
    x = xp.asarray(a)
    for source in (lambda m: m.T, lambda m: m[7], lambda m: m[:, 7:8]):
        x += source(x)
        a = a + source(a)
        assert_same(x, a)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "int64"])
def test_expressions_written_through_negative_steps(rng, dtype):
    a, b = sample(rng, (2, 7, 1001), dtype)
    x, y = xp.asarray(a), xp.asarray(b)
    for target, source in [(np.s_[::-1, ::-1], np.s_[:, ::-1]), (np.s_[:, ::-2], np.s_[::-1, ::2])]:
        x[target] += y[source] * 3
        a[target] += b[source] * 3
        assert_same(x, a)


@pytest.mark.parametrize(
    ("dtype", "true"),
    [("int32", 1 << 8), ("int64", 1 << 32), ("float32", 1e-45), ("float64", 1e-300), ("complex64", 0.25j)],
)
def test_truth_of_numbers_that_a_narrowing_cast_would_make_zero(each_executor, rng, dtype, true):
    rare = rng.random((4, 5, 6)) < 0.15
    mostly_false, mostly_true = (xp.asarray(np.where(mask, true, 0).astype(dtype)) for mask in (rare, ~rare))
    for axis in (0, 2):
        assert_same(xp.any(mostly_false, axis=axis), rare.any(axis))
        assert_same(xp.all(mostly_true, axis=axis), (~rare).all(axis))


@pytest.mark.parametrize("order", ["C", "F"])
def test_column_sums_of_a_tall_table_do_not_drift(each_executor, rng, order):
    a = 1000 + rng.random((1_500_001, 3), "float32")
    x = xp.asarray(a) if order == "C" else xp.asarray(a.T).T
    assert_close(xp.sum(x, axis=0), a.sum(0, "float64"), rtol=2e-6)
    assert_close(xp.mean(x, axis=0), a.mean(0, "float64"), rtol=2e-6)


def test_an_empty_selection_flows_through_later_work(each_executor):
    x = xp.ones((4, 3))
    rows = x[x[:, 0] < 0]
    assert_same(xp.exp(rows) + x[0], np.zeros((0, 3), "float32"))
    assert_same(rows.T @ rows, np.zeros((3, 3), "float32"))
    assert_same(xp.concat([rows, x]), np.ones((4, 3), "float32"))
    assert_same(xp.all(rows.T > 0, axis=1), [True] * 3)
    assert_same(xp.any(rows.T > 0, axis=1), [False] * 3)


def test_a_loop_keeps_no_earlier_result():
    x = xp.zeros(50_000)
    with counting() as change:
        for _ in range(200):
            x = xp.roll(x + 1, 1)
        assert_same(x, np.full(50_000, 200, "float32"))
    assert change.bytes_in_use <= 2 * x.nbytes
    assert change.bytes_pooled <= 10 * x.nbytes
