"""Everything that belongs to one open GPU device."""

import time
from collections.abc import Callable

import numpy as np

from ..._core.counters import tally
from ..._core.trace import Event, trace
from ..._core.values import HostArray, Storage
from .adapters import Adapter
from .bindings import kept_forever
from .clock import ClockHold
from .index_faults import IndexFaults
from .native import Connection
from .pool import Buffer, Pool
from .stopwatch import Stopwatch
from .stream import Stream
from .transfers import Transfers

# Positions are 32-bit integers in every kernel.
MAX_BYTES = 1 << 31


class Runtime:
    """The connection, memory, commands and transfers of one device."""

    def __init__(self, adapter: Adapter, on_loss: Callable[[], object]) -> None:
        self.adapter = adapter
        self.clock = ClockHold(adapter)
        self.connection = Connection(adapter, on_loss)
        self.stream = Stream(self.connection, adapter.is_hardware, self.clock)
        limits = adapter.limits
        max_bytes = min(limits["maxStorageBufferBindingSize"], limits["maxBufferSize"], MAX_BYTES - 1)
        self.pool = Pool(self.connection, self.stream, max_bytes)
        self._transfers = Transfers(self.connection, self.stream)
        self.index_faults = IndexFaults(self.pool, self._transfers)
        self._stopwatch: Stopwatch | None = None

    def upload(self, storage: Storage, data: HostArray) -> None:
        """Gives `storage` a buffer that holds the bytes of a C-contiguous array."""
        start = time.perf_counter()
        self.pool.allocate(storage, data.nbytes)
        if data.size:
            self._transfers.upload(storage.buffer, data.reshape(-1).view(np.uint8))
            tally.bytes_uploaded += data.nbytes
            trace.record("upload", "upload", start, data.nbytes)

    def overwrite(self, storage: Storage, data: HostArray) -> None:
        """Replaces the bytes of a storage that is in use."""
        self.stream.flush()
        self._transfers.upload(storage.buffer, data)
        tally.bytes_uploaded += data.nbytes

    def download(self, buffer: Buffer, offset: int, target: HostArray) -> None:
        """Fills a C-contiguous array from byte `offset` of a buffer."""
        start = time.perf_counter()
        self.pool.check_owned(buffer)
        self.index_faults.download(buffer.handle, offset, target.reshape(-1).view(np.uint8))
        tally.bytes_downloaded += target.nbytes
        trace.record("download", "download", start, target.nbytes)

    def synchronize(self) -> None:
        self.index_faults.check()
        self.stream.flush()
        self.stream.wait()
        if self._stopwatch is not None:
            self._stopwatch.collect()

    def abandon(self) -> None:
        """Leaves the driver's objects to the operating system. Releasing them in a forked child would hang."""
        kept_forever(self)

    def shut_down(self) -> None:
        """A driver's threads crash if the process ends under running kernels."""
        self.abandon()
        self.clock.release()
        self.stream.wait()

    def flush_timed(self, event: Event) -> None:
        """Submits the one recorded kernel, and records `event`, with its time if the adapter can tell."""
        if self._stopwatch is None and "timestamp-query" in self.adapter.features:
            self._stopwatch = Stopwatch(self.connection, self._transfers)
        self.stream.flush(timing=self._stopwatch.timing_for(event) if self._stopwatch else None)
        if self._stopwatch is not None:
            self._stopwatch.make_room()
        trace.add(event)
