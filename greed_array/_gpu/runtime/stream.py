"""Batches dispatches into submits, and waits for them."""

import time
from collections.abc import Callable, Sequence

from ..._core.counters import tally
from ..._core.locking import lock
from .adapters import Adapter
from .bindings import Handle
from .clock import ClockHold
from .encode_ahead import EncodeAhead
from .native import PARAMETER_BUFFER_BYTES, Connection, Copy, Dispatch, Timing

_MAX_GRID_WIDTH = 65535
_PARAMETER_ALIGNMENT = 256
# A submit costs as much as a few dispatches, so a batch goes when it is long or would keep the GPU busy for as long.
_BATCH_DISPATCHES = 48
_BATCH_BYTES = 1 << 26
# The first batch after a wait goes soon, to start the GPU. While that has work, each may be twice as large as the last.
_MAX_DOUBLINGS = 4
# A program that never reads waits for the device after this many submits.
_MAX_SUBMITS_IN_FLIGHT = 96
# Seconds. Sleeping adds latency to a short wait, but a laptop's CPU and GPU share one budget of power.
_LONG_SPIN, _SHORT_SPIN = 0.02, 0.002


class Stream:
    """The commands recorded for one device. Recording needs `lock`."""

    def __init__(self, connection: Connection, adapter: Adapter, clock: ClockHold) -> None:
        self._connection = connection
        self._clock = clock
        # A software adapter needs the core that spinning takes. And Mesa's submit blocks, deaf to Ctrl-C, until the
        # one before it has run.
        self._spin_seconds = 0 if not adapter.is_hardware else _SHORT_SPIN if adapter.shares_host_memory else _LONG_SPIN
        self._max_in_flight = _MAX_SUBMITS_IN_FLIGHT if adapter.is_hardware else 1
        self._recorded: list[Dispatch] = []
        self._parameters = bytearray()
        self._traffic = 0
        # Counts the submits. A buffer that was freed during the current one may still be used by its commands.
        self.batch = 0
        # The submits that are known to have run.
        self._finished = 0
        self._holds_next = False
        self.encode_ahead = EncodeAhead(connection)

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
        # A named tuple's own constructor takes three times as long.
        self._recorded.append(
            tuple.__new__(Dispatch, (pipeline, group, parameters, offset, -(-groups // height), height))
        )
        tally.dispatches += 1
        self._traffic += traffic
        if self._holds_next:
            self._holds_next = False
        elif len(self._recorded) >= _BATCH_DISPATCHES or (
            self._traffic >= _BATCH_BYTES << min(self.batch - self._finished, _MAX_DOUBLINGS)
        ):
            self.flush()

    def hold_next(self) -> None:
        """Keeps the next dispatch in one batch with the one after it, which is to follow at once."""
        self._holds_next = True

    def write(self, buffer: Handle, data: object, last_batch: int) -> None:
        """Fills a buffer that no command has used since `last_batch`."""
        # A write overtakes commands that are recorded but not submitted.
        if last_batch == self.batch and self._recorded:
            self.flush()
        self._connection.write(buffer, data)
        # Each write holds staging memory until the next submit.
        self._traffic += _BATCH_BYTES // 64
        if self._traffic >= _BATCH_BYTES:
            self.flush()

    def flush(self, copies: Sequence[Copy] = (), timing: Timing | None = None) -> None:
        """Submits what is recorded, followed by `copies`."""
        with lock:
            if not (self._recorded or copies or self._traffic):
                return
            if self.batch - self._finished >= self._max_in_flight:
                self.wait()
            connection = self._connection
            if self._finished == self.batch and self._traffic >= _BATCH_BYTES and not copies and timing is None:
                commands = self.encode_ahead.open_round(tuple(self._recorded))
            else:
                commands = connection.encode(self._recorded, copies, timing)
            if self._parameters:
                connection.write(connection.parameter_buffer, self._parameters)
            connection.submit(commands, self._recorded)
            del self._parameters[:]
            self._traffic = 0
            self.batch += 1
            tally.submits += 1
            if time.monotonic() > self._clock.due:
                self._clock.renew()

    def wait(self, is_done: Callable[[], bool] = bool) -> None:
        """Polls until all that has been submitted has run, or `is_done`. A blocking poll could not be interrupted."""
        if self.encode_ahead.is_due:
            with lock:
                self.encode_ahead.prepare()
        poll, batch = self._connection.poll, self.batch
        start = time.perf_counter()
        # Another thread may keep the queue busy, but it too has to wait for it now and then.
        while not poll() and self._finished < batch:
            if is_done():
                return
            waited = time.perf_counter() - start
            if waited > self._spin_seconds:
                time.sleep(min(waited / 64, 0.002))
        self._finished = max(self._finished, batch)
