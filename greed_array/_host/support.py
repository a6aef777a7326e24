"""What the host's primitives share."""

from collections.abc import Callable
from functools import wraps
from time import perf_counter
from typing import Any, ParamSpec, TypeVar

import numpy as np

from .._core.counters import tally
from .._core.dtypes import CANONICAL
from .._core.quiet import QUIET
from .._core.trace import trace
from .._core.values import HostArray, Scalar, Storage, Value, View, row_major

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def primitive(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Counts each call, and silences NumPy's floating-point warnings during it."""

    @wraps(function)
    def counted(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        tally.host_ops += 1
        start = trace.events is not None and perf_counter()
        result = QUIET.copy().run(function, *args, **kwargs)
        if start:
            trace.record("host", function.__name__, start)
        return result

    return counted


def array_of(value: Value | Scalar) -> HostArray:
    """The elements of a host operand, shared with it."""
    if type(value) is View:
        return value.numpy() if value._array is None else value._array
    assert isinstance(value, Scalar)
    return np.array(value.number, value.dtype)


def result_like(operand: Value, array: Any) -> View:
    """A NumPy result that nothing else refers to, as a view on `operand`'s device."""
    array = np.asarray(array, order="C")
    shape = array.shape
    return View(operand.device, Storage(array), CANONICAL[array.dtype], shape, row_major(shape), 0, array)


def positions_like(operand: Value, array: HostArray) -> View:
    return result_like(operand, np.asarray(array, np.int64))
