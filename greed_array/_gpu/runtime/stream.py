"""Batches dispatches into submits, and waits for them."""

import os
import time
from collections.abc import Callable, Sequence

from ..._core.counters import tally
from ..._core.locking import lock
from .adapters import Adapter
from .bindings import Handle, Resource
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
# The courier's time is free, so it gets a few operations at a time if the GPU would otherwise wait for them: if each
# dispatch moves less than this. Each submit leaves a gap of microseconds on the GPU.
_POSTED_OPERATIONS, _QUICK_DISPATCH_BYTES = 3, 1 << 26
_MOST_POSTED = 256
# Encoding more than this ahead would outlast a short wait.
_MOST_ENCODED_AHEAD = 8
# A program that never reads waits for the device after this many submits.
_MAX_SUBMITS_IN_FLIGHT = 96
# Seconds. Sleeping adds latency to a short wait, but a laptop's CPU and GPU share one budget of power.
_LONG_SPIN, _SHORT_SPIN = 0.02, 0.002


def wants_courier(adapter: Adapter) -> bool:
    """It polls for work, so it needs a core to spare, and power that the GPU does not share."""
    return not adapter.shares_host_memory and adapter.backend != "OpenGL" and (os.cpu_count() or 1) >= 4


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
        # The batches that are known to have reached the queue, and to have run.
        self._submitted = self._finished = 0
        self._courier = connection.hire_courier() if wants_courier(adapter) else None
        self._holds_next = False
        # The operations that are recorded, and the dispatches yet to come before the last of the present one.
        self._operations = self._steps_left = 0
        self.encode_ahead = EncodeAhead(connection)

    def dispatch(
        self, pipeline: Resource, group: Resource, parameters: bytes, immediate: bool, groups: int, traffic: int
    ) -> None:
        """Records `groups` workgroups that move about `traffic` bytes."""
        offset = None
        if not immediate:
            if len(self._parameters) + _PARAMETER_ALIGNMENT > PARAMETER_BUFFER_BYTES:
                self.flush()
            offset = len(self._parameters)
            self._parameters += parameters + bytes(-len(parameters) % _PARAMETER_ALIGNMENT)
        height = (groups - 1) // _MAX_GRID_WIDTH + 1
        self._recorded.append((pipeline, group, parameters, offset, (groups - 1) // height + 1, height))
        tally.dispatches += 1
        self._traffic += traffic
        if self._holds_next:
            self._holds_next = False
            return
        if self._steps_left:
            self._steps_left -= 1
        else:
            self._operations += 1
        count, in_flight = len(self._recorded), self.batch - self._finished
        is_due = count >= _BATCH_DISPATCHES or self._traffic >= _BATCH_BYTES << min(in_flight, _MAX_DOUBLINGS)
        is_several = self._operations >= _POSTED_OPERATIONS and not self._steps_left
        is_quick = is_several and self._traffic < count * _QUICK_DISPATCH_BYTES
        # A round's first large kernel has probably been encoded ahead.
        if self._courier is not None and (is_quick or (is_due and in_flight)) and self._leaves_to_courier(is_due):
            return
        if is_due:
            self.flush()

    def _leaves_to_courier(self, is_due: bool) -> bool:
        """Hands the batch over, or lets it grow until the courier is free. False if it is up to this thread."""
        courier, count = self._courier, len(self._recorded)
        assert courier is not None
        if courier.is_busy:
            # A thread that has yet to begin may be slow to wake, and the GPU is not to wait for that.
            return 2 * count < _MOST_POSTED and (courier.has_begun or not is_due)
        self._drain()
        if count > _MOST_POSTED or self._connection.is_in_doubt:
            return False
        self._make_way()
        self._send_parameters()
        courier.post(self._recorded)
        self._close_batch()
        return True

    def _drain(self) -> None:
        """Sees to it that all batches have reached the queue."""
        if self._submitted < self.batch and self._courier is not None:
            self._courier.drain()
            if self._courier.failure is not None:
                self._connection.lose(self._courier.failure)
        self._submitted = self.batch

    def _make_way(self) -> None:
        if self.batch - self._finished >= self._max_in_flight:
            self.wait()

    def _send_parameters(self) -> None:
        if self._parameters:
            self._connection.write(self._connection.parameter_buffer, self._parameters)

    def _close_batch(self) -> None:
        del self._parameters[:]
        self._traffic = self._operations = 0
        self.batch += 1
        tally.submits += 1
        if time.monotonic() > self._clock.due:
            self._clock.renew()

    def hold_next(self) -> None:
        """Keeps the next dispatch in one batch with the one after it, which is to follow at once."""
        self._holds_next = True

    def expect(self, dispatches: int) -> None:
        """Says that so many are to follow at once, as one operation. Small batches of them would starve the GPU."""
        self._steps_left = max(dispatches - 1, 0)

    def start(self) -> None:
        """Sets the GPU to work on what is recorded, ahead of many more dispatches. Needs `lock`."""
        if self._recorded and (self._courier is None or not self._leaves_to_courier(True)):
            self.flush()

    def is_clear_of(self, last_batch: int) -> bool:
        """Whether all commands up to those of `last_batch` have reached the queue."""
        return last_batch < self._submitted or (self._submitted == self.batch and not self._recorded)

    def write(self, buffer: Handle, data: object, last_batch: int) -> None:
        """Fills a buffer that no command has used since `last_batch`."""
        # A write overtakes commands that are recorded but not submitted.
        if last_batch == self.batch and self._recorded:
            self.flush()
        elif last_batch >= self._submitted:
            self._drain()
        self._connection.write(buffer, data)
        # Each write holds staging memory until the next submit.
        self._traffic += _BATCH_BYTES // 64
        if self._traffic >= _BATCH_BYTES:
            self.flush()

    def flush(self, copies: Sequence[Copy] = (), timing: Timing | None = None) -> None:
        """Submits what is recorded, followed by `copies`."""
        with lock:
            self._drain()
            if not (self._recorded or copies or self._traffic):
                return
            self._make_way()
            connection = self._connection
            if self._finished == self.batch and len(self._recorded) <= _MOST_ENCODED_AHEAD and timing is None:
                commands = self.encode_ahead.open_round((tuple(self._recorded), tuple(copies)))
            else:
                commands = connection.encode(self._recorded, copies, timing)
            self._send_parameters()
            connection.submit(commands, self._recorded)
            self._close_batch()
            self._submitted = self.batch

    def shut_down(self) -> None:
        if self._courier is not None:
            # A daemon thread may be draining too, and only one of the two would hear that the batch has gone.
            with lock:
                self._courier.drain()
                self._submitted = self.batch
        self.wait()

    def wait(self, is_done: Callable[[], bool] = bool) -> None:
        """Polls until all that has been submitted has run, or `is_done`. A blocking poll could not be interrupted."""
        if self.encode_ahead.is_due:
            with lock:
                self.encode_ahead.prepare()
        poll, batch = self._connection.poll, self._submitted
        start = time.perf_counter()
        # Another thread may keep the queue busy, but it too has to wait for it now and then.
        while not poll() and self._finished < batch:
            if is_done():
                return
            waited = time.perf_counter() - start
            if waited > self._spin_seconds:
                time.sleep(min(waited / 64, 0.002))
        self._finished = max(self._finished, batch)
