"""Measures the errors of the real functions. `python tests/accuracy.py [count [names]]` prints the worst of each."""

import sys

import numpy as np

import greed_array as xp
from support import FLOATS, host

_CIRCULAR = ["sin", "cos", "tan", "asin", "acos", "atan"]
UNARY = ["exp", "expm1", "log", "log1p", "log2", "log10", *_CIRCULAR, *(name + "h" for name in _CIRCULAR)]
BINARY = ["pow", "atan2", "hypot", "logaddexp"]
# The floats that lie closest to a multiple of pi/2.
HARD_ANGLES = {"float32": [16367173 * 2.0**72, 252.89820861816406], "float64": [6381956970095103 * 2.0**797]}


def allowed_ulps(name):
    return 2 if name in ("exp", "log", "sin", "cos") else 4


def special_values(dtype):
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny / 3, info.tiny, info.eps, 0.5, 1 - info.epsneg, 1, 1 + info.eps, 1.5]
    sizes += [2, 3, 1000, 2.0**info.nmant + 1, 2.0 ** (info.nmant + 1), info.max / 2, info.max, np.inf, np.nan]
    return np.array([*sizes, *np.negative(sizes)], dtype)


def scattered(rng, count, dtype):
    """Seven times `count` numbers: any bits, every scale, and crowds where formulas change or cancel."""
    info = np.finfo(dtype)
    signs = rng.choice([-1, 1], count)
    parts = [
        np.frombuffer(rng.bytes(count * info.bits // 8), dtype),
        rng.uniform(-1, 1, count),
        rng.uniform(-8, 8, count),
        rng.uniform(-1.2, 1.2, count) * np.log(info.max),
        signs * 2 ** rng.uniform(-info.nmant - 5, 70, count),
        signs * (1 + rng.uniform(-1, 1, count) * 2 ** rng.uniform(-info.nmant, 0, count)),
        signs * np.round(2 ** rng.uniform(0, info.nmant, count)) * (np.pi / 2),
    ]
    return np.concatenate([part.astype(dtype) for part in parts])


@np.errstate(all="ignore")
def arguments(rng, name, dtype, count):
    special, x = special_values(dtype), scattered(rng, count, dtype)
    if name in UNARY:
        return [np.concatenate([special, np.array(HARD_ANGLES[dtype], dtype), x])]
    y = rng.permutation(scattered(rng, count, dtype))
    if name == "pow":
        # Exponents that spread the results over the whole range.
        related = (rng.uniform(-1.1, 1.1, x.size) * np.log(np.finfo(dtype).max) / np.log(np.abs(x))).astype(dtype)
        related = np.where(x < 0, np.round(related), related)
    else:
        related = (x * rng.uniform(-3, 3, x.size)).astype(dtype)
    first, second = (grid.ravel() for grid in np.meshgrid(special, special))
    # Signalling NaN is made quiet, because C's functions treat it apart.
    return [np.where(np.isnan(each), np.nan, each) for each in (np.r_[first, x, x], np.r_[second, y, related])]


@np.errstate(all="ignore")
def wider_reference(name, operands):
    wide = np.float64 if operands[0].dtype == np.float32 else np.longdouble
    return getattr(np, name)(*(each.astype(wide) for each in operands))


@np.errstate(all="ignore")
def ulps(name, operands, got, want):
    """The errors of `got`. A wrong NaN, infinity or sign counts as infinite."""
    info, rounded = np.finfo(got.dtype), want.astype(got.dtype)
    size = np.abs(want)
    if name == "logaddexp":
        # The sum of the larger operand and a logarithm may cancel.
        larger = np.maximum(*operands)
        size = np.maximum(size, np.maximum(np.abs(larger), want - larger))
    exponent = np.frexp(np.clip(size, info.tiny, info.max))[1]
    unit = np.ldexp(want.dtype.type(1), exponent - 1 - info.nmant)
    errors = np.abs(got - want) / unit
    errors[np.isnan(errors) | ((np.signbit(got) != np.signbit(want)) & (size == np.abs(want)))] = np.inf
    if name in ("logaddexp", "pow"):
        # These end in the device's own addition or multiplication, which may flush subnormals.
        arithmetic = name == "logaddexp" or operands[1] == 2
        errors[arithmetic & (np.abs(got - want) < 2 * info.tiny)] = 0
    errors[(np.isnan(got) & np.isnan(want)) | (np.isinf(got) & (got == rounded))] = 0
    return errors


def evaluate(name, operands):
    return host(getattr(xp, name)(*map(xp.asarray, operands)))


def worst_error(name, operands):
    """The largest error in ulp, and the arguments that give it."""
    errors = ulps(name, operands, evaluate(name, operands), wider_reference(name, operands))
    position = np.argmax(errors)
    return float(errors[position]), [each[position] for each in operands]


def report(count, names, dtypes=FLOATS):
    for name in names:
        worst = [worst_error(name, arguments(np.random.default_rng(0), name, dtype, count)) for dtype in dtypes]
        print(f"{name:10}", *(f"{error:5.2f} at {', '.join(map(str, at)):45}" for error, at in worst), flush=True)


if __name__ == "__main__":
    report(int(sys.argv[1]) if sys.argv[1:] else 100_000, sys.argv[2:] or UNARY + BINARY)
