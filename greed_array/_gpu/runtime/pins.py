"""Frees the large buffers that only small deferred values hold, such as the `x[0]` kept from each step of a loop."""

from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakSet

from ..._core.values import Node, Storage

# The least bytes of such a buffer, and how many times the value's they are.
_WORTH_FREEING, _TIMES_LARGER = 1 << 16, 3


class Pins:
    """A value is computed when a second search finds it: at the first it may be part of a kernel about to fuse."""

    def __init__(self) -> None:
        self._seen: WeakSet[Node] = WeakSet()
        self._is_searching = False

    def search(self, storages: Iterable[Storage | None]) -> None:
        # Computing a value allocates, which may lead back here.
        if self._is_searching:
            return
        self._is_searching = True
        try:
            with suppress(MemoryError):
                for storage in storages:
                    if storage is not None and storage.buffer.nbytes >= _WORTH_FREEING:
                        self._visit(storage)
        finally:
            self._is_searching = False

    def _visit(self, storage: Storage) -> None:
        for reader in list(storage.readers):
            node = reader()
            if node is None or node.stored or _TIMES_LARGER * node.size * node.dtype.itemsize > storage.buffer.nbytes:
                continue
            if node in self._seen:
                node.device._gpu.resident(node)
            self._seen.add(node)
