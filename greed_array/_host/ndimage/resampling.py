"""Evaluates a spline at given coordinates, or at those of an affine map, in NumPy."""

from itertools import product

import numpy as np

from ..._core.dtypes import DType, Number
from ..._core.layout import contiguous_strides
from ..._core.resampling import FAR, MODES, PERIODIC, Affine, Sampling, period, spline_pieces
from ..._core.values import HostArray, Value, View
from ..._core.windows import folded
from ..support import array_of, primitive, result_like
from .blocks import BLOCK, blocks


def _brought_near(coordinates: HostArray, extent: int, mode: str) -> HostArray:
    """See shaders/ndimage/locate.wgsl."""
    if mode not in PERIODIC:
        return np.asarray(np.clip(coordinates, -FAR, extent + FAR))
    before = coordinates < 0
    onward = np.abs(coordinates) % period(mode, extent)
    back = period(mode, extent) - onward
    if mode == "mirror":
        near = np.where(onward < extent - before, onward, back)
    elif mode == "reflect":
        near = np.where(
            before, np.where(onward > extent, back, onward - 1), np.where(onward < extent, onward, back - 1)
        )
    else:
        near = np.where(before, back, onward)
    return np.where(before | (coordinates > extent - 1), near, coordinates)


def _weights(fractions: HostArray, order: int) -> list[HostArray]:
    if order == 1:
        return [1 - fractions, 1 - (1 - fractions)]
    return [np.polyval(np.array(piece, fractions.dtype), fractions) for piece in spline_pieces(order)]


def _coordinates(where: Value | Affine, axis: int, block: tuple[slice, ...], precision: DType) -> HostArray:
    if not isinstance(where, Affine):
        return np.asarray(array_of(where)[axis][block])
    total = np.array([where.offset[axis]], precision)
    for positions, shift, factor in zip(np.ogrid[block], where.shift, where.matrix[axis]):
        total = total + (positions.astype(precision) + shift) * factor if factor else total
    return total


@primitive
def resample(
    source: Value,
    where: Value | Affine,
    sampling: Sampling,
    fill: Number,
    lost: Number,
    working: DType,
    precision: DType,
) -> View:
    flat, strides = array_of(source).astype(working, copy=False).ravel(), contiguous_strides(source.shape)
    order, mode = sampling.order, sampling.mode
    result = np.zeros(sampling.shape, working)
    for block in blocks(sampling.shape, BLOCK // 4):
        total, positions = result[block], np.ogrid[block]
        base = sum(positions[axis] * stride for axis, stride in enumerate(strides) if axis not in sampling.axes)
        found, taps = np.ones(total.shape, bool), []
        for axis in sampling.axes:
            coordinates, extent = _coordinates(where, axis, block, precision) + sampling.margin, source.shape[axis]
            usable = (
                (coordinates >= 0) & (coordinates <= extent - 1) if mode == "constant" else np.isfinite(coordinates)
            )
            found &= usable
            coordinates = _brought_near(np.where(usable, coordinates, 0), extent, mode) + (0 if order % 2 else 0.5)
            floors = np.floor(coordinates)
            first = floors.astype(np.intp) - order // 2
            inside = first.min() >= 0 and first.max() + order < extent
            elements = [first + tap if inside else folded(first + tap, extent, MODES[mode]) for tap in range(order + 1)]
            weights = _weights((coordinates - floors).astype(working), order) if order else [None]
            taps.append([(element * strides[axis], weight) for element, weight in zip(elements, weights)])
        for chosen in product(*taps):
            term = flat.take(sum((step for step, _ in chosen), base), mode="clip")
            for step, _ in chosen if mode == "grid-constant" else ():
                term = np.where(step < 0, working.type(fill), term)
            for _, weight in chosen if order else ():
                term = term * weight
            total += term
        total[~found] = lost
    return result_like(source, result)
