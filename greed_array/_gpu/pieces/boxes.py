"""Cuts a space of positions into boxes, in each of which every operand stays within one piece."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple, TypeAlias

from ..._core.layout import Shape, Strides

# For each axis, a slice with a start and a stop.
Box: TypeAlias = tuple[slice, ...]

# The positions that one kernel covers.
MOST_POSITIONS = (1 << 31) - 1


class Track(NamedTuple):
    """How an operand moves through its storage, in which a new piece starts every `period` elements."""

    strides: Strides
    offset: int
    period: int


def whole_box(shape: Shape) -> Box:
    return tuple([slice(0, extent) for extent in shape])


def shape_of(box: Box) -> Shape:
    return tuple([each.stop - each.start for each in box])


def collapsed(box: Box, axes: Sequence[int]) -> Box:
    """The box that `box` goes to when `axes` are reduced."""
    return tuple([slice(0, 1) if axis in axes else each for axis, each in enumerate(box)])


def replaced(box: Box, axis: int, start: int, stop: int) -> Box:
    return (*box[:axis], slice(start, stop), *box[axis + 1 :])


def halves(box: Box, axis: int, count: int) -> tuple[Box, Box]:
    """The first `count` positions along `axis`, and the others."""
    start, stop = box[axis].start, box[axis].stop
    return replaced(box, axis, start, start + count), replaced(box, axis, start + count, stop)


def boxes(shape: Shape, tracks: Sequence[Track] = (), most: int = MOST_POSITIONS) -> Iterator[Box]:
    """Boxes of at most `most` positions that cover `shape`. They come in row-major order if the tracks run in it."""
    return (box for box, _ in counted_boxes(shape, tracks, most, ()))


def counted_boxes(shape: Shape, tracks: Sequence[Track], most: int, axes: Sequence[int]) -> Iterator[tuple[Box, int]]:
    """`boxes`, each with how many positions along `axes` the earlier ones have covered for each of its other ones."""
    waiting = [] if 0 in shape else [(whole_box(shape), 0)]
    while waiting:
        box, before = waiting.pop()
        cut = next(filter(None, (_crossing(box, track) for track in tracks)), None) or _excess(box, max(most, 1))
        if cut is None:
            yield box, before
            continue
        first, second = halves(box, *cut)
        covered = prod([shape_of(first)[axis] for axis in axes]) if cut[0] in axes else 0
        waiting += (second, before + covered), (first, before)


def _crossing(box: Box, track: Track) -> tuple[int, int] | None:
    """If the operand leaves its piece: its slowest axis, and how far along that it stays, or else 1."""
    strides, first, period = track
    low = high = first + sum([each.start * stride for each, stride in zip(box, strides)])
    spans = [(extent - 1) * stride for extent, stride in zip(shape_of(box), strides)]
    for span in spans:
        low, high = low + min(span, 0), high + max(span, 0)
    if low // period == high // period:
        return None
    axis = max((axis for axis, span in enumerate(spans) if span), key=lambda axis: abs(strides[axis]))
    # From here on, the two ends are those of the first position along that axis.
    low, high = low - min(spans[axis], 0), high - max(spans[axis], 0)
    if low // period != high // period:
        return axis, 1
    room = period - 1 - high % period if strides[axis] > 0 else low % period
    return axis, room // abs(strides[axis]) + 1


def _excess(box: Box, most: int) -> tuple[int, int] | None:
    shape = shape_of(box)
    if prod(shape) <= most:
        return None
    axis = next(axis for axis, extent in enumerate(shape) if extent > 1)
    return axis, max(most // prod(shape[axis + 1 :]), 1)
