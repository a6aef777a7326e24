"""Copies between host memory and GPU buffers, in pieces, through staging buffers that are kept."""

import os
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from ..._core.locking import lock
from ..._core.values import HostArray
from .bindings import Handle
from .native import READ_BACK, WRITE_THROUGH, Connection, Mapping
from .pool import Buffer
from .stream import Stream

_PIECE_BYTES = 1 << 24
_SMALL_BYTES = 1 << 16
# Room in a staging buffer for a misaligned start, and for the rider.
_MARGIN = 64
_PIECES_IN_FLIGHT = 3
# Up to here an upload is one `write_buffer`, which needs no wait.
_DIRECT_BYTES = 1 << 22
_THREAD_SHARE_BYTES = 1 << 21
_THREADS = min(os.cpu_count() or 1, 8)


@cache
def _copiers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_THREADS, "greed_array-copy")


def _copy(target: HostArray, source: HostArray) -> None:
    """One thread cannot saturate the bus, least of all while it faults fresh pages in."""
    shares = min(_THREADS, len(source) // _THREAD_SHARE_BYTES)
    if shares < 2:
        target[:] = source
    else:
        list(_copiers().map(np.copyto, np.array_split(target, shares), np.array_split(source, shares)))


def _words(nbytes: int) -> int:
    """Rounded up to the four bytes that copies are made of."""
    return (nbytes + 3) & -4


class _Staging:
    """A mappable buffer. One that a transfer abandons is never reused, since it may still get mapped."""

    def __init__(self, connection: Connection, nbytes: int, writing: bool) -> None:
        self.nbytes = nbytes
        self.handle = connection.create_buffer(nbytes, WRITE_THROUGH if writing else READ_BACK)
        self.mapping = Mapping(connection, self.handle, writing)


class Transfers:
    """Uploads and downloads for one device."""

    def __init__(self, connection: Connection, stream: Stream) -> None:
        self._connection = connection
        self._stream = stream
        self._idle: dict[tuple[int, bool], deque[_Staging]] = {}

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
            _copy(self._mapped(staging, _PIECE_BYTES)[: len(piece)], piece)
            staging.mapping.unmap()
            with lock:
                self._stream.flush([(staging.handle, 0, buffer.handle, start, _words(len(piece)))])
                staging.mapping.request(_PIECE_BYTES)
            self._put_back(staging, writing=True)

    def download(self, buffer: Handle, start: int, target: HostArray, rider: Handle | None = None) -> int:
        """Fills a 1-D array of bytes from `start` of a buffer. Returns the first word of `rider`, at no extra wait."""
        skip = start % 4
        capacity = _SMALL_BYTES if len(target) <= _SMALL_BYTES - _MARGIN else _PIECE_BYTES
        step = capacity - _MARGIN
        flying: deque[tuple[_Staging, HostArray]] = deque()
        for first in range(0, len(target) or 1, step):
            piece = target[first : first + step]
            if len(flying) == _PIECES_IN_FLIGHT:
                self._land(*flying.popleft(), skip)
            with lock:
                staging = self._take(capacity, writing=False)
                nbytes = _words(len(piece) + skip)
                copies = [(buffer, start + first - skip, staging.handle, 0, nbytes)] if len(piece) else []
                if rider is not None:
                    copies.append((rider, 0, staging.handle, nbytes, 4))
                self._stream.flush(copies)
                staging.mapping.request(nbytes + 4)
            flying.append((staging, piece))
        while flying:
            word = self._land(*flying.popleft(), skip)
        return word

    def _land(self, staging: _Staging, piece: HostArray, skip: int) -> int:
        """Copies a piece out, and returns the word that follows it."""
        mapped = self._mapped(staging, _words(len(piece) + skip) + 4)
        _copy(piece, mapped[skip : skip + len(piece)])
        word = int.from_bytes(mapped[-4:].tobytes(), "little")
        staging.mapping.unmap()
        self._put_back(staging, writing=False)
        return word

    def _mapped(self, staging: _Staging, nbytes: int) -> HostArray:
        while not staging.mapping.is_answered():
            self._stream.wait(staging.mapping.is_answered)
        return staging.mapping.bytes(nbytes)

    def _take(self, nbytes: int, writing: bool) -> _Staging:
        """A staging buffer: for reading unmapped, for writing mapped or about to be."""
        with lock:
            idle = self._idle.setdefault((nbytes, writing), deque())
            if idle and (not writing or len(idle) >= _PIECES_IN_FLIGHT or idle[0].mapping.is_answered()):
                return idle.popleft()
            staging = _Staging(self._connection, nbytes, writing)
            if writing:
                staging.mapping.request(nbytes)
            return staging

    def _put_back(self, staging: _Staging, writing: bool) -> None:
        self._idle[staging.nbytes, writing].append(staging)
