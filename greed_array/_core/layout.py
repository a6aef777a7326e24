"""Arithmetic on shapes and strides. Strides and offsets count elements, not bytes."""

import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, SupportsIndex, TypeAlias

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

Shape: TypeAlias = tuple[int, ...]
Strides: TypeAlias = tuple[int, ...]
Axes: TypeAlias = int | tuple[int, ...] | None

MAX_DIMENSIONS = 64


def as_integers(spec: Any) -> tuple[int, ...]:
    """One integer or an iterable of them, as a tuple."""
    if type(spec) is int:
        return (spec,)
    if type(spec) is tuple or (isinstance(spec, Iterable) and getattr(spec, "ndim", None) != 0):
        return tuple(map(operator.index, spec))
    return (operator.index(spec),)


def as_shape(spec: Any) -> Shape:
    """A user's shape argument, validated."""
    shape = as_integers(spec)
    if shape and min(shape) < 0:
        raise ValueError(f"negative dimensions are not allowed: {shape}")
    if len(shape) > MAX_DIMENSIONS:
        raise ValueError(f"an array has at most {MAX_DIMENSIONS} dimensions, not {len(shape)}")
    return shape


def as_axis(axis: SupportsIndex, ndim: int) -> int:
    """A user's axis, counted from the front. Raises NumPy's AxisError."""
    return normalize_axis_index(operator.index(axis), ndim)


def as_axes(axes: Any, ndim: int, argument: str | None = None) -> tuple[int, ...]:
    """A user's axes in the order given; None stands for all. An error names the `argument`."""
    if axes is None:
        return tuple(range(ndim))
    if type(axes) is int:
        return (normalize_axis_index(axes, ndim, argument),)
    return _normalized_axes(as_integers(axes), ndim, argument)


_normalized_axes = lru_cache(maxsize=1024)(normalize_axis_tuple)


@lru_cache(maxsize=4096)
def contiguous_strides(shape: Shape) -> Strides:
    """Row-major strides."""
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * max(shape[axis], 1)
    return tuple(strides)


@lru_cache(maxsize=4096)
def is_contiguous(shape: Shape, strides: Strides) -> bool:
    """Whether the elements lie in row-major order with no gaps."""
    dense = contiguous_strides(shape)
    return strides == dense or all(n == 1 or a == b for n, a, b in zip(shape, strides, dense))


@lru_cache(maxsize=4096)
def broadcast_shapes(*shapes: Shape) -> Shape:
    """The shape that all of `shapes` broadcast to."""
    result = [1] * max(map(len, shapes), default=0)
    for shape in shapes:
        for axis, extent in enumerate(shape, len(result) - len(shape)):
            if result[axis] == 1:
                result[axis] = extent
            elif extent not in (1, result[axis]):
                raise ValueError(f"operands could not be broadcast together with shapes {' '.join(map(str, shapes))}")
    return tuple(result)


def broadcasts_to(shape: Shape, target: Shape) -> bool:
    """Whether `shape` broadcasts to exactly `target`."""
    return shape == target or (
        len(shape) <= len(target) and all(n in (1, m) for n, m in zip(reversed(shape), reversed(target)))
    )


@lru_cache(maxsize=4096)
def broadcast_strides(shape: Shape, strides: Strides, ndim: int) -> Strides:
    """Strides over a broadcast shape of `ndim` axes: 0 wherever the operand repeats."""
    return (0,) * (ndim - len(shape)) + tuple([0 if n == 1 else s for n, s in zip(shape, strides)])


def collapse(shape: Shape, strides: Sequence[Strides], axes: Iterable[int]) -> tuple[Shape, list[Strides]]:
    """Walks `axes` in the order given, dropping those of length 1 and merging neighbours that every operand allows."""
    extents: list[int] = []
    merged: list[list[int]] = [[] for _ in strides]
    for axis in axes:
        extent = shape[axis]
        if extent == 1:
            continue
        if extents and all(kept[-1] == own[axis] * extent for kept, own in zip(merged, strides)):
            extents[-1] *= extent
            for kept, own in zip(merged, strides):
                kept[-1] = own[axis]
        else:
            extents.append(extent)
            for kept, own in zip(merged, strides):
                kept.append(own[axis])
    return tuple(extents), [tuple(kept) for kept in merged]


def memory_order(strides: Strides, axes: Iterable[int]) -> list[int]:
    """`axes` from the slowest in memory to the fastest. Broadcast axes count as slowest."""
    return sorted(axes, key=lambda axis: -abs(strides[axis]) if strides[axis] else -(1 << 62))


@lru_cache(maxsize=4096)
def reshaped_strides(shape: Shape, strides: Strides, target: Shape) -> Strides | None:
    """Strides that show the same elements as `target` without a copy, if there are any."""
    if 0 in shape or is_contiguous(shape, strides):
        return contiguous_strides(target)
    extents, (steps,) = collapse(shape, [strides], range(len(shape)))
    runs = list(zip(extents, steps))
    left, step = 1, 1
    result = []
    for extent in reversed(target):
        if left == 1 and extent != 1:
            left, step = runs.pop()
        if left % extent:
            return None
        result.append(step)
        left //= extent
        step *= extent
    return tuple(reversed(result))


@lru_cache(maxsize=4096)
def reach(shape: Shape, strides: Strides) -> tuple[int, int]:
    """The lowest and the highest element that a layout touches, relative to its offset."""
    spans = [(n - 1) * s for n, s in zip(shape, strides)]
    return sum(s for s in spans if s < 0), sum(s for s in spans if s > 0)


@lru_cache(maxsize=4096)
def repeats_elements(shape: Shape, strides: Strides) -> bool:
    """Whether two positions may share an element, as in broadcasts and sliding windows."""
    span = 0
    for step, extent in sorted((abs(s), n) for n, s in zip(shape, strides) if n > 1):
        if step <= span:
            return 0 not in shape
        span += step * (extent - 1)
    return False


def fastest_axis(shape: Shape, strides: Strides) -> int:
    """The axis along which neighbours are closest in memory, or -1 if no axis has two elements."""
    long_axes = [axis for axis, extent in enumerate(shape) if extent > 1]
    return memory_order(strides, long_axes)[-1] if long_axes else -1


@lru_cache(maxsize=4096)
def may_meet(shape: Shape, strides: Strides, other_shape: Shape, other_strides: Strides, distance: int) -> bool:
    """Whether two layouts may share an element, if the second starts `distance` elements after the first."""
    if 0 in shape or 0 in other_shape:
        return False
    (low, high), (other_low, other_high) = reach(shape, strides), reach(other_shape, other_strides)
    if high < other_low + distance or other_high + distance < low:
        return False
    # Modulo the length of a row, only the axes within a row move an address.
    for period in {abs(stride) for stride in strides + other_strides if abs(stride) > 1}:
        low, high = reach(shape, tuple([stride if stride % period else 0 for stride in strides]))
        other_low, other_high = reach(other_shape, tuple([each if each % period else 0 for each in other_strides]))
        if high - low < (other_low + distance - low) % period < period - (other_high - other_low):
            return False
    return True


def composed(whole: Shape, inner: Strides, shape: Shape, strides: Strides, offset: int) -> tuple[Strides, int] | None:
    """The strides and offset of a window on an operand, or None if there are none.

    The window (`shape`, `strides`, `offset`) addresses an array of shape `whole` in row-major order. The operand has
    strides `inner` over that array.
    """
    extents, (steps,) = collapse(whole, [inner], range(len(whole)))

    def position(address: int) -> list[int]:
        return [address // size % extent for size, extent in zip(contiguous_strides(extents), extents)]

    first = position(offset)
    moves = [
        [there - here for here, there in zip(first, position(offset + (stride if extent > 1 else 0)))]
        for extent, stride in zip(shape, strides)
    ]
    for axis, extent in enumerate(extents):
        low, high = reach(shape, tuple([move[axis] for move in moves]))
        # A window that runs over the end of an axis carries into the next, which no stride can say.
        if first[axis] + low < 0 or first[axis] + high >= extent:
            return None
    mapped = tuple([sum(map(operator.mul, move, steps)) for move in moves])
    return mapped, sum(map(operator.mul, first, steps))


def gaps(shape: Shape, strides: Strides, offset: int, size: int) -> list[tuple[Shape, Strides, int]] | None:
    """Layouts that cover what a block leaves of `size` elements, or None if this layout is no block."""
    extents, (steps,) = collapse(shape, [strides], memory_order(strides, range(len(shape))))
    if not steps or min(steps) < 1 or steps[-1] != 1 or repeats_elements(extents, steps):
        return None
    found: list[tuple[Shape, Strides, int]] = []
    span = extents[-1]
    for axis in reversed(range(len(extents) - 1)):
        between = (*extents[:axis], extents[axis] - 1, steps[axis] - span)
        found.append((between, (*steps[: axis + 1], 1), offset + span))
        span += (extents[axis] - 1) * steps[axis]
    found += [((offset,), (1,), 0), ((size - offset - span,), (1,), offset + span)]
    return [gap for gap in found if 0 not in gap[0]]
