"""A shader with its interface, compiled at first launch."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from struct import Struct
from typing import Any

from ..._core.counters import tally
from ..._core.deferred import lock
from ..._core.values import View
from .native import Connection, Handle
from .pool import Pool
from .stream import Stream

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
    parameter_names: tuple[str, ...]
    # Packs the fence's zero, the number of workgroups, and then the named parameters.
    packer: Struct
    uses_immediates: bool
    checked: bool


class Kernel:
    """Launches one shader."""

    def __init__(self, shader: Shader, connection: Connection, pool: Pool, stream: Stream) -> None:
        self.shader = shader
        self._connection = connection
        self._pool = pool
        self._stream = stream
        self._pipelines: dict[tuple[bool, ...], Handle] = {}

    def launch(self, groups: int, views: Sequence[View], /, *leading: Any, **named: Any) -> None:
        """Queues `groups` workgroups, which may be none or millions.

        The views' whole buffers are bound in the order that the shader declares them; offsets and strides are
        parameters. Parameters are given by position, by name, or the first by position and the rest by name.
        """
        if groups <= 0:
            return
        shader = self.shader
        if named:
            leading += tuple([named[name] for name in shader.parameter_names[len(leading) :]])
        parameters = shader.packer.pack(0, groups, *leading)
        with lock:
            group, writable, nbytes = self._pool.bind(shader.writable, [view.storage.buffer for view in views])
            pipeline = self._pipelines.get(writable) or self._compile(writable)
            traffic = min(nbytes, groups * _GROUP_TRAFFIC)
            self._stream.dispatch(pipeline, group, parameters, shader.uses_immediates, groups, traffic)

    def _compile(self, writable: tuple[bool, ...]) -> Handle:
        shader = self.shader
        start = time.perf_counter()
        immediate_bytes = shader.packer.size if shader.uses_immediates else 0
        pipeline = self._connection.create_pipeline(shader.source(writable), writable, immediate_bytes, shader.checked)
        self._pipelines[writable] = pipeline
        tally.pipelines_compiled += 1
        _log.debug("compiled %s in %.0f ms", shader.label, 1e3 * (time.perf_counter() - start))
        return pipeline
