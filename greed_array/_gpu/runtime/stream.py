"""Batches dispatches into submits, and waits for them."""

import time
from collections.abc import Callable, Sequence

from ..._core.counters import tally
from ..._core.deferred import lock
from .native import PARAMETER_BUFFER_BYTES, Connection, Copy, Dispatch, Handle

_MAX_GRID_WIDTH = 65535
_PARAMETER_ALIGNMENT = 256
# A submit costs as much as a few dispatches, so a batch goes when it is long or would keep the GPU busy for as long.
_BATCH_DISPATCHES = 48
_BATCH_BYTES = 1 << 26
# A program that never reads waits for the device after this many submits.
_MAX_SUBMITS_IN_FLIGHT = 96


class Stream:
    """The commands recorded for one device. Recording needs `lock`."""

    def __init__(self, connection: Connection, spin_seconds: float) -> None:
        self._connection = connection
        self._spin_seconds = spin_seconds
        self._recorded: list[Dispatch] = []
        self._parameters = bytearray()
        self._traffic = 0
        self._in_flight = 0
        # Counts the submits. A buffer that was freed during the current one may still be used by its commands.
        self.batch = 0

    def dispatch(
        self, pipeline: Handle, group: Handle, parameters: bytes, immediate: bool, groups: int, traffic: int
    ) -> None:
        """Records `groups` workgroups that move about `traffic` bytes."""
        offset = None
        if not immediate:
            if len(self._parameters) + _PARAMETER_ALIGNMENT > PARAMETER_BUFFER_BYTES:
                self.flush()
            offset = len(self._parameters)
            self._parameters += parameters + bytes(-len(parameters) % _PARAMETER_ALIGNMENT)
        height = -(-groups // _MAX_GRID_WIDTH)
        self._recorded.append((pipeline, group, parameters, offset, -(-groups // height), height))
        tally.dispatches += 1
        self._traffic += traffic
        if self._traffic >= _BATCH_BYTES or len(self._recorded) >= _BATCH_DISPATCHES:
            self.flush()

    def write(self, buffer: Handle, data: object, last_batch: int) -> None:
        """Fills a buffer whose previous owner let go of it during `last_batch`."""
        # A write overtakes commands that are recorded but not submitted.
        if last_batch == self.batch and self._recorded:
            self.flush()
        self._connection.write(buffer, 0, data)
        # Each write holds staging memory until the next submit.
        self._traffic += _BATCH_BYTES // 64
        if self._traffic >= _BATCH_BYTES:
            self.flush()

    def flush(self, copies: Sequence[Copy] = ()) -> None:
        """Submits what is recorded, followed by `copies`."""
        with lock:
            if not (self._recorded or copies or self._traffic):
                return
            if self._in_flight >= _MAX_SUBMITS_IN_FLIGHT:
                self.drain()
            connection = self._connection
            commands = connection.encode(self._recorded, copies)
            if self._parameters:
                connection.write(connection.parameter_buffer, 0, self._parameters)
            connection.submit(commands, self._recorded)
            self._parameters = bytearray()
            self._traffic = 0
            self._in_flight += 1
            self.batch += 1
            tally.submits += 1

    def drain(self) -> None:
        """Waits until everything submitted has run."""
        self.wait_until(lambda: False)

    def wait_until(self, is_done: Callable[[], bool]) -> None:
        """Polls until `is_done`, or the queue is idle. A blocking poll could not be interrupted."""
        poll = self._connection.poll
        start = time.perf_counter()
        while not poll():
            if is_done():
                return
            waited = time.perf_counter() - start
            if waited > self._spin_seconds:
                time.sleep(min(waited / 64, 0.002))
        self._in_flight = 0
