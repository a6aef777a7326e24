"""Encodes a loop's next batch while the host waits for this one.

After a wait the GPU stands idle until the next batch has been encoded, which takes about 15 µs. An iterative program
opens each round with the same commands on the same buffers, so that can be done ahead.
"""

from collections import deque
from typing import TypeAlias

from .bindings import Handle
from .native import Connection, Copy, Dispatch

Batch: TypeAlias = tuple[tuple[Dispatch, ...], tuple[Copy, ...]]

# A round may hold several waits, and the pool may hand it its buffers in a cycle. This many batches cover both.
_PERIOD = 8


class EncodeAhead:
    """The batches that opened the last few rounds, and command buffers for those that have come twice. Needs `lock`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._recent: deque[Batch] = deque(maxlen=_PERIOD)
        self._encoded: dict[Batch, Handle] = {}
        self.is_due = False

    def open_round(self, batch: Batch) -> Handle:
        """A command buffer for the first batch after a wait."""
        commands = self._encoded.pop(batch, None) if self._encoded else None
        self.is_due = commands is not None or batch in self._recent
        self._recent.append(batch)
        return self._connection.encode(*batch) if commands is None or self._connection.is_in_doubt else commands

    def prepare(self) -> None:
        if self.is_due:
            self.is_due = False
            if len(self._encoded) >= _PERIOD:
                self._encoded.clear()
            self._encoded[self._recent[-1]] = self._connection.encode(*self._recent[-1])

    def forget(self) -> None:
        """Lets go of the buffers that the commands hold."""
        self.is_due = False
        self._recent.clear()
        self._encoded.clear()
