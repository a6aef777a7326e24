"""Cholesky, LU and QR, at sizes on both sides of where their kernels change."""

import numpy as np
import pytest

import greed_array as xp
from greed_array._core.settings import OPTIONAL_FEATURES
from greed_array._gpu.kernels.linalg import blocks, triangular
from matrices import (
    adjoint,
    at_the_ends,
    cases,
    check_cholesky,
    check_qr,
    check_solution,
    general,
    layouts,
    positive_definite,
    wide,
    with_singular_values,
)
from support import assert_close, assert_same, counting, host, sample


def regular(rng, order, dtype):
    """Random, ill-conditioned, with graded rows or columns, and a permutation that needs a swap at every step."""
    eps, noise = float(np.finfo(dtype).eps), sample(rng, (order, order), dtype)
    grades = np.geomspace(1, eps**0.5, order)
    conditioned = with_singular_values(rng, order, order, dtype, np.geomspace(1, 100 * eps, order))
    kinds = [noise, conditioned, noise * grades, noise * grades[::-1, None], np.roll(np.eye(order), 1, 0)]
    return np.stack(kinds).astype(dtype)


@pytest.mark.parametrize(
    ("dtype", "order"),
    cases(float32=[1, 3, 8, 9, 63, 64, 65, 129, 270], float64=[5], complex64=[7], complex128=[16, 17]),
)
def test_cholesky(rng, dtype, order):
    a = positive_definite(rng, order, dtype)
    check_cholesky(a, xp.linalg.cholesky(xp.asarray(a)))


@pytest.mark.parametrize(("dtype", "order"), cases(float32=[6, 70], complex64=[7]))
def test_cholesky_near_overflow_and_underflow(rng, dtype, order):
    plain = wide(positive_definite(rng, order, dtype)[0])
    grades = np.geomspace(float(np.finfo(dtype).tiny) ** 0.4, float(np.finfo(dtype).max) ** 0.45, order)
    for a in [*at_the_ends(plain, dtype), plain * grades * grades[:, None]]:
        check_cholesky(a.astype(dtype), xp.linalg.cholesky(xp.asarray(a.astype(dtype))))


@pytest.mark.parametrize("order", [7, 17])
def test_cholesky_reads_one_triangle(rng, each_executor, order):
    a = positive_definite(rng, order, "complex128")
    above = np.triu(np.ones((order, order), bool), 1)
    check_cholesky(a, xp.linalg.cholesky(xp.asarray(np.where(above, np.nan, a))))
    check_cholesky(a, adjoint(host(xp.linalg.cholesky(xp.asarray(np.where(above.T, np.nan, a)), upper=True))))


@pytest.mark.parametrize(("order", "place"), [(1, 0), (6, 0), (6, 5), (70, 3), (70, 69)])
@pytest.mark.parametrize("entry", [0, -1])
def test_cholesky_needs_positive_definite(rng, each_executor, order, place, entry):
    a = positive_definite(rng, order, "float32")
    a[2, place, place] = entry
    with pytest.raises(xp.linalg.LinAlgError, match="not positive definite"):
        xp.linalg.cholesky(xp.asarray(a))


@pytest.mark.parametrize(
    ("dtype", "order"),
    cases(float32=[1, 2, 8, 13, 64, 65, 129, 530], float64=[5], complex64=[7, 13], complex128=[3]),
)
def test_solve_and_determinant(rng, dtype, order):
    a = regular(rng, order, dtype)[: 5 if order < 100 else 1]
    b = sample(rng, (len(a), order, 3), dtype)
    check_solution(a, b, xp.linalg.solve(xp.asarray(a), xp.asarray(b)))

    (sign, logarithm), want = xp.linalg.slogdet(xp.asarray(a)), np.linalg.slogdet(wide(a))
    assert (sign.dtype, logarithm.dtype) == (a.dtype, a.real.dtype)
    # Scaling rows or columns does not harm a determinant, so the graded matrices are as easy as the first.
    conditions = np.linalg.cond(wide(a))[[0, 1, 0, 0, 4][: len(a)]]
    bounds = 4 * np.finfo(dtype).eps * (order + conditions + np.abs(want.logabsdet))
    assert (np.abs(host(sign) - want.sign) <= bounds).all()
    assert (np.abs(host(logarithm) - want.logabsdet) <= bounds).all()


@pytest.mark.parametrize(("dtype", "order"), cases(float32=[2, 13, 70], complex128=[3]))
def test_inverse(rng, dtype, order):
    a = regular(rng, order, dtype)[:2]
    check_solution(a, np.broadcast_to(np.eye(order), a.shape), xp.linalg.inv(xp.asarray(a)))


@pytest.mark.parametrize(("dtype", "order"), cases(float32=[6, 70]))
def test_solve_near_overflow_and_underflow(rng, dtype, order):
    for a in at_the_ends(wide(sample(rng, (order, order), dtype)), dtype):
        b = (a @ (sample(rng, (order, 2), dtype) / order)).astype(dtype)
        check_solution(a.astype(dtype), b, xp.linalg.solve(xp.asarray(a.astype(dtype)), xp.asarray(b)))


def test_determinant_overflows_only_if_its_value_does():
    entries = [[1e30, 1e30, 1e-30, -1e-30], [1e-30, 1e-30, 1e30, 1e30], [1e30] * 4, [1e-30] * 4]
    a = xp.asarray(np.stack([np.diag(each) for each in entries]).astype("float32"))
    assert_close(xp.linalg.det(a), [-1, 1, np.inf, 0], rtol=1e-6)
    assert_close(xp.linalg.slogdet(a).logabsdet, np.log(1e120) * np.array([0, 0, 1, -1]), rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("order", [2, 8, 70])
@pytest.mark.parametrize("fault", ["zero row", "zero column", "all equal"])
def test_singular_matrices(rng, each_executor, order, fault):
    a = sample(rng, (3, order, order), "float32")
    a[{"zero row": np.s_[1, 1], "zero column": np.s_[1, :, -1], "all equal": 1}[fault]] = 3 * (fault == "all equal")
    x = xp.asarray(a)
    for call in (xp.linalg.inv, lambda x: xp.linalg.solve(x, x[0, 0]), lambda x: xp.linalg.matrix_power(x, -2)):
        with pytest.raises(np.linalg.LinAlgError, match="Singular matrix"):
            call(x)
    sign, logarithm = map(host, xp.linalg.slogdet(x))
    assert (sign[1], logarithm[1], host(xp.linalg.det(x))[1]) == (0, -np.inf, 0)
    np.testing.assert_allclose(logarithm[::2], np.linalg.slogdet(wide(a[::2])).logabsdet, atol=1e-3)


@pytest.mark.parametrize(
    ("dtype", "shape"),
    cases(
        float32=[(1, 1), (1, 5), (5, 1), (8, 8), (128, 5), (129, 8), (2100, 3), (9, 9), (20, 31), (64, 64),
                 (65, 65), (20, 70), (513, 70)],
        float64=[(7, 7)],
        complex64=[(7, 7), (140, 21)],
        complex128=[(7, 7)],
    ),
    ids=str,
)  # fmt: skip
def test_qr(rng, dtype, shape):
    a = general(rng, *shape, dtype)[: 3 if min(shape) >= 64 else None]
    result = xp.linalg.qr(xp.asarray(a))
    check_qr(a, result)
    # LAPACK's signs too, which programs come to rely on.
    want = np.linalg.qr(a[0]).R
    assert_close(host(result.R)[0], want, atol=np.finfo(dtype).eps ** 0.5 * np.abs(want).max())


@pytest.mark.parametrize(("dtype", "shape"), cases(float32=[(8, 3), (3, 8), (30, 9), (140, 5)]), ids=str)
def test_complete_qr(rng, dtype, shape):
    a = general(rng, *shape, dtype)
    check_qr(a, xp.linalg.qr(xp.asarray(a), mode="complete"), "complete")


@pytest.mark.parametrize("order", [3, 13])
def test_batches_that_share_workgroups(rng, order):
    a, b = sample(rng, (7, 43, order, order), "float32"), sample(rng, (7, 43, order, 1), "float32")
    gram = a @ a.mT + np.eye(order, dtype="float32")
    check_cholesky(gram, xp.linalg.cholesky(xp.asarray(gram)))
    check_solution(a, b, xp.linalg.solve(xp.asarray(a), xp.asarray(b)))
    check_qr(a, xp.linalg.qr(xp.asarray(a)))


@pytest.mark.parametrize("order", [5, 66])
def test_layout_changes_no_bit_and_input_is_kept(rng, order):
    a = positive_definite(rng, order, "float32")
    calls = [xp.linalg.cholesky, lambda x: xp.linalg.solve(x, x), xp.linalg.det, lambda x: xp.linalg.qr(x).Q]
    wanted = [host(call(xp.asarray(a))) for call in calls]
    for view in layouts(xp, a):
        for call, want in zip(calls, wanted):
            assert_same(call(view), want)
        assert_same(view, a)


@pytest.mark.parametrize("order", [5, 70])
@pytest.mark.parametrize("entry", [np.nan, np.inf])
def test_entries_that_are_not_finite_spoil_only_their_own_matrix(rng, order, entry):
    a = positive_definite(rng, order, "float32")
    b = sample(rng, (3, order, 1), "float32")
    a[1, 2:, 1] = entry
    x = xp.asarray(a)
    solution, result = xp.linalg.solve(x, xp.asarray(b)), xp.linalg.qr(x)
    assert np.isnan(host(solution)[1]).any() and np.isnan(host(result.R)[1]).any()
    assert not np.isfinite(host(xp.linalg.det(x))[1])
    check_solution(a[::2], b[::2], host(solution)[::2])
    check_qr(a[::2], result._make(host(part)[::2] for part in result))
    if np.isnan(entry):
        factors = xp.linalg.cholesky(x)
        assert np.isnan(host(factors)[1, -1, -1])
        check_cholesky(a[::2], host(factors)[::2])
    else:
        with pytest.raises(xp.linalg.LinAlgError):
            xp.linalg.cholesky(x)


def test_only_a_status_is_read_back(rng):
    x = xp.asarray(positive_definite(rng, 129, "float32")[0])
    for call, words in [(xp.linalg.cholesky, 1), (xp.linalg.inv, 1), (xp.linalg.det, 0), (xp.linalg.qr, 0)]:
        with counting() as change:
            call(x)
        assert change.bytes_downloaded == 4 * words
        assert change.dispatches < 129


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_repeated_row_cancels_exactly(rng, dtype):
    a = sample(rng, (200, 5, 5), dtype)
    a[:, 3] = a[:, 1]
    assert not host(xp.linalg.det(xp.asarray(a))).any()
    for entry in (3, 41, 49, 0.1):
        semidefinite = np.eye(70, dtype=dtype)
        semidefinite[:2, :2] = entry
        with pytest.raises(xp.linalg.LinAlgError):
            xp.linalg.cholesky(xp.asarray(semidefinite))


@pytest.mark.parametrize("joins_sides", [True, False])
def test_matrices_that_outgrow_the_cache_are_updated_by_blocks(rng, monkeypatch, joins_sides):
    monkeypatch.setattr(blocks, "_BLOCK", 64)
    monkeypatch.setattr(blocks, "_CACHE_BYTES", 0)
    a, square = positive_definite(rng, 203, "float32")[:2], regular(rng, 203, "float32")[:2]
    b = sample(rng, (2, 203, 9), "float32")
    check_cholesky(a, xp.linalg.cholesky(xp.asarray(a)))
    x = xp.asarray(square)
    if not joins_sides:
        monkeypatch.setattr(x.device._gpu, "max_bytes", square.nbytes)
    check_solution(square, b, xp.linalg.solve(x, xp.asarray(b)))


@pytest.mark.parametrize("order", [7, 70])
def test_a_long_batch_takes_several_launches(rng, monkeypatch, order):
    a = positive_definite(rng, order, "float32")
    calls = [xp.linalg.cholesky, xp.linalg.inv, lambda x: xp.linalg.det(-x[:, ::-1]), lambda x: xp.linalg.qr(x).Q]
    wanted = [host(call(xp.asarray(a))) for call in calls]
    monkeypatch.setattr(blocks, "WORK_AT_ONCE", 1)
    xp.empty_cache()
    for call, want in zip(calls, wanted):
        assert_close(call(xp.asarray(a))[::2], want[::2], rtol=1e-4, atol=1e-5 * np.abs(want[::2]).max())


def test_the_register_blocks_of_hardware_adapters(rng, monkeypatch):
    a, b = positive_definite(rng, 70, "float32"), sample(rng, (2, 70, 1), "float32")
    square, tall = regular(rng, 70, "float32")[:2], general(rng, 100, 31, "float32")[:3]
    monkeypatch.setattr(blocks, "SOFTWARE_ENTRIES", 64)
    xp.empty_cache()
    try:
        check_cholesky(a, xp.linalg.cholesky(xp.asarray(a)))
        check_solution(square, b, xp.linalg.solve(xp.asarray(square), xp.asarray(b)))
        check_qr(tall, xp.linalg.qr(xp.asarray(tall)))
    finally:
        xp.empty_cache()


@pytest.mark.parametrize("dtype, order", [("float32", 19), ("float32", 150), ("float64", 41), ("complex128", 45)])
def test_many_sides_in_the_registers_of_hardware_adapters(rng, monkeypatch, dtype, order):
    a, b = regular(rng, order, dtype)[:2], sample(rng, (2, order, 67), dtype)
    with monkeypatch.context() as patch:
        patch.setattr(triangular, "register_entries", lambda gpu, dtype, nbytes: nbytes // dtype.itemsize)
        solution = xp.linalg.solve(xp.asarray(a), xp.asarray(b))
    check_solution(a, b, solution)
    xp.empty_cache()
    assert_same(xp.linalg.solve(xp.asarray(a), xp.asarray(b)), host(solution))


def test_emulated_float64_without_optional_features(rng):
    a, b = regular(rng, 7, "float64"), sample(rng, (5, 7, 1), "float64")
    with xp.config(disable_features=OPTIONAL_FEATURES, limits="webgpu"):
        check_solution(a, b, xp.linalg.solve(xp.asarray(a), xp.asarray(b)))


@pytest.mark.parametrize("dtype, decades", [("float32", 30), ("float64", 290), ("complex64", 23)])
def test_solutions_that_span_the_whole_range(dtype, decades):
    scales = np.logspace(-decades, decades, 70).astype(dtype)
    matrices, sides = np.stack([np.diag(scales), np.eye(70, dtype=dtype)]), np.stack([np.ones_like(scales), scales])
    sides[0, 5] = 0
    got = host(xp.linalg.solve(xp.asarray(matrices), xp.asarray(sides[..., None])))[..., 0]
    np.testing.assert_allclose(got, [sides[0] / scales.real, scales], rtol=4 * np.finfo(dtype).eps)
