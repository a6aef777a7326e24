"""Makes a primitive of a planner: it runs under the lock, in pieces if it must, and on the host if a driver refuses."""

import logging
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from .._core import dtypes
from .._core.errors import KernelCompileError, PastOneBufferError
from .._core.executor import Executor
from .._core.host_stand_in import fetched
from .._core.locking import lock
from .._core.settings import settings
from .._core.values import HostArray, Node, Storage, View
from .context import Context

_log = logging.getLogger("greed_array")

# These take a view of a deferred value as it is. For any other planner it is computed first.
_FUSING = frozenset({"assign", "reduce_into", "scan", "compress"})

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def or_on_host(
    planner: Callable[Concatenate[Context, Arguments], Result], twin: Callable[..., Any] | None = None
) -> Callable[Concatenate[Context, Arguments], Result]:
    """`planner`, with its NumPy `twin` to fall back on: by default, the host executor's method of the same name."""
    name = planner.__name__
    fuses = name in _FUSING
    writes = planner.__annotations__.get("return", "") in (None, "None")

    @wraps(planner)
    def primitive(gpu: Context, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Any:
        try:
            # A write by another thread, between planning and launch, would reach the operands of a deferred value.
            with lock:
                if not fuses and ((views := _views_in(arguments)) or gpu.scheduler.is_behind):
                    gpu.scheduler.compute(views)
                try:
                    if not writes or arguments[0].storage.pieces is None:  # type: ignore[attr-defined]
                        return planner(gpu, *arguments, **named)
                except PastOneBufferError:
                    pass
                return gpu.in_pieces(planner, *arguments, **named)
        except KernelCompileError as error:
            if settings.placement != "auto" or not all(map(_has_host_form, arguments)):
                raise
            _log.info("%s runs on the host: %s", name, error)
            message = f"{gpu.runtime.adapter} refused a kernel, so {name} runs on the host: {error}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
        on_host = twin or getattr(gpu.device._host, name)
        if writes:
            return _write(gpu, on_host, name == "assign", *arguments, **named)
        return on_host(*fetched(arguments), **named)

    return primitive


def paired(
    planner: Callable[Concatenate[Context, Arguments], Result], twin: Callable[Arguments, Result]
) -> Callable[Concatenate[Executor, Arguments], Result]:
    """A primitive that one extension alone needs. It takes the executor that placement chose, then its arguments.

    A planner that returns None writes to its first argument.
    """
    on_gpu = or_on_host(planner, twin)

    def primitive(executor: Executor, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        if isinstance(executor, Context):
            return on_gpu(executor, *arguments, **named)
        return twin(*arguments, **named)

    return primitive


def _views_in(arguments: Sequence[Any]) -> list[View]:
    """Those of a primitive's operands that are views of deferred values."""
    views = []
    for each in arguments:
        if type(each) is View:
            if each.storage.pending is not None:
                views.append(each)
        elif type(each) is list:
            views += _views_in(each)
    return views


def _has_host_form(argument: Any) -> bool:
    pending, seen = [argument], set()
    for each in pending:
        if type(each) is Node and each.stored is None and each not in seen:
            if not each.signature.op.small_on_host:
                return False
            seen.add(each)
            pending += each.args
        elif type(each) is View and each.storage.pieces is not None:
            return False
    return True


def _write(gpu: Context, twin: Callable[..., Any], without_kernels: bool, *arguments: Any, **named: Any) -> None:
    """Changes a host copy of the target's whole storage, and sends that back."""
    target, *operands = arguments
    with lock:
        shadows: dict[object, Any] = {}
        # A download may need a kernel that stores, so `assign` itself must manage with raw bytes.
        operands = [_computed(gpu, each, shadows) for each in operands] if without_kernels else fetched(operands)
        shadow = _computed(gpu, target, shadows)
        twin(shadow, *operands, **named)
        gpu.runtime.overwrite(target.storage, shadow.storage.host)


def _computed(gpu: Context, operand: Any, shadows: dict[object, Any]) -> Any:
    """An expression's value on the host, got without any kernel."""
    if type(operand) is Node:
        if operand.stored is not None:
            return _computed(gpu, operand.stored, shadows)
        if operand not in shadows:
            args = [_computed(gpu, arg, shadows) for arg in operand.args]
            shadows[operand] = gpu.device._host.map(gpu.device, operand.signature, args, operand.shape)
        return shadows[operand]
    if type(operand) is not View or operand.storage.host is not None:
        return operand
    storage = operand.storage
    if storage.pending is not None:
        shadows[storage] = _computed(gpu, storage.pending, shadows).storage
    if storage not in shadows:
        data: HostArray = np.empty(storage.buffer.nbytes, dtypes.uint8)
        gpu.runtime.finish_download(gpu.runtime.start_download(storage, 0, data))
        shadows[storage] = Storage(data)
    return View(gpu.device, shadows[storage], operand.dtype, operand.shape, operand.strides, operand.offset)
