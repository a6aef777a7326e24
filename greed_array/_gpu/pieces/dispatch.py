"""Which primitives can be split, and what becomes of the others."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..._core.errors import PastOneBufferError
from ..._core.values import Node, Value, View
from ..context import Context
from . import algebra, elementwise, indexing, ordering, reductions
from .batches import over_batch
from .boxes import whole_box
from .operands import part, undivided

# By the planner's name. Each takes the planner's arguments.
_SPLITTERS: dict[str, Callable[..., Any]] = {
    splitter.__name__: splitter
    for splitter in (
        elementwise.assign,
        *(reductions.scan, reductions.reduce_ranges),
        *(algebra.matmul, algebra.qr, algebra.svd),
        *(indexing.compress, indexing.nonzero, indexing.gather, indexing.scatter, indexing.combine, indexing.count),
        *(ordering.sort, ordering.argsort, ordering.select, ordering.partition, ordering.search, ordering.unique),
        *(indexing.expand, indexing.extremes, indexing.sums, ordering.contains),
    )
}
_TRANSFORMS = frozenset({"fft", "rfft", "irfft"})
_SQUARE_FACTORISATIONS = frozenset({"cholesky", "solve", "determinant", "eigh"})


def in_pieces(gpu: Context, planner: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    name = planner.__name__
    try:
        if name in _SPLITTERS:
            return _SPLITTERS[name](gpu, *arguments, **named)
        if name in _TRANSFORMS | _SQUARE_FACTORISATIONS:
            return _batched(gpu, planner, *arguments, **named)
        return _whole(gpu, planner, *arguments, **named)
    except PastOneBufferError as error:
        raise MemoryError(f"{name} cannot be split any further: {error}; work on smaller parts") from None


def _batched(gpu: Context, planner: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    operands: list[Value] = [each for each in arguments if isinstance(each, View | Node)]
    options = arguments[len(operands) :]
    axes = options[:1] if planner.__name__ in _TRANSFORMS else algebra.matrix_axes(operands[0])
    return over_batch(gpu, lambda *some: undivided(gpu, planner, *some, *options, **named), operands, axes)


def _whole(gpu: Context, planner: Callable[..., Any], /, first: Any, *others: Any, **named: Any) -> Any:
    """Any planner can take operands that fit one buffer, wherever they lie. One that writes does so to `first`."""
    run = partial(undivided, gpu, planner)
    if not isinstance(first, View) or part(first, whole_box(first.shape)).storage.pieces is None:
        return run(first, *others, **named)
    copy = gpu.copy(first)
    result = run(copy, *others, **named)
    if result is None:
        gpu.assign(first, copy)
    return result
