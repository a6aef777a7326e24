"""Brings back the news that a kernel met an index out of range, at no extra wait."""

import numpy as np

from ..._core.locking import lock
from ..._core.values import HostArray, Storage
from .bindings import Handle
from .pool import Pool
from .transfers import Transfers


class IndexFaults:
    """The word in which kernels report a bad index. It rides along with the next download."""

    def __init__(self, pool: Pool, transfers: Transfers) -> None:
        self._pool = pool
        self._transfers = transfers
        self._word: Storage | None = None
        self._operations: list[str] = []
        # How many kernels have been given the word, and how many of those have been checked.
        self._suspects = self._cleared = 0

    def watch(self, operation: str) -> tuple[Storage, int]:
        """The word, and the code to store in it if `operation` meets a bad index. Hold `lock` until the launch."""
        with lock:
            if self._word is None:
                word = Storage()
                self._pool.allocate(word, 4)
                self._transfers.upload(word.buffer, np.zeros(4, np.uint8))
                self._word = word
            if operation not in self._operations:
                self._operations.append(operation)
            self._suspects += 1
            return self._word, 1 + self._operations.index(operation)

    def check(self) -> None:
        """Raises IndexError if a kernel has reported one."""
        if self._word is not None and self._suspects > self._cleared:
            self.download(self._word.buffer.handle, 0, np.empty(0, np.uint8))

    def download(self, buffer: Handle, offset: int, target: HostArray) -> None:
        """Downloads bytes, and checks on the way."""
        word, suspects = self._word, self._suspects
        if word is None or suspects == self._cleared:
            self._transfers.download(buffer, offset, target)
            return
        code = self._transfers.download(buffer, offset, target, word.buffer.handle)
        self._cleared = suspects
        if code:
            self._word = None
            raise IndexError(
                f"an index was out of bounds in an earlier {self._operations[code - 1]} on the GPU; "
                "it was skipped, so that result is not valid"
            )
