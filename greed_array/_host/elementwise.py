"""Elementwise operations and assignment in NumPy."""

from collections.abc import Callable, Sequence
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np

from .._core import ops
from .._core.counters import tally
from .._core.device import Device
from .._core.dtypes import DType, Number, coerce
from .._core.layout import Shape
from .._core.quiet import QUIET
from .._core.signature import Signature
from .._core.trace import trace
from .._core.values import HostArray, LongRamp, Ramp, Scalar, Storage, Value, View, host_view, row_major
from . import special_cases
from .support import array_of

_array, _ndarray = np.array, np.ndarray


def run(device: Device, signature: Signature, args: Sequence[Any], shape: Shape) -> View:
    """The `map` primitive. Small arrays spend most of their time here, so it counts and silences for itself."""
    tally.host_ops += 1
    start = trace.events is not None and perf_counter()
    arrays: list[HostArray] = []
    inputs = signature.inputs
    for arg in args:
        kind, dtype = type(arg), inputs[len(arrays)]
        if kind is View:
            view = arg
            array = view.numpy() if view._array is None else view._array
            arrays.append(array if view.dtype is dtype else QUIET.copy().run(array.astype, dtype))
        elif kind is Ramp or kind is LongRamp:
            arrays.append(_ramp(arg))
        else:
            arrays.append(_array(arg.number if kind is Scalar else coerce(arg, dtype), dtype))
    function = signature.on_host
    if function is None:
        function = signature.on_host = _function(signature)
    result = QUIET.copy().run(function, *arrays)
    if type(result) is not _ndarray:
        result = _array(result, signature.output)
    if result.shape != shape or (shape and not result.flags.c_contiguous):
        filled = np.empty(shape, signature.output)
        filled[...] = result
        result = filled
    if start:
        trace.record("host", signature.op.name, start, result.nbytes)
    return View(device, Storage(result), signature.output, shape, row_major(shape), 0, result)


def element(view: View) -> View:
    tally.host_ops += 1
    result = _cell(view).copy()
    return View(view.device, Storage(result), view.dtype, (), (), 0, result)


def _cell(view: View) -> HostArray:
    """`view.numpy()` for a 0-d view. Loops over single elements are common in programs written for NumPy."""
    host = view.storage.host
    return view.numpy() if host is None or host.dtype is not view.dtype else host.ravel()[view.offset, ...]


def progression(
    device: Device, count: int, start: Number, step: Number, wide: DType, dtype: DType, last: Number | None
) -> View:
    terms = np.arange(count).astype(wide, copy=False)
    if (start, step) != (0, 1):
        terms = terms * np.array(step, wide) + np.array(start, wide)
    if last is not None:
        terms[-1:] = last
    if wide.kind == "f" and dtype.kind in "iu":
        terms = np.floor(terms)
    return host_view(device, terms if wide is dtype else _function(ops.conversion(wide, dtype))(terms), dtype)


@cache
def _function(signature: Signature) -> Callable[..., Any]:
    """A function that returns a new array of the signature's output dtype."""
    op, output = signature.op, signature.output
    if op is ops.CONVERT:
        drops_imaginary = signature.inputs[0].kind == "c" and output.kind not in "cb"
        if signature.inputs[0].kind in "fc" and output.kind in "iu":
            return lambda x: special_cases.truncated(x.real, output)
        return lambda x: (x.real if drops_imaginary else x).astype(output, order="C")
    return op.host or special_cases.replacement(op.name, signature.inputs[-1].kind) or getattr(np, op.name)


def _ramp(ramp: Ramp) -> HostArray:
    total = np.full((), ramp.offset, ramp.dtype)
    for extent, stride in zip(ramp.shape, ramp.strides):
        total = total[..., None] + np.arange(extent if stride else 1, dtype=ramp.dtype) * stride
    return total


def assign(target: View, value: Value | Scalar) -> None:
    """The primitive. It casts nothing, and so has no warnings to silence."""
    tally.host_ops += 1
    start = trace.events is not None and perf_counter()
    source = value.number if isinstance(value, Scalar) else array_of(value)
    # NumPy's own overlap check misses 1-D operands whose strides differ.
    overlapping = isinstance(value, View) and value.overlaps(target)
    (target.numpy() if target.shape else _cell(target))[...] = np.copy(source) if overlapping else source
    if start:
        trace.record("host", "assign", start)
