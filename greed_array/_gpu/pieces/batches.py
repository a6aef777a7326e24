"""Primitives that treat each line or matrix of a batch by itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod
from typing import Any, TypeVar

from ..._core.errors import PastOneBufferError
from ..._core.values import Value, View
from ..context import Context
from .boxes import Box, boxes, collapsed, halves, shape_of, whole_box
from .operands import part, prepared

Result = TypeVar("Result")


def fitting(run: Callable[[Box], Result], wanted: Iterable[Box]) -> Iterator[tuple[Box, Result]]:
    """What `run` makes of each box, or of its halves if that needs an array past one buffer."""
    for box in wanted:
        shape = shape_of(box)
        try:
            result = run(box)
        except PastOneBufferError:
            if prod(shape) == 1:
                raise
        else:
            yield box, result
            del result
            continue
        yield from fitting(run, halves(box, shape.index(max(shape)), max(shape) // 2))


def over_batch(gpu: Context, run: Callable[..., Any], operands: Sequence[Value], axes: Sequence[int]) -> Any:
    """`run` on some of the items at a time. An item spans `axes`; on the others, operands and results are alike.

    `run` gives a view, or a tuple of views and None.
    """
    operands = [prepared(gpu, each) for each in operands]
    batch = shape_of(collapsed(whole_box(operands[0].shape), axes))
    if prod(batch) <= 1:
        return run(*operands)

    def spanning(box: Box, value: Value) -> Box:
        return tuple([slice(0, extent) if axis in axes else box[axis] for axis, extent in enumerate(value.shape)])

    def run_on(box: Box) -> Any:
        return run(*[part(each, spanning(box, each)) for each in operands])

    def room_for(like: View) -> View:
        shape = tuple([extent if axis in axes else batch[axis] for axis, extent in enumerate(like.shape)])
        return gpu.empty(shape, like.dtype, divisible=True)

    item_bytes = max([each.size * each.dtype.itemsize // prod(batch) for each in operands])
    outs: list[View | None] = []
    for box, found in fitting(run_on, boxes(batch, most=gpu.piece_bytes // max(item_bytes, 1))):
        results = found if isinstance(found, tuple) else (found,)
        outs = outs or [each and room_for(each) for each in results]
        for out, result in zip(outs, results):
            if out is not None:
                gpu.assign(out[spanning(box, out)], result)
    return tuple(outs) if isinstance(found, tuple) else outs[0]
