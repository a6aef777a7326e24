"""Recycles GPU buffers: a fresh one costs up to milliseconds at first use."""

import gc
import logging
from collections import defaultdict
from collections.abc import Callable
from typing import Any
from weakref import ref

from ..._core.errors import DeviceLostError
from ..._core.locking import lock
from ..._core.settings import settings
from ..._core.values import Storage
from .bindings import Handle
from .native import STORAGE, Connection
from .pins import Pins
from .stream import Stream

_log = logging.getLogger("greed_array")

# Kernels may read past an array's last element, up to the next multiple of this.
_GRANULE = 256
_ALWAYS_KEPT_BYTES = 1 << 28
_MAX_BIND_GROUPS = 8192


class Buffer:
    """A pooled GPU buffer."""

    __slots__ = ("freed_in", "handle", "nbytes", "pool")

    def __init__(self, pool: "Pool", handle: Handle, nbytes: int) -> None:
        self.pool = pool
        self.handle = handle
        self.nbytes = nbytes
        self.freed_in = -1


class _Lease(ref[Storage]):
    """Ties a buffer to a storage. Its callback is `list.append`, so no Python code runs in a finaliser."""

    __slots__ = ("buffer",)
    buffer: Buffer


# A bind group, which of its buffers it binds as writable, and their total size.
Binding = tuple[Handle, tuple[bool, ...], int]


class Pool:
    """The buffers of one device, and the bind groups over them."""

    def __init__(self, connection: Connection, stream: Stream, max_bytes: int) -> None:
        self._connection = connection
        self._stream = stream
        self.max_bytes = max_bytes - max_bytes % _GRANULE
        self._free: defaultdict[int, list[Buffer]] = defaultdict(list)
        self._leases: dict[Buffer, _Lease] = {}
        self._returned: list[_Lease] = []
        self._on_return = self._returned.append
        self._bindings: dict[tuple[object, ...], Binding] = {}
        self._in_use = self._pooled = self._peak = 0
        # Lets the caches above give their buffers up.
        self.before_release: Callable[[], object] = bool
        # Each time that the arrays have grown by a quarter, they are searched for buffers that can be let go.
        self._unpin_at = 0
        self._pins = Pins()

    def allocate(self, storage: Storage, nbytes: int) -> None:
        """Gives `storage` a buffer of at least `nbytes`, until it dies."""
        # Sizes go up in steps of at most an eighth.
        step = max(_GRANULE, 1 << (nbytes >> 4).bit_length())
        size = min(-(-nbytes // step) * step or _GRANULE, self.max_bytes)
        with lock:
            if self._returned:
                self._reclaim()
            free = self._free.get(size)
            if free and settings.memory_limit is None:
                buffer = free.pop()
                self._pooled -= size
            else:
                buffer = self._obtain(size)
            lease = _Lease(storage, self._on_return)
            lease.buffer = storage.buffer = buffer
            self._leases[buffer] = lease
            self._in_use += size
            if self._in_use > self._peak:
                self._peak = self._in_use

    def _reclaim(self) -> None:
        returned, batch = self._returned, self._stream.batch
        while returned:
            buffer = returned.pop().buffer
            del self._leases[buffer]
            buffer.freed_in = batch
            self._in_use -= buffer.nbytes
            self._pooled += buffer.nbytes
            self._free[buffer.nbytes].append(buffer)

    def _unpin(self, wanted: int) -> None:
        self._pins.search(lease() for lease in list(self._leases.values()))
        self._reclaim()
        self._unpin_at = (self._in_use + wanted) * 5 // 4

    def _obtain(self, size: int) -> Buffer:
        if self._in_use + size > self._unpin_at:
            self._unpin(size)
        try:
            return self._reuse_or_create(size)
        except MemoryError:
            _log.info("could not allocate %d bytes; releasing pooled memory and trying again", size)
        gc.collect()
        self.release()
        # The first search only marks.
        self._unpin(size)
        self._unpin(size)
        self.release()
        try:
            return self._reuse_or_create(size)
        except MemoryError:
            limit = (
                "the GPU has no more" if settings.memory_limit is None else f"memory_limit is {settings.memory_limit:,}"
            )
            raise MemoryError(
                f"cannot allocate {size:,} bytes on the GPU: {self._in_use:,} are in use and {limit}; "
                "delete arrays, or work in smaller pieces"
            ) from None

    def _reuse_or_create(self, size: int) -> Buffer:
        limit = settings.memory_limit
        if limit is not None and self._in_use + size > limit:
            raise MemoryError
        if free := self._free.get(size):
            self._pooled -= size
            return free.pop()
        # The pool and the arrays together stay within twice the most that the arrays ever took.
        budget = max(2 * max(self._peak, self._in_use + size), _ALWAYS_KEPT_BYTES)
        self._trim(min(budget, limit or budget) - self._in_use - size)
        return Buffer(self, self._connection.create_buffer(size, STORAGE), size)

    def _trim(self, allowed: int) -> None:
        """Drops the buffers that have been free longest until at most `allowed` bytes are pooled."""
        if self._pooled <= allowed:
            return
        self._bindings.clear()
        kept: defaultdict[int, list[Buffer]] = defaultdict(list)
        pooled = self._pooled
        for buffer in sorted((each for free in self._free.values() for each in free), key=lambda each: each.freed_in):
            # Trimming well below the bound keeps this sort rare.
            if pooled > allowed * 3 // 4:
                pooled -= buffer.nbytes
            else:
                kept[buffer.nbytes].append(buffer)
        self._free, self._pooled = kept, pooled
        self._finish()

    def _finish(self) -> None:
        """The driver gets memory back only when the commands that use it have run."""
        self._stream.flush()
        self._stream.encode_ahead.forget()
        self._stream.wait()

    def release(self) -> None:
        """Gives every pooled buffer back to the driver."""
        with lock:
            self.before_release()
            self._reclaim()
            self._trim(0)
            self._finish()
            self._peak = self._unpin_at = self._in_use

    def usage(self) -> tuple[int, int]:
        """The bytes in use and the bytes pooled."""
        with lock:
            self._reclaim()
            return self._in_use, self._pooled

    def bind(self, key: tuple[Any, ...]) -> Binding:
        """The bind group for `key`: which buffers a kernel writes to, and then the buffers. Needs `lock`."""
        binding = self._bindings.get(key)
        if binding is None:
            declared, *buffers = key
            if len(declared) != len(buffers):
                raise TypeError(f"the kernel binds {len(declared)} buffers, not {len(buffers)}")
            for buffer in buffers:
                self.check_owned(buffer)
            # wgpu refuses a buffer that is bound both as read-only and as writable.
            written = [buffer for buffer, flag in zip(buffers, declared) if flag]
            writable = tuple([buffer in written for buffer in buffers])
            group = self._connection.create_bind_group(writable, [buffer.handle for buffer in buffers])
            if len(self._bindings) >= _MAX_BIND_GROUPS:
                self._bindings.clear()
            binding = self._bindings[key] = group, writable, sum([buffer.nbytes for buffer in buffers])
        return binding

    def check_owned(self, buffer: Buffer) -> None:
        if buffer.pool is not self:
            raise DeviceLostError(
                f"this array lived on a GPU device that has since been lost ({buffer.pool._connection.loss}); "
                "create it again"
            )
