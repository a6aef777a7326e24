"""Layers of convolutional networks, in PyTorch's conventions. Images are (N, C, H, W), or (C, H, W) for one."""

import operator
from collections.abc import Iterator
from functools import reduce
from itertools import product
from math import inf, prod
from typing import Literal

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, memory
from ..._core.dtypes import Number
from ..._core.elementwise import apply, as_dtype, ramp
from ..._core.layout import Shape
from ..._core.ops import OPS
from ..._core.settings import settings
from ..._core.values import Value, View
from ..._ops.conversion import value_of, values_of
from ..._ops.products import matmul
from ..._ops.reducing import reduced
from .image_windows import Padding, Pair, Slide, padded, slides_over, windows

__all__ = ["avg_pool2d", "conv2d", "max_pool2d", "relu"]

# The most that a convolution copies its windows into at once. Every adapter binds this much.
_PIECE_BYTES = 1 << 27
# With one filter to a group and no more weights than this, a fused sum beats copying the windows.
_MAX_STENCIL = 27


def relu(x: Array, /) -> Array:
    """`maximum(x, 0)` in the dtype of `x`. NaN stays NaN."""
    return wrap(apply(OPS["maximum"], _real(x, "relu"), False))


def conv2d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    stride: Pair = 1,
    padding: Padding = 0,
    dilation: Pair = 1,
    groups: int = 1,
) -> Array:
    """Cross-correlates images with `weight`, of shape (filters, C / groups, height, width), and adds `bias`.

    The padding is zeros. "same" keeps the size of the images, and puts any odd row or column at the far end.
    """
    images, filters, *biases = values_of(x, weight) if bias is None else values_of(x, weight, bias)
    groups = operator.index(groups)
    if len(filters.shape) != 4:
        raise ValueError(f"weight should be (filters, C / groups, height, width), not of shape {filters.shape}")
    count, depth, height, width = filters.shape
    slides = slides_over(images.shape, (height, width), stride, padding, dilation)
    if groups < 1 or count % groups or depth * groups != images.shape[-3]:
        raise ValueError(
            f"weight of shape {filters.shape} in {groups} groups does not fit images of shape {images.shape}"
        )
    if biases and biases[0].shape != (count,):
        raise ValueError(f"bias should have shape {(count,)} for this weight, not {biases[0].shape}")

    places = [slide.places for slide in slides]
    grouped = (prod(images.shape[:-3]), groups, depth, height, width, *places)
    patches = memory.reshaped(windows(padded(images, slides, 0), slides), grouped)
    weights = memory.reshaped(filters, (groups, count // groups, depth * height * width))
    if count == groups and 0 < weights.shape[-1] <= _MAX_STENCIL:
        sums: Value = _stencil(patches, weights)
    else:
        sums = _products(patches, weights)
    if biases:
        sums = apply(OPS["add"], sums, memory.as_view(biases[0])[:, None, None])
    return wrap(sums if len(images.shape) == 4 else memory.as_view(sums)[0])


def max_pool2d(
    x: Array,
    kernel_size: Pair,
    stride: Pair | None = None,
    padding: Pair = 0,
    dilation: Pair = 1,
    ceil_mode: bool = False,
) -> Array:
    """The greatest element of each window; NaN if there is one. `stride` defaults to `kernel_size`."""
    images = _real(x, "max_pool2d")
    slides = _pool_slides(images.shape, kernel_size, stride, padding, dilation, ceil_mode)
    dtype = images.dtype
    least = -inf if dtype.kind == "f" else False if dtype.kind == "b" else np.iinfo(dtype).min
    return wrap(_pooled("max", images, slides, least))


def avg_pool2d(
    x: Array,
    kernel_size: Pair,
    stride: Pair | None = None,
    padding: Pair = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Array:
    """The mean of each window. `stride` defaults to `kernel_size`. Integers give the default float."""
    images = value_of(x)
    slides = _pool_slides(images.shape, kernel_size, stride, padding, 1, ceil_mode)
    if divisor_override is not None and not operator.index(divisor_override):
        raise ValueError("divisor_override cannot be 0")
    sums = _pooled("sum", as_dtype(images, dtypes.floating(images.dtype)), slides, 0)
    if divisor_override is not None:
        return wrap(apply(OPS["divide"], sums, operator.index(divisor_override)))
    down, across = (_counted(images, slide, axis, count_include_pad) for axis, slide in enumerate(slides))
    counts = (
        down * across if isinstance(down, int) and isinstance(across, int) else apply(OPS["multiply"], down, across)
    )
    return wrap(apply(OPS["divide"], sums, counts))


def _real(x: Array, operation: str) -> Value:
    value = value_of(x)
    if value.dtype.kind == "c":
        raise TypeError(f"{operation} is not supported for dtype {value.dtype}")
    return value


def _stencil(patches: View, weights: View) -> Value:
    """One term for each weight. They fuse, so each image is read once."""
    terms = (
        apply(OPS["multiply"], patches[:, :, channel, row, column], weights[:, :, index, None])
        for index, (channel, row, column) in enumerate(np.ndindex(patches.shape[2:5]))
    )
    return reduce(lambda total, term: apply(OPS["add"], total, term), terms)


def _products(patches: View, weights: View) -> View:
    """Each group's filters times a matrix whose columns are its windows, a bounded number of columns at a time."""
    batch, groups, *_, rows, columns = patches.shape
    _, each, depth = weights.shape
    result = memory.empty(patches.device, (batch, groups * each, rows, columns), patches.dtype)
    targets = memory.reshaped(result, (batch, groups, each, rows, columns)).moved(0, 2)
    sources = patches.moved(0, 4)
    budget = min(_PIECE_BYTES, (settings.memory_limit or 8 * _PIECE_BYTES) // 8)
    # Narrow integers are multiplied as 32-bit ones.
    column_bytes = groups * max(depth, each, 1) * max(patches.dtype.itemsize, 4)
    for piece in _pieces((batch, rows, columns), max(budget // column_bytes, 1)):
        target = targets[(..., *piece)]
        matrices = memory.reshaped(sources[(..., *piece)], (groups, depth, prod(target.shape[2:])))
        memory.assign(target, memory.reshaped(matmul(weights, matrices), target.shape))
        del matrices
    return result


def _pieces(shape: Shape, most: int) -> Iterator[tuple[slice, ...]]:
    """Blocks of at most `most` positions that cover `shape`."""
    steps = [max(most // prod(shape[axis + 1 :]), 1) for axis in range(len(shape))]
    return product(*([slice(at, at + step) for at in range(0, extent, step)] for extent, step in zip(shape, steps)))


def _pool_slides(
    shape: Shape, kernel_size: Pair, stride: Pair | None, padding: Pair, dilation: Pair, ceil_mode: bool
) -> list[Slide]:
    if isinstance(padding, str):
        raise TypeError(f"the padding of a pool should be one or two integers, not {padding!r}")
    slides = slides_over(shape, kernel_size, kernel_size if stride is None else stride, padding, dilation, ceil_mode)
    if any(slide.before > slide.size // 2 for slide in slides):
        raise ValueError(f"padding {padding} should be at most half of kernel_size {kernel_size}")
    return slides


def _pooled(reducer: Literal["max", "sum"], images: Value, slides: list[Slide], fill: Number) -> View:
    down, across = slides
    view = padded(images, slides, fill)
    # Windows that overlap much share the results of their rows.
    if down.size * across.size > 2 * (down.stride * across.size + down.size):
        view = reduced(reducer, windows(view, [Slide(1, 1, 1, 0, down.reach), across]), (-4, -3), keepdims=False)
        across = Slide(1, 1, 1, 0, across.places)
    return reduced(reducer, windows(view, [down, across]), (-4, -3), keepdims=False)


def _counted(images: Value, slide: Slide, axis: int, with_padding: bool) -> Value | int:
    """How many of each window's rows (axis 0) or columns (axis 1) count toward its mean."""
    extent = images.shape[axis - 2]
    low, high = (0, extent + 2 * slide.before) if with_padding else (slide.before, slide.before + extent)
    if not low and slide.reach <= high:
        return slide.size
    starts = ramp(images.device, (slide.places, 1)[: 2 - axis], (slide.stride, 0)[: 2 - axis])
    ends = apply(OPS["minimum"], apply(OPS["add"], starts, slide.size), high)
    return apply(OPS["subtract"], ends, apply(OPS["maximum"], starts, low))
