"""Gives values their GPU buffers, and moves their bytes to and from the host."""

import gc
import logging
from abc import ABC, abstractmethod
from math import prod
from weakref import WeakSet

import numpy as np

from .._core import layout
from .._core.device import Device
from .._core.dtypes import DType
from .._core.layout import Shape
from .._core.locking import lock
from .._core.quiet import QUIET
from .._core.values import HostArray, Node, Scalar, Storage, Value, View
from .runtime.runtime import Runtime
from .runtime.transfers import ONE_REQUEST_BYTES
from .schedule.graph import copied_operand
from .schedule.scheduler import Scheduler

_log = logging.getLogger("greed_array")


class Residence(ABC):
    """The memory half of `GpuExecutor`."""

    scheduler: Scheduler

    def __init__(self, device: Device, runtime: Runtime) -> None:
        self.device = device
        self.runtime = runtime
        self.max_bytes = runtime.pool.max_bytes
        self._mirrored: WeakSet[Storage] = WeakSet()
        # Each time that the arrays have grown by a quarter, the scheduler looks for buffers that it can free.
        self._search_at = 0

    def check_size(self, shape: Shape, dtype: DType) -> None:
        nbytes, limit = prod(shape) * dtype.itemsize, self.max_bytes
        if nbytes > limit:
            raise MemoryError(
                f"an array of shape {shape} and dtype {dtype} takes {nbytes:,} bytes, but {self.runtime.adapter} "
                f"binds at most {limit:,} bytes in one buffer; split it into chunks, as Dask does (docs/dask.md)"
            )

    def empty(self, shape: Shape, dtype: DType) -> View:
        nbytes = prod(shape) * dtype.itemsize
        if nbytes > self.max_bytes:
            self.check_size(shape, dtype)
        storage = Storage()
        if not self.runtime.pool.reuse(storage, nbytes):
            self._allocate(storage, nbytes)
        return View(self.device, storage, dtype, shape, layout.contiguous_strides(shape))

    def _allocate(self, storage: Storage, nbytes: int) -> None:
        pool = self.runtime.pool
        with lock:
            if pool.usage()[0] + nbytes > self._search_at:
                self.scheduler.free_buffers()
                self._search_at = (pool.usage()[0] + nbytes) * 5 // 4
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
            return self._mirror(view)
        if scheduler.is_behind or storage.pending is not None:
            scheduler.compute((view,))
        return view

    def _mirror(self, view: View) -> View:
        storage = view.storage
        with lock:
            if storage.host is None:
                return self.resident(view)
            mirror = storage.mirror
            if mirror is None or mirror.buffer.pool is not self.runtime.pool:
                mirror = Storage()
                self._send(mirror, storage.host)
                storage.mirror = mirror
                self._mirrored.add(storage)
        return View(self.device, mirror, view.dtype, view.shape, view.strides, view.offset)

    @abstractmethod
    def assign(self, target: View, value: Value | Scalar) -> None: ...

    def copy(self, value: Value) -> View:
        """A new C-contiguous view of `value`'s elements, which a kernel may overwrite."""
        result = self.empty(value.shape, value.dtype)
        self.assign(result, value)
        return result

    def contiguous(self, value: Value) -> View:
        """`value` in a GPU buffer in row-major order, at any offset. It may share `value`'s storage."""
        if isinstance(value, View) and not value.is_contiguous:
            return self.copy(value)
        return self.resident(value)

    def adopt(self, storage: Storage) -> None:
        with lock:
            if storage.host is not None:
                self._send(storage, storage.host)
                storage.host = None

    def _send(self, storage: Storage, data: HostArray) -> None:
        # A NumPy index is taken as a host storage whatever its size.
        self.check_size(data.shape, data.dtype)
        if not self.runtime.pool.reuse(storage, data.nbytes):
            self._allocate(storage, data.nbytes)
        self.runtime.upload(storage, data)

    def upload(self, array: HostArray, dtype: DType) -> View:
        self.check_size(array.shape, dtype)
        if array.flags.f_contiguous and not array.flags.c_contiguous:
            # The GPU transposes far faster than the host.
            return self.copy(self.upload(array.T, dtype).permuted(range(array.ndim)[::-1]))
        storage = Storage()
        self._send(storage, QUIET.copy().run(np.asarray, array, dtype, order="C"))
        return View(self.device, storage, dtype, array.shape, layout.contiguous_strides(array.shape))

    def download(self, value: Value) -> HostArray:
        result = np.empty(value.shape, value.dtype)
        with lock:
            # A deferred copy, such as `x[0]`, is read from its source with no dispatch. That is safe only if it takes
            # one request, since the source may be written to as soon as the lock is free.
            if isinstance(value, Node) and result.nbytes <= ONE_REQUEST_BYTES:
                source = copied_operand(value)
                value = source if isinstance(source, View) and source.shape == value.shape else value
            view = self.contiguous(value)
            download = self.runtime.start_download(view.storage, view.offset * view.dtype.itemsize, result)
        self.runtime.finish_download(download)
        return result

    def memory(self) -> tuple[int, int]:
        return self.runtime.pool.usage()

    def empty_cache(self) -> None:
        with lock:
            for storage in self._mirrored:
                storage.mirror = None
            self._mirrored.clear()
            self.runtime.pool.release()
            self._search_at = self.runtime.pool.usage()[0]
