"""Binary morphology. Whatever is not zero is foreground."""

import operator
from typing import Any

import numpy as np

from ..._array.arguments import as_array, as_arrays
from ..._array.array import Array, wrap
from ..._core import dtypes, elementwise
from ..._core.values import HostArray
from ..._core.windows import Combiner, Window
from ..._ops.binning import bin_counts
from ..._standard.creation import asarray, ones, zeros, zeros_like
from ..._standard.searching import where
from .arguments import ArrayLike, Axes, Integers, chosen_axes, footprint_window, for_each_axis, on_host, real_image
from .components import connected, neighbours_within
from .results import Destination, Output, is_array
from .sliding import combined

__all__ = [
    "binary_closing",
    "binary_dilation",
    "binary_erosion",
    "binary_fill_holes",
    "binary_hit_or_miss",
    "binary_opening",
    "binary_propagation",
    "generate_binary_structure",
    "iterate_structure",
]

# A repetition is tested for change after 8, 16 and so on steps, up to this many, since each test waits for the GPU.
_MOST_STEPS_UNTESTED = 64


def generate_binary_structure(rank: int, connectivity: int) -> Array:
    """The cube of side 3 that is true where at most `connectivity` coordinates differ from the centre's."""
    return asarray(neighbours_within(rank, connectivity))


def iterate_structure(structure: ArrayLike, iterations: int, origin: Integers | None = None) -> Any:
    """The structure that does in one step what `structure` does in `iterations`; with its origin, if one is given."""
    element = as_array(structure)
    if iterations < 2:
        return asarray(element, copy=True)
    more = iterations - 1
    grown = zeros(tuple(size + more * (size - 1) for size in element.shape), dtype=dtypes.bool_, device=element.device)
    grown[tuple(slice(more * (size // 2), more * (size // 2) + size) for size in element.shape)] = element != 0
    grown = binary_dilation(grown, element, more)
    return (
        grown
        if origin is None
        else (grown, [iterations * each for each in for_each_axis(origin, grown.ndim, "origin")])
    )


def _foreground(input: ArrayLike) -> Array:
    x = real_image(input)
    return x if x.dtype is dtypes.bool_ else x != 0


def _destination(output: Output, x: Array) -> Destination:
    """As in SciPy, a dtype is no output here."""
    if is_array(output) and output.dtype.kind == "c":
        raise TypeError("Complex output type not supported")
    return Destination(output if is_array(output) else None, x.shape, dtypes.bool_)


def _structure(structure: ArrayLike, x: Array, axes: Axes) -> HostArray:
    return (
        neighbours_within(len(chosen_axes(axes, x.ndim)), 1)
        if structure is None
        else np.asarray(on_host(structure) != 0)
    )


def _step(x: Array, window: Window, grows: bool, mask: Array | None, border: bool) -> Array:
    combiner: Combiner = "maximum" if grows else "minimum"
    if window.count:
        moved = wrap(combined(x._value, window, combiner, None, border, x.dtype, x.dtype))
    else:
        moved = wrap(elementwise.full(x.device, x.shape, not grows, x.dtype))
    return moved if mask is None else where(mask, moved, x)


def _as_connectivity(window: Window) -> HostArray | None:
    """The window as a structure for `label`, if it holds its centre and joins neighbours both ways."""
    if any((span, start) not in [(1, 0), (3, -1)] for span, start in zip(window.span, window.start)):
        return None
    structure = np.zeros(window.span, bool)
    structure.flat[window.flat_taps()] = True
    if not structure.ndim or not structure.flat[structure.size // 2] or (structure != np.flip(structure)).any():
        return None
    return np.pad(structure, [(1 + start,) * 2 for start in window.start])


def _flooded(seeds: Array, mask: Array | None, connectivity: HostArray) -> Array:
    """`seeds`, and each connected part of `mask` that holds one."""
    labels, count = connected(
        ones(seeds.shape, dtype=seeds.dtype, device=seeds.device) if mask is None else mask, connectivity
    )
    reached = wrap(bin_counts(where(seeds & (labels > 0), labels, -1)._value, count + 1)) > 0
    return seeds | reached[labels]


def _repeated(
    grows: bool,
    x: Array,
    structure: ArrayLike,
    iterations: int,
    mask: ArrayLike,
    border_value: int,
    origin: Integers,
    axes: Axes,
) -> Array:
    try:
        iterations = operator.index(iterations)
    except TypeError:
        raise TypeError("iterations parameter should be an integer") from None
    structure = _structure(structure, x, axes)
    window = footprint_window(x.shape, structure, "structure", axes, origin, "constant", flipped=grows)
    if mask is not None:
        mask = _foreground(as_arrays(x, mask)[1])
        if mask.shape != x.shape:
            raise RuntimeError(f"mask and input must have equal sizes, not {mask.shape} and {x.shape}")
    border = bool(border_value)
    if iterations < 1 and (connectivity := _as_connectivity(window)) is not None:
        # After one step, which takes in the border and whatever lies outside the mask, the rest is a flood.
        x = _step(x, window, grows, mask, border)
        return _flooded(x, mask, connectivity) if grows else ~_flooded(~x, mask, connectivity)
    done, next_test = 0, 8
    while True:
        x, before = _step(x, window, grows, mask, border), x
        done += 1
        if done == iterations:
            return x
        if done == next_test:
            if not (x != before).any():
                return x
            next_test += min(done, _MOST_STEPS_UNTESTED)


def binary_erosion(
    input: ArrayLike,
    structure: ArrayLike = None,
    iterations: int = 1,
    mask: ArrayLike = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Array:
    """True where the structure lies wholly in the foreground. Only the elements under `mask` change.

    `iterations` below 1 repeats until nothing changes. `brute_force` chooses among SciPy's ways to the same result.
    """
    x = _foreground(input)
    return _destination(output, x).deliver(_repeated(False, x, structure, iterations, mask, border_value, origin, axes))


def binary_dilation(
    input: ArrayLike,
    structure: ArrayLike = None,
    iterations: int = 1,
    mask: ArrayLike = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Array:
    """True where the reflected structure meets the foreground. The arguments are those of `binary_erosion`."""
    x = _foreground(input)
    return _destination(output, x).deliver(_repeated(True, x, structure, iterations, mask, border_value, origin, axes))


def binary_opening(
    input: ArrayLike,
    structure: ArrayLike = None,
    iterations: int = 1,
    output: Output = None,
    origin: Integers = 0,
    mask: ArrayLike = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Array:
    """An erosion and then a dilation, which removes objects that are smaller than the structure."""
    x, options = _foreground(input), (structure, iterations, mask, border_value, origin, axes)
    return _destination(output, x).deliver(_repeated(True, _repeated(False, x, *options), *options))


def binary_closing(
    input: ArrayLike,
    structure: ArrayLike = None,
    iterations: int = 1,
    output: Output = None,
    origin: Integers = 0,
    mask: ArrayLike = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Array:
    """A dilation and then an erosion, which fills holes that are smaller than the structure."""
    x, options = _foreground(input), (structure, iterations, mask, border_value, origin, axes)
    return _destination(output, x).deliver(_repeated(False, _repeated(True, x, *options), *options))


def binary_hit_or_miss(
    input: ArrayLike,
    structure1: ArrayLike = None,
    structure2: ArrayLike = None,
    output: Output = None,
    origin1: Integers = 0,
    origin2: Integers | None = None,
    *,
    axes: Axes = None,
) -> Array:
    """True where `structure1` lies in the foreground and `structure2`, by default its complement, in the background."""
    x = _foreground(input)
    destination = _destination(output, x)
    structure1 = _structure(structure1, x, axes)
    hits = _repeated(False, x, structure1, 1, None, 0, origin1, axes)
    structure2, origin2 = ~structure1 if structure2 is None else structure2, origin1 if origin2 is None else origin2
    return destination.deliver(hits & _repeated(False, ~x, structure2, 1, None, 1, origin2, axes))


def binary_propagation(
    input: ArrayLike,
    structure: ArrayLike = None,
    mask: ArrayLike = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """Dilates within `mask` until nothing changes."""
    return binary_dilation(input, structure, -1, mask, output, border_value, origin, axes=axes)


def binary_fill_holes(
    input: ArrayLike, structure: ArrayLike = None, output: Output = None, origin: Integers = 0, *, axes: Axes = None
) -> Array:
    """The foreground, and all background that cannot be reached from the border."""
    x = _foreground(input)
    return _destination(output, x).deliver(~_repeated(True, zeros_like(x), structure, -1, ~x, 1, origin, axes))
