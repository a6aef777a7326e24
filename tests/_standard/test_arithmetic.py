"""The exactly defined elementwise operations equal NumPy's to the bit."""

import numpy as np
import pytest

import greed_array as xp
from support import COMPLEXES, DTYPES, FLOATS, INTEGERS, assert_same, host, sample

COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
BITWISE = ["bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_left_shift", "bitwise_right_shift"]


def edges(dtype):
    if np.dtype(dtype).kind == "f":
        info = np.finfo(dtype)
        sizes = [0, 0.5, 1, 1.5, 2.5, 3, 1 - info.epsneg, 2.0**info.nmant - 0.5, 2.0**info.nmant + 1, info.max, np.inf]
        return np.array([*sizes, *np.negative(sizes), np.nan], dtype)
    info = np.iinfo(dtype)
    return (
        np.array([0, 1, 2, 7, -1, -2, -7, info.bits - 1, info.bits, info.min, info.max // 2, info.max], object)
        .__and__(2**64 - 1)
        .astype(np.uint64)
        .astype(dtype)
    )


def operand_pairs(rng, dtype, count=2000):
    a, b = (grid.ravel() for grid in np.meshgrid(edges(dtype), edges(dtype)))
    return np.concatenate([a, sample(rng, count, dtype)]), np.concatenate([b, sample(rng, count, dtype)])


def any_bits(rng, count, dtype):
    return np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype)


def check(name, *arrays):
    with np.errstate(all="ignore"):
        want = getattr(np, name)(*arrays)
    got = getattr(xp, name)(*map(xp.asarray, arrays))
    if want.dtype == np.float32 and name in ("add", "subtract", "multiply", "square"):
        # These are the device's own instructions, which may flush subnormals.
        normal = ~np.any([(x != 0) & (np.abs(x) <= np.finfo("f4").tiny) for x in (*arrays, want)], axis=0)
        got, want = host(got)[normal], want[normal]
    assert_same(got, want)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_operations(rng, dtype):
    a, b = operand_pairs(rng, dtype)
    for name in [
        "add",
        "subtract",
        "multiply",
        "floor_divide",
        "remainder",
        "maximum",
        "less",
        "greater_equal",
        *BITWISE,
    ]:
        check(name, a, b)
    for name in ["abs", "negative", "sign", "bitwise_invert"]:
        check(name, a)
    check("pow", a, b & 63)
    check("bitwise_right_shift", a, b & 7)


@pytest.mark.parametrize("dtype", FLOATS)
def test_float_operations(rng, dtype):
    a, b = operand_pairs(rng, dtype)
    for name in ["add", "subtract", "multiply", "divide", "copysign", "nextafter", *COMPARISONS]:
        check(name, a, b)
    for name in ["abs", "negative", "sign", "signbit", "sqrt", "square", "reciprocal", "isnan", "isinf", "isfinite"]:
        check(name, a)
    for name in ["floor", "ceil", "trunc", "round"]:
        check(name, np.concatenate([a, a[-2000:] * 1000, any_bits(rng, 2000, dtype)]))
    for name in ["maximum", "minimum"]:
        np.testing.assert_array_equal(host(getattr(xp, name)(xp.asarray(a), xp.asarray(b))), getattr(np, name)(a, b))


@pytest.mark.parametrize("dtype", FLOATS)
def test_correct_rounding_over_the_whole_range(rng, dtype):
    count = 1 << 20
    whole = np.arange(1, count + 1, dtype=dtype)
    ordinary = sample(rng, count, dtype), sample(rng, count, dtype)
    for a, b in [
        (any_bits(rng, count, dtype), any_bits(rng, count, dtype)),
        ordinary,
        (whole, whole),
        (whole, whole[::-1]),
    ]:
        for name in ["add", "subtract", "multiply", "divide", "less"]:
            check(name, a, b)
        check("sqrt", a)


def test_float32_reciprocal_of_every_significand():
    check("reciprocal", np.arange(0x3F800000, 0x40000000, dtype=np.uint32).view(np.float32))


@pytest.mark.parametrize("bits", [24, 25])
@pytest.mark.parametrize("remainder", [1, -1])
def test_float32_quotients_nearest_to_a_tie(bits, remainder):
    """Each dividend times 2^bits is its divisor times an odd number of 25 bits, and the remainder."""
    divisors = range((1 << 24) - 1, 1 << 23, -202)
    dividends = [
        (b * (-remainder * pow(b, -1, 1 << bits) % (1 << bits) | 1 << 24) + remainder) >> bits for b in divisors
    ]
    check("divide", np.float32(dividends), np.float32(divisors))


def test_float32_square_root_of_every_significand():
    check("sqrt", np.arange(0x3F800000, 0x40800000, dtype=np.uint32).view(np.float32))


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_compiler_folds_nothing(rng, dtype):
    a, b = operand_pairs(rng, dtype)
    programs = [
        lambda xp, x, y: x - x,
        lambda xp, x, y: -x + x,
        lambda xp, x, y: x / x,
        lambda xp, x, y: x * 0.0,
        lambda xp, x, y: (x + y) - x,
        lambda xp, x, y: x * x + y * y * x,
        lambda xp, x, y: x != x,
        lambda xp, x, y: x * (y > 0),
        lambda xp, x, y: xp.astype(xp.astype(x, xp.float32), x.dtype),
    ]
    for program in programs:
        with np.errstate(all="ignore"):
            want = program(np, a, b)
        assert_same(program(xp, xp.asarray(a), xp.asarray(b)), want)


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_ring_operations(rng, dtype):
    a, b = (np.round(sample(rng, 500, dtype) * 3) + 0.5 + 0.25j for _ in range(2))
    for name in ["add", "subtract", "multiply", "equal", "less", "maximum"]:
        check(name, a, b)
    for name in ["conj", "negative", "round", "isnan", "real", "imag"]:
        check(name, a)


def test_bool_operations():
    a, b = np.array([0, 0, 1, 1], bool), np.array([0, 1, 0, 1], bool)
    for name in ["add", "multiply", "logical_and", "logical_or", "logical_xor", "less", "minimum", *BITWISE]:
        check(name, a, b)
    for name in ["logical_not", "bitwise_invert", "abs"]:
        check(name, a)


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize("source", DTYPES)
def test_casts(rng, source):
    a = sample(rng, 203, source)
    for target in DTYPES:
        values = a
        if a.dtype.kind in "fc" and target in INTEGERS:
            values = a * (np.iinfo(target).max // 8)
            values = np.abs(values).astype(source) if target[0] == "u" else values
        assert_same(xp.astype(xp.asarray(values), getattr(xp, target)), values.astype(target))


def test_casts_keep_subnormals(rng):
    tiny = sample(rng, 1000, "float64") * 2.0 ** rng.integers(-155, -120, 1000)
    single = tiny.astype("float32")
    assert_same(xp.astype(xp.asarray(tiny), xp.float32), single)
    assert_same(xp.astype(xp.asarray(single), xp.float64), single.astype("float64"))


def test_integers_compare_exactly_across_types(each_executor):
    signed, unsigned = np.array([-1, 2**63 - 1, 5, 2**53 + 1]), np.array([2**64 - 1, 2**63, 5, 2**53], "uint64")
    small = np.array([0, 255], "uint8")
    for name in COMPARISONS:
        ours, theirs = getattr(xp, name), getattr(np, name)
        check(name, signed, unsigned)
        check(name, unsigned, signed)
        assert_same(ours(xp.asarray(small), -1), theirs(small, -1))
        assert_same(ours(1000, xp.asarray(small)), theirs(1000, small))
    assert_same(xp.asarray([2**24 + 1]) > 16777216.0, [True])


def test_negative_integer_powers(each_executor):
    assert_same(xp.asarray([1, -1, -1, 2, 0]) ** xp.asarray([-3, -3, -2, -1, -1]), [1, -1, 1, 0, 0])
    with pytest.raises(ValueError, match="negative integer powers"):
        xp.asarray([2]) ** -1


def test_clip_saturates_bounds_that_its_dtype_cannot_hold(each_executor):
    x = xp.asarray([1, 2], dtype=xp.int8)
    assert_same(xp.clip(x, min=xp.asarray([300, -300]), max=xp.asarray([400, 256])), np.array([127, 2], "int8"))
    wide = np.array([2**63 + 1, 0], "uint64")
    assert_same(xp.clip(xp.asarray(wide), min=xp.asarray([-1, 0])), wide)


def test_divmod_refuses_what_is_no_number():
    with pytest.raises(TypeError, match="divmod"):
        divmod(None, xp.ones(1))
