"""The special functions in mpmath, and the arguments at which their accuracy is measured.

Run as a script, it prints the table of errors in docs/special.md, or the rows that it is given by name.
"""

import sys
from functools import cache

import mpmath as mp
import numpy as np

import greed_array as xp


def _beta_tail(a, b, x):
    """I_x(a, b) below the mean, by the textbook fraction. mpmath's series does not converge for large parameters."""
    c, d = mp.mpf(1), 1 / (1 - (a + b) * x / (a + 1))
    fraction, n = d, 0
    while n == 0 or abs(c * d - 1) > 1e-36:
        n += 1
        for top, k in ((n * (b - n), a + 2 * n), (-(a + n) * (a + b + n), a + 2 * n + 1)):
            term = top * x / (k * (k - 1))
            c, d = 1 + term / c, 1 / (1 + term * d)
            fraction *= c * d
    return mp.exp(a * mp.log(x) + b * mp.log1p(-x) - _betaln(a, b)) * fraction / a


def _beta_tails(a, b, x):
    if x < (a + 1) / (a + b + 2):
        lower = _beta_tail(a, b, x)
        return lower, 1 - lower
    upper = _beta_tail(b, a, 1 - x)
    return 1 - upper, upper


def _gamma_tail(a, x, upper):
    if a < 100:
        return mp.gammainc(a, *((x, mp.inf) if upper else (0, x)), regularized=True)
    # The gamma distribution is a limit of the beta distribution.
    b = max(a, x) ** 2 * 10**20
    return _beta_tails(a, b, x / b)[upper]


def _gammaln(x):
    return mp.loggamma(x).real


def _betaln(a, b):
    return _gammaln(a) + _gammaln(b) - _gammaln(a + b)


def _ndtri(p):
    if p > 0.5:
        return -_ndtri(1 - p)
    return mp.findroot(lambda x: mp.log(mp.ncdf(x) / p), -mp.sqrt(-2 * mp.log(2 * p)), tol=1e-50)


def _stdtr(df, t):
    tail = _beta_tails(df / 2, mp.mpf(0.5), df / (t * t + df))[0] / 2
    return tail if t < 0 else 1 - tail


EXACT = {
    "erf": mp.erf,
    "erfc": mp.erfc,
    "erfinv": mp.erfinv,
    "ndtr": mp.ncdf,
    "log_ndtr": lambda x: mp.log(mp.ncdf(x)) if x < 0 else mp.log1p(-mp.ncdf(-x)),
    "ndtri": _ndtri,
    "expit": lambda x: 1 / (1 + mp.exp(-x)),
    "logit": lambda p: mp.log(p / (1 - p)),
    "gamma": mp.gamma,
    "gammaln": _gammaln,
    "digamma": mp.digamma,
    "betaln": _betaln,
    "gammainc": lambda a, x: _gamma_tail(a, x, upper=False),
    "gammaincc": lambda a, x: _gamma_tail(a, x, upper=True),
    "betainc": lambda a, b, x: _beta_tails(a, b, x)[0],
    "betaincc": lambda a, b, x: _beta_tails(a, b, x)[1],
    "chdtrc": lambda df, x: _gamma_tail(df / 2, x / 2, upper=True),
    "stdtr": _stdtr,
    "i0": lambda x: mp.besseli(0, x),
    "i0e": lambda x: mp.besseli(0, x) * mp.exp(-abs(x)),
    "i1": lambda x: mp.besseli(1, x),
    "i1e": lambda x: mp.besseli(1, x) * mp.exp(-abs(x)),
    "xlogy": lambda x, y: x * mp.log(y),
    "xlog1py": lambda x, y: x * mp.log1p(y),
    "entr": lambda x: -x * mp.log(x),
    "rel_entr": lambda x, y: x * mp.log(x / y),
}


def _arguments(name, dtype, count):
    """Batches of `count` arguments: ordinary ones, both tails out to underflow, and around each method's edge."""
    rng, info = np.random.default_rng(6), np.finfo(dtype)
    reach, decades = -np.log(float(info.tiny)), -np.log10(float(info.tiny)) - 2

    def even(low, high):
        return rng.uniform(low, high, count)

    def powers(low, high):
        return 10.0 ** even(low, high)

    def signed(magnitudes):
        return magnitudes * rng.choice([-1, 1], count)

    def deviations():
        return signed(np.where(rng.random(count) < 0.6, even(0.3, 4), even(4, np.sqrt(2 * reach))))

    tiny, huge, near_one = powers(-decades, 0), powers(0, decades), 1 - powers(np.log10(info.eps), 0)
    shapes = [powers(-12, 0), even(0, 2), even(1, 12), even(10, 100), powers(2, 6), powers(6, info.precision)]
    if name in ("gammainc", "gammaincc"):
        batches = [(a, abs(a + deviations() * np.sqrt(a))) for a in shapes]
        return batches + [(a, x) for a in shapes[:4] for x in (even(0, 3), powers(-8, 3), a * even(0.3, 2.5))]
    if name == "chdtrc":
        return [(df, df * even(0.3, 2.5)) for df in shapes[1:4]]
    if name == "stdtr":
        return [(df, t) for df in shapes[1:] for t in (even(-6, 6), signed(powers(-6, 0)))]
    if name in ("betainc", "betaincc"):
        batches = []
        for a, b in ((one, rng.permutation(other)) for one in shapes for other in shapes):
            mean = a / (a + b)
            x = mean + deviations() * np.sqrt(mean * b / (a + b) + 1 / (a + b + 1)) / np.sqrt(a + b + 1)
            batches.append([each[: count // 3] for each in (a, b, np.where((x > 0) & (x < 1), x, even(0, 1)))])
        return [*batches, (shapes[1], shapes[2], tiny), (shapes[2], shapes[0], near_one)]
    if name == "betaln":
        ordinary = [(one, rng.permutation(other)) for one in shapes[1:5] for other in shapes[1:]]
        return [*ordinary, (tiny, huge), (tiny, tiny[::-1]), (huge, huge[::-1]), (even(-6, 0), even(-6, 30))]
    if name in ("xlogy", "xlog1py", "rel_entr"):
        return [(even(0, 3), even(0, 3)), (shapes[2], tiny), (shapes[2], huge), (near_one, near_one[::-1])]
    bell, middle = np.sqrt(reach), 0.5 + signed(powers(-6, -0.4))
    return [
        (x,)
        for x in {
            "erf": [even(-1.5, 1.5), even(-7, 7), signed(tiny)],
            "erfc": [even(-3, 3), even(0, bell), signed(tiny)],
            "erfinv": [even(-1, 1), signed(near_one), signed(tiny)],
            "ndtr": [even(-3, 3), even(-1.4 * bell, 9), signed(tiny)],
            "log_ndtr": [even(-3, 3), even(-60, 1.4 * bell), -np.sqrt(huge)],
            "ndtri": [even(0, 1), middle, near_one, tiny],
            "expit": [even(-5, 5), even(-reach, 40)],
            "logit": [even(0, 1), middle, near_one, tiny],
            "gamma": [even(-3, 3), even(-30, 30), signed(even(0, 171 if info.bits == 64 else 34)), signed(tiny)],
            "gammaln": [even(0, 3), even(-30, 30), near_one, 1 + near_one, signed(tiny), huge, -powers(1, 5)],
            "digamma": [even(0, 3), even(-30, 30), 0.4616321449683623 + near_one, signed(tiny), huge, -powers(1, 5)],
            "entr": [even(0, 3), near_one, tiny],
        }.get(name, [even(-10, 10), even(-reach, reach), signed(tiny), *([huge] if name.endswith("e") else [])])
    ]


@cache
def cases(name, dtype, count):
    """Arguments in `dtype` whose results are in its normal range, and those results as long doubles."""
    info = np.finfo(dtype)
    columns = [np.concatenate(column).astype(dtype) for column in zip(*_arguments(name, dtype, count))]
    rows, results = [], []
    for row in zip(*columns):
        is_pole = "gamma" in name and row[0] <= 0 and row[0] % 1 == 0
        if is_pole or ("betainc" in name and row[2] == 1):
            continue
        with mp.workprec(1200 if name == "betaln" else 300 if "inc" in name else 200):
            result = EXACT[name](*(mp.mpf(float(each)) for each in row))
        if float(info.tiny) < abs(result) < float(info.max):
            rows.append(row)
            results.append(np.longdouble(mp.nstr(result, 25)))
    return [np.array(column) for column in zip(*rows)], np.array(results)


def errors(name, dtype, count):
    """Relative errors in units of the dtype's epsilon, and the arguments."""
    arguments, want = cases(name, dtype, count)
    got = np.from_dlpack(getattr(xp.special, name)(*map(xp.asarray, arguments)), device="cpu")
    assert got.dtype == dtype
    size = abs(want)
    # Around these functions' zeros only the absolute error is small.
    if name in ("gammaln", "digamma"):
        size = np.where(arguments[0] < 0, np.maximum(size, 1), size)
    if name == "betaln":
        size = np.maximum(size, 1)
    return (abs(got - want) / size / np.finfo(dtype).eps).astype(float), arguments


if __name__ == "__main__":
    for name in sys.argv[1:] or EXACT:
        worst = [f"{errors(name, dtype, 300)[0].max():.1f}" for dtype in ("float32", "float64")]
        print(f"| `{name}` | {' | '.join(worst)} |", flush=True)
