"""Each primitive agrees with NumPy on arrays of several pieces."""

import numpy as np
import pytest

import greed_array as xp
from support import assert_close, assert_same, host, sample


@pytest.fixture
def data(rng):
    """Its rows straddle the pieces."""
    return sample(rng, (29, 13), "float32")


@pytest.mark.parametrize("axis", [None, 0, 1])
@pytest.mark.parametrize("name", ["sum", "mean", "var", "std", "prod", "max", "argmin"])
def test_reductions(data, name, axis):
    data = data / 8 + 1
    assert_close(getattr(xp, name)(xp.asarray(data), axis=axis), getattr(np, name)(data, axis=axis), rtol=1e-5)


def test_positions_are_the_first_in_row_major_order(data):
    data = np.round(data).clip(-1, 1)
    assert_same(xp.argmin(xp.asarray(data).T), np.argmin(data.T))
    data[25, 3] = data[11, 7] = np.nan
    assert_same(xp.argmin(xp.asarray(data).T), np.argmin(data.T))


def test_a_large_result_of_no_terms():
    assert_same(xp.prod(xp.empty((0, 300)), axis=0), np.ones(300, "float32"))


def test_a_large_mean_costs_a_variance_no_precision(data):
    data += 1e6
    assert_close(xp.var(xp.asarray(data), axis=0, correction=1), data.astype(float).var(0, ddof=1), rtol=1e-5)


def test_a_norm_neither_overflows_nor_hides_a_nan(data):
    data *= 1e30
    assert_close(xp.linalg.vector_norm(xp.asarray(data)), np.linalg.norm(data.astype(float)), rtol=1e-6)
    data[0, 0], data[-1, -1] = np.inf, np.nan
    assert np.isnan(host(xp.linalg.vector_norm(xp.asarray(data))))


def test_storing_a_value_does_not_change_its_sum(data):
    y = xp.asarray(data)[3:] * 3
    deferred = host(xp.sum(y)), host(xp.sum(y[5:]))
    xp.synchronize(y)
    assert (host(xp.sum(y)), host(xp.sum(y[5:]))) == deferred


@pytest.mark.parametrize("axis", [0, 1])
def test_scans(data, axis):
    data = np.round(data * 9)
    wanted = np.cumulative_sum(data, axis=axis, include_initial=True)
    assert_close(xp.cumulative_sum(xp.asarray(data), axis=axis, include_initial=True), wanted)


def test_products(data):
    x, stack = xp.asarray(data), data[:28].reshape(4, 7, 13)
    assert_close(x.T @ x, data.T @ data, atol=1e-4)
    assert_close(x @ x[0], data @ data[0], atol=1e-4)
    assert_close(x[:14] @ x[15:].T, data[:14] @ data[15:].T, atol=1e-4)
    assert_close(xp.asarray(stack) @ x[:3].T, stack @ data[:3].T, atol=1e-4)


def test_masks(data):
    x = xp.asarray(data)
    assert_same(x[x > -1], data[data > -1])
    assert_same(x[x[:, 0] > 0], data[data[:, 0] > 0])
    for got, want in zip(xp.nonzero(x > 0), np.nonzero(data > 0), strict=True):
        assert_same(got, want)
    x[x < 0] = 0
    assert_same(x, data.clip(0))


def test_gather(rng, data):
    x, rows, columns = xp.asarray(data), rng.integers(-29, 29, (7, 11)), rng.integers(-13, 13, 11)
    assert_same(x[rows[0]], data[rows[0]])
    assert_same(x[:, columns[:3]], data[:, columns[:3]])
    assert_same(x[xp.asarray(rows), xp.asarray(columns)], data[rows, columns])


def test_scatter_lets_the_last_win_and_at_counts_all(rng, data):
    data = np.round(data * 9).reshape(-1) + 0
    x, index = xp.asarray(data), rng.integers(-377, 377, 150)
    x[xp.asarray(index)] = x[:150]
    data[index] = data[:150].copy()
    assert_same(x, data)
    xp.add.at(x, index, x[:150])
    np.add.at(data, index, data[:150].copy())
    assert_same(x, data)


def test_a_bad_index_is_refused_before_anything_is_written(data):
    x, index = xp.asarray(data), xp.asarray([3, 29])
    with pytest.raises(IndexError, match="29"):
        x[index]
    with pytest.raises(IndexError, match="29"):
        x[index] = 0
    assert_same(x, data)


def test_bins_and_ranges(rng, data):
    for bins in (9, 100):
        labels = rng.integers(0, bins, 200)
        assert_same(xp.bincount(xp.asarray(labels)), np.bincount(labels))
    assert_same(xp.maximum.reduceat(xp.asarray(data), [0, 4, 25]), np.maximum.reduceat(data, [0, 4, 25]))


@pytest.fixture
def ties(data):
    line = np.round(data.reshape(-1) * 3)
    line[::50] = np.nan
    return line


@pytest.mark.parametrize("descending", [False, True])
def test_a_long_sort_is_stable(ties, descending):
    order = ties.size - 1 - np.argsort(ties[::-1], stable=True)[::-1] if descending else np.argsort(ties, stable=True)
    assert_same(xp.argsort(xp.asarray(ties), descending=descending), order)
    assert_same(xp.sort(xp.asarray(ties), descending=descending), ties[order])


def test_rows_and_ranks(data):
    x = xp.asarray(data)
    assert_same(xp.sort(x, axis=0), np.sort(data, axis=0))
    assert_same(xp.sort(xp.reshape(x[:28], (2, -1))), np.sort(data[:28].reshape(2, -1)))
    assert_close(xp.median(x), np.median(data))


def test_sets(ties):
    x = xp.asarray(ties)
    for got, want in zip(xp.unique_all(x), np.unique_all(ties), strict=True):
        assert_close(got, want)
    assert_same(xp.isin(x[:99] * 2, x), np.isin(ties[:99] * 2, ties))
    assert_same(xp.searchsorted(xp.sort(x), x[:99]), np.searchsorted(np.sort(ties), ties[:99]))


def test_batched_transforms(data):
    x = xp.asarray(data)
    assert_close(xp.fft.rfft(x, 16), np.fft.rfft(data, 16), atol=1e-4)
    assert_close(xp.fft.fft(x, 16, axis=0), np.fft.fft(data, 16, axis=0), atol=1e-4)


def test_batched_factorisations(rng):
    a, b = sample(rng, (3, 9, 3, 3), "float32") + 6 * np.eye(3, dtype="float32"), sample(rng, (3, 1), "float32")
    assert_close(xp.linalg.solve(xp.asarray(a), xp.asarray(b)), np.linalg.solve(a, b), atol=1e-5)
    assert_close(xp.linalg.det(xp.asarray(a)), np.linalg.det(a), rtol=1e-5)


def test_tall_factorisations(rng):
    a, b = sample(rng, (211, 4), "float32"), sample(rng, 211, "float32")
    q, r = map(host, xp.linalg.qr(xp.asarray(a)))
    np.testing.assert_allclose(q @ r, a, atol=1e-5)
    np.testing.assert_allclose(q.T @ q, np.eye(4), atol=1e-5)
    assert not np.tril(r, -1).any()
    for matrix in (a, a.T):
        u, s, vh = map(host, xp.linalg.svd(xp.asarray(matrix), full_matrices=False))
        np.testing.assert_allclose(u * s @ vh, matrix, atol=1e-5)
        np.testing.assert_allclose(s, np.linalg.svdvals(a), rtol=1e-5)
    assert_close(xp.linalg.lstsq(xp.asarray(a), xp.asarray(b))[0], np.linalg.lstsq(a, b)[0], atol=1e-5)


def test_temporaries_may_pass_a_buffer(rng, small_buffers):
    data = sample(rng, (4000, 4), "float32")
    x = xp.asarray(data)
    assert data.nbytes < small_buffers
    assert_same(x.astype("float64"), data.astype("float64"))
    assert_same(xp.isin(x, x[0]), np.isin(data, data[0]))
    assert_close(xp.fft.rfft(x, 16), np.fft.rfft(data, 16), atol=1e-4)
    assert_same(xp.argsort(x.ravel()), np.argsort(data.ravel(), stable=True))
    small = sample(rng, (2000, 20), "int8")
    assert_same(xp.asarray(small).T @ xp.asarray(small), small.T @ small)


@pytest.mark.parametrize(
    "call", [xp.linalg.inv, xp.linalg.eigh, lambda x: xp.fft.fft(x.ravel()), lambda x: xp.ndimage.median_filter(x, 3)]
)
def test_what_cannot_be_split_is_refused_with_both_sizes(small_buffers, call):
    x = xp.asarray(np.ones((200, 200), "float32"))
    with pytest.raises(MemoryError, match=r"takes [\d,]+ bytes.*at most 65,536 bytes"):
        call(x)
    assert float(xp.sum(x)) == 40_000


def test_an_extension_takes_a_slice_that_fits_a_buffer(data):
    x = xp.asarray(data)
    assert_close(xp.interp(x[:, 0], [-9, 9], [0, 18]), data[:, 0] + 9, atol=1e-5)


@pytest.mark.parametrize("axis", [0, 1])
def test_indices_along_an_axis(rng, data, axis):
    places = np.argsort(rng.random(data.shape), axis)
    x = xp.asarray(data)
    assert_same(xp.take_along_axis(x, xp.asarray(places), axis), np.take_along_axis(data, places, axis))
    xp.put_along_axis(x, xp.asarray(places), -x, axis)
    np.put_along_axis(data, places, -data, axis)
    assert_same(x, data)


@pytest.mark.parametrize("bins", [7, 300])
def test_a_histogram_with_weights(data, bins):
    weights = np.round(data * 8)
    found, expected = (
        xp.histogram(xp.asarray(data), bins, weights=xp.asarray(weights)),
        np.histogram(data, bins, weights=weights),
    )
    assert_same(found[0], expected[0])
    assert_same(xp.isin(xp.asarray(data), xp.asarray(data[0]), invert=True), ~np.isin(data, data[0]))


def test_values_go_where_a_mask_holds(data):
    x = xp.asarray(data)
    x[x > 0] = x[x > 0][::-1]
    data[data > 0] = data[data > 0][::-1]
    assert_same(x, data)
    with pytest.raises(ValueError, match="shape mismatch"):
        x[x > 0] = x[0]
