"""The functions of `xp.linalg` that stand on the factorisations, and the conventions of all, against NumPy."""

import numpy as np
import pytest

import greed_array as xp
from matrices import wide, with_singular_values
from support import FLOATS, assert_close, assert_same, counting, host, sample

pytestmark = pytest.mark.usefixtures("each_executor")

inf, nan = np.inf, np.nan
OF_SQUARE = ["cholesky", "det", "eigh", "eigvalsh", "inv", "slogdet"]
OF_ANY = ["diagonal", "matrix_norm", "matrix_rank", "matrix_transpose", "pinv", "qr", "svd", "svdvals", "trace"]


def parts(result):
    return result if isinstance(result, tuple) else (result,)


def assert_agree(got, want, tolerance=2e-5):
    for ours, theirs in zip(parts(got), parts(want), strict=True):
        assert ours.dtype == theirs.dtype
        assert_close(ours, theirs, atol=tolerance * np.abs(theirs).max(initial=0))


@pytest.mark.parametrize("shape", [(0, 0), (2, 0, 0), (0, 3, 3), (3, 0), (2, 0, 3)], ids=str)
def test_empty_matrices(shape):
    a = np.zeros(shape, "float32")
    for name in OF_ANY + OF_SQUARE * (shape[-1] == shape[-2]):
        if name != "matrix_rank":
            assert_agree(getattr(xp.linalg, name)(xp.asarray(a)), getattr(np.linalg, name)(a))
    assert_same(xp.linalg.matrix_rank(xp.asarray(a)), np.zeros(shape[:-2], "int64"))
    assert_agree(xp.linalg.qr(xp.asarray(a), mode="complete"), np.linalg.qr(a, "complete"))
    assert_agree(xp.linalg.svd(xp.asarray(a), full_matrices=False), np.linalg.svd(a, full_matrices=False))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((3, 3), (3,)),
        ((2, 3, 3), (3,)),
        ((3, 3), (4, 3, 2)),
        ((2, 1, 3, 3), (5, 3, 2)),
        ((3, 3), (3, 0)),
        ((0, 0), (0,)),
    ],
    ids=str,
)
def test_solve_broadcasts(rng, left, right):
    a, b = sample(rng, left, "float32") + 4 * np.eye(left[-1], dtype="float32"), sample(rng, right, "float32")
    assert_agree(xp.linalg.solve(xp.asarray(a), xp.asarray(b)), np.linalg.solve(a, b))


def test_lists_integers_and_mixed_dtypes():
    assert_agree(xp.linalg.inv([[2, 1], [1, 1]]), np.array([[1, -1], [-1, 2]], "float32"))
    assert_agree(xp.linalg.solve(xp.asarray([[2.0, 0], [0, 4]]), [2j, 2]), np.array([1j, 0.5], "complex64"))


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_determinants_and_powers(rng, dtype):
    a = sample(rng, (2, 3, 4, 4), dtype)
    assert_agree(xp.linalg.det(xp.asarray(a)), np.linalg.det(a))
    assert_agree(xp.linalg.slogdet(xp.asarray(a)), np.linalg.slogdet(a))
    for power in (0, 1, 2, 5, -1, -3):
        assert_agree(xp.linalg.matrix_power(xp.asarray(a), power), np.linalg.matrix_power(a, power), 1e-4)


def test_integer_powers_are_exact_and_never_views():
    x = xp.asarray([[1, 1], [1, 0]], dtype=xp.int32)
    first = xp.linalg.matrix_power(x, 1)
    assert int(xp.linalg.matrix_power(x, 45)[0, 1]) == 1134903170
    x[0, 0] = 7
    assert int(first[0, 0]) == 1


@pytest.mark.parametrize(("dtype", "shape"), [("float32", (7, 5)), ("complex64", (5, 7))], ids=str)
def test_rank_and_pseudo_inverse(rng, dtype, shape):
    spectra = [[4, 2, 1, 1, 1], [4, 2, 0.01, 0, 0], [0] * 5]
    a = np.stack([with_singular_values(rng, *shape, dtype, values) for values in spectra]).astype(dtype)
    x, levels = xp.asarray(a), np.array([0.3, 0.1, 0.1], "float32")
    assert_same(xp.linalg.matrix_rank(x), [5, 3, 0])
    assert_same(xp.linalg.matrix_rank(x, rtol=0.1), [5, 2, 0])
    assert_same(xp.linalg.matrix_rank(x, rtol=xp.asarray(levels)), [2, 2, 0])
    assert_agree(xp.linalg.pinv(x), np.linalg.pinv(a, rtol=None), 2e-4)
    assert_agree(xp.linalg.pinv(x, rtol=xp.asarray(levels)), np.linalg.pinv(a, rtol=levels))


@pytest.mark.parametrize(
    ("dtype", "shape", "rank", "sides"),
    [
        ("float32", (600, 6), 6, ()),
        ("float32", (9, 5), 3, (2,)),
        ("float32", (3, 7), 3, (2,)),
        ("float32", (4, 4), 4, ()),
        ("complex64", (9, 5), 5, (2,)),
        ("float32", (0, 3), 0, ()),
        ("float32", (3, 0), 0, (2,)),
    ],
    ids=str,
)
def test_lstsq(rng, dtype, shape, rank, sides):
    a = with_singular_values(rng, *shape, dtype, np.arange(1, rank + 1)).astype(dtype)
    b = sample(rng, (shape[0], *sides), dtype)
    assert_agree(xp.linalg.lstsq(xp.asarray(a), xp.asarray(b)), np.linalg.lstsq(a, b, rcond=1e-5))


def test_lstsq_cuts_at_rcond(rng):
    a, b = with_singular_values(rng, 9, 5, "float32", [8, 4, 1]).astype("float32"), sample(rng, 9, "float32")
    assert_agree(xp.linalg.lstsq(xp.asarray(a), xp.asarray(b), 0.2), np.linalg.lstsq(a, b, 0.2))


@pytest.mark.uses_host
@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_eig_runs_on_the_host_and_says_so(rng, dtype):
    a = sample(rng, (2, 5, 5), dtype)
    x = xp.asarray(a)
    with counting() as change:
        (values, vectors), alone = xp.linalg.eig(x), xp.linalg.eigvals(x)
    assert change.host_ops == 2
    assert values.dtype == vectors.dtype == alone.dtype == np.result_type(dtype, "complex64")
    assert values.device == vectors.device == x.device
    assert_close(alone, host(values), atol=100 * np.finfo(dtype).eps)
    assert_close(a @ wide(vectors), wide(vectors) * host(values)[:, None], atol=100 * np.finfo(dtype).eps)
    assert_same(xp.linalg.eigvals([[2.0]]), np.array([2], "complex64"))
    with pytest.raises(xp.linalg.LinAlgError):
        xp.linalg.eig([[nan]])


@pytest.mark.parametrize(
    ("dtype", "order"), [*(("float32", order) for order in (2, 1, 0, inf, -inf, 3, -1.5)), ("complex64", 2)]
)
def test_vector_norm(rng, dtype, order):
    a = sample(rng, (3, 4, 5), dtype)
    a[0, 1, 2] = 0
    for options in [{"axis": (2, 0), "keepdims": True}, {}][: 2 if (dtype, order) == ("float32", 2) else 1]:
        with np.errstate(divide="ignore"):
            want = np.linalg.vector_norm(a, ord=order, **options)
        assert_agree(xp.linalg.vector_norm(xp.asarray(a), ord=order, **options), want, 1e-6)


@pytest.mark.parametrize("dtype", FLOATS)
def test_vector_norm_over_the_whole_range(dtype):
    limits = np.finfo(dtype)
    scales = np.ldexp(1.0, np.arange(limits.minexp, limits.maxexp - 3))
    x = xp.asarray((scales[:, None] * [3, -4, 0]).astype(dtype))
    assert_same(xp.linalg.vector_norm(x, axis=1), (5 * scales).astype(dtype))
    assert_close(xp.linalg.vector_norm(x, axis=1, ord=3), np.cbrt(91) * scales, rtol=4 * limits.eps)
    edges = xp.asarray([[0, 0, 0], [1, inf, 0], [inf, nan, 0], [limits.max, limits.max, 0]], dtype=dtype)
    for order in (2, 3):
        assert_same(xp.linalg.vector_norm(edges, axis=1, ord=order), np.array([0, inf, nan, inf], dtype))
        assert_same(xp.linalg.vector_norm(edges[:, :0], axis=1, ord=order), np.zeros(4, dtype))


def test_the_euclidean_norm_is_one_fused_pass(each_executor):
    x = xp.asarray(np.ones(100, "float32"))
    with counting() as change:
        assert float(xp.linalg.vector_norm(x - 3)) == 20
    assert change.dispatches == (each_executor == "gpu")


@pytest.mark.parametrize("order", ["fro", "nuc", 1, -1, 2, -2, inf, -inf])
def test_matrix_norm(rng, order):
    a = sample(rng, (3, 4, 5), "float32")
    for keepdims in (False, True):
        got = xp.linalg.matrix_norm(xp.asarray(a), ord=order, keepdims=keepdims)
        assert_agree(got, np.linalg.matrix_norm(a, ord=order, keepdims=keepdims))


def test_diagonals_and_products_of_vectors(rng):
    a, b = rng.integers(-9, 9, (2, 3, 4), "int32"), rng.integers(-9, 9, (3, 1), "int32")
    x, y = xp.asarray(a), xp.asarray(b)
    for offset in (0, 2, -1, 9):
        assert_same(xp.linalg.diagonal(x, offset=offset), np.linalg.diagonal(a, offset=offset))
        assert_same(xp.linalg.trace(x, offset=offset), np.linalg.trace(a, offset=offset))
    assert xp.linalg.trace(x, dtype=xp.float32).dtype == xp.float32
    assert_same(xp.linalg.outer(x[0, 0], y[:, 0]), np.outer(a[0, 0], b[:, 0]))
    assert_same(xp.linalg.cross(x, y, axis=-2), np.cross(a, b, axis=-2))
    assert_same(xp.linalg.vecdot(x, y, axis=-2), np.vecdot(a, b, axis=-2))
    assert_same(xp.linalg.matmul(xp.linalg.matrix_transpose(x), y), a.mT @ b)
    assert_same(xp.linalg.tensordot(x, y, axes=([1], [0])), np.tensordot(a, b, ([1], [0])))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        *((getattr(xp.linalg, name), np.linalg.LinAlgError, r"square.*\(2, 3\)") for name in [*OF_SQUARE, "eig"]),
        (lambda x: xp.linalg.svd(x[0]), np.linalg.LinAlgError, "two dimensions"),
        (lambda x: xp.linalg.qr(x, mode="raw"), xp.UnsupportedError, "raw"),
        (lambda x: xp.linalg.qr(x, mode="thin"), ValueError, "thin"),
        (lambda x: xp.linalg.solve(x[:, :2], x[0]), ValueError, "rows"),
        (lambda x: xp.linalg.solve(xp.ones((2, 1, 1)), xp.ones((3, 1, 1))), ValueError, "broadcast"),
        (lambda x: xp.linalg.lstsq(x, x[0]), np.linalg.LinAlgError, "as many rows"),
        (lambda x: xp.linalg.matrix_power(x[:, :2], 1.5), TypeError, "integer"),
        (lambda x: xp.linalg.pinv(x, rtol=1j), TypeError, "real"),
        (lambda x: xp.linalg.matrix_norm(x, ord=3), ValueError, "order 3"),
        (lambda x: xp.linalg.vector_norm(x, ord="fro"), ValueError, "fro"),
        (lambda x: xp.linalg.cross(x, x, axis=0), ValueError, "length 3"),
        (lambda x: xp.linalg.outer(x, x), ValueError, "one-dimensional"),
    ],
)
def test_bad_input_is_refused_before_any_work(call, error, message):
    x = xp.asarray(np.ones((2, 3), "float32"))
    with counting() as change, pytest.raises(error, match=message):
        call(x)
    assert change.dispatches == 0
