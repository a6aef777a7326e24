"""`xp.sparse.linalg` against SciPy and against dense solutions."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg

import greed_array as xp
from greed_array.sparse import linalg
from support import assert_close, host, sample


def poisson(side):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))


def counted(matrix, monkeypatch):
    """An operator, and lists that grow with each of its products and with each read of an array."""
    products, reads, ours = [], [], xp.sparse.csr_array(matrix)
    for name in ("__float__", "__bool__", "__int__", "tolist"):
        plain = getattr(xp.Array, name)
        monkeypatch.setattr(xp.Array, name, lambda self, plain=plain: reads.append(1) or plain(self))
    operator = linalg.LinearOperator(
        matrix.shape, lambda x: products.append(1) or ours @ x, lambda x: ours.T @ x, dtype=matrix.dtype
    )
    return operator, products, reads


@pytest.mark.parametrize("name", ["cg", "gmres", "lsqr"])
def test_solvers_stop_where_scipys_do_without_waiting_at_each_step(each_executor, rng, monkeypatch, name):
    matrix, b = poisson(9), rng.standard_normal(81)
    operator, products, reads = counted(matrix, monkeypatch)
    got, want = getattr(linalg, name)(operator, xp.asarray(b)), getattr(scipy.sparse.linalg, name)(matrix, b)
    assert len(reads) * 3 < len(products)
    assert got[1] == want[1]
    assert_close(got[0], want[0], atol=1e-4 if name == "lsqr" else 1e-8)


@pytest.mark.parametrize("name", ["cg", "gmres"])
def test_preconditioners_guesses_callbacks_and_limits(each_executor, rng, name):
    scales = scipy.sparse.diags_array(10 ** rng.uniform(0, 1.5, 36))
    matrix, b, solve = scales @ poisson(6) @ scales, rng.standard_normal(36), getattr(linalg, name)
    seen, options = [], {"callback_type": "x"} if name == "gmres" else {}
    jacobi = xp.sparse.diags_array(1 / matrix.diagonal())
    x, info = solve(matrix, b, np.ones(36), rtol=1e-9, M=jacobi, callback=seen.append, **options)
    assert info == 0 and np.linalg.norm(matrix @ host(x) - b) < 2e-9 * np.linalg.norm(b)
    assert_close(seen[-1], host(x))
    assert solve(matrix, b, maxiter=1, rtol=1e-12)[1] == 1
    assert not host(solve(matrix, 0 * b, b)[0]).any()


@pytest.mark.uses_host
def test_float32_at_the_ends_of_its_range_and_exact_convergence():
    matrix = xp.sparse.eye_array(30, device="cpu") * 2
    for size in (1e-25, 1e25):
        for solve in (linalg.cg, linalg.gmres, linalg.lsqr):
            x = solve(matrix, xp.full(30, size, device="cpu"))[0]
            assert x.dtype == xp.float32
            assert_close(x, np.full(30, size / 2), rtol=1e-5)


def test_lsqr_reports_scipys_figures(each_executor, rng):
    matrix, b = rng.standard_normal((40, 6)), rng.standard_normal(40)
    options = {"damp": 0.5, "calc_var": True, "x0": np.ones(6), "iter_lim": 4}
    got, want = linalg.lsqr(matrix, b, **options), scipy.sparse.linalg.lsqr(matrix, b, **options)
    for ours, theirs in zip(got, want):
        np.testing.assert_allclose(np.asarray(ours), theirs, rtol=1e-9)


@pytest.mark.uses_host
def test_complex_systems(rng):
    matrix, b = sample(rng, (30, 30), "complex128") + 12 * np.eye(30), sample(rng, 30, "complex128")
    hermitian = matrix + matrix.conj().T
    with xp.config(device="cpu"):
        assert_close(linalg.gmres(matrix, b, rtol=1e-11, restart=7)[0], np.linalg.solve(matrix, b), atol=1e-9)
        assert_close(linalg.lsqr(matrix, b, atol=1e-12, btol=1e-12)[0], np.linalg.solve(matrix, b), atol=1e-9)
        assert_close(linalg.cg(hermitian, b, rtol=1e-11)[0], np.linalg.solve(hermitian, b), atol=1e-9)
        assert_close(linalg.eigsh(hermitian, 2)[0], np.linalg.eigvalsh(hermitian)[-2:], rtol=1e-12)


@pytest.mark.parametrize(("which", "places"), [("LA", [-3, -2, -1]), ("BE", [0, -2, -1])])
def test_eigsh(each_executor, rng, which, places):
    matrix = (poisson(7) + scipy.sparse.diags_array(rng.uniform(-6, 2, 49))).astype("float32")
    values, vectors = map(host, linalg.eigsh(xp.sparse.csr_array(matrix), 3, which=which))
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix.toarray())[places], atol=2e-5)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=2e-5)


@pytest.mark.uses_host
def test_eigsh_on_repeated_eigenvalues_and_out_of_restarts():
    with xp.config(device="cpu"):
        values, vectors = linalg.eigsh(xp.sparse.diags_array([5.0] * 3 + [1.0] * 40), 4)
        assert_close(values, [1, 5, 5, 5], rtol=1e-5)
        assert_close(vectors.T @ vectors, np.eye(4), atol=1e-5)
        want = np.linalg.eigvalsh(poisson(15).toarray())
        assert_close(linalg.eigsh(poisson(15), 4, which="SM", return_eigenvectors=False), want[:4], rtol=1e-10)
        with pytest.raises(linalg.ArpackNoConvergence):
            linalg.eigsh(poisson(15), which="SA", maxiter=1)
        with pytest.raises(xp.UnsupportedError, match="sigma"):
            linalg.eigsh(poisson(4), sigma=0)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_conjugate_gradients_over_many_workgroups(rng, dtype):
    size, coupling = 300_001, 1j if dtype == "complex128" else 1
    matrix = scipy.sparse.diags_array(
        [np.conj(coupling), 3, coupling], offsets=[-1, 0, 1], shape=(size, size), dtype=dtype
    )
    b = rng.standard_normal(size).astype(dtype)
    x, steps = linalg.cg(matrix.tocsr(), xp.asarray(b), maxiter=3)
    assert steps == 3
    assert_close(x, scipy.sparse.linalg.cg(matrix, b, maxiter=3)[0], rtol=1e-4, atol=1e-5)
