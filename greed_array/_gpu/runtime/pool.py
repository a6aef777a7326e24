"""Recycles GPU buffers: a fresh one costs up to milliseconds at first use."""

from bisect import insort
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from operator import attrgetter
from typing import Any
from weakref import ref

from ..._core.errors import DeviceLostError, PastOneBufferError
from ..._core.locking import lock
from ..._core.settings import settings
from ..._core.values import Storage
from .bindings import Handle, Resource
from .native import STORAGE, Connection
from .stream import Stream

# Kernels may read past an array's last element, up to the next multiple of this.
_GRANULE = 256
# The pool and the arrays together stay within a multiple of the most that the arrays ever took, or a number of bytes.
# Where the GPU's memory is the host's, other programs need it too.
_OWN_BUDGET, _SHARED_BUDGET = (2.0, 1 << 28), (1.25, 1 << 26)
_MAX_BIND_GROUPS = 8192
# Uploads of up to this many bytes take turns in a few buffers.
_SMALL_UPLOAD, _UPLOAD_BUFFERS = 1 << 20, 8
_serial_numbers = count()
_rank = attrgetter("rank")


class Buffer:
    """A pooled GPU buffer."""

    __slots__ = ("freed_in", "handle", "nbytes", "pool", "rank", "used_bytes")

    def __init__(self, pool: "Pool", handle: Handle, nbytes: int) -> None:
        self.pool = pool
        self.handle = handle
        self.nbytes = nbytes
        # The oldest free buffer is handed out first, so that each round of a loop finds its bind groups made.
        self.rank = -next(_serial_numbers)
        self.freed_in = -1
        # What its present owner asked for.
        self.used_bytes = 0


class _Lease(ref[Storage]):
    """Ties a buffer to a storage. Its callback is `list.append`, so no Python code runs in a finaliser."""

    __slots__ = ("buffer",)
    buffer: Buffer


# A bind group, which of its buffers it binds as writable, and their total size.
Binding = tuple[Resource, tuple[bool, ...], int]


class Pool:
    """The buffers of one device, and the bind groups over them."""

    def __init__(self, connection: Connection, stream: Stream, max_bytes: int, shares_host_memory: bool) -> None:
        self._allowance, self._always_kept = _SHARED_BUDGET if shares_host_memory else _OWN_BUDGET
        self._connection = connection
        self._stream = stream
        self.max_bytes = max_bytes - max_bytes % _GRANULE
        self._free: dict[int, list[Buffer]] = {}
        self._leases: dict[Buffer, _Lease] = {}
        self._returned: list[_Lease] = []
        self._on_return = self._returned.append
        self._bindings: dict[tuple[object, ...], Binding] = {}
        self._in_use = self._pooled = self._peak = 0
        # `reuse` declines past this many bytes in use, so that its caller can look for memory to free.
        self.watermark = 0

    def reuse(self, storage: Storage, nbytes: int, past_watermark: bool = False) -> bool:
        """Gives `storage` a pooled buffer of at least `nbytes` until it dies, and says whether there was one."""
        size = self._rounded(nbytes)
        with lock:
            if self._returned:
                self._reclaim()
            free = self._free.get(size)
            if not free or (settings.memory_limit is not None and self._in_use + size > settings.memory_limit):
                return False
            if self._in_use + nbytes > self.watermark and not past_watermark:
                return False
            self._pooled -= size
            self._hand_out(free.pop(), storage, nbytes)
            return True

    def reuse_for_upload(self, storage: Storage, nbytes: int) -> bool:
        """As `reuse`. Filling a buffer that waiting commands may use would cost a submit, so it looks for another."""
        if nbytes > _SMALL_UPLOAD or settings.memory_limit is not None:
            return self.reuse(storage, nbytes)
        size = self._rounded(nbytes)
        with lock:
            self._reclaim()
            free = self._free.get(size)
            if not free or self._in_use + nbytes > self.watermark:
                return False
            for place in range(1, min(len(free), _UPLOAD_BUFFERS) + 1):
                if self._stream.is_clear_of(free[-place].freed_in):
                    self._pooled -= size
                    self._hand_out(free.pop(-place), storage, nbytes)
                    return True
            return self._create(storage, nbytes) if len(free) < _UPLOAD_BUFFERS else self.reuse(storage, nbytes)

    def _create(self, storage: Storage, nbytes: int) -> bool:
        size = self._rounded(nbytes)
        with suppress(MemoryError):
            self._hand_out(Buffer(self, self._connection.create_buffer(size, STORAGE), size), storage, nbytes)
            return True
        return False

    def allocate(self, storage: Storage, nbytes: int) -> None:
        """As `reuse`, but makes a buffer if it must."""
        size, limit = self._rounded(nbytes), settings.memory_limit
        with lock:
            if self.reuse(storage, nbytes, True):
                return
            if limit is None or self._in_use + size <= limit:
                budget = max(int(self._allowance * max(self._peak, self._in_use + size)), self._always_kept)
                self._trim(min(budget, limit or budget) - self._in_use - size)
                if self._create(storage, nbytes):
                    return
            cause = "the GPU has no more" if limit is None else f"memory_limit is {limit:,}"
            raise MemoryError(
                f"cannot allocate {size:,} bytes on the GPU: {self._in_use:,} are in use and {cause}; "
                "delete arrays, or work in smaller pieces"
            )

    def _rounded(self, nbytes: int) -> int:
        """Sizes go up in steps of at most an eighth."""
        if nbytes <= _GRANULE:
            return _GRANULE
        step = max(_GRANULE, 1 << (nbytes >> 4).bit_length())
        return min((nbytes + step - 1) & -step, self.max_bytes)

    def _hand_out(self, buffer: Buffer, storage: Storage, nbytes: int) -> None:
        buffer.used_bytes = nbytes
        self._lease(buffer, storage)
        self._in_use += buffer.nbytes
        if self._in_use > self._peak:
            self._peak = self._in_use

    def _lease(self, buffer: Buffer, storage: Storage) -> None:
        lease = _Lease(storage, self._on_return)
        lease.buffer = storage.buffer = buffer
        self._leases[buffer] = lease

    def exchange(self, one: Storage, other: Storage) -> None:
        """Swaps the buffers of two storages, of which `one` may have none. Needs `lock`."""
        spare, buffer, other.buffer = one.buffer, other.buffer, None
        self._lease(buffer, one)
        if spare is not None:
            self._lease(spare, other)

    def storages(self) -> Iterator[Storage]:
        """The owners of the buffers in use. Each may die before the next is fetched."""
        return (storage for lease in list(self._leases.values()) if (storage := lease()) is not None)

    def _reclaim(self) -> None:
        returned, batch = self._returned, self._stream.batch
        while returned:
            buffer = returned.pop().buffer
            del self._leases[buffer]
            buffer.freed_in = batch
            self._in_use -= buffer.nbytes
            self._pooled += buffer.nbytes
            free = self._free.setdefault(buffer.nbytes, [])
            if free and free[-1].rank > buffer.rank:
                insort(free, buffer, key=_rank)
            else:
                free.append(buffer)

    def _trim(self, allowed: int) -> None:
        """Drops the buffers that have been free longest until at most `allowed` bytes are pooled."""
        if self._pooled <= allowed:
            return
        self._bindings.clear()
        kept: dict[int, list[Buffer]] = {}
        pooled = self._pooled
        for buffer in sorted((each for free in self._free.values() for each in free), key=lambda each: each.freed_in):
            # Trimming well below the bound keeps this sort rare.
            if pooled > allowed * 3 // 4:
                pooled -= buffer.nbytes
            else:
                insort(kept.setdefault(buffer.nbytes, []), buffer, key=_rank)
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
            self._reclaim()
            self._trim(0)
            self._finish()
            self._peak = self.watermark = self._in_use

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
                if buffer is None:
                    raise PastOneBufferError("an operand lies in several buffers")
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
