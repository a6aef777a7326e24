"""Complex elementwise functions: accuracy against mpmath, and special cases against C99 and the standard."""

import itertools

import mpmath
import numpy as np
import pytest

import greed_array as xp
from support import COMPLEXES, assert_close, assert_same, host

pytestmark = [pytest.mark.parametrize("dtype", COMPLEXES), pytest.mark.usefixtures("each_executor")]

inf, nan = np.inf, np.nan
ODD = ["sin", "tan", "sinh", "tanh", "asin", "atan", "asinh", "atanh"]
AS_IN_MPMATH = [*ODD, "sqrt", "sign", "exp", "expm1", "log", "log10", "log1p", "cos", "cosh", "acos", "acosh"]
EXACT = {name: getattr(mpmath, name) for name in AS_IN_MPMATH} | {
    "abs": abs,
    "log2": lambda z: mpmath.log(z, 2),
    "reciprocal": lambda z: 1 / z,
}
# The real part of these passes through zero along a curve, where only the error beside the modulus is small.
NORMWISE = {"expm1", "log1p"}
ULPS = 6
EDGES = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -2.0, inf, -inf, nan]


def grid(parts, dtype):
    return np.array([complex(re, im) for re, im in itertools.product(parts, repeat=2)], dtype)


def points(rng, dtype):
    """Ordinary, huge and tiny parts in every pairing, the unit circle, and the surroundings of the branch points."""
    info = np.finfo(dtype)

    def spread(low, high, count=24):
        return rng.choice([-1, 1], count) * 2.0 ** rng.uniform(low, high, count)

    overflow = np.log(float(info.max))
    ranges = [(-2, 3), (-40, 40), (info.minexp + 2, info.minexp // 2), (info.maxexp - 2, info.maxexp - 0.01)]
    pairs = [spread(*one) + 1j * spread(*other) for one, other in itertools.product(ranges, repeat=2)]
    brink = rng.uniform(overflow - 1, overflow + 20, 24) + 1j * spread(-40, 1)
    corners = [unit * (1 + spread(-30, -1) + 1j * spread(-60, -1)) for unit in (1, -1, 1j, -1j)]
    poles = 1 + 1j * spread(info.minexp + 2, -1)
    circle = np.exp(1j * rng.uniform(-np.pi, np.pi, 48))
    return np.concatenate([*pairs, *corners, brink, 1j * brink, poles, 1j * poles, circle]).astype(dtype)


def exactly(function, dtype, *arrays):
    """Correctly rounded values. mpmath's formulas cancel, so it gets bits enough for the whole range."""
    info = np.finfo(dtype)

    def rounded(part):
        return float(part) if abs(part) <= float(info.max) else float(mpmath.sign(part)) * inf

    def at(*numbers):
        span = max(abs(int(np.frexp(part)[1])) for z in numbers for part in (z.real, z.imag))
        with mpmath.workprec(160 + 4 * span):
            value = mpmath.mpc(function(*(mpmath.mpc(complex(z)) for z in numbers)))
            return complex(rounded(value.real), rounded(value.imag))

    return np.array([at(*numbers) for numbers in zip(*arrays)])


def assert_within(x, want, ulps, normwise=False):
    got = host(x)
    info = np.finfo(got.dtype)
    with np.errstate(all="ignore"):
        for part in (np.real, np.imag):
            size = np.maximum(abs(want.real), abs(want.imag)) if normwise else abs(part(want))
            # Devices may flush float32 subnormals.
            allowed = ulps * float(info.eps) * size + 4 * float(
                info.tiny if info.bits == 32 else info.smallest_subnormal
            )
            close = np.where(np.isinf(part(want)), part(got) == part(want), abs(part(got) - part(want)) <= allowed)
            assert close.all(), (np.flatnonzero(~close), got[~close], want[~close])


@pytest.mark.parametrize("name", EXACT)
def test_accuracy_over_the_whole_range(name, dtype, rng, references={}):  # noqa: B006
    z = points(rng, dtype)
    if (name, dtype) not in references:
        references[name, dtype] = exactly(EXACT[name], dtype, z)
    assert_within(getattr(xp, name)(xp.asarray(z)), references[name, dtype], ULPS, name in NORMWISE)


def c99(name, z):
    """The C library's value through NumPy, amended where the standard asks for another."""
    x, y = z.real, z.imag
    if name == "log1p":
        shifted = z.copy()
        shifted.real += 1
        return np.log(shifted)
    if name == "expm1":
        return (np.exp(z.astype(np.clongdouble)) - 1).astype(z.dtype)
    want = 1 / z if name == "reciprocal" else getattr(np, name)(z)
    if name == "sign":
        want[np.isnan(z)] = complex(nan, nan)
    if name == "tanh":
        want.imag[np.isinf(x)] = np.copysign(0, y[np.isinf(x)])
    if name == "tan":
        want.real[np.isinf(y)] = np.copysign(0, x[np.isinf(y)])
    return want


@pytest.mark.parametrize("name", EXACT)
def test_special_cases_branch_cuts_and_signed_zeros(name, dtype):
    z = grid(EDGES, dtype)
    with np.errstate(all="ignore"):
        want = c99(name, z)
    got = host(getattr(xp, name)(xp.asarray(z)))
    # The standard leaves open the signs that would follow from that of a NaN, or from the sine of infinity.
    signed = ~np.isnan(z) & ~np.isnan(want)
    if name in ("exp", "expm1"):
        signed &= np.isfinite(z.imag)
    for part in (np.real, np.imag):
        np.testing.assert_allclose(abs(part(got)), abs(part(want)), rtol=8 * np.finfo(dtype).eps)
        np.testing.assert_array_equal(z[signed & (np.signbit(part(got)) != np.signbit(part(want)))], [])


@pytest.mark.parametrize(
    ("name", "z", "want"),
    [
        ("exp", complex(nan, 0), complex(nan, 0)),
        ("expm1", complex(-0.0, 0), 0j),
        ("expm1", complex(nan, 0), complex(nan, 0)),
        ("sinh", complex(nan, 0), complex(nan, 0)),
        ("tanh", complex(nan, 0), complex(nan, 0)),
        ("tanh", complex(0, inf), complex(0, nan)),
        ("tanh", complex(inf, 2), 1 + 0j),
        ("asinh", complex(nan, 0), complex(nan, 0)),
        ("acos", complex(nan, inf), complex(nan, -inf)),
        ("atanh", complex(inf, nan), complex(0, nan)),
        ("sqrt", complex(nan, inf), complex(inf, inf)),
    ],
)
def test_signs_that_the_standard_fixes_beside_nan(name, z, want, dtype):
    got = host(getattr(xp, name)(xp.asarray([z] * 8, dtype=dtype)))
    for part in (np.real, np.imag):
        assert_same(part(got), np.full(8, part(want), part(got).dtype))


def test_division_over_the_whole_range(dtype, rng):
    a = points(rng, dtype)
    for b in (rng.permutation(a), np.roll(a, 1)):
        want = exactly(lambda a, b: a / b, dtype, a, b)
        assert_within(xp.asarray(a) / xp.asarray(b), want, 3, normwise=True)


def test_division_of_special_values_is_numpys(dtype):
    z = grid(EDGES, dtype)
    a, b = np.repeat(z, z.size), np.tile(z, z.size)
    with np.errstate(all="ignore"):
        want = a / b
    got = host(xp.asarray(a) / xp.asarray(b))
    for part in (np.real, np.imag):
        np.testing.assert_allclose(part(got), part(want), rtol=4 * np.finfo(dtype).eps)


def test_integer_powers_are_exact(dtype):
    bases, exponents = grid([-2, -1, 0, 1, 2, 3], dtype), np.arange(11).astype(dtype)
    a, b = np.repeat(bases, exponents.size), np.tile(exponents, bases.size)
    assert_close(xp.asarray(a) ** xp.asarray(b), a**b)
    a, b = np.array([2j, 1 + 1j, -1, 1j], dtype), np.array([-3, -4, 99, -99], dtype)
    assert_close(xp.asarray(a) ** xp.asarray(b), [0.125j, -0.25, -1, 1j])


def test_powers_are_as_accurate_as_their_exponent_allows(dtype, rng):
    a = (rng.normal(size=200) + 1j * rng.normal(size=200)).astype(dtype)
    b = (3 * rng.normal(size=200) + 1j * rng.normal(size=200) * (rng.random(200) < 0.5)).astype(dtype)
    ulps = 3 * (1 + abs(b * np.log(a)))
    assert_within(xp.asarray(a) ** xp.asarray(b), exactly(mpmath.power, dtype, a, b), ulps, normwise=True)


def test_powers_of_special_values(dtype):
    huge = float(np.finfo(dtype).max) / 4
    cases = [(0, 0, 1), (nan, 0, 1), (0, 2.5, 0), (0, 1 + 1j, 0), (0, -1, nan), (0, 1j, nan), (huge, -2, 0)]
    cases += [(huge, 3, inf), (1 / huge**0.75, -2, inf), (inf, 1, inf), (2, nan, nan)]
    a, b, want = (np.array(column, dtype) for column in zip(*cases))
    assert_close(xp.asarray(a) ** xp.asarray(b), want)
