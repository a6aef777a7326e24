"""Everything that belongs to one open GPU device."""

import numpy as np

from ..._core import dtypes
from ..._core.deferred import lock
from ..._core.values import HostArray, Storage
from .adapters import Adapter
from .kernel import Kernel, Shader
from .native import Connection
from .pool import Buffer, Pool
from .stream import Stream
from .transfers import Transfers

# Positions are 32-bit integers in every kernel.
MAX_BYTES = 1 << 31
# Sleeping adds latency to a short wait, but a software adapter needs the core that spinning takes.
_HARDWARE_SPIN_SECONDS = 0.02


class Runtime:
    """The connection, memory, commands and transfers of one device."""

    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter
        self._connection = Connection(adapter)
        self._stream = Stream(self._connection, _HARDWARE_SPIN_SECONDS if adapter.is_hardware else 0)
        limits = adapter.limits
        max_bytes = min(limits["max-storage-buffer-binding-size"], limits["max-buffer-size"], MAX_BYTES - 1)
        self.pool = Pool(self._connection, self._stream, max_bytes)
        self._transfers = Transfers(self._connection, self._stream)
        # The word in which kernels report a bad index, while any that might have are unchecked.
        self._fault: Storage | None = None
        self._fault_operations: list[str] = []

    def kernel(self, shader: Shader) -> Kernel:
        return Kernel(shader, self._connection, self.pool, self._stream)

    def upload(self, storage: Storage, data: HostArray) -> None:
        """Gives `storage` a buffer that holds the bytes of a C-contiguous array."""
        self.pool.allocate(storage, data.nbytes)
        if data.size:
            self._transfers.upload(storage.buffer, data.reshape(-1).view(np.uint8))

    def download(self, buffer: Buffer, start: int, target: HostArray) -> None:
        """Fills a C-contiguous array from byte `start` of a buffer."""
        self.pool.check_owned(buffer)
        self._transfers.download(buffer, start, target.reshape(-1).view(np.uint8))
        if self._fault is not None:
            self._raise_fault()

    def synchronize(self) -> None:
        self._stream.flush()
        self._stream.drain()
        if self._fault is not None:
            self._raise_fault()

    def index_fault(self, operation: str) -> tuple[Storage, int]:
        """A word, and the code to store in it if `operation` meets an index out of range.

        The next read or `synchronize` then raises IndexError. Hold `lock` until the kernel is launched.
        """
        with lock:
            if self._fault is None:
                fault = Storage()
                self.upload(fault, np.zeros(1, dtypes.uint32))
                self._fault = fault
            if operation not in self._fault_operations:
                self._fault_operations.append(operation)
            return self._fault, 1 + self._fault_operations.index(operation)

    def _raise_fault(self) -> None:
        code = np.zeros(1, dtypes.uint32)
        with lock:
            if self._fault is not None:
                self._transfers.download(self._fault.buffer, 0, code.view(np.uint8))
                self._fault = None
        if code[0]:
            raise IndexError(
                f"an index was out of bounds in an earlier {self._fault_operations[code[0] - 1]} on the GPU; "
                "it was skipped, so that result is not valid"
            )
