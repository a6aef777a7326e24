"""`xp.sparse` against SciPy: construction, conversion, arithmetic and products."""

import pickle

import numpy as np
import pytest
import scipy.sparse

import greed_array as xp
from support import assert_close, assert_same, counting, host, sample

CLASSES = [f"{format}_{kind}" for format in ("csr", "csc", "coo") for kind in ("array", "matrix")]


def scattered(rng, shape=(7, 9), count=30):
    """Triplets of whole numbers, out of order, with repeats and stored zeros."""
    return rng.integers(-3, 4, count).astype("float32"), tuple(rng.integers(0, extent, count) for extent in shape)


def assert_matches(got, want):
    if scipy.sparse.issparse(want):
        assert type(got).__name__ == type(want).__name__
        got, want = got.toarray(), want.toarray()
    assert_close(got, np.asarray(want), rtol=1e-6)


@pytest.mark.parametrize("name", CLASSES)
def test_every_form_of_input_and_back(each_executor, rng, name):
    ours, theirs, triplets = getattr(xp.sparse, name), getattr(scipy.sparse, name), scattered(rng)
    want = theirs(triplets, shape=(7, 9))
    forms = [triplets, want.toarray(), xp.asarray(want.toarray()), want, want.tolil(), xp.sparse.csc_array(want)]
    for form in forms:
        got = ours(form, shape=(7, 9))
        assert_matches(got, want)
        assert type(got.to_scipy()) is theirs and not (got.to_scipy() != want).nnz
    assert ours(triplets, shape=(7, 9)).nnz == theirs(triplets, shape=(7, 9)).nnz
    assert_matches(pickle.loads(pickle.dumps(got)), want)
    assert b"greed_array._" not in pickle.dumps(got)
    assert_same(ours((2, 3)).toarray(), np.zeros((2, 3), "float32"))
    assert_same(ours((0, 3)) @ xp.ones(3), np.zeros(0, "float32"))


EXPRESSIONS = [
    "a.T",
    "a.tocsr()",
    "a.tocsc()",
    "a.tocoo()",
    "-a * 2.5 / 4",
    "abs(a).sqrt()",
    "a.power(2)",
    "a + b",
    "a - b",
    "dense - a",
    "a.multiply(b)",
    "a.multiply(dense[0])",
    "a.multiply(dense[:, :1])",
    "a.tocsr()[[2]].multiply(dense)",
    "a.tocsr() > 1",
    "a.tocsr() != b",
    "a @ b.T",
    "a @ dense[0]",
    "a @ dense.T",
    "dense.T @ a",
    "dense[:, 0] @ a",
    "a.sum()",
    "a.sum(0)",
    "a.sum(axis=-1)",
    "a.mean(1)",
    "a.count_nonzero(0)",
    "a.diagonal(2)",
    "a.diagonal(-9)",
    "a.tocsr()[2]",
    "a.tocsr()[[5, -1, 5]]",
    "a.tocsr()[dense[:, 0] > 0]",
    "a.tocsr()[5:0:-2, 1:]",
    "a.tocsc()[:, 3]",
    "a.tocsr()[[[1], [3]], [0, 8, 8]]",
    "a.tocsr()[[1, 3], [0, -1]]",
    "a.tocsr()[4, 4]",
    "a.tocsr()[dense > 0]",
    "a.tocsr()[[]]",
    "sparse.kron(a, b, format='csr')",
    "sparse.vstack([a, b])",
    "sparse.hstack([a, a])",
]


def test_operations_on_the_gpu(rng):
    check_operations(rng, "csr_array")


@pytest.mark.uses_host
@pytest.mark.parametrize("name", CLASSES)
def test_operations_in_every_format(rng, name):
    with xp.config(device="cpu"):
        check_operations(rng, name)


def check_operations(rng, name):
    first, second, dense = scattered(rng), scattered(rng), sample(rng, (7, 9), "float32").round()
    for expression in EXPRESSIONS:
        got, want = (
            eval(
                expression,
                {
                    "a": getattr(sparse, name)(first, (7, 9)),
                    "b": sparse.coo_matrix(second, (7, 9)),
                    "sparse": sparse,
                    "dense": dense,
                },
            )
            for sparse in (xp.sparse, scipy.sparse)
        )
        assert_matches(got, want)


def test_masks_subtract_to_where_they_differ(each_executor, rng):
    a, b = (scipy.sparse.coo_array(scattered(rng), shape=(7, 9)).tocsr() > 0 for _ in range(2))
    assert_same((xp.sparse.csr_array(a) - xp.sparse.csc_array(b)).toarray(), (a - b).toarray())


def test_a_matrix_multiplies_with_a_star(each_executor):
    dense = np.array([[1, 2], [0, 3]], "float32")
    matrix, array = xp.sparse.csr_matrix(dense), xp.sparse.csr_array(dense)
    assert_same((matrix * matrix).toarray(), dense @ dense)
    assert_same((matrix**3).toarray(), dense @ dense @ dense)
    assert_same((matrix**0).toarray(), np.eye(2, dtype="float32"))
    assert_same((array * array).toarray(), dense * dense)
    assert_same(xp.asarray(dense) * matrix, dense @ dense)


@pytest.mark.uses_host
@pytest.mark.parametrize("name", ["csr_array", "csc_matrix", "coo_array"])
def test_assignment(rng, name):
    ours = getattr(xp.sparse, name)(scattered(rng), (7, 9), device="cpu")
    dense = host(ours.toarray()).copy()
    for key, values in [((2, 3), 5), (([1, 1, -1], [0, 0, 4]), [7, 8, 9]), (4, 0), (np.s_[::3, 1:3], [1, 2])]:
        ours[key] = dense[key] = values
        assert_same(ours.toarray(), dense)


def test_replaced_arrays_are_checked_together_at_the_next_use(each_executor):
    ours = xp.sparse.eye_array(2)
    ours.data, ours.indices, ours.indptr = [1.0, 2.0, 3.0], [1, 0, 2], [0, 1, 3]
    with pytest.raises(ValueError, match="exceeds"):
        ours @ xp.ones(2)
    ours.indices[2] = 1
    assert ours.toarray().tolist() == [[0, 1], [2, 3]]


def test_builders(each_executor):
    for call in [
        lambda sparse: sparse.diags([1.0, -2.0, 1.0], [-1, 0, 1], shape=(4, 5), format="csr"),
        lambda sparse: sparse.diags_array([[1.0, 2, 3], [4, 5]], offsets=[1, -2], format="coo"),
        lambda sparse: sparse.diags(np.arange(3.0), format="csc"),
        lambda sparse: sparse.eye(3, 5, 1, format="csr"),
        lambda sparse: sparse.eye_array(4, k=-3, dtype="int32", format="csc"),
        lambda sparse: sparse.identity(0, format="csr"),
    ]:
        assert_matches(call(xp.sparse), call(scipy.sparse))
    assert xp.sparse.diags([0.1], dtype="float64").toarray().tolist() == [[0.1]]


def uneven(rng, dtype):
    """Rows of every length from none to several workgroups' worth, with long runs of empty ones."""
    lengths = np.r_[0, 9000, rng.zipf(1.6, 1500) % 700, np.zeros(5000, int), 2047, 2048, 1, 128, 127, 0]
    indptr = np.r_[0, np.cumsum(lengths)]
    data = rng.integers(-3, 4, indptr[-1]).astype(dtype)
    return scipy.sparse.csr_array((data, rng.integers(0, 300, indptr[-1]), indptr), shape=(lengths.size, 300))


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "float32", "float64", "complex128"])
def test_products_on_rows_of_every_length(each_executor, rng, dtype):
    matrix = uneven(rng, dtype)
    dense = (
        (3 * sample(rng, (300, 5), "complex128" if dtype == "complex128" else "float64"))
        .round()
        .astype("int8" if dtype in ("bool", "int8") else dtype)
        .astype(dtype)
    )
    ours, operand = xp.sparse.csr_array(matrix), xp.asarray(dense)
    assert_close(ours @ operand[:, 1], matrix @ dense[:, 1])
    assert_close(ours @ operand, matrix @ dense)
    assert (ours @ operand).dtype == dtype


def test_an_infinity_stays_in_its_own_rows(rng):
    matrix, x = abs(uneven(rng, "float32")), np.ones(300, "float32")
    matrix.data += 1
    x[7] = np.inf
    assert_close(xp.sparse.csr_array(matrix) @ x, matrix @ x)


def test_a_transposed_product_sorts_once_and_sees_later_writes(rng):
    matrix = uneven(rng, "float32")
    ours, x = xp.sparse.csr_array(matrix), xp.ones(matrix.shape[0])
    xp.synchronize(ours.T @ x)
    ours.data *= 2
    with counting() as change:
        xp.synchronize(product := ours.T @ x)
    assert change.dispatches <= 4 and not change.bytes_downloaded
    assert_close(product, 2 * matrix.sum(axis=0))
    ours.indices[:] = 0
    assert host(ours.T @ x)[0] == 2 * matrix.data.sum()


def test_unsorted_and_repeated_indices_mean_what_they_do_in_scipy(each_executor):
    parts = np.float32([1, 2, 3, 4, 9]), [2, 0, 2, 1, 1], [0, 3, 4]
    ours, theirs = xp.sparse.csr_array(parts, (2, 3)), scipy.sparse.csr_array(parts, (2, 3))
    assert (ours.nnz, ours.has_sorted_indices, ours.has_canonical_format) == (4, False, False)
    assert_same(ours @ xp.arange(3.0), np.float32([8, 4]))
    for method in ("sort_indices", "sum_duplicates"):
        getattr(ours, method)(), getattr(theirs, method)()
        for name in ("data", "indices", "indptr"):
            assert_close(getattr(ours, name), getattr(theirs, name))


def test_indices_spoilt_by_a_write_are_reported_and_harm_nothing(rng):
    ours, x = xp.sparse.csr_array(uneven(rng, "float32")), xp.ones((300, 2))
    ours.indices[::3] = -(2**30)
    ours.indptr[1::2] = xp.asarray(rng.integers(-(2**31), 2**31, ours.indptr.size // 2))
    xp.synchronize(ours @ x, ours @ x[:, 0])
    assert_same(x, np.ones((300, 2), "float32"))
    with pytest.raises(ValueError):
        ours.check_format()


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda sparse: sparse.csr_array(([1.0], [3], [0, 1]), (1, 3)), ValueError),
        (lambda sparse: sparse.csr_array(([1.0], [-1], [0, 1]), (1, 3)), ValueError),
        (lambda sparse: sparse.csr_array(([1.0], [2**32], [0, 1]), (1, 3)), ValueError),
        (lambda sparse: sparse.csr_array(([1.0], [0], [0, 2]), (1, 3)), ValueError),
        (lambda sparse: sparse.csr_array(([1.0], [0], [0, 2, 1]), (2, 3)), ValueError),
        (lambda sparse: sparse.csc_array(([1.0], [0], [1, 1])), ValueError),
        (lambda sparse: sparse.coo_array(([1.0], ([2], [0])), (2, 2)), ValueError),
        (lambda sparse: sparse.coo_array(([1.0, 2.0], ([0], [0]))), ValueError),
        (lambda sparse: sparse.eye(2) @ xp.ones(3), ValueError),
        (lambda sparse: sparse.eye(2) + sparse.eye(3), ValueError),
        (lambda sparse: sparse.eye(2) + 1, NotImplementedError),
        (lambda sparse: sparse.eye(2)[[0, 2]], IndexError),
        (lambda sparse: sparse.eye(2, format="lil"), xp.UnsupportedError),
        (lambda sparse: sparse.kron(sparse.coo_array((10**5, 1)), sparse.coo_array((10**5, 1))), ValueError),
    ],
)
def test_bad_arguments(each_executor, call, error):
    with pytest.raises(error):
        call(xp.sparse)
