"""The real functions keep their error bounds over the whole range, and their special and exact cases."""

import mpmath as mp
import numpy as np
import pytest

import greed_array as xp
from accuracy import BINARY, UNARY, allowed_ulps, arguments, evaluate, scattered, special_values, ulps, worst_error
from support import FLOATS, assert_same, host
from tools import coefficients

each_float = pytest.mark.parametrize("dtype", FLOATS)
each_function = pytest.mark.parametrize("name", UNARY + BINARY)

EXACT = {
    "log2": lambda x: mp.log(x, 2),
    "pow": mp.power,
    "logaddexp": lambda a, b: max(a, b) + mp.log1p(mp.exp(-abs(a - b))),
}


@each_float
@each_function
def test_dense_errors(rng, name, dtype):
    if np.finfo(np.longdouble).nmant <= np.finfo(dtype).nmant:
        pytest.skip("NumPy has no wider float here; the test against mpmath covers this case")
    error, at = worst_error(name, arguments(rng, name, dtype, 8000))
    assert error <= allowed_ulps(name), at


@each_float
@each_function
def test_errors_against_mpmath(rng, name, dtype):
    operands = arguments(rng, name, dtype, 24)
    got = evaluate(name, operands)
    with np.errstate(all="ignore"):
        rough = getattr(np, name)(*operands)
    # mpmath has no signed zeros, and leaves the reals outside a domain.
    ordinary = np.all([np.isfinite(each) & (each != 0) for each in (*operands, rough)], axis=0)
    got, operands = got[ordinary], [each[ordinary] for each in operands]
    function = EXACT.get(name) or getattr(mp, name)
    with mp.workprec(120):
        exact = [function(*map(mp.mpf, row)) for row in zip(*(each.tolist() for each in operands))]
        want = np.array([mp.nstr(each, 25) for each in exact]).astype(np.longdouble)
    assert len(want) > 40
    assert ulps(name, operands, got, want).max() <= allowed_ulps(name)


@each_float
@each_function
def test_special_values_are_exact(each_executor, name, dtype):
    edges = np.array([0.0, -0.0, 1, -1, 2, -2, -3, 0.5, np.inf, -np.inf, np.nan], dtype)
    operands = [edges] if name in UNARY else [grid.ravel() for grid in np.meshgrid(edges, edges)]
    with np.errstate(all="ignore"):
        want = getattr(np, name)(*operands)
    exact = ~np.isfinite(want) | (want == np.round(want))
    assert_same(evaluate(name, operands)[exact], want[exact])


@pytest.mark.uses_host
@pytest.mark.parametrize("name", ["exp", "log"])
def test_the_host_keeps_the_float32_bound(rng, name):
    with xp.config(device="cpu"):
        assert worst_error(name, arguments(rng, name, "float32", 20000))[0] <= allowed_ulps(name)


@each_float
def test_exact_logarithms_and_powers(dtype):
    info = np.finfo(dtype)
    exponents = np.arange(info.minexp - info.nmant, info.maxexp)
    twos, tens = np.ldexp(1.0, exponents).astype(dtype), np.arange(11 if dtype == "float32" else 23)
    assert_same(evaluate("log2", [twos]), exponents.astype(dtype))
    assert_same(evaluate("pow", [np.full_like(twos, 2), exponents.astype(dtype)]), twos)
    assert_same(evaluate("log10", [np.array([10**k for k in tens.tolist()], dtype)]), tens.astype(dtype))

    cases = [(b, k, b**k) for b in range(-300, 300) for k in range(40) if abs(b) ** k < 2 ** (info.nmant + 1)]
    cases += [(b**4, k / 4, b**k) for b in range(1, 60) for k in range(1, 5)]
    base, exponent, want = np.array(cases, dtype).T
    assert_same(evaluate("pow", [base, exponent]), want)


@each_float
def test_exact_hypotenuses(rng, dtype):
    m, n = np.mgrid[1:40, 1:40].reshape(2, -1)
    scale = np.ldexp(1.0, rng.integers(np.finfo(dtype).minexp - 20, np.finfo(dtype).maxexp - 13, m.size))
    a, b, c = ((side * scale).astype(dtype) for side in (m * m - n * n, 2 * m * n, m * m + n * n))
    assert_same(evaluate("hypot", [a, b]), c)
    x = scattered(rng, 1000, dtype)
    assert_same(evaluate("hypot", [x, np.zeros_like(x)]), np.abs(x))


@each_float
def test_scalar_exponents(each_executor, rng, dtype):
    x = xp.asarray(scattered(rng, 1000, dtype))
    assert_same(x**2.0, host(x * x))
    assert_same(x**1.0, host(x))
    assert_same(xp.asarray(np.array([-np.inf, -0.0, 4, -4], dtype)) ** 0.5, np.array([np.inf, 0, 2, np.nan], dtype))


@each_float
@np.errstate(all="ignore")
def test_floored_division(each_executor, rng, dtype):
    grids = np.meshgrid(special_values(dtype), special_values(dtype))
    a, b = (
        np.r_[grid.ravel(), rng.permutation(scattered(rng, 2000, dtype)), rng.integers(-20, 20, 999).astype(dtype) / 10]
        for grid in grids
    )
    # These functions add and divide, which may flush subnormals.
    normal = np.all([(each == 0) | ~(np.abs(each) < np.finfo(dtype).tiny) for each in (a, b, np.fmod(a, b), a % b)], 0)
    a, b = a[normal], b[normal]
    assert_same(evaluate("remainder", [a, b]), a % b)
    assert_same(evaluate("floor_divide", [a, b]), np.where(np.isinf(a) | np.isinf(b), a / b, a // b))


@each_float
def test_remainders_keep_subnormals(rng, dtype):
    a, b = np.abs(rng.standard_normal((2, 1000)) * [[1], [np.finfo(dtype).tiny]]).astype(dtype)
    with np.errstate(all="ignore"):
        assert_same(evaluate("remainder", [a, b]), a % b)


@each_float
@pytest.mark.parametrize("names", [UNARY[start::3] for start in range(3)] + [BINARY], ids=lambda names: names[0])
def test_fusion_changes_no_bit(rng, names, dtype):
    x, y = (xp.asarray(rng.uniform(0.1, 1, 5000).astype(dtype)) for _ in range(2))

    def program():
        total = x * x
        for name in names:
            operands = [x + 1 if name == "acosh" else x * y, y][: 1 + (name in BINARY)]
            total = getattr(xp, name)(*operands) * y - total
        return host(total)

    with xp.config(fusion="off"):
        want = program()
    assert_same(program(), want)


def test_the_coefficients_are_what_the_script_writes():
    assert coefficients.TARGET.read_text(encoding="utf-8") == coefficients.source()


@each_float
@pytest.mark.parametrize("exponent", [2, 3, 4])
def test_small_whole_powers(rng, exponent, dtype):
    x = (rng.choice([-1, 1], 600) * 10.0 ** rng.uniform(-9, 9.5, 600)).astype(dtype)
    with mp.workprec(300):
        want = np.array([float(mp.mpf(each) ** exponent) for each in x.tolist()]).astype(dtype)
    np.testing.assert_array_max_ulp(evaluate("pow", [x, np.full_like(x, exponent)]), want, 1)
    special = np.array([0, -0.0, np.inf, -np.inf, np.nan, -np.finfo(dtype).max], dtype)
    with np.errstate(over="ignore"):
        assert_same(evaluate("pow", [special, np.full_like(special, exponent)]), special**exponent)
