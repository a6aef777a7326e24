"""Every distribution against `scipy.stats`, at ordinary parameters and at the ends of float32's range."""

import inspect

import numpy as np
import pytest
from scipy import special, stats

import greed_array as xp
from greed_array.random import Generator, RandomState, default_rng
from support import FLOATS, counting, host

# With fixed seeds a test either always passes or always fails; a right generator falls below this once in 100,000.
UNLIKELY = 1e-5
COUNT = 40_000

# Each method's distribution in SciPy, and the parameters to try.
CONTINUOUS = {
    "standard_gamma": (stats.gamma, [(1e-3,), (0.3,), (1,), (2.5,), (1e4,), (1e9,)]),
    "gamma": (lambda shape, scale: stats.gamma(shape, scale=scale), [(0.9, 1e15), (7, 1e-15)]),
    "beta": (stats.beta, [(2, 5), (0.5, 0.5), (1e-3, 2e-3), (1e-17, 3e-17), (1e8, 3e8), (0.01, 1e6)]),
    "chisquare": (stats.chi2, [(0.5,), (11,)]),
    "noncentral_chisquare": (stats.ncx2, [(0.5, 1), (3, 0), (3, 400)]),
    "f": (stats.f, [(5, 2), (0.02, 0.03), (1e6, 1e7)]),
    "noncentral_f": (stats.ncf, [(3, 20, 3), (0.5, 1, 50)]),
    "standard_t": (stats.t, [(0.05,), (1,), (10,), (1e17,)]),
    "standard_cauchy": (stats.cauchy, [()]),
    "lognormal": (lambda mean, sigma: stats.lognorm(sigma, scale=np.exp(mean)), [(1, 2)]),
    "laplace": (stats.laplace, [(1, 2)]),
    "logistic": (stats.logistic, [(1, 2)]),
    "gumbel": (stats.gumbel_r, [(1, 2)]),
    "weibull": (stats.weibull_min, [(0.05,), (3,)]),
    "pareto": (stats.lomax, [(0.05,), (3,), (1e12,)]),
    "power": (stats.powerlaw, [(0.01,), (5,)]),
    "rayleigh": (lambda scale: stats.rayleigh(scale=scale), [(3,)]),
    "triangular": (lambda a, m, b: stats.triang((m - a) / (b - a), a, b - a), [(-1, 0, 4), (0, 0, 1), (0, 2, 2)]),
    "vonmises": (lambda mu, kappa: stats.vonmises(kappa), [(0, 1e-9), (0, 0.7), (4 * np.pi, 30), (0, 1e12)]),
    "wald": (lambda mean, scale: stats.invgauss(mean / scale, scale=scale), [(3, 2), (1e6, 1e-3), (1, 1e6)]),
}
DISCRETE = {
    "poisson": (stats.poisson, [(1e-3,), (0.9,), (9.99,), (10,), (37.5,), (65_000.5,), (1e7 + 0.5,)]),
    "binomial": (
        stats.binom,
        [(1, 0.3), (19, 0.5), (20, 0.5), (100, 0.93), (60_000, 0.4), (60_000, 1 - 1e-7), (10**12, 3e-12), (10**9, 0.3)],
    ),
    "negative_binomial": (stats.nbinom, [(0.1, 0.5), (5, 0.1), (1e9, 1 - 1e-8), (3, 1e-7)]),
    "geometric": (stats.geom, [(0.99,), (0.3,), (1e-12,)]),
    "logseries": (stats.logser, [(0.01,), (0.6,), (0.999,)]),
    "hypergeometric": (
        lambda good, bad, taken: stats.hypergeom(good + bad, good, taken),
        [(1, 1, 1), (7, 13, 12), (4000, 5, 3990), (900, 3000, 1000), (3, 10**6, 10**5), (10**5, 10**5, 10**4)],
    ),
    "zipf": (stats.zipf, [(1.5,), (2,), (7,)]),
}


def assert_follows(values, cdf):
    """A chi-squared test on bins that end at the sample's quantiles. Values at the ends of a range count there."""
    edges = np.unique(np.quantile(values[:2000], np.linspace(0, 1, 41)[:-1], method="lower"))
    if values.dtype.kind == "f":
        edges = edges[(abs(edges) > 1e-30) & (abs(edges) < 1e30) & (edges != 1)]
        # A float stands for all that rounds to it.
        cuts = (edges.astype(float) + np.nextafter(edges, np.inf)) / 2
    else:
        cuts = edges
    rest = values[2000:]
    observed = np.bincount(np.searchsorted(edges, rest), minlength=edges.size + 1)
    expected = np.diff([0, *cdf(cuts), 1]) * rest.size
    assert not np.isnan(values).any() and not observed[expected <= 0].any()
    used = expected > 0
    assert used.sum() > 1
    assert stats.chisquare(observed[used], expected[used]).pvalue > UNLIKELY


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", CONTINUOUS)
def test_continuous_distributions(each_executor, name, dtype):
    law, cases = CONTINUOUS[name]
    for parameters in cases:
        values = getattr(default_rng(1), name)(*parameters, size=COUNT, dtype=dtype)
        assert values.dtype == dtype
        if name == "beta" and parameters[0] < 1e-10:
            assert abs(float(xp.mean(values)) - 0.25) < 0.01
        else:
            assert_follows(host(values), law(*parameters).cdf)


@pytest.mark.parametrize("name", DISCRETE)
def test_discrete_distributions(each_executor, name):
    law, cases = DISCRETE[name]
    for parameters in cases:
        values = getattr(default_rng(1), name)(*parameters, size=COUNT)
        assert values.dtype == xp.int64
        assert_follows(host(values), law(*parameters).cdf)


@pytest.mark.parametrize(
    ("draw", "mean", "variance"),
    [
        (lambda rng: rng.poisson(9e18, COUNT), 9 * 10**18, 9e18),
        (lambda rng: rng.poisson(xp.full(COUNT, 2.0**50, dtype=xp.float32)), 2**50, 2.0**50),
        (lambda rng: rng.binomial(2**62, 0.75, COUNT), 3 * 2**60, 2**62 * 3 / 16),
        (lambda rng: rng.hypergeometric(2**51, 2**51, 2**50, COUNT), 2**49, 2**48 * 3 / 4),
    ],
)
def test_huge_counts_are_normal_down_to_their_last_digit(each_executor, draw, mean, variance):
    values = host(draw(default_rng(2)))
    assert_follows((values - mean) / np.sqrt(variance), special.ndtr)
    assert stats.chisquare(np.bincount(values % 16)).pvalue > UNLIKELY


def test_parameters_past_the_range_of_float32(each_executor):
    rng = default_rng(3)
    assert abs(float(xp.mean(rng.beta(1e-60, 3e-60, COUNT))) - 0.25) < 0.01
    assert set(rng.beta(1e60, 3e60, COUNT).tolist()) == {0.25}
    assert set(rng.gamma(2.0**200, 2.0**-200, COUNT).tolist()) == {1}
    assert_follows(host(rng.standard_t(1e60, COUNT)), special.ndtr)
    far = host(rng.noncentral_chisquare(1, 1e22, COUNT, dtype="float64"))
    assert_follows((far - 1e22) / 2e11, special.ndtr)


def test_edges_of_the_parameters(each_executor):
    rng, nan, inf = default_rng(4), np.nan, np.inf
    for got, want in [
        (rng.standard_gamma([0, inf, nan, 2.0**126]), [0, inf, nan, 2.0**126]),
        (rng.vonmises([1, 0], [inf, nan]), [1, nan]),
        (rng.weibull(0), 0),
        (rng.poisson(0), 0),
        (rng.binomial([0, 5, 5, 99], [0.5, 0, 1, 1]), [0, 0, 5, 99]),
        (rng.negative_binomial(3, 1), 0),
        (rng.geometric([1, 1e-300]), [1, 2**63 - 1]),
        (rng.logseries(0), 1),
        (rng.zipf([2000, inf]), [1, 1]),
        (rng.hypergeometric([0, 0, 9, 9, 9], [0, 9, 0, 4, 4], [0, 5, 5, 0, 13]), [0, 0, 5, 0, 9]),
    ]:
        np.testing.assert_array_equal(host(got), want)
    angles = host(rng.vonmises(np.pi, 1e13, COUNT)).astype(float)
    assert -np.pi <= angles.min() < -3 and 3 < angles.max() <= np.pi


@pytest.mark.uses_host
@pytest.mark.parametrize("name", ["standard_gamma", "vonmises", "poisson", "binomial", "hypergeometric", "zipf"])
def test_rejection_agrees_across_devices_but_for_near_ties(name):
    for parameters in (CONTINUOUS | DISCRETE)[name][1]:
        got, want = (host(getattr(default_rng(5, device=each), name)(*parameters, COUNT)) for each in (None, "cpu"))
        close = np.isclose(got, want, rtol=2e-5 if got.dtype.kind == "f" else 1e-12, atol=1e-30)
        assert close.mean() > 0.999


def test_parameters_broadcast_and_each_element_follows_its_own(each_executor):
    rng, means = default_rng(6), np.array([0.5, 8, 300], "float32")
    counts = host(rng.poisson(means[:, None], (3, COUNT)))
    waits = host(rng.gamma(means[:, None], np.ones(COUNT, "int8")))
    for mean, count, wait in zip(means.tolist(), counts, waits):
        assert_follows(count, stats.poisson(mean).cdf)
        assert_follows(wait, stats.gamma(mean).cdf)


@pytest.mark.uses_host
@pytest.mark.parametrize("name", CONTINUOUS | DISCRETE)
def test_shapes_are_numpys(name):
    parameters = (CONTINUOUS | DISCRETE)[name][1][0]
    columns = [np.full((2, 1), each) for each in parameters]
    for given, size in [(parameters, None), (parameters, (2, 0)), (columns, None), (columns, [4, 2, 3])]:
        want = np.shape(getattr(np.random.default_rng(), name)(*given, size=size))
        assert getattr(default_rng(device="cpu"), name)(*given, size=size).shape == want
    empty = [np.zeros(0, type(each)) for each in parameters]
    assert getattr(default_rng(device="cpu"), name)(*empty, size=0).shape == (0,)


@pytest.mark.parametrize(("ours", "numpys"), [(Generator, np.random.Generator), (RandomState, np.random.RandomState)])
def test_every_method_takes_numpys_arguments(ours, numpys):
    for name in (name for name in dir(numpys) if not name.startswith("_") and name != "bit_generator"):
        wanted, taken = (inspect.signature(getattr(each, name)).parameters.values() for each in (numpys, ours))
        wanted = [each.name for each in wanted if each.kind is not each.VAR_POSITIONAL]
        assert [each.name for each in taken][: len(wanted)] == wanted


def test_a_draw_with_scalar_parameters_is_one_kernel_and_no_wait():
    rng = default_rng(0)
    for draw in (lambda: rng.gamma(2.0, 3.0, COUNT), lambda: rng.poisson(20, COUNT)):
        with counting() as change:
            xp.synchronize(draw())
        assert (change.dispatches, change.bytes_downloaded) == (1, 0)


def test_long_rejection_loops_survive_fusion_into_a_sum():
    count = 1_000_000
    assert abs(int(xp.sum(default_rng(0).binomial(19, 0.5, count))) / count - 9.5) < 0.01


def test_dirichlet(each_executor):
    rng = default_rng(7)
    values = host(rng.dirichlet([0.3, 0, 2, 40], COUNT))
    np.testing.assert_allclose(values.sum(axis=1), 1, rtol=1e-6)
    assert not values[:, 1].any()
    assert_follows(values[:, 0], stats.beta(0.3, 42).cdf)
    assert_follows(values[:, 3], stats.beta(40, 2.3).cdf)
    np.testing.assert_allclose(
        host(rng.dirichlet([1e-9, 3e-9, 0, 0], COUNT)).mean(axis=0), [0.25, 0.75, 0, 0], atol=0.01
    )
    assert rng.dirichlet([1, 2]).shape == (2,)


def test_multinomial(each_executor):
    rng, chances = default_rng(8), [0.1, 0, 0.25, 0.6, 0.05]
    counts = host(rng.multinomial(200, [*chances[:-1], 0], COUNT))
    assert (counts.sum(axis=1) == 200).all() and not counts[:, 1].any()
    for columns in ([0], [2], [4], [0, 3], [2, 4]):
        assert_follows(counts[:, columns].sum(axis=1), stats.binom(200, np.take(chances, columns).sum()).cdf)
    assert rng.multinomial([[3], [4]], [[1, 0], [0, 1]]).tolist() == [[[3, 0], [0, 3]], [[4, 0], [0, 4]]]
    assert rng.multinomial(5, [1]).tolist() == [5]
    assert rng.multinomial(5, np.float32([0.2] * 5 + [0]), 0).shape == (0, 6)


def test_multivariate_hypergeometric(each_executor):
    counts = host(default_rng(9).multivariate_hypergeometric([5, 0, 30], 12, COUNT))
    assert (counts.sum(axis=1) == 12).all() and not counts[:, 1].any()
    assert_follows(counts[:, 0], stats.hypergeom(35, 5, 12).cdf)


@pytest.mark.parametrize("method", ["svd", "cholesky"])
def test_multivariate_normal(each_executor, method):
    mean, cov, weights = np.array([1, -2, 0.5]), np.array([[2, 0.9, 0], [0.9, 1, -0.3], [0, -0.3, 3]]), [1, -2, 0.5]
    values = host(default_rng(10).multivariate_normal(mean.tolist(), cov.tolist(), COUNT, method=method))
    assert values.dtype == np.float32
    np.testing.assert_allclose(np.cov(values.T), cov, atol=0.06)
    assert_follows(values @ weights, stats.norm(mean @ weights, np.sqrt(weights @ cov @ weights)).cdf)


def test_multivariate_normal_checks_its_covariance(each_executor):
    rng = default_rng(0)
    line = host(rng.multivariate_normal([0, 0], [[1.0, 1.0], [1.0, 1.0]], 50, check_valid="raise"))
    np.testing.assert_allclose(line[:, 0], line[:, 1], atol=1e-6)
    for cov in ([[1.0, 2.0], [2.0, 1.0]], [[1.0, 0.5], [0.0, 1.0]]):
        with pytest.warns(RuntimeWarning, match="semidefinite"):
            rng.multivariate_normal([0, 0], cov)
        with pytest.raises(ValueError, match="semidefinite"):
            rng.multivariate_normal([0, 0], cov, check_valid="raise")
        assert rng.multivariate_normal([0, 0], cov, (3, 1), check_valid="ignore").shape == (3, 1, 2)


@pytest.mark.uses_host
@pytest.mark.parametrize("name", CONTINUOUS | DISCRETE)
def test_each_parameter_is_refused_where_numpy_refuses_it(name):
    usual = (CONTINUOUS | DISCRETE)[name][1][0]

    def outcome(rng, parameters):
        try:
            getattr(rng, name)(*parameters)
        except (ValueError, TypeError) as error:
            return type(error)

    for place, kind in enumerate(inspect.signature(getattr(Generator, name)).parameters):
        whole = name in ("binomial", "hypergeometric") and kind != "p"
        for bad in ([-1, 0, 1, 3] if whole else [-1.0, 0.0, 1.0, 3.0, np.nan, 1e19]) if 0 < place <= len(usual) else []:
            for form in (bad, [bad]):
                parameters = [*usual[: place - 1], form, *usual[place:]]
                want = outcome(np.random.default_rng(0), parameters)
                assert outcome(default_rng(0, device="cpu"), parameters) == want, parameters


@pytest.mark.parametrize(
    "call",
    [
        lambda rng: rng.gamma([1, 2], [1, 2, 3]),
        lambda rng: rng.gamma("2"),
        lambda rng: rng.poisson([1, 2], 3),
        lambda rng: rng.poisson([1, -2]),
        lambda rng: rng.binomial(np.array([2.5]), 0.5),
        lambda rng: rng.standard_gamma(1, 3, "int32"),
        lambda rng: rng.dirichlet([[1, 2]]),
        lambda rng: rng.dirichlet([1, -2]),
        lambda rng: rng.multinomial(-1, [0.5, 0.5]),
        lambda rng: rng.multinomial(1, [0.7, 0.7, 0]),
        lambda rng: rng.multinomial(1, []),
        lambda rng: rng.multinomial([1, 2], [1], 3),
        lambda rng: rng.multivariate_normal([0, 0], [[1, 0]]),
        lambda rng: rng.multivariate_normal([[0]], [[1]]),
        lambda rng: rng.multivariate_normal([0], [[1]], method="qr"),
        lambda rng: rng.multivariate_normal([0], [[-1]], method="cholesky"),
        lambda rng: rng.multivariate_hypergeometric([1, 2], 4),
        lambda rng: rng.multivariate_hypergeometric([1.5, 2], 1),
    ],
)
def test_bad_arguments_raise_what_numpy_raises(each_executor, call):
    with pytest.raises((ValueError, TypeError)) as expected:
        call(np.random.default_rng(0))
    with pytest.raises(expected.type):
        call(default_rng(0))
