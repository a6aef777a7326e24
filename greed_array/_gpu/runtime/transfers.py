"""Copies between host memory and GPU buffers, in pieces, through staging buffers that are kept."""

import os
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import cache

import numpy as np

from ..._core.locking import lock
from ..._core.values import HostArray
from .bindings import Handle, ffi
from .native import READ_BACK, WRITE_THROUGH, Connection, Mapping
from .pool import Buffer
from .stream import Stream

_PIECE_BYTES = 1 << 24
_SMALL_BYTES = 1 << 16
# A download can bring a second buffer of this size with it, at no extra wait.
RIDER_BYTES = 1 << 12
# Room in a staging buffer for a misaligned start, and for the rider.
_MARGIN = 64 + RIDER_BYTES
ONE_REQUEST_BYTES = _PIECE_BYTES - _MARGIN
_PIECES_IN_FLIGHT = 3
# Up to here an upload is one `write_buffer`, which needs no wait.
_DIRECT_BYTES = 1 << 22
_THREAD_SHARE_BYTES = 1 << 21
_THREADS = min(os.cpu_count() or 1, 8)


@cache
def _copiers() -> Executor:
    # This import fails once the interpreter is shutting down.
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_THREADS, "greed_array-copy")


def _copy_share(target: HostArray, source: HostArray, staging: "_Staging") -> None:
    """Holds `staging`, whose memory must outlive the copy even if Ctrl-C has ended the transfer."""
    np.copyto(target, source)


def _copy(target: HostArray, source: HostArray, staging: "_Staging") -> None:
    """One thread cannot saturate the bus, least of all while it faults fresh pages in."""
    shares = min(_THREADS, len(source) // _THREAD_SHARE_BYTES)
    if shares < 2:
        target[:] = source
        return
    copies: list[Future[None]] = []
    for to, share in zip(np.array_split(target, shares), np.array_split(source, shares)):
        try:
            copies.append(_copiers().submit(_copy_share, to, share, staging))
        except RuntimeError:
            # Python runs no pool after the main thread has ended.
            to[:] = share
    for copy in copies:
        copy.result()


def as_bytes(array: HostArray) -> HostArray:
    """A C-contiguous array's own memory."""
    return array.reshape(-1).view(np.uint8)


def _bytes_at(start: Handle, nbytes: int) -> HostArray:
    return np.frombuffer(ffi.buffer(start, nbytes), np.uint8)


def _words(nbytes: int) -> int:
    """Rounded up to the four bytes that copies are made of."""
    return (nbytes + 3) & -4


class _Staging:
    """A mappable buffer. One that a transfer abandons is never reused, since it may still get mapped."""

    def __init__(self, connection: Connection, nbytes: int, writing: bool) -> None:
        self.nbytes = nbytes
        self.handle = connection.create_buffer(nbytes, WRITE_THROUGH if writing else READ_BACK)
        self.mapping = Mapping(connection, self.handle, writing)


class Request:
    """One piece of a download that is on its way."""

    __slots__ = ("nbytes", "rider", "skip", "staging", "target")

    def __init__(self, staging: _Staging, target: HostArray, skip: int, nbytes: int, rider: HostArray | None) -> None:
        self.staging = staging
        self.target = target
        # The bytes before the first wanted one, and in all.
        self.skip, self.nbytes = skip, nbytes
        self.rider = rider


class Transfers:
    """Uploads and downloads for one device."""

    def __init__(self, connection: Connection, stream: Stream) -> None:
        self._connection = connection
        self._stream = stream
        self._idle: defaultdict[tuple[int, bool], deque[_Staging]] = defaultdict(deque)

    def upload(self, buffer: Buffer, data: HostArray) -> None:
        """Fills the start of a buffer, which no recorded command of its owner uses, from a 1-D array of bytes."""
        if len(data) <= _DIRECT_BYTES:
            padded = data.tobytes() + bytes(-len(data) % 4) if len(data) % 4 else data
            with lock:
                self._stream.write(buffer.handle, padded, buffer.freed_in)
            return
        for start in range(0, len(data), _PIECE_BYTES):
            piece = data[start : start + _PIECE_BYTES]
            staging = self._take(_PIECE_BYTES, writing=True)
            _copy(_bytes_at(self._mapped(staging, _PIECE_BYTES), len(piece)), piece, staging)
            staging.mapping.unmap()
            with lock:
                self._stream.flush([(staging.handle, 0, buffer.handle, start, _words(len(piece)))])
                staging.mapping.request(_PIECE_BYTES)
            self._put_back(staging, writing=True)

    def download(self, buffer: Handle, start: int, target: HostArray) -> None:
        """Fills a 1-D array of bytes from `start` of a buffer."""
        self.finish(self.request(buffer, start, target[:ONE_REQUEST_BYTES]), lambda: buffer, start, target)

    def request(self, buffer: Handle, start: int, target: HostArray, rider: Handle | None = None) -> Request:
        """Asks for a C-contiguous array of at most `ONE_REQUEST_BYTES`, as of the commands recorded so far."""
        skip = start % 4
        nbytes = _words(target.nbytes + skip)
        with lock:
            staging = self._take(_SMALL_BYTES if nbytes <= _SMALL_BYTES - _MARGIN else _PIECE_BYTES, False)
            copies = [(buffer, start - skip, staging.handle, 0, nbytes)] if target.nbytes else []
            if rider is not None:
                copies.append((rider, 0, staging.handle, nbytes, RIDER_BYTES))
                nbytes += RIDER_BYTES
            self._stream.flush(copies)
            staging.mapping.request(nbytes or 4)
        return Request(staging, target, skip, nbytes or 4, None if rider is None else np.empty(RIDER_BYTES, np.uint8))

    def finish(self, first: Request, buffer: Callable[[], Handle], start: int, target: HostArray) -> None:
        """Completes a download whose `first` piece has been asked for. `buffer` is called under the lock."""
        flying = deque((first,))
        for offset in range(ONE_REQUEST_BYTES, len(target), ONE_REQUEST_BYTES):
            if len(flying) == _PIECES_IN_FLIGHT:
                self.land(flying.popleft())
            with lock:
                flying.append(self.request(buffer(), start + offset, target[offset : offset + ONE_REQUEST_BYTES]))
        for request in flying:
            self.land(request)

    def land(self, request: Request) -> None:
        staging, target, skip = request.staging, request.target, request.skip
        start = self._mapped(staging, request.nbytes)
        if target.nbytes > _THREAD_SHARE_BYTES:
            _copy(as_bytes(target), _bytes_at(start + skip, target.nbytes), staging)
        elif target.nbytes:
            ffi.memmove(target, start + skip, target.nbytes)
        if request.rider is not None:
            ffi.memmove(request.rider, start + (request.nbytes - RIDER_BYTES), RIDER_BYTES)
        staging.mapping.unmap()
        self._put_back(staging, False)

    def _mapped(self, staging: _Staging, nbytes: int) -> Handle:
        mapping = staging.mapping
        while not mapping.is_answered():
            self._stream.wait(mapping.is_answered)
        return mapping.start(nbytes)

    def _take(self, nbytes: int, writing: bool) -> _Staging:
        """A staging buffer: for reading unmapped, for writing mapped or about to be."""
        with lock:
            idle = self._idle[nbytes, writing]
            if idle and (not writing or len(idle) >= _PIECES_IN_FLIGHT or idle[0].mapping.is_answered()):
                return idle.popleft()
            staging = _Staging(self._connection, nbytes, writing)
            if writing:
                staging.mapping.request(nbytes)
            return staging

    def _put_back(self, staging: _Staging, writing: bool) -> None:
        self._idle[staging.nbytes, writing].append(staging)
