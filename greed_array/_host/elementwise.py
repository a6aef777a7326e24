"""Elementwise operations and assignment in NumPy."""

from collections.abc import Callable, Sequence
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np

from .._core import ops
from .._core.counters import tally
from .._core.device import Device
from .._core.layout import Shape, contiguous_strides
from .._core.ops import Signature
from .._core.trace import trace
from .._core.values import HostArray, Operand, Ramp, Scalar, Storage, Value, View
from . import special_cases
from .support import QUIET, array_of


def run(device: Device, signature: Signature, args: Sequence[Operand], shape: Shape) -> View:
    """The `map` primitive. Small arrays spend most of their time here, so it counts and silences for itself."""
    tally.host_ops += 1
    start = trace.events is not None and perf_counter()
    arrays = []
    for arg, dtype in zip(args, signature.inputs):
        if type(arg) is View:
            array = arg.numpy()
            arrays.append(array if arg.dtype is dtype else QUIET.copy().run(array.astype, dtype))
        elif type(arg) is Scalar:
            arrays.append(np.array(arg.number, dtype))
        else:
            assert isinstance(arg, Ramp)
            arrays.append(_ramp(arg))
    result = QUIET.copy().run(_function(signature), *arrays)
    if type(result) is not np.ndarray or result.shape != shape or not result.flags.c_contiguous:
        filled = np.empty(shape, signature.output)
        filled[...] = result
        result = filled
    if start:
        trace.record("host", signature.op.name, start, result.nbytes)
    return View(device, Storage(result), signature.output, shape, contiguous_strides(shape), 0, result)


@cache
def _function(signature: Signature) -> Callable[..., Any]:
    """A function that returns a new array of the signature's output dtype."""
    op, output = signature.op, signature.output
    if op is ops.CONVERT:
        drops_imaginary = signature.inputs[0].kind == "c" and output.kind not in "cb"
        return lambda x: (x.real if drops_imaginary else x).astype(output, order="C")
    return op.host or special_cases.replacement(op.name, signature.inputs[-1].kind) or getattr(np, op.name)


def _ramp(ramp: Ramp) -> HostArray:
    total = np.zeros((), ramp.dtype)
    for extent, stride in zip(ramp.shape, ramp.strides):
        total = total[..., None] + np.arange(extent if stride else 1, dtype=ramp.dtype) * stride
    return total


def assign(target: View, value: Value | Scalar) -> None:
    source = array_of(value)
    # NumPy's own overlap check misses 1-D operands whose strides differ.
    overlapping = isinstance(value, View) and value.storage is target.storage
    target.numpy()[...] = source.copy() if overlapping else source
