"""A shader with its interface, compiled at first launch."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from struct import Struct
from typing import TYPE_CHECKING, Any

from ..._core.counters import tally
from ..._core.errors import KernelCompileError
from ..._core.locking import lock
from ..._core.trace import Event, trace
from ..._core.values import View
from .bindings import Resource

if TYPE_CHECKING:
    from .runtime import Runtime

_log = logging.getLogger("greed_array")

# The most bytes that one workgroup is taken to move, when judging how busy a batch will keep the GPU.
_GROUP_TRAFFIC = 1 << 18


@dataclass(frozen=True)
class Shader:
    """Finished WGSL and how to call it."""

    label: str
    # The source, given which buffers are bound as writable.
    source: Callable[[tuple[bool, ...]], str]
    # Which buffers the shader writes to.
    writable: tuple[bool, ...]
    # Packs the fence's zero, the number of workgroups, and then the members of `Params`.
    packer: Struct
    uses_immediates: bool
    checked: bool


class Kernel:
    """Launches one shader."""

    def __init__(self, shader: Shader, runtime: Runtime) -> None:
        self.shader = shader
        self._runtime, self._pool, self._stream = runtime, runtime.pool, runtime.stream
        self._faults, self._pack = runtime.index_faults, shader.packer.pack
        self._writable, self._uses_immediates = shader.writable, shader.uses_immediates
        self._pipelines: dict[tuple[bool, ...], Resource] = {}
        self._refusal: str | None = None

    def launch(self, groups: int, views: Sequence[View], *members: Any) -> None:
        """Queues `groups` workgroups, which may be none or millions.

        The views' whole buffers are bound in the order that the shader declares them; offsets and strides are
        parameters. `members` are those of its `Params`, in order.
        """
        if groups > 0:
            self.launch_with(groups, views, [0, groups, *members])

    def launch_with(self, groups: int, views: Sequence[View], fields: list[Any]) -> None:
        """`launch`, for at least one workgroup, with all that the shader's `packer` takes."""
        parameters = self._pack(*fields)
        key: list[Any] = [self._writable]
        for view in views:
            key.append(view.storage.buffer)
        with lock:
            group, writable, nbytes = self._pool.bind(tuple(key))
            pipeline = self._pipelines.get(writable) or self._compile(writable)
            if self._faults.is_watching:
                self._faults.propagate(views, self._writable)
            if trace.events is None:
                traffic = nbytes if nbytes < groups * _GROUP_TRAFFIC else groups * _GROUP_TRAFFIC
                self._stream.dispatch(pipeline, group, parameters, self._uses_immediates, groups, traffic)
            else:
                self._stream.flush()
                self._stream.dispatch(pipeline, group, parameters, self._uses_immediates, groups, 0)
                event = Event("kernel", self.shader.label, time.perf_counter(), None, _bytes_of(views))
                self._runtime.flush_timed(event)

    def _compile(self, writable: tuple[bool, ...]) -> Resource:
        if self._refusal is not None:
            raise KernelCompileError(self._refusal)
        shader = self.shader
        start = time.perf_counter()
        try:
            pipeline = self.create(writable)
        except KernelCompileError as error:
            self._refusal = str(error) if shader.checked else f"the kernel '{shader.label}' does not compile: {error}"
            raise KernelCompileError(self._refusal) from None
        self.keep(writable, pipeline, start)
        return pipeline

    def compiles(self, writable: tuple[bool, ...]) -> bool:
        """Compiles ahead of a launch with these writable buffers, and says whether the driver has accepted it."""
        if self.lacks(writable):
            with suppress(KernelCompileError):
                self._compile(writable)
        return writable in self._pipelines

    def lacks(self, writable: tuple[bool, ...]) -> bool:
        """Whether a launch with these writable buffers would compile."""
        return writable not in self._pipelines and self._refusal is None

    def create(self, writable: tuple[bool, ...]) -> Resource:
        shader = self.shader
        immediate_bytes = shader.packer.size if shader.uses_immediates else 0
        source = shader.source(writable)
        return self._runtime.connection.create_pipeline(source, writable, immediate_bytes, shader.checked)

    def keep(self, writable: tuple[bool, ...], pipeline: Resource, start: float) -> None:
        """Takes a pipeline whose compile began at `start`."""
        self._pipelines[writable] = pipeline
        tally.pipelines_compiled += 1
        trace.record("compile", self.shader.label, start)
        _log.debug("compiled %s in %.0f ms", self.shader.label, 1e3 * (time.perf_counter() - start))


def _bytes_of(views: Sequence[View]) -> int:
    """The size of a kernel's operands and results. A broadcast counts as no more than its buffer."""
    return sum(min(view.size * view.dtype.itemsize, view.storage.buffer.nbytes) for view in set(views))
