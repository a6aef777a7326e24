"""`xp.special`: accuracy against mpmath, and edges and conventions against SciPy."""

import inspect
import itertools
import subprocess
import sys

import mpmath as mp
import numpy as np
import pytest
import scipy.special

import greed_array as xp
from special_reference import EXACT, errors
from support import FLOATS, assert_close, counting, host

inf, nan = np.inf, np.nan
# In units of the dtype's epsilon.
BOUNDS = {"gamma": 6, "gammaln": 16, "digamma": 16, "betaln": 16, "gammainc": 24, "gammaincc": 24, "chdtrc": 24}
BOUNDS |= {"betainc": 32, "betaincc": 32, "stdtr": 48}
EDGES = [0.0, -0.0, 0.25, -0.25, 1.0, -1.0, 2.0, -3.0, 1000.0, -1000.0, inf, -inf, nan]


def arity(name):
    return len(inspect.signature(getattr(xp.special, name)).parameters)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", EXACT)
def test_accuracy(name, dtype):
    error, arguments = errors(name, dtype, 24)
    wrong = ~(error <= BOUNDS.get(name, 4))
    assert not wrong.any(), (error[wrong], [each[wrong] for each in arguments])


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", EXACT)
def test_edges_poles_and_infinities_are_scipys(name, dtype):
    arguments = [np.array(each, dtype) for each in zip(*itertools.product(EDGES, repeat=arity(name)))]
    got = host(getattr(xp.special, name)(*map(xp.asarray, arguments)))
    want = getattr(scipy.special, name)(*arguments)
    info = np.finfo(dtype)
    close = np.isclose(got, want, rtol=1e-5 if dtype == "float32" else 1e-11, atol=info.tiny, equal_nan=True)
    assert close.all(), np.column_stack([*arguments, got, want])[~close].tolist()


@pytest.mark.parametrize("dtype", FLOATS)
def test_exact_values(dtype):
    count = 13 if dtype == "float32" else 22
    assert_close(
        xp.special.gamma(xp.asarray(np.arange(2.0, count + 2, dtype=dtype))), np.cumprod(np.arange(1.0, count + 1))
    )
    for name, x, want in [
        ("gammaln", 1, 0),
        ("gammaln", 2, 0),
        ("ndtr", 0, 0.5),
        ("erfc", 0, 1),
        ("i0", 0, 1),
        ("ndtri", 0.5, 0),
    ]:
        assert_close(getattr(xp.special, name)(xp.asarray([x] * 8, dtype=dtype)), [want] * 8)


@pytest.mark.parametrize("dtype", FLOATS)
def test_shapes_at_the_ends_of_the_range(dtype):
    big, small = float(np.finfo(dtype).max) * 0.75, float(np.finfo(dtype).tiny) * 1e4
    rtol = 32 * np.finfo(dtype).eps

    def check(function, *rows):
        *arguments, want = (np.array(column, dtype) for column in zip(*rows))
        assert_close(function(*map(xp.asarray, arguments)), want, rtol=rtol)

    check(
        xp.special.gammainc,
        (big, big, 0.5),
        (big, big / 2, 0),
        (big / 2, big, 1),
        (small, small, 1),
        (2, big, 1),
        (big, small, 0),
    )
    check(xp.special.gammaincc, (big, big, 0.5), (small, 1, small * 0.21938393439552029), (small, big, 0), (big, 1, 1))
    check(
        xp.special.betainc,
        (big, big, 0.5, 0.5),
        (big, big, 0.25, 0),
        (big, 2, 0.75, 0),
        (2, big, 0.25, 1),
        (small, 3 * small, small, 0.75),
        (small, 3 * small, 0.75, 0.75),
        (1, 2.0**100, 2.0**-100, -np.expm1(-1)),
        (1, 2.0**100, 2.0**-99, -np.expm1(-2)),
    )


def test_scipy_finds_them_and_they_fuse(rng):
    values = rng.standard_normal(100)
    x = xp.asarray(values)
    with counting() as change:
        result = scipy.special.psi(1 + scipy.special.expit(scipy.special.erf(x)))
        xp.synchronize(result)
    assert (change.dispatches, change.bytes_downloaded) == (1, 0)
    assert_close(result, scipy.special.psi(1 + scipy.special.expit(scipy.special.erf(values))), atol=1e-15)


def test_scalars_integers_lists_broadcasting_and_empty_input(each_executor):
    counts = np.arange(3).reshape(3, 1)
    result = xp.special.xlogy(xp.asarray(counts), [0.5, 2.0])
    assert result.dtype == xp.float32
    assert_close(result, scipy.special.xlogy(counts, [0.5, 2.0]), rtol=1e-6)
    assert_close(xp.special.xlogy(2, xp.asarray(np.array([3.0]))), [2 * np.log(3)], rtol=1e-15)
    assert xp.special.erf(xp.zeros((0, 3))).shape == (0, 3)
    with xp.config(default_float="float64"):
        assert xp.special.xlogy(xp.asarray(counts), xp.ones(1, dtype=xp.float32)).dtype == xp.float64


def test_complex_input(each_executor):
    x, y = np.array([0, 1j, 2], "complex64"), np.array([0, -2, 1 + 1j], "complex64")
    assert_close(xp.special.xlogy(xp.asarray(x), xp.asarray(y)), scipy.special.xlogy(x, y), rtol=1e-6)
    with pytest.raises(TypeError, match=r"erf.*complex64"):
        xp.special.erf(xp.asarray(x))


def test_without_scipy_small_arrays_take_the_gpu_and_the_cpu_names_the_extra():
    program = """
import sys
sys.modules["scipy"] = None
import greed_array as xp
xp.config(placement="auto")
print(round(float(xp.special.expit(xp.asarray(0.0))), 3))
xp.special.expit(xp.asarray(0.0, device="cpu"))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "0.5"
    assert "ImportError" in done.stderr
    assert "greed_array[special]" in done.stderr


@pytest.mark.parametrize("axis", [None, -1, (0, 2)])
@pytest.mark.parametrize("name", ["softmax", "log_softmax", "logsumexp"])
def test_normalising_functions(name, axis, rng, each_executor):
    values = 1000 + 3 * rng.standard_normal((3, 4, 5))
    values[0, 0, 0] = -inf
    want = getattr(scipy.special, name)(values, axis=axis)
    assert_close(getattr(xp.special, name)(xp.asarray(values), axis=axis), want, rtol=1e-14, atol=1e-15)


def test_logsumexp_at_its_edges(each_executor):
    rows = np.array([[0, -40, -50], [-inf, -inf, -inf], [inf, 1, -inf], [nan, 1, inf], [7, 7, 7]])
    assert_close(xp.special.logsumexp(xp.asarray(rows), axis=-1), scipy.special.logsumexp(rows, axis=-1), rtol=1e-15)
    assert_close(xp.special.logsumexp(xp.zeros((2, 0)), axis=1, keepdims=True), [[-inf], [-inf]])
    assert_close(xp.special.logsumexp(xp.asarray(3)), 3)
    z = np.array([1 + 2j, 900 - 1j, 901 + 3j])
    assert_close(xp.special.logsumexp(xp.asarray(z)), scipy.special.logsumexp(z), rtol=1e-15)


def test_logsumexp_with_weights(each_executor):
    a = np.array([[1, 2, inf], [1, 2, 3], [2, 2, 1], [5, 5, 0]])
    b = np.array([[1, 0.5, 0], [9, 1, -2], [1, -1, 0], [1, -1, 2]])
    x, weights = xp.asarray(a), xp.asarray(b)
    want = [np.log(np.e + np.e**2 / 2), np.log(2 * np.e**3 - 9 * np.e - np.e**2), -inf, np.log(2)]
    logarithm, sign = xp.special.logsumexp(x, axis=1, b=weights, return_sign=True)
    assert_close(logarithm, want, rtol=1e-14)
    assert_close(sign, [1, -1, 0, 1])
    assert_close(xp.special.logsumexp(x, axis=1, b=weights), [want[0], nan, *want[2:]], rtol=1e-14)


def test_single_precision_p_values_of_large_samples(each_executor):
    df, t = np.array([1e7, 1e8, 198], "float32"), np.array([-0.5, -2, -1], "float32")
    assert_close(scipy.special.stdtr(xp.asarray(df), xp.asarray(t)), scipy.special.stdtr(df.astype(float), t), 4e-6)
    assert_close(xp.special.betainc(xp.asarray(99.0), 99.0, 0.465504), 0.165840, 1e-5)


def test_betaln_at_a_distant_pole_is_scipys():
    a, b = np.array([-(2.0**20), -(2.0**40)]), np.array([3.0, 3.0])
    assert_close(xp.special.betaln(xp.asarray(a), xp.asarray(b)), scipy.special.betaln(a, b), rtol=1e-9)


@pytest.mark.parametrize("dtype", FLOATS)
def test_stdtr_where_t_squared_or_its_share_leaves_the_range(dtype, each_executor):
    info = np.finfo(dtype)
    freedoms, reaches = [float(info.tiny) * 64, 1e-7, 0.02, 0.5, 0.97], [1e4, 1e12, info.max**0.55, info.max * 0.01]
    df, t = (np.array(each, dtype) for each in zip(*itertools.product(freedoms, reaches)))
    with mp.workprec(200):
        want = np.array([EXACT["stdtr"](mp.mpf(float(one)), -mp.mpf(float(other))) for one, other in zip(df, t)], float)
    rtol = 1e-5 if dtype == "float32" else 1e-12
    assert_close(xp.special.stdtr(xp.asarray(df), xp.asarray(-t)), want, rtol)
    assert_close(xp.special.stdtr(xp.asarray(df), xp.asarray(t)), 1 - want, rtol)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("betaincc", [(5e-31, 1e21, 5e-31), (5e-31, 8e36, 5e-37), (1e-21, 8e36, 2e-38), (1e-7, 3e38, 2e-38)]),
        ("betaln", [(0.02, -10000.5), (-0.97, -10000.5), (-1e-7, -0.9999999), (1e9, -1e9)]),
    ],
)
def test_single_precision_where_a_ratio_or_sum_of_the_arguments_is_lost(name, rows):
    arguments = np.array(rows, "float32").T
    want = getattr(scipy.special, name)(*arguments.astype(float))
    assert_close(getattr(xp.special, name)(*map(xp.asarray, arguments)), want, rtol=1e-5)


def test_integers_and_python_floats_keep_their_precision_beside_float64(each_executor):
    y = np.array([np.e])
    assert_close(xp.special.xlogy(xp.asarray([2**24 + 1]), xp.asarray(y)), [2**24 + 1], rtol=1e-15)
    assert_close(xp.special.xlogy([0.1], xp.asarray(y)), [0.1], rtol=1e-15)
    assert_close(xp.special.logsumexp(xp.asarray(y), b=[0.1]), np.e + np.log(0.1), rtol=1e-14)
