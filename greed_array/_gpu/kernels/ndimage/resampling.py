"""Evaluates a spline at given coordinates, or at those of an affine map."""

from math import prod
from typing import Any

from ...._core import dtypes, layout
from ...._core.dtypes import DType, Number
from ...._core.resampling import FAR, MODES, PERIODIC, Affine, Sampling, period, spline_pieces
from ...._core.values import Value, View
from ...context import Context
from .tiling import READS_PER_DISPATCH, width_shift

_THREADS = 256


def _affine_parameters(affine: Affine, axes: tuple[int, ...]) -> tuple[dict[str, Any], list[float]]:
    terms = tuple(tuple(other for other, factor in enumerate(affine.matrix[axis]) if factor) for axis in axes)
    shifted = any(affine.shift)
    parameters = []
    for axis, others in zip(axes, terms):
        parameters.append(affine.offset[axis])
        for other in others:
            parameters += [affine.matrix[axis][other], affine.shift[other]][: 1 + shifted]
    return {"terms": terms, "shifted": shifted}, parameters


def resample(
    gpu: Context,
    source: Value,
    where: Value | Affine,
    sampling: Sampling,
    fill: Number,
    lost: Number,
    working: DType,
    precision: DType,
) -> View:
    source, out = gpu.contiguous(source), gpu.empty(sampling.shape, working)
    order, axes = sampling.order, sampling.axes
    buffers = [source, out]
    if isinstance(where, Affine):
        options, mapping = _affine_parameters(where, axes)
        mapping = [dtypes.coerce(each, precision).real for each in mapping]
        turns = any(others != (axis,) for axis, others in zip(axes, options["terms"]))
        shape = sampling.shape
    else:
        buffers.insert(1, gpu.contiguous(where))
        options, mapping, turns = {"terms": None}, [buffers[1].offset], False
        shape = (out.size // sampling.shape[-1], sampling.shape[-1])
    rows, width = prod(shape[:-1]), shape[-1]
    # Where the image turns, a square tile touches the fewest lines of the cache.
    shift = width_shift(rows, width, _THREADS, 16 if turns else 32)
    across = -(-width >> shift)
    groups = across * -(-rows // (_THREADS >> shift))

    options |= {"S": source.dtype, "T": working, "C": precision, "rank": len(source.shape), "result_rank": len(shape)}
    options |= {"order": order, "pieces": spline_pieces(order), "axes": axes, "margin": sampling.margin}
    options |= {"modes": tuple(MODES), "far": FAR, "blends_constant": sampling.mode == "grid-constant"}
    options |= {"periodic": sampling.mode in PERIODIC, "emulated": gpu.emulates(working)}
    kernel = gpu.kernel("ndimage/resample", **options)
    parameters = [source.offset, fill, lost, rows, across, shift, *shape, *layout.contiguous_strides(source.shape)]
    for extent in (source.shape[axis] for axis in axes):
        parameters += extent, period(sampling.mode, extent), extent - 1
    parameters += *mapping, list(MODES).index(sampling.mode)
    step = max(READS_PER_DISPATCH // (_THREADS * (order + 1) ** len(axes)), 1)
    for first in range(0, groups, step):
        kernel.launch(min(step, groups - first), buffers, first, *parameters)
    return out
