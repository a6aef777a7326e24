"""The arguments that many image functions share, checked as SciPy checks them and with its kinds of exception."""

import operator
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from ..._array.arguments import as_array
from ..._array.array import Array
from ..._core import memory
from ..._core.layout import Shape
from ..._core.values import HostArray
from ..._core.windows import Boundary, Window
from ..._ops.conversion import arrays_in

# An array, or anything that `asarray` takes.
ArrayLike: TypeAlias = Any
Axes: TypeAlias = int | Iterable[int] | None
# One for all axes, or one for each.
Integers: TypeAlias = int | Iterable[int]
Floats: TypeAlias = float | Iterable[float]
Modes: TypeAlias = str | Iterable[str]

BOUNDARIES: dict[str, Boundary] = {
    "reflect": "reflect",
    "grid-mirror": "reflect",
    "constant": "constant",
    "grid-constant": "constant",
    "nearest": "nearest",
    "mirror": "mirror",
    "wrap": "wrap",
    "grid-wrap": "wrap",
}


def real_image(input: ArrayLike) -> Array:
    image = as_array(input)
    if image.dtype.kind == "c":
        raise TypeError("Complex type not supported")
    return image


def on_host(obj: ArrayLike) -> HostArray:
    """A small argument from which a kernel is planned, such as a footprint or a matrix."""
    if isinstance(obj, Array):
        return memory.to_host(obj._value)
    if isinstance(obj, list | tuple) and any(True for _ in arrays_in(obj)):
        obj = [on_host(item) for item in obj]
    array = np.asarray(obj)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"expected numbers, not {type(obj).__name__} with elements of dtype {array.dtype}")
    return array


def for_each_axis(argument: Any, count: int, name: str) -> list[Any]:
    if isinstance(argument, Array | np.ndarray):
        argument = (on_host(argument) if isinstance(argument, Array) else argument).tolist()
    if isinstance(argument, str) or not isinstance(argument, Iterable):
        return [argument] * count
    items = list(argument)
    if len(items) != count:
        raise RuntimeError(
            f"sequence argument must have length equal to input rank: {name} has {len(items)} items for {count} axes"
        )
    return items


def chosen_axes(axes: Axes, ndim: int) -> tuple[int, ...]:
    if axes is None:
        return tuple(range(ndim))
    chosen = [operator.index(axis) for axis in (axes if np.iterable(axes) else [axes])]
    for axis in chosen:
        if not -ndim <= axis < ndim:
            raise ValueError(f"specified axis: {axis} is out of range")
    if len({axis % ndim for axis in chosen}) < len(chosen):
        raise ValueError("axes must be unique")
    return tuple(axis % ndim for axis in chosen)


def mode_name(mode: Modes) -> str:
    if not isinstance(mode, str) and isinstance(mode, Iterable):
        raise RuntimeError("A sequence of modes is not supported here: only separable filters take one for each axis")
    if not isinstance(mode, str) or mode.lower() not in BOUNDARIES:
        raise RuntimeError(f"boundary mode not supported: {mode!r} is none of {', '.join(BOUNDARIES)}")
    return mode.lower()


def boundary_of(mode: Modes) -> Boundary:
    return BOUNDARIES[mode_name(mode)]


def placed(values: Iterable[Any], axes: Iterable[int], others: Iterable[Any]) -> tuple[Any, ...]:
    """`others`, with `values` at the positions `axes`."""
    given = dict(zip(axes, values))
    return tuple(given.get(axis, other) for axis, other in enumerate(others))


def start_of(size: int, origin: int, flipped: bool = False) -> int:
    """Where a window begins, from the position that it serves. A convolution's or a dilation's is `flipped`."""
    anchor = size // 2 + operator.index(origin)
    if not 0 <= anchor < size:
        raise ValueError(
            f"invalid origin {origin}: for a size of {size} it is from {-(size // 2)} to {(size - 1) // 2}"
        )
    return anchor + 1 - size if flipped else -anchor


def line_window(shape: Shape, axis: int, size: int, start: int, boundary: Boundary, taps: Any = None) -> Window:
    rank = len(shape)
    taps = None if taps is None else tuple(taps)
    return Window(shape, placed([size], [axis], [1] * rank), placed([start], [axis], [0] * rank), boundary, taps)


def footprint_window(
    shape: Shape, footprint: HostArray, name: str, axes: Axes, origin: Integers, mode: Modes, flipped: bool = False
) -> Window:
    """The window whose taps are the non-zero elements of `footprint`, which has a dimension for each of `axes`.

    Its taps follow `footprint` in row-major order, or backwards if it is `flipped`.
    """
    rank = len(shape)
    axes = chosen_axes(axes, rank)
    if footprint.ndim != len(axes):
        raise RuntimeError(f"{name}.ndim ({footprint.ndim}) must match len(axes) ({len(axes)})")
    if not footprint.size:
        raise RuntimeError(f"{name} must not be empty")
    span = placed(footprint.shape, sorted(axes), [1] * rank)
    origins = placed(for_each_axis(origin, len(axes), "origin"), axes, [0] * rank)
    start = tuple(start_of(size, each, flipped) for size, each in zip(span, origins))
    taps = None if footprint.all() else tuple(np.flatnonzero(footprint.ravel()[:: -1 if flipped else 1]).tolist())
    return Window(shape, span, start, boundary_of(mode), taps)
