"""Everything that belongs to one open GPU device."""

import time
from collections.abc import Callable

import numpy as np

from ..._core import dtypes
from ..._core.counters import tally
from ..._core.locking import lock
from ..._core.trace import Event, trace
from ..._core.values import HostArray, Storage
from .adapters import Adapter
from .bindings import kept_forever
from .native import Connection
from .pool import Buffer, Pool
from .stopwatch import Stopwatch
from .stream import Stream
from .transfers import Transfers

# Positions are 32-bit integers in every kernel.
MAX_BYTES = 1 << 31
# Sleeping adds latency to a short wait, but a software adapter needs the core that spinning takes.
_HARDWARE_SPIN_SECONDS = 0.02


class Runtime:
    """The connection, memory, commands and transfers of one device."""

    def __init__(self, adapter: Adapter, on_loss: Callable[[], object]) -> None:
        self.adapter = adapter
        self.connection = Connection(adapter, on_loss)
        self.stream = Stream(self.connection, _HARDWARE_SPIN_SECONDS if adapter.is_hardware else 0)
        limits = adapter.limits
        max_bytes = min(limits["maxStorageBufferBindingSize"], limits["maxBufferSize"], MAX_BYTES - 1)
        self.pool = Pool(self.connection, self.stream, max_bytes)
        self._transfers = Transfers(self.connection, self.stream)
        self._stopwatch: Stopwatch | None = None
        # The word in which kernels report a bad index; how many have been given it, and how many of those checked.
        self._fault: Storage | None = None
        self._fault_operations: list[str] = []
        self._suspects = self._cleared = 0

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
        self._read(buffer, offset, target.reshape(-1).view(np.uint8))
        tally.bytes_downloaded += target.nbytes
        trace.record("download", "download", start, target.nbytes)

    def synchronize(self) -> None:
        if self._fault is not None and self._suspects > self._cleared:
            self._read(self._fault.buffer, 0, np.empty(0, np.uint8))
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
        self.stream.wait()

    def flush_timed(self, event: Event) -> None:
        """Submits the one recorded kernel, and records `event`, with its time if the adapter can tell."""
        if self._stopwatch is None and "timestamp-query" in self.adapter.features:
            self._stopwatch = Stopwatch(self.connection, self._transfers)
        self.stream.flush(timing=self._stopwatch.timing_for(event) if self._stopwatch else None)
        if self._stopwatch is not None:
            self._stopwatch.make_room()
        trace.add(event)

    def index_fault(self, operation: str) -> tuple[Storage, int]:
        """A word, and the code to store in it if `operation` meets an index out of range.

        The next read or `synchronize` then raises IndexError. Hold `lock` until the kernel is launched.
        """
        with lock:
            if self._fault is None:
                fault = Storage()
                self.pool.allocate(fault, 4)
                self._transfers.upload(fault.buffer, np.zeros(4, dtypes.uint8))
                self._fault = fault
            if operation not in self._fault_operations:
                self._fault_operations.append(operation)
            self._suspects += 1
            return self._fault, 1 + self._fault_operations.index(operation)

    def _read(self, buffer: Buffer, offset: int, target: HostArray) -> None:
        """Downloads bytes, and with them the fault word if it needs a look."""
        fault, suspects = self._fault, self._suspects
        if fault is None or suspects == self._cleared:
            self._transfers.download(buffer.handle, offset, target)
            return
        code = self._transfers.download(buffer.handle, offset, target, fault.buffer.handle)
        self._cleared = suspects
        if code:
            self._fault = None
            raise IndexError(
                f"an index was out of bounds in an earlier {self._fault_operations[code - 1]} on the GPU; "
                "it was skipped, so that result is not valid"
            )
