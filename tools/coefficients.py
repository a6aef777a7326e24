"""Writes the constants and polynomials of the mathematics library: `python tools/coefficients.py`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mpmath as mp
import numpy as np

TARGET = Path(__file__).parents[1] / "shaders" / "lib" / "math" / "coefficients.wgsl"
PRECISION = {"float32": 24, "float64": 53}
NODES = 160
# As many words of 2/pi as the largest float64 needs.
TABLE_WORDS = 38

Function = Callable[[Any], Any]


@dataclass(frozen=True)
class Fit:
    """A polynomial P for which `head(x) + factor(x) * P(argument(x))` has a small error relative to `function(x)`."""

    name: str
    formula: str
    function: Function
    head: Function
    factor: Function
    argument: Function
    interval: tuple[float, float]
    # The error allowed, as bits beyond the dtype's precision.
    guard_bits: float = 1.5


def identity(x: Any) -> Any:
    return x


def square(x: Any) -> Any:
    return x * x


def cube(x: Any) -> Any:
    return x * x * x


FITS = (
    Fit("expm1", "expm1(x) = x + x^2 P(x)", mp.expm1, identity, square, identity, (-0.3468, 0.3468)),
    Fit("log1p", "log1p(x) = x + x^2 P(x)", mp.log1p, identity, square, identity, (-0.293, 0.4143)),
    Fit(
        "atanh",
        "2 atanh(x) = 2 x + 2/3 x^3 + x^5 P(x^2)",
        lambda x: 2 * mp.atanh(x),
        lambda x: 2 * x + 2 * x**3 / 3,
        lambda x: x**5,
        square,
        (0, 0.1716),
        guard_bits=12,
    ),
    Fit("sin", "sin(x) = x + x^3 P(x^2)", mp.sin, identity, cube, square, (0, 0.805)),
    Fit("cos", "cos(x) = 1 + x^2 P(x^2)", mp.cos, lambda _: 1, square, square, (0, 0.805)),
    Fit("asin", "asin(x) = x + x^3 P(x^2)", mp.asin, identity, cube, square, (0, 0.5)),
    Fit("atan", "atan(x) = x + x^3 P(x^2)", mp.atan, identity, cube, square, (0, 1)),
)


def rounded(value: Any, bits: int) -> Any:
    with mp.workprec(bits):
        return +value


def least_squares(gram: list[list[Any]], right: list[Any], bits: int) -> list[Any]:
    """Solves the normal equations, given their lower triangle.

    The coefficients are rounded one at a time, so that the later ones make up for the rounding of the earlier.
    """
    rows, right = [list(row) for row in gram], list(right)
    # Eliminating from the last unknown up leaves each equation with its own unknown and the earlier ones.
    for last in reversed(range(len(rows))):
        for index in range(last):
            factor = rows[last][index] / rows[last][last]
            rows[index] = [entry - factor * other for entry, other in zip(rows[index], rows[last])]
            right[index] -= factor * right[last]
    coefficients: list[Any] = []
    for row, side in zip(rows, right):
        coefficients.append(rounded((side - mp.fdot(row[:-1], coefficients)) / row[-1], bits))
    return coefficients


def polynomial(fit: Fit, bits: int) -> tuple[list[Any], Any]:
    """The shortest polynomial that is good enough, and its error. Least squares on these nodes is near minimax."""
    low, high = fit.interval
    angles = [mp.cospi((index + mp.mpf(0.5)) / NODES) for index in range(NODES)]
    nodes = [high * abs(t) if low == 0 else (low + high + (high - low) * t) / 2 for t in angles]
    values = [fit.function(x) for x in nodes]
    wanted = [1 - fit.head(x) / value for x, value in zip(nodes, values)]
    columns = [[fit.factor(x) / value for x, value in zip(nodes, values)]]
    gram, right = [], []
    while len(columns) < 30:
        gram.append([mp.fdot(columns[-1], column) for column in columns])
        right.append(mp.fdot(columns[-1], wanted))
        coefficients = least_squares(gram, right, bits)
        error = max(abs(mp.fdot(row, coefficients) - want) for row, want in zip(zip(*columns), wanted))
        if error < mp.mpf(2) ** -(bits + fit.guard_bits):
            return coefficients, error
        columns.append([value * fit.argument(x) for value, x in zip(columns[-1], nodes)])
    raise ArithmeticError(f"no polynomial fits {fit.name} to {bits} bits")


def constants(bits: int) -> Iterator[tuple[str, Any]]:
    yield "log2_e", 1 / mp.ln2
    yield "log10_e", 1 / mp.ln10
    yield "two_over_pi", 2 / mp.pi
    yield "pi", mp.pi
    yield "ln2", +mp.ln2
    # A `high` part times any exponent is exact. It is rounded down, so that infinity times both parts is not NaN.
    for name, value in (("ln2", +mp.ln2), ("log10_2", mp.log10(2))):
        scale = 2 ** (bits - (8 if bits == 24 else 11))
        high = mp.floor(value * scale) / scale
        yield from ((f"{name}_high", high), (f"{name}_low", value - high))
    for name, value, parts in (("half_pi", mp.pi / 2, 3), ("two_thirds", mp.mpf(2) / 3, 2)):
        for suffix in ("", "_low", "_lowest")[:parts]:
            yield name + suffix, value
            value -= rounded(value, bits)


def literal(value: Any, dtype: str) -> str:
    return f"{dtype}({np.dtype(dtype).type(rounded(value, PRECISION[dtype]))!s})"


def lines() -> Iterator[str]:
    yield "// Written by tools/coefficients.py. Do not edit."
    for dtype, bits in PRECISION.items():
        yield ""
        for name, value in constants(bits):
            yield f"fn {dtype}_{name}() -> {dtype} {{ return {literal(value, dtype)}; }}"
        for fit in FITS:
            coefficients, error = polynomial(fit, bits)
            yield f"\n// {fit.formula} on {list(fit.interval)}, to {-float(mp.log(error, 2)):.1f} bits."
            yield f"fn {dtype}_{fit.name}_polynomial(x: {dtype}) -> {dtype} {{"
            yield f"    var sum = {literal(coefficients[-1], dtype)};"
            for coefficient in coefficients[-2::-1]:
                yield f"    sum = {dtype}_fma(sum, x, {literal(coefficient, dtype)});"
            yield "    return sum;\n}"

    with mp.workprec(32 * TABLE_WORDS + 64):
        table = int(mp.ldexp(2 / mp.pi, 32 * TABLE_WORDS - 8))
    words = [f"{(table >> 32 * place) & 0xFFFFFFFF:#010x}u," for place in reversed(range(TABLE_WORDS))]
    yield "\n// The bits of 2/pi, after eight zeros."
    yield "const TWO_OVER_PI_BITS = array("
    for start in range(0, TABLE_WORDS, 8):
        yield "    " + " ".join(words[start : start + 8])
    yield ");"


def source() -> str:
    with mp.workprec(320):
        return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
