"""Writes the polynomials of the special functions: `python tools/special_coefficients.py`."""

import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import mpmath as mp
import numpy as np
from coefficients import PRECISION, Fit, Function, identity, literal, polynomial, rounded, square

TARGET = Path(__file__).parents[1] / "shaders" / "lib" / "special" / "coefficients.wgsl"
# How many terms of the uniform expansion a shape of 40 and a deviation of 0.5 need.
UNIFORM_TERMS = {"float32": 8, "float64": 20}


def fit(name: str, formula: str, function: Function, low: float, high: float) -> Fit:
    """A polynomial for `function` itself."""
    return Fit(name, formula, cache(function), lambda _: 0, lambda _: 1, identity, (low, high), guard_bits=0)


def erfcx(t: Any) -> Any:
    x = 3 * (1 + t) / (1 - t)
    return (1 + 2 * x) * mp.erfc(x) * mp.exp(x * x)


def erfinv_over_argument(w: Any) -> Any:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    tail = mp.exp(-w) / (1 + x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / tail), mp.sqrt(w) * 0.9) / x


def erfinv_tail(t: Any) -> Any:
    root = 1 / (t + mp.mpf(0.3125)) ** 2
    return erfinv_over_argument(root * root) / root


def stirling(t: Any) -> Any:
    x = 1 / (t + mp.mpf(0.5))
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def digamma_root() -> Any:
    return mp.findroot(mp.digamma, 1.46)


def bessel_fits(order: int) -> Iterator[Fit]:
    def far(t: Any) -> Any:
        x = 1 / (t + mp.mpf(0.0625))
        return mp.besseli(order, x) * mp.exp(-x) * mp.sqrt(x)

    head, factor, formula = (lambda _: 0, identity, "x") if order else (lambda _: 1, square, "1 + x^2")
    near = cache(lambda x: mp.besseli(order, x))
    yield Fit(f"i{order}_near", f"i{order}(x) = {formula} P(x^2)", near, head, factor, square, (0, 8), guard_bits=0)
    yield fit(f"i{order}_far", f"i{order}e(x) = P(1/x - 1/16) / sqrt(x)", far, -0.0625, 0.0625)


def fits() -> Iterator[Fit]:
    yield Fit("erf", "erf(x) = x + x P(x^2)", mp.erf, identity, identity, square, (0, 1), guard_bits=0.5)
    yield fit("erfcx", "erfc(x) exp(x^2) (1 + 2 x) = P((x - 3) / (x + 3))", erfcx, -1, 1)
    yield fit(
        "erfinv_centre",
        "erfinv(x) = x P(w - 3.125), where w = -log(1 - x^2),",
        lambda t: erfinv_over_argument(t + 3.125),
        -3.125,
        3.125,
    )
    yield fit(
        "erfinv_flank", "erfinv(x) = x P(sqrt(w) - 3.75)", lambda t: erfinv_over_argument((t + 3.75) ** 2), -1.25, 1.25
    )
    yield fit("erfinv_tail", "erfinv(x) = x sqrt(w) P(w^-1/4 - 5/16)", erfinv_tail, -0.1212, 0.1348)
    yield fit("gammaln", "gammaln(2 + x) = x P(x)", lambda t: mp.loggamma(2 + t) / t, -0.5, 0.5)
    yield fit("stirling", "What Stirling's formula lacks of gammaln(x) = P(1/x - 1/2) / x", stirling, -0.5, 0.5)
    root = digamma_root()
    yield fit(
        "digamma_near",
        "digamma(x) = (x - root) P(x - 3/2)",
        lambda t: mp.digamma(t + 1.5) / (t + 1.5 - root),
        -0.5,
        0.5,
    )
    yield fit(
        "digamma_far",
        "digamma(x) = log(x) - 1 / (2 x) - P(1/x^2) / x^2",
        lambda t: (-mp.log(t) / 2 - mp.sqrt(t) / 2 - mp.digamma(1 / mp.sqrt(t))) / t,
        0,
        0.015625,
    )
    yield from bessel_fits(0)
    yield from bessel_fits(1)


def uniform_series(skew: Any, count: int) -> list[Any]:
    """Taylor coefficients of eta / w, where w w' = eta (1 + skew w - (1 - skew^2) w^2 / 4)."""
    w, w_squared = [0, mp.mpf(1)], [0, 0, mp.mpf(1)]
    for n in range(2, count + 2):
        w_squared.append(2 * (skew * w[n - 1] - (1 - skew**2) / 4 * w_squared[n - 1]) / (n + 1))
        w.append((w_squared[n + 1] - mp.fdot(w[2:n], w[n - 1 : 1 : -1])) / 2)
    series = [mp.mpf(1)]
    for n in range(1, count + 1):
        series.append(-mp.fdot(w[2 : n + 2], series[::-1]))
    return series


def uniform_polynomial(n: int) -> list[Any]:
    """Coefficient n of the series is `skew^(n mod 2) P(skew^2)`."""
    skews = [mp.mpf(index + 1) / n for index in range(n // 2 + 1)]
    powers = mp.matrix([[skew**power for power in range(n % 2, n + 1, 2)] for skew in skews])
    return list(mp.lu_solve(powers, [uniform_series(skew, n)[n] for skew in skews]))


def constants(bits: int) -> dict[str, Any]:
    root = digamma_root()
    return {
        "root_half": mp.sqrt(0.5),
        "root_two_pi": mp.sqrt(2 * mp.pi),
        "log_root_two_pi": mp.log(2 * mp.pi) / 2,
        "digamma_root": root,
        "digamma_root_low": root - rounded(root, bits),
    }


def wrapped(items: list[str]) -> str:
    return textwrap.fill(", ".join(items), 120, initial_indent=" " * 8, subsequent_indent=" " * 8)


def table(name: str, values: list[Any], dtype: str) -> str:
    items = wrapped([literal(value, dtype) for value in values])
    kind = f"array<{dtype}, {len(values)}>"
    return f"fn {dtype}_{name}() -> {kind} {{\n    return {kind}(\n{items}\n    );\n}}"


def lines() -> Iterator[str]:
    yield "// Written by tools/special_coefficients.py. Do not edit."
    for dtype, bits in PRECISION.items():
        yield ""
        for name, value in constants(bits).items():
            yield f"fn {dtype}_{name}() -> {dtype} {{ return {literal(value, dtype)}; }}"
        for each in fits():
            coefficients, error = polynomial(each, bits)
            yield f"\n// {each.formula} on {list(each.interval)}; relative error 2^{float(mp.log(error, 2)):.1f}."
            if each.name == "stirling":
                yield f"const {dtype}_STIRLING_TERMS = {len(coefficients)};"
                yield table("stirling_terms", coefficients[::-1], dtype)
            yield f"fn {dtype}_{each.name}_polynomial(x: {dtype}) -> {dtype} {{"
            terms = wrapped([str(np.dtype(dtype).type(value)) for value in coefficients[::-1]])
            yield f'    # set terms = [\n{terms}\n    ]\n    # include "polynomial/horner.wgsl"\n}}'
        count = UNIFORM_TERMS[dtype]
        yield f"\nconst {dtype}_UNIFORM_ORDER = {count};"
        yield "\n// The polynomials of the uniform expansion, last term first and highest power first."
        yield table(
            "uniform_terms", [value for n in range(count, 0, -1) for value in uniform_polynomial(n)[::-1]], dtype
        )


def source() -> str:
    with mp.workprec(320):
        return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
