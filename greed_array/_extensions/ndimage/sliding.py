"""The primitives that slide a window over a value. They choose the executor; their callers validate."""

from math import prod

import numpy as np

from ..._core import dtypes, elementwise, memory, placement
from ..._core.dtypes import DType, Number
from ..._core.layout import Shape
from ..._core.values import HostArray, Value
from ..._core.windows import Boundary, Combiner, Window
from ..._gpu.kernels.ndimage import windows as kernels
from ..._gpu.primitive import paired
from ..._host.ndimage import windows as twins

_combine = paired(kernels.combine_windows, twins.combine_windows)
_rank = paired(kernels.rank_in_windows, twins.rank_in_windows)
# NumPy's work to select among a window, for each of its elements.
_SELECTION_WORK = 30


def combined(
    source: Value,
    window: Window,
    combiner: Combiner,
    weights: Value | HostArray | None,
    fill: Number,
    working: DType,
    dtype: DType,
    divisor: int = 1,
) -> Value:
    """Each window combined in `working`, divided by `divisor`, and cast to `dtype`.

    There is a weight for each term, or none. The source is empty only if the result is.
    """
    if 0 in window.shape or not window.count:
        return elementwise.full(source.device, window.shape, 0, dtype)
    if not source.shape:
        source, window = memory.reshaped(source, (1,)), Window((1,), (1,), (0,), window.boundary, window.taps)
        return memory.reshaped(combined(source, window, combiner, weights, fill, working, dtype, divisor), ())
    operands = [source]
    if isinstance(weights, np.ndarray):
        with np.errstate(over="ignore"):
            weights = weights.astype(working)
    elif weights is not None:
        operands.append(weights)
    executor = placement.executor_for(2 * prod(window.shape) * window.count, *operands)
    return _combine(executor, source, window, combiner, weights, dtypes.coerce(fill, working), divisor, working, dtype)


def ranked(source: Value, window: Window, rank: int, fill: Number) -> Value:
    """The element of each window that sorting would put at `rank`. NaN sorts last."""
    if 0 in window.shape:
        return elementwise.full(source.device, window.shape, 0, source.dtype)
    executor = placement.executor_for(_SELECTION_WORK * prod(window.shape) * window.count, source)
    return _rank(executor, source, window, rank, dtypes.coerce(fill, source.dtype))


def correlated(
    source: Value, weights: Value, shape: Shape, start: tuple[int, ...], boundary: Boundary, fill: Number = 0
) -> Value:
    """`result[i] = sum(weights[k] * source[i + start + k] for k)`, for each position `i` in `shape`.

    The operands have one rank and one dtype, which may be any, and neither is empty. Nothing is conjugated.
    """
    window = Window(shape, weights.shape, start, boundary)
    return combined(source, window, "sum", weights, fill, source.dtype, source.dtype)
