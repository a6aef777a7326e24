"""Gives values their GPU buffers, and moves their bytes to and from the host."""

import gc
import logging
import os
from abc import ABC, abstractmethod
from math import lcm, prod
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.device import Device
from .._core.dtypes import DType
from .._core.errors import PastOneBufferError
from .._core.layout import Shape
from .._core.locking import lock
from .._core.quiet import QUIET
from .._core.settings import settings
from .._core.values import HostArray, Node, Scalar, Storage, Value, View, row_major, size_of
from .._core.weak_map import WeakMap
from .runtime.adapters import Adapter
from .runtime.runtime import Runtime
from .runtime.transfers import ONE_REQUEST_BYTES
from .schedule.graph import copied_operand
from .schedule.scheduler import Scheduler

_log = logging.getLogger("greed_array")

# WebGPU does not tell how much memory a GPU has. None has this much.
_MOST_BYTES = 1 << 39
WIDEST_ITEM = 16
# A read of this much takes no longer than that of one element.
_PAGE_BYTES = 1 << 11


def _capacity(adapter: Adapter) -> int:
    """An allocation from the host's memory does not fail in time: the process is killed when it is first used."""
    if adapter.shares_host_memory and hasattr(os, "sysconf"):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 3 // 4
    return _MOST_BYTES


def _described(shape: Shape, dtype: DType) -> str:
    return f"an array of shape {shape} and dtype {dtype} takes {prod(shape) * dtype.itemsize:,} bytes"


class Residence(ABC):
    """The memory half of `GpuExecutor`."""

    scheduler: Scheduler

    def __init__(self, device: Device, runtime: Runtime) -> None:
        self.device = device
        self.runtime = runtime
        self.max_bytes = runtime.pool.max_bytes
        self.piece_bytes = self._configured_piece_bytes()
        self._capacity = _capacity(runtime.adapter)
        self._mirrored: WeakMap[Storage, bool] = WeakMap()

    def _configured_piece_bytes(self) -> int:
        return min(settings.largest_piece or self.max_bytes, self.max_bytes)

    def check_size(self, shape: Shape, dtype: DType, is_new: bool = False) -> None:
        if size_of(shape) * dtype.itemsize > self.piece_bytes:
            self._check_room(shape, dtype, min(self._capacity, settings.memory_limit or _MOST_BYTES))
            if is_new and self._capacity == _MOST_BYTES:
                # Only trying tells. The buffers then wait in the pool until the array is stored.
                self.empty(shape, dtype, divisible=True)

    def _check_room(self, shape: Shape, dtype: DType, room: int) -> None:
        if prod(shape) * dtype.itemsize > room:
            limiter = "memory_limit" if room == settings.memory_limit else self.runtime.adapter
            raise MemoryError(
                f"{_described(shape, dtype)}, but {limiter} has room for at most {max(room, 0):,} bytes; "
                "split it into chunks, as Dask does (docs/dask.md)"
            )

    def check_buffer(self, shape: Shape, dtype: DType) -> None:
        """Raises unless such an array would fit one buffer."""
        if prod(shape) * dtype.itemsize > self.max_bytes:
            raise PastOneBufferError(
                f"{_described(shape, dtype)}, but {self.runtime.adapter} binds at most {self.max_bytes:,} bytes "
                "in one buffer"
            )

    def empty(self, shape: Shape, dtype: DType, divisible: bool = False) -> View:
        nbytes, storage = size_of(shape) * dtype.itemsize, Storage()
        if nbytes > self.piece_bytes:
            if divisible:
                self._divide(storage, shape, dtype)
                return View(self.device, storage, dtype, shape, row_major(shape))
            self.check_buffer(shape, dtype)
        if not self.runtime.pool.reuse(storage, nbytes):
            self._allocate(storage, nbytes)
        return View(self.device, storage, dtype, shape, row_major(shape))

    def piece_length(self, shape: Shape) -> int:
        """The bytes in each piece of an array: whole rows if they are short, and aligned for wide loads.

        It is the same for every dtype, so the pieces of a wider one lie within those of a narrower one.
        """
        units = (WIDEST_ITEM * lcm(prod(shape[axis:]), 4) for axis in range(1, len(shape)))
        unit = next((unit for unit in units if 0 < 4 * unit <= self.piece_bytes), WIDEST_ITEM * 4)
        return self.piece_bytes - self.piece_bytes % unit

    def _divide(self, storage: Storage, shape: Shape, dtype: DType) -> list[Storage]:
        self._check_room(shape, dtype, self._capacity - self.memory()[0])
        nbytes, length = prod(shape) * dtype.itemsize, self.piece_length(shape)
        pieces: list[Storage] = []
        try:
            for start in range(0, nbytes, length):
                pieces.append(self.empty((min(length, nbytes - start),), dtypes.uint8).storage)
        except MemoryError as error:
            pieces.clear()
            self.empty_cache()
            raise MemoryError(f"{_described(shape, dtype)}, which is more than is free: {error}") from None
        storage.pieces = pieces
        return pieces

    def _allocate(self, storage: Storage, nbytes: int) -> None:
        pool = self.runtime.pool
        with lock:
            # Each time that the arrays have grown by a quarter, the scheduler looks for buffers that it can free.
            if pool.usage()[0] + nbytes > pool.watermark:
                self.scheduler.free_buffers()
                pool.watermark = (pool.usage()[0] + nbytes) * 5 // 4
            try:
                return pool.allocate(storage, nbytes)
            except MemoryError:
                _log.info("could not allocate %d bytes; releasing pooled memory and trying again", nbytes)
            gc.collect()
            self.empty_cache()
            # The first search only marks.
            self.scheduler.free_buffers()
            self.scheduler.free_buffers()
            self.empty_cache()
            pool.allocate(storage, nbytes)

    def resident(self, value: Value) -> View:
        scheduler = self.scheduler
        if isinstance(value, Node):
            with lock:
                view = scheduler.store(value)
        else:
            view = value
        storage = view.storage
        if storage.host is not None:
            return self.mirror(view)
        if scheduler.is_behind or storage.pending is not None:
            scheduler.compute((view,))
        if storage.pieces is not None:
            raise PastOneBufferError(f"an operand of shape {view.shape} lies in several buffers")
        return view

    def mirror(self, view: View) -> View:
        storage = view.storage
        with lock:
            if storage.host is None:
                return self.resident(view)
            mirror = storage.mirror
            if mirror is None or mirror.buffer.pool is not self.runtime.pool:
                mirror = Storage()
                self._send(mirror, storage.host)
                storage.mirror = mirror
                self._mirrored[storage] = True
        return View(self.device, mirror, view.dtype, view.shape, view.strides, view.offset)

    @abstractmethod
    def assign(self, target: View, value: Value | Scalar) -> None: ...

    @abstractmethod
    def download_in_pieces(self, value: Value, result: HostArray) -> None: ...

    def copy(self, value: Value, divisible: bool = False) -> View:
        """A new C-contiguous view of `value`'s elements, which a kernel may overwrite."""
        result = self.empty(value.shape, value.dtype, divisible)
        self.assign(result, value)
        return result

    def contiguous(self, value: Value) -> View:
        """`value` in a GPU buffer in row-major order, at any offset. It may share `value`'s storage."""
        if type(value) is View and not value.is_contiguous:
            return self.copy(value)
        return self.resident(value)

    def adopt(self, storage: Storage) -> None:
        with lock:
            if storage.host is not None:
                self._send(storage, storage.host, divisible=True)
                storage.host = None

    def _send(self, storage: Storage, data: HostArray, divisible: bool = False) -> None:
        if data.nbytes > self.piece_bytes:
            if divisible:
                flat, length = data.reshape(-1).view(np.uint8), self.piece_length(data.shape)
                for number, piece in enumerate(self._divide(storage, data.shape, data.dtype)):
                    self.runtime.upload(piece, flat[number * length : (number + 1) * length])
                return
            self.check_buffer(data.shape, data.dtype)
        if not self.runtime.pool.reuse_for_upload(storage, data.nbytes):
            self._allocate(storage, data.nbytes)
        self.runtime.upload(storage, data)

    def upload(self, array: HostArray, dtype: DType, divisible: bool = False) -> View:
        self.check_size(array.shape, dtype)
        if array.flags.f_contiguous and not array.flags.c_contiguous:
            # The GPU transposes far faster than the host.
            return self.copy(self.upload(array.T, dtype, divisible).permuted(range(array.ndim)[::-1]), divisible)
        storage = Storage()
        self._send(storage, QUIET.copy().run(np.asarray, array, dtype, order="C"), divisible)
        return View(self.device, storage, dtype, array.shape, row_major(array.shape))

    def download(self, value: Value) -> HostArray:
        result = np.empty(value.shape, value.dtype)
        with lock:
            # A deferred copy, such as `x[0]`, is read from its source with no dispatch. That is safe only if it takes
            # one request, since the source may be written to as soon as the lock is free.
            if isinstance(value, Node) and result.nbytes <= ONE_REQUEST_BYTES:
                source = copied_operand(value)
                value = source if isinstance(source, View) and source.shape == value.shape else value
            try:
                view = self.contiguous(value)
            except PastOneBufferError:
                self.download_in_pieces(value, result)
                return result
            download = self.runtime.start_download(view.storage, view.offset * view.dtype.itemsize, result)
        self.runtime.finish_download(download)
        return result

    def item(self, value: Value) -> Any:
        """A loop that reads one element will read its neighbours too, so they come along and stay until a write."""
        with lock:
            source, download = copied_operand(value), None
            if type(source) is View and self._is_worth_paging(source):
                storage, dtype, length = source.storage, source.dtype, _PAGE_BYTES // source.dtype.itemsize
                start, place = source.offset - source.offset % length, source.offset % length
                key = storage.writes, dtype, start
                if storage.page is not None and storage.page[0] == key:
                    return storage.page[1].item(place)
                elements = np.empty(min(length, storage.buffer.used_bytes // dtype.itemsize - start), dtype)
                self.scheduler.catch_up()
                download = self.runtime.start_download(storage, start * dtype.itemsize, elements)
        if download is None:
            return self.download(value).item()
        self.runtime.finish_download(download)
        storage.page = key, elements
        return elements.item(place)

    def _is_worth_paging(self, view: View) -> bool:
        """While an index is unchecked, every read has to bring the news of it."""
        buffer, runtime = view.storage.buffer, self.runtime
        is_among_others = buffer is not None and buffer.used_bytes > view.dtype.itemsize
        return is_among_others and buffer.pool is runtime.pool and not runtime.index_faults.is_watching

    def memory(self) -> tuple[int, int]:
        return self.runtime.pool.usage()

    def empty_cache(self) -> None:
        with lock:
            for storage in self._mirrored.alive():
                storage.mirror = None
            self._mirrored.clear()
            self.runtime.pool.release()
