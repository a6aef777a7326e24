"""The range of an array, for a host that is waiting to lay out bins: one dispatch, whose partial results it joins."""

from math import prod
from typing import Any

from ..._core.layout import Shape
from ..._core.values import Value
from ..codegen.expression import Form, result_dtype
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel

_TILE = 8 * 256
# Enough workgroups to fill a large GPU, and the tiles that bound a thread's loop.
_WANTED_GROUPS, _MAX_SPAN = 1024, 512


def extremes(gpu: Context, value: Value) -> tuple[Any, Any]:
    fused = gpu.expression(value, value.size, 1)
    kernel, groups, parameters = gpu.plan(_plan, fused.form, value.shape)
    out = gpu.empty((2 * groups,), value.dtype)
    gpu.runtime.stream.hold_next()
    kernel.launch(groups, [*fused.buffers, out], *parameters, *fused.offsets, *fused.numbers)
    found = gpu.download(out)
    # These are quicker than `min` and `max`, and find NaN too.
    return found.item(found.argmin()), found.item(found.argmax())


def _plan(gpu: Context, form: Form, shape: Shape) -> tuple[Kernel, int, tuple[int, ...]]:
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)), 4)
    tiles = -(-prod(shape) // _TILE)
    span = min(-(-tiles // _WANTED_GROUPS), _MAX_SPAN)
    kernel = gpu.kernel("bins/extremes", T=result_dtype(form.steps), operand=fused)
    return kernel, -(-tiles // span), (prod(shape), span, *parameters)
