"""What the host's primitives share."""

from collections.abc import Callable
from contextvars import Context
from functools import wraps
from time import perf_counter
from typing import Any, ParamSpec, TypeVar

import numpy as np

from .._core import dtypes
from .._core.counters import tally
from .._core.trace import trace
from .._core.values import HostArray, Scalar, Value, View, host_view

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# The GPU cannot warn of overflow, so the host does not either. Entering a copy of this context takes a twentieth
# of the time of `np.errstate`.
QUIET = Context()
QUIET.run(np.seterr, all="ignore")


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
    if isinstance(value, Scalar):
        return np.array(value.number, value.dtype)
    assert isinstance(value, View)
    return value.numpy()


def result_like(operand: Value, array: Any) -> View:
    """A NumPy result that nothing else refers to, as a view on `operand`'s device."""
    array = np.asarray(array, order="C")
    return host_view(operand.device, array, dtypes.canonical(array.dtype))
