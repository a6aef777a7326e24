"""Times kernels with timestamp queries while a profile is recorded."""

import numpy as np

from ..._core.locking import lock
from ..._core.trace import Event
from .native import TIMESTAMPS, TIMING_BYTES, Connection, Timing
from .transfers import Transfers

_CAPACITY = 1024


class Stopwatch:
    """Hands out pairs of queries, and fills in their events later, so that a kernel needs no wait of its own."""

    def __init__(self, connection: Connection, transfers: Transfers) -> None:
        self._transfers = transfers
        self._queries, self._tick = connection.create_timestamps(2 * _CAPACITY)
        self._results = connection.create_buffer(_CAPACITY * TIMING_BYTES, TIMESTAMPS)
        self._pending: list[Event] = []

    def timing_for(self, event: Event) -> Timing:
        self._pending.append(event)
        return self._queries, 2 * (len(self._pending) - 1), self._results

    def make_room(self) -> None:
        """Call after each timed submit."""
        if len(self._pending) >= _CAPACITY:
            self.collect()

    def collect(self) -> None:
        """Waits for the timed kernels, and gives their events the GPU's times."""
        with lock:
            events, self._pending = self._pending, []
            if not events:
                return
            stamps = np.empty((len(events), TIMING_BYTES // 8), np.int64)
            self._transfers.download(self._results, 0, stamps.reshape(-1).view(np.uint8))
        starts, ends = ((stamps[:, :2] - stamps[0, 0]) * self._tick).T.tolist()
        # The two clocks have no common origin, but no kernel starts before it is launched.
        origin = max(event.start - start for event, start in zip(events, starts))
        for event, start, end in zip(events, starts, ends):
            event.start, event.seconds = origin + start, end - start
