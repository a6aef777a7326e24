"""eigh and svd, at sizes on both sides of where their kernels change."""

import numpy as np
import pytest

import greed_array as xp
from greed_array._core.settings import OPTIONAL_FEATURES
from greed_array._gpu.kernels.linalg import blocks, condense
from matrices import cases, check_eigh, check_svd, check_values, general, hermitian, layouts, wide
from support import assert_close, assert_same, counting, host, sample

# To save time on a software adapter, these sizes get only the first three kinds of matrix.
SLOW = (53, 64, 66, 129)


@pytest.mark.parametrize(
    ("dtype", "order"),
    cases(float32=[1, 2, 3, 16, 17, 33, 64, 65, 129], float64=[5], complex64=[7], complex128=[2, 9, 39]),
)
def test_eigh(rng, dtype, order):
    a = hermitian(rng, order, dtype)[: 3 if order in SLOW else None]
    check_eigh(a, xp.linalg.eigh(xp.asarray(a)))


def test_long_passes_take_several_launches(rng, monkeypatch):
    monkeypatch.setattr(blocks, "WORK_AT_ONCE", 1)
    a = hermitian(rng, 70, "float32")[:2]
    check_eigh(a, xp.linalg.eigh(xp.asarray(a)))


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_eigh_of_a_corner_as_large_as_hardware_holds(rng, monkeypatch, dtype):
    monkeypatch.setattr(blocks, "SOFTWARE_ENTRIES", 25)
    a = hermitian(rng, 67, dtype)[:3]
    check_eigh(a, xp.linalg.eigh(xp.asarray(a)))


def test_eigh_of_a_matrix_that_workgroups_share(rng, monkeypatch):
    monkeypatch.setattr(condense, "SOFTWARE_THREADS", condense._THREADS)
    a = hermitian(rng, 171, "float32")[0]
    with counting() as change:
        result = xp.linalg.eigh(xp.asarray(a))
    assert change.bytes_downloaded < 100 and change.submits < 20
    check_eigh(a, result)


@pytest.mark.parametrize(
    ("dtype", "shape"),
    cases(
        float32=[(1, 1), (1, 6), (2, 2), (16, 3), (17, 3), (5, 40), (17, 17), (30, 20), (65, 65), (600, 9),
                 (66, 90)],
        float64=[(5, 4)],
        complex64=[(3, 7), (53, 53)],
        complex128=[(7, 7)],
    ),
    ids=str,
)  # fmt: skip
def test_svd(rng, dtype, shape):
    a = general(rng, *shape, dtype)[: 3 if min(shape) in SLOW else None]
    check_svd(a, xp.linalg.svd(xp.asarray(a), full_matrices=False))


def test_svd_of_a_matrix_that_workgroups_share(rng):
    a = general(rng, 171, 171, "float32")[1]
    with counting() as change:
        result = xp.linalg.svd(xp.asarray(a))
    assert change.bytes_downloaded < 100 and change.submits < 20
    check_svd(a, result)


@pytest.mark.parametrize(
    ("dtype", "shape"), cases(float32=[(7, 3), (3, 7), (30, 9), (5, 140)], complex64=[(3, 7)]), ids=str
)
def test_full_svd(rng, each_executor, dtype, shape):
    a = general(rng, *shape, dtype)
    check_svd(a, xp.linalg.svd(xp.asarray(a)), full=True)


@pytest.mark.parametrize("order", [5, 65])
def test_values_alone(rng, each_executor, order):
    a = hermitian(rng, order, "float32")[:3]
    check_values(a, xp.linalg.eigvalsh(xp.asarray(a)), np.linalg.eigvalsh)
    for part in (a, a[:, :3]):
        check_values(part, xp.linalg.svdvals(xp.asarray(part)), np.linalg.svdvals)


def test_svd_squares_nothing(rng):
    """By way of X^T X, every value below sqrt(eps) would be lost."""
    a = (sample(rng, (600, 6), "float32") * np.logspace(0, -10, 6)).astype("float32")
    assert_close(xp.linalg.svdvals(xp.asarray(a)), np.linalg.svdvals(wide(a)), rtol=1e-5)


@pytest.mark.parametrize("order", [2, 5])
def test_batches_that_share_workgroups(rng, order):
    a = sample(rng, (7, 43, order, order), "float32")
    check_eigh(a + a.mT, xp.linalg.eigh(xp.asarray(a + a.mT)))
    check_svd(a, xp.linalg.svd(xp.asarray(a)))


@pytest.mark.parametrize("order", [7, 39])
def test_eigh_reads_the_lower_triangle(rng, each_executor, order):
    a = hermitian(rng, order, "complex128")[0]
    spoilt = np.where(np.triu(np.ones(a.shape, bool), 1), np.nan, a + 1j * np.eye(order))
    check_eigh(a, xp.linalg.eigh(xp.asarray(spoilt)))


@pytest.mark.parametrize("order", [5, 65])
def test_layout_changes_no_bit_and_input_is_kept(rng, order):
    a = sample(rng, (2, order, order), "float32")
    calls = [lambda x: xp.linalg.eigh(x).eigenvectors, lambda x: xp.linalg.svd(x).Vh]
    wanted = [host(call(xp.asarray(a))) for call in calls]
    for view in layouts(xp, a):
        for call, want in zip(calls, wanted):
            assert_same(call(view), want)
        assert_same(view, a)


@pytest.mark.parametrize("shape", [(3, 3), (65, 65), (600, 9)], ids=str)
@pytest.mark.parametrize("entry", [np.nan, -np.inf])
def test_entries_that_are_not_finite_raise(rng, each_executor, shape, entry):
    a = sample(rng, (2, *shape), "float32")
    a[1, -1, -2] = entry
    for call in [xp.linalg.svd, xp.linalg.svdvals, xp.linalg.eigh][: 2 + (shape[0] == shape[1])]:
        with pytest.raises(np.linalg.LinAlgError, match="NaN or infinity"):
            call(xp.asarray(a))


def test_without_optional_features(rng):
    a = hermitian(rng, 45, "float32")[:3]
    with xp.config(disable_features=OPTIONAL_FEATURES, limits="webgpu"):
        check_values(a, xp.linalg.eigvalsh(xp.asarray(a)), np.linalg.eigvalsh)
