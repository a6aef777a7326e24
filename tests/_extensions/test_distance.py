"""`xp.distance` against SciPy."""

import numpy as np
import pytest
from scipy.spatial import distance

import greed_array as xp
from greed_array._extensions.distance import functions
from support import assert_close, assert_same, counting, host

REAL = [
    "braycurtis",
    "canberra",
    "chebyshev",
    "cityblock",
    "correlation",
    "cosine",
    "euclidean",
    "hamming",
    "minkowski",
    "sqeuclidean",
]
TRUTH = ["dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]


def points_for(metric, rng, count):
    if metric in TRUTH:
        return rng.random((count, 19)) < 0.5
    points = rng.standard_normal((count, 19)).round(1)
    return abs(points) if metric == "jensenshannon" else points


@pytest.mark.parametrize("metric", [*REAL, *TRUTH, "seuclidean", "mahalanobis", "jensenshannon"])
def test_every_metric(each_executor, rng, metric):
    a, b = points_for(metric, rng, 70), points_for(metric, rng, 131)
    options = {"p": 3.5} if metric == "minkowski" else {}
    got = xp.distance.cdist(xp.asarray(a, dtype=xp.float32), xp.asarray(b.T, dtype=xp.float32).T, metric, **options)
    assert got.dtype == xp.float32
    assert_close(got, distance.cdist(a, b, metric, **options), rtol=2e-5)


@pytest.mark.uses_host
@pytest.mark.parametrize("metric", [*REAL, *TRUTH])
def test_weights(rng, metric):
    points, w = points_for(metric, rng, 20).astype(float), np.r_[0, rng.random(18)]
    got = xp.distance.pdist(xp.asarray(points, device="cpu"), metric.upper(), w=w.tolist())
    assert_close(got, distance.pdist(points, metric, w=w), rtol=1e-12)


@pytest.mark.parametrize("count", [0, 1, 2, 64, 150])
def test_pdist(each_executor, rng, count):
    points, w = rng.standard_normal((count, 3)), [0.1, 2, 0]
    assert_close(xp.distance.pdist(points, w=w), distance.pdist(points, w=w), rtol=1e-14)


def test_close_points_far_from_the_origin_keep_their_distance(each_executor):
    points = np.float32([[1e6, 1e6], [1e6 + 3, 1e6 + 4], [np.nan, 0]])
    assert_same(xp.distance.cdist(points, points[:2]), np.float32([[0, 5], [5, 0], [np.nan, np.nan]]))


@pytest.mark.uses_host
def test_float32_is_not_used_where_it_would_lose_the_answer():
    with xp.config(device="cpu"):
        assert_same(xp.distance.pdist([[2**40, 1], [2**40 + 1, 1]], "hamming"), np.float32([0.5]))
        assert_same(xp.distance.pdist([[0.0, 1.0], [1000.0, 2.0]], "minkowski", p=30), np.float32([1000]))


def test_more_coordinates_than_one_launch_takes(rng):
    points = rng.integers(0, 4, (3, 20_000))
    assert_close(xp.distance.cdist(points, points, "sqeuclidean"), distance.cdist(points, points, "sqeuclidean"))


@pytest.mark.parametrize(("count", "depth", "k"), [(5, 2, 5), (700, 3, 4), (9001, 3, 10), (40_000, 11, 1)])
def test_nearest_is_exact_and_prefers_low_indices(each_executor, rng, monkeypatch, count, depth, k):
    monkeypatch.setattr(functions, "_MAX_HELD", 100_000)
    queries, points = (rng.integers(0, 12, (each, depth)).astype("float32") for each in (150, count))
    whole = distance.cdist(queries, points)
    distances, indices = xp.distance.nearest(queries, points, k)
    assert_same(indices, np.argsort(whole, axis=1, kind="stable")[:, :k])
    assert_close(distances, np.sort(whole, axis=1)[:, :k], rtol=1e-6)


@pytest.mark.parametrize("count", [4, 1000])
def test_nearest_puts_nan_last(each_executor, count):
    points = np.full((count, 3), np.nan, "float32")
    points[-1] = [0, 3, 0]
    distances, indices = xp.distance.nearest(np.float32([[2, 0, 0]]), points, 3, "cosine")
    assert (host(distances).tolist(), host(indices).tolist()) == ([[1, np.inf, np.inf]], [[count - 1, 0, 1]])


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda x: xp.distance.cdist(x, x[0]), ValueError),
        (lambda x: xp.distance.cdist(x, x.T), ValueError),
        (lambda x: xp.distance.cdist(x, x, "crow"), ValueError),
        (lambda x: xp.distance.cdist(x, x, p=3), TypeError),
        (lambda x: xp.distance.cdist(x, x, w=[1, 1]), ValueError),
        (lambda x: xp.distance.cdist(x, x, w=[1, 1, -1]), ValueError),
        (lambda x: xp.distance.pdist(x, "minkowski", p=0), ValueError),
        (lambda x: xp.distance.pdist(x, np.dot), xp.UnsupportedError),
        (lambda x: xp.distance.nearest(x, x, 3), ValueError),
        (lambda x: xp.distance.nearest(x, x, 1, "dice"), xp.UnsupportedError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call(xp.ones((2, 3)))


def test_a_long_job_is_cut_into_short_dispatches_with_the_same_bits(rng, monkeypatch):
    points = xp.asarray(rng.standard_normal((300, 19), "float32"))

    def results():
        found = xp.distance.cdist(points, points), xp.distance.pdist(points), *xp.distance.nearest(points, points, 2)
        return [host(each) for each in found]

    with counting() as whole:
        wanted = results()
    monkeypatch.setattr("greed_array._gpu.kernels.distance.WORK_AT_ONCE", 64 * 64 * 19 * 3)
    with counting() as parts:
        for got, want in zip(results(), wanted, strict=True):
            assert_same(got, want)
    assert parts.dispatches >= whole.dispatches + 16
