"""Where an image is sampled for each position of a result, and the splines that give its value there."""

from dataclasses import dataclass
from functools import cache
from math import comb, factorial

from .layout import Shape
from .windows import Boundary

# `scipy.ndimage`'s modes of interpolation, and how each continues the spline's coefficients past the ends.
# `constant` and `wrap` act on the coordinate first, so that it never leaves the image.
MODES: dict[str, Boundary] = {
    "constant": "mirror",
    "grid-constant": "constant",
    "nearest": "nearest",
    "wrap": "mirror",
    "grid-wrap": "wrap",
    "mirror": "mirror",
    "reflect": "reflect",
}
PERIODIC = frozenset({"wrap", "grid-wrap", "mirror", "reflect"})
# A coordinate this far outside is past the reach of every spline.
FAR = 8


@dataclass(frozen=True)
class Affine:
    """Position `i` of the result is sampled at `offset + matrix @ (i + shift)`."""

    matrix: tuple[tuple[float, ...], ...]
    offset: tuple[float, ...]
    shift: tuple[float, ...]


@dataclass(frozen=True)
class Sampling:
    shape: Shape
    order: int
    mode: str
    # The axes of the source that are interpolated. Along the others, the result keeps the source's positions.
    axes: tuple[int, ...]
    # How far the source was padded along `axes`, unknown to the coordinates.
    margin: int = 0


def period(mode: str, extent: int) -> int:
    """After how far a periodic mode repeats."""
    return max({"wrap": extent - 1, "mirror": 2 * extent - 2, "reflect": 2 * extent}.get(mode, extent), 1)


@cache
def spline_pieces(order: int) -> tuple[tuple[float, ...], ...]:
    """The weight of each of a B-spline's `order + 1` elements, as a polynomial from its highest power down.

    Its variable is the fraction of the coordinate, or for an even order that of the coordinate plus a half.
    """

    def coefficient(piece: int, power: int) -> float:
        knots = range(piece + 1)
        total = sum((-1) ** knot * comb(order + 1, knot) * (piece - knot) ** (order - power) for knot in knots)
        return float(total * comb(order, power) / factorial(order))

    descending = range(order, -1, -1)
    return tuple(tuple(coefficient(piece, power) for power in descending) for piece in descending)
