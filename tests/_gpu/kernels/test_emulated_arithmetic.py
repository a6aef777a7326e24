"""Emulated int64, uint64 and float64 give NumPy's bits."""

from fractions import Fraction

import numpy as np
import pytest

import greed_array as xp
from greed_array._array.array import wrap
from greed_array._core.elementwise import apply
from greed_array._core.ops import Op
from support import DTYPES, assert_same, sample

COUNT = 1_000_000
FINFO = np.finfo(np.float64)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::numpy.exceptions.ComplexWarning")


@pytest.fixture(params=["shader-f64", "shader-f64,shader-int64"], ids=["like Metal", "like OpenGL"])
def no_float64(request):
    with xp.config(disable_features=request.param):
        yield


@pytest.fixture
def no_64_bit_types():
    with xp.config(disable_features="shader-f64,shader-int64"):
        yield


def hard_words(rng, count):
    """Random 64-bit words, most with long runs of zeros or ones, which is what makes ties and long carries."""
    words = sample(rng, count, "uint64")
    for combine in (np.bitwise_or, lambda words, run: words & ~run, np.bitwise_or, lambda words, run: words & ~run):
        start, length = rng.integers(0, 64, (2, count), np.uint64)
        run = (~np.uint64(0) >> length) >> start << rng.choice(np.array([0, 0, 1, 7, 26, 32], np.uint64), count)
        words = np.where(rng.random(count) < 0.4, combine(words, run), words)
    return words


def floats_near(rng, exponents, spread):
    """Doubles of either sign whose exponent fields lie within `spread` of `exponents`."""
    count = len(exponents)
    fields = np.clip(exponents + rng.integers(-spread, spread + 1, count), 0, 2046).astype(np.uint64)
    return (hard_words(rng, count) & np.uint64(0x800F_FFFF_FFFF_FFFF) | fields << np.uint64(52)).view(np.float64)


def exponent_fields(rng, count):
    """From the whole range, with the subnormal and overflowing ends well represented."""
    return np.clip(rng.integers(-200, 2247, count), 0, 2046)


def float_edges():
    sizes = [0, 5e-324, 1e-323, 1.5e-323, FINFO.tiny - 5e-324, FINFO.tiny, 2.0**-537, 2.0**-53, 0.5, 1 - 2.0**-53, 1]
    sizes += [1 + 2.0**-52, 1.5, 2, 3, 2.0**53, 2.0**512, 2.0**970, 2.0**1023, FINFO.max, np.inf, np.nan]
    signalling_nan = np.array([0x7FF0_0000_0000_0001]).view(np.float64)
    return np.concatenate([sizes, np.negative(sizes), signalling_nan])


def with_edges(edges, *operands):
    """Each operand, after every combination of `edges`."""
    grids = np.meshgrid(*[edges] * len(operands))
    return [np.concatenate([grid.ravel(), operand]) for grid, operand in zip(grids, operands)]


def check(name, *operands):
    assert_same(getattr(xp, name)(*map(xp.asarray, operands)), getattr(np, name)(*operands))


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide"])
def test_float_arithmetic(no_float64, rng, name):
    first, wanted = exponent_fields(rng, COUNT), exponent_fields(rng, COUNT)
    second = {"multiply": wanted - first + 1023, "divide": first - wanted + 1023}.get(name, first)
    a = floats_near(rng, first, 0)
    for spread in (1, 70):
        check(name, *with_edges(float_edges(), a, floats_near(rng, second, spread)))
    check(name, *sample(rng, (2, COUNT), "uint64").view(np.float64))
    check(name, a, (a.view(np.int64) + rng.integers(-3, 4, COUNT)).view(np.float64) * rng.choice([-1, 1], COUNT))


def test_exact_quotients_and_roots(no_float64, rng):
    a, b = np.ldexp(rng.integers(1, 2**26, (2, COUNT)).astype(float), rng.integers(-537, 480, (2, COUNT)))
    for product, square in [
        (a * b, a * a),
        *((np.nextafter(a * b, to), np.nextafter(a * a, to)) for to in (0, np.inf)),
    ]:
        check("divide", product, b)
        check("sqrt", square)


def test_square_root(no_float64, rng):
    check("sqrt", *with_edges(float_edges(), np.abs(floats_near(rng, exponent_fields(rng, COUNT), 0))))
    check("sqrt", sample(rng, COUNT, "uint64").view(np.float64))


def exact_fma(a, b, c):
    if not np.isfinite([a, b, c]).all():
        return c if np.isfinite([a, b]).all() else a * b + c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    try:
        return float(exact) if exact else a * b + c
    except OverflowError:
        return np.inf if exact > 0 else -np.inf


def test_fma_rounds_once(no_float64, rng):
    count = 8000
    first, wanted = exponent_fields(rng, count), exponent_fields(rng, count)
    a, b = floats_near(rng, first, 0), floats_near(rng, wanted - first + 1023, 30)
    cancelling = ((-a * b).view(np.int64) + rng.integers(-2, 3, count)).view(np.float64)
    c = np.concatenate([cancelling, floats_near(rng, wanted, 30), floats_near(rng, wanted, 160)])
    a, b, c = with_edges(float_edges()[::2], np.tile(a, 3), np.tile(b, 3), c)
    # The namespace has no fma, but an operation of that name finds the shader library's.
    got = wrap(apply(Op("fma", "f", cost=100), *(xp.asarray(operand)._value for operand in (a, b, c))))
    assert_same(got, list(map(exact_fma, a.tolist(), b.tolist(), c.tolist())))


def test_float_comparisons_and_rounding(no_64_bit_types, rng):
    a, b = with_edges(float_edges(), *(floats_near(rng, np.full(100_000, 1050), 30) for _ in range(2)))
    for name in ["equal", "less", "less_equal", "copysign", "nextafter"]:
        check(name, a, b)
    for name in ["floor", "ceil", "trunc", "round", "sign", "negative", "isnan", "isinf", "isfinite"]:
        check(name, a)


def hard_integers(rng, dtype):
    words = hard_words(rng, COUNT) >> rng.integers(0, 64, COUNT, np.uint64)
    return np.where(rng.random(COUNT) < 0.3, ~words, words).astype(dtype)


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_integer_arithmetic(no_64_bit_types, rng, dtype):
    powers = np.uint64(1) << np.array([0, 1, 31, 32, 33, 63], np.uint64)
    edges = np.concatenate([powers - 1, powers, -powers]).astype(dtype)
    a, b = with_edges(edges, hard_integers(rng, dtype), hard_integers(rng, dtype))
    for name in ["add", "subtract", "multiply", "floor_divide", "remainder", "less", "equal", "bitwise_xor"]:
        check(name, a, b)
    for name in ["bitwise_left_shift", "bitwise_right_shift", "pow"]:
        check(name, a, b % 70)


@pytest.mark.parametrize("source", ["int32", "uint32", "int64", "uint64"])
def test_integers_round_to_floats(no_float64, rng, source):
    a = hard_integers(rng, source)
    for target in ["float32", "float64"]:
        assert_same(xp.astype(xp.asarray(a), np.dtype(target)), a.astype(target))


@pytest.mark.parametrize("target", ["int32", "uint32", "int64", "uint64"])
def test_floats_truncate_to_integers(no_float64, rng, target):
    wide = floats_near(rng, np.full(COUNT, 1050), 40)
    for a in (wide, wide.astype("float32")):
        a = a[(np.iinfo(target).min - 1 < a) & (a < np.iinfo(target).max)]
        assert_same(xp.astype(xp.asarray(a), np.dtype(target)), a.astype(target))


def test_casts_between_floats(no_float64, rng):
    (wide,) = with_edges(float_edges(), floats_near(rng, np.full(COUNT, 1010), 150))
    assert_same(xp.astype(xp.asarray(wide), xp.float32), wide.astype("float32"))
    narrow = np.concatenate([sample(rng, COUNT, "uint32").view("float32"), float_edges().astype("float32")])
    assert_same(xp.astype(xp.asarray(narrow), xp.float64), narrow.astype("float64"))


@pytest.mark.parametrize("other", [name for name in DTYPES if name[-2:] not in ("32", "64")] + ["complex64"])
def test_casts_to_and_from_the_other_dtypes(no_64_bit_types, rng, other):
    values = rng.uniform(0, 127, 99).round(1) * rng.integers(0, 2, 99)
    for wide in ["int64", "float64"]:
        assert_same(xp.astype(xp.asarray(values.astype(wide)), np.dtype(other)), values.astype(wide).astype(other))
        a = sample(rng, 99, other)
        assert_same(xp.astype(xp.asarray(a), np.dtype(wide)), a.astype(wide))


@pytest.mark.parametrize("axis", [0, 1])
def test_a_long_expression_gives_the_same_bits_in_a_loop_as_stored(rng, axis):
    with xp.config(disable_features="shader-f64"):
        x = xp.asarray(rng.random((12, 20)))
        stored = xp.exp(x) - x[0]
        xp.synchronize(stored)
        for consume in (xp.sum, xp.cumulative_sum):
            assert_same(consume(xp.exp(x) - x[0], axis=axis), np.asarray(consume(stored, axis=axis)))


def test_remainders_whose_neighbours_take_more_steps(no_64_bit_types, rng):
    a, b = np.ldexp(rng.uniform(0.5, 1, 64), rng.integers(0, 1000, 64)), rng.uniform(1, 100, 64)
    assert_same(xp.asarray(a) % xp.asarray(b), a % b)
