"""Everything that belongs to one open GPU device."""

import time
from collections.abc import Callable
from typing import TypeAlias

from ..._core.counters import tally
from ..._core.locking import lock
from ..._core.trace import Event, trace
from ..._core.values import HostArray, Storage
from .adapters import Adapter
from .bindings import kept_forever
from .clock import ClockHold
from .index_faults import IndexFaults
from .native import Connection
from .pool import Pool
from .stopwatch import Stopwatch
from .stream import Stream
from .transfers import ONE_REQUEST_BYTES, Request, Transfers, as_bytes

# Positions are 32-bit integers in every kernel.
MAX_BYTES = 1 << 31


# A read whose first piece is on its way: the storage, the offset, the whole target, that piece, the codes of the index
# checks that ride along, and when it began.
Download: TypeAlias = tuple[Storage, int, HostArray, Request, list[int], float]


class Runtime:
    """The connection, memory, commands and transfers of one device."""

    def __init__(self, adapter: Adapter, on_loss: Callable[[], object]) -> None:
        self.adapter = adapter
        self.clock = ClockHold(adapter)
        self.connection = Connection(adapter, on_loss)
        self.stream = Stream(self.connection, adapter, self.clock)
        limits = adapter.limits
        max_bytes = min(limits["maxStorageBufferBindingSize"], limits["maxBufferSize"], MAX_BYTES - 1)
        self.pool = Pool(self.connection, self.stream, max_bytes, adapter.shares_host_memory)
        self._transfers = Transfers(self.connection, self.stream)
        self.index_faults = IndexFaults(self.pool, self._transfers)
        self._stopwatch: Stopwatch | None = None

    def upload(self, storage: Storage, data: HostArray) -> None:
        """Fills the new buffer of `storage` with the bytes of a C-contiguous array."""
        start = time.perf_counter()
        if data.size:
            self._transfers.upload(storage.buffer, as_bytes(data))
            tally.bytes_uploaded += data.nbytes
            trace.record("upload", "upload", start, data.nbytes)

    def overwrite(self, storage: Storage, data: HostArray) -> None:
        """Replaces the bytes of a storage that is in use."""
        self.stream.flush()
        self._transfers.upload(storage.buffer, data)
        tally.bytes_uploaded += data.nbytes

    def exchange(self, one: Storage, other: Storage) -> None:
        """Swaps the buffers of two storages, with all that is in doubt about them. Needs `lock`."""
        self.pool.exchange(one, other)
        if self.index_faults.is_watching:
            doubts = one.unchecked, one.fault
            self.index_faults.mark(one, other.unchecked, other.fault)
            self.index_faults.mark(other, *doubts)

    def start_download(self, storage: Storage, offset: int, target: HostArray) -> Download:
        """Begins to fill a C-contiguous array from byte `offset` of a storage. Needs `lock`."""
        start, faults = time.perf_counter(), self.index_faults
        self.pool.check_owned(storage.buffer)
        codes, words = list(faults.open_checks), faults.words
        rider = words.buffer.handle if codes and words is not None else None
        piece = target if target.nbytes <= ONE_REQUEST_BYTES else as_bytes(target)[:ONE_REQUEST_BYTES]
        first = self._transfers.request(storage.buffer.handle, offset, piece, rider)
        return storage, offset, target, first, codes, start

    def finish_download(self, download: Download) -> None:
        storage, offset, target, first, codes, start = download
        if first.target is target:
            self._transfers.land(first)
        else:
            self._transfers.finish(first, lambda: storage.buffer.handle, offset, as_bytes(target))
        tally.bytes_downloaded += target.nbytes
        trace.record("download", "download", start, target.nbytes)
        if self.index_faults.is_watching:
            with lock:
                if first.rider is not None:
                    self.index_faults.close(codes, first.rider)
                self.index_faults.report(storage)

    def synchronize(self) -> None:
        if self.index_faults.is_watching:
            # This brings the recorded commands along, so that there is one wait.
            with lock:
                self.index_faults.fetch()
        self.stream.flush()
        self.stream.wait()
        if self.index_faults.is_watching:
            with lock:
                self.index_faults.report(None)
        if self._stopwatch is not None:
            self._stopwatch.collect()

    def abandon(self) -> None:
        """Leaves the driver's objects to the operating system. Releasing them in a forked child would hang."""
        kept_forever(self)

    def shut_down(self) -> None:
        """A driver's threads crash if the process ends under running kernels."""
        self.abandon()
        self.clock.release()
        self.stream.shut_down()

    def flush_timed(self, event: Event) -> None:
        """Submits the one recorded kernel, and records `event`, with its time if the adapter can tell."""
        if self._stopwatch is None and "timestamp-query" in self.adapter.features:
            self._stopwatch = Stopwatch(self.connection, self._transfers)
        self.stream.flush(timing=self._stopwatch.timing_for(event) if self._stopwatch else None)
        if self._stopwatch is not None:
            self._stopwatch.make_room()
        trace.add(event)
