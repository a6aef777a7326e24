"""Grey morphology. The element is a box of `size`, a flat `footprint`, or a `structure` of heights."""

from typing import NamedTuple

from ..._array.array import Array
from .arguments import ArrayLike, Axes, Integers, Modes, real_image
from .ranks import Extreme, extremes
from .results import Destination, Output, cast

__all__ = [
    "black_tophat",
    "grey_closing",
    "grey_dilation",
    "grey_erosion",
    "grey_opening",
    "morphological_gradient",
    "morphological_laplace",
    "white_tophat",
]


class _Element(NamedTuple):
    size: Integers | None
    footprint: ArrayLike
    structure: ArrayLike
    mode: Modes
    cval: float
    origin: Integers
    axes: Axes

    def _apply(self, which: Extreme, x: ArrayLike, output: Output) -> Array:
        if self.size is None and self.footprint is None and self.structure is None:
            raise ValueError("size, footprint, or structure must be specified")
        return extremes(which, x, output=output, flipped=which == "maximum", **self._asdict())

    def erode(self, x: ArrayLike, output: Output = None) -> Array:
        return self._apply("minimum", x, output)

    def dilate(self, x: ArrayLike, output: Output = None) -> Array:
        return self._apply("maximum", x, output)


def _difference(a: Array, b: Array) -> Array:
    return a ^ b if a.dtype.kind == b.dtype.kind == "b" else a - b


def grey_erosion(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The least of the elements under the footprint, each less the structure's height there."""
    return _Element(size, footprint, structure, mode, cval, origin, axes).erode(input, output)


def grey_dilation(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The greatest of the elements under the reflected footprint, each plus the structure's height there."""
    return _Element(size, footprint, structure, mode, cval, origin, axes).dilate(input, output)


def grey_opening(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """An erosion and then a dilation, which removes peaks that are narrower than the element."""
    element = _Element(size, footprint, structure, mode, cval, origin, axes)
    return element.dilate(element.erode(input), output)


def grey_closing(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """A dilation and then an erosion, which fills dips that are narrower than the element."""
    element = _Element(size, footprint, structure, mode, cval, origin, axes)
    return element.erode(element.dilate(input), output)


def morphological_gradient(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The dilation less the erosion."""
    x, element = real_image(input), _Element(size, footprint, structure, mode, cval, origin, axes)
    destination = Destination(output, x.shape, x.dtype)
    return destination.deliver(_difference(element.dilate(x), element.erode(x, destination.dtype)))


def morphological_laplace(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The dilation plus the erosion, less twice the input."""
    x, element = real_image(input), _Element(size, footprint, structure, mode, cval, origin, axes)
    destination = Destination(output, x.shape, x.dtype)
    return destination.deliver(cast(element.dilate(x), destination.dtype) + element.erode(x, destination.dtype) - x - x)


def white_tophat(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The input less its opening: the peaks that are narrower than the element."""
    x, element = real_image(input), _Element(size, footprint, structure, mode, cval, origin, axes)
    destination = Destination(output, x.shape, x.dtype)
    return destination.deliver(_difference(x, element.dilate(element.erode(x), destination.dtype)))


def black_tophat(
    input: ArrayLike,
    size: Integers | None = None,
    footprint: ArrayLike = None,
    structure: ArrayLike = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The closing less the input: the dips that are narrower than the element."""
    x, element = real_image(input), _Element(size, footprint, structure, mode, cval, origin, axes)
    destination = Destination(output, x.shape, x.dtype)
    return destination.deliver(_difference(element.erode(element.dilate(x), destination.dtype), x))
