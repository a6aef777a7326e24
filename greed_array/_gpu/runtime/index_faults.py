"""Brings back the news that a kernel met an index out of range, and keeps its result from ever being read."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from weakref import ref

import numpy as np

from ..._core.values import HostArray, Storage, View
from ..._core.weak_map import WeakMap
from .pool import Pool
from .transfers import RIDER_BYTES, Transfers

_WORDS = RIDER_BYTES // 4


@dataclass(eq=False)
class Fault:
    """What is wrong with some storages."""

    error: BaseException
    # A result with holes is never readable. An array that only missed a write is, once its owner has been told.
    is_lasting: bool
    stands: bool = True


class IndexFaults:
    """Each kernel that checks indices has a word to report in, and the words ride along with the next download.

    Until then, every storage that follows from that kernel carries the word's bit in `unchecked`. Needs `lock`.
    """

    def __init__(self, pool: Pool, transfers: Transfers) -> None:
        self._pool = pool
        self._transfers = transfers
        self.words: Storage | None = None
        self._code = 0
        # By code: the operation, and whether it writes to an array that was there before.
        self.open_checks: dict[int, tuple[str, bool]] = {}
        # A list, which is far quicker to add to than a WeakMap.
        self._dependants: list[ref[Storage]] = []
        self._most_dependants = _WORDS
        self._spoiled: WeakMap[Storage, bool] = WeakMap()
        self._unreported: list[Fault] = []
        # Whether launches have to call `propagate`.
        self.is_watching = False

    def watch(self, operation: str, in_place: bool) -> tuple[Storage, int]:
        """The words, and the code to store in the one at `code` modulo their number. Launch before the next call."""
        if self.words is None:
            words = Storage()
            self._pool.allocate(words, RIDER_BYTES)
            self._transfers.upload(words.buffer, np.zeros(RIDER_BYTES, np.uint8))
            self.words = words
        if len(self.open_checks) >= _WORDS - 1:
            self.fetch()
        self._code = code = self._code % 0xFFFFFFFF + 1
        self.open_checks[code] = operation, in_place
        self.words.unchecked, self.is_watching = 1 << code % _WORDS, True
        return self.words, code

    def propagate(self, views: Sequence[View], writable: tuple[bool, ...]) -> None:
        """Passes what is in doubt about a kernel's operands on to its results."""
        unchecked, fault = 0, None
        for view in views:
            storage = view.storage
            if storage.unchecked:
                unchecked |= storage.unchecked
            if storage.fault is not None:
                fault = _graver(fault, storage.fault)
        if unchecked or fault:
            for place, view in enumerate(views):
                if writable[place] and view.storage is not self.words:
                    self.mark(view.storage, unchecked, fault)

    def mark(self, storage: Storage, unchecked: int, fault: Fault | None) -> None:
        if unchecked and not storage.unchecked:
            if len(self._dependants) >= self._most_dependants:
                self._prune()
            self._dependants.append(ref(storage))
        storage.unchecked, storage.fault = unchecked, fault
        if fault:
            self._spoiled[storage] = True
            self.is_watching = True

    def _prune(self) -> list[Storage]:
        """Keeps and returns the storages that are still in doubt."""
        live = {storage: each for each in self._dependants if (storage := each()) is not None and storage.unchecked}
        self._dependants, self._most_dependants = list(live.values()), max(2 * len(live), _WORDS)
        return list(live)

    def spoil(self, storage: Storage, error: BaseException) -> None:
        """Makes `error` the answer to every read of a result that could not be computed."""
        self._unreported.append(Fault(copy(error), is_lasting=True))
        self.mark(storage, storage.unchecked, self._unreported[-1])

    def fetch(self) -> None:
        """Waits for the open checks."""
        if self.open_checks:
            assert self.words is not None
            codes, words = list(self.open_checks), np.empty(RIDER_BYTES, np.uint8)
            self._transfers.download(self.words.buffer.handle, 0, words)
            self.close(codes, words)

    def close(self, codes: list[int], words: HostArray) -> None:
        """Takes in the bytes of the words as they were after the kernels of these `codes`."""
        reported, closed, faults = words.data.cast("I"), 0, {}
        for code in codes:
            if code in self.open_checks:
                closed |= 1 << code % _WORDS
                if reported[code % _WORDS] == code:
                    faults[1 << code % _WORDS] = _fault(*self.open_checks[code])
        for storage in self._prune():
            fault = storage.fault
            for bit, found in faults.items():
                fault = _graver(fault, found) if storage.unchecked & bit else fault
            self.mark(storage, storage.unchecked & ~closed, fault)
        self._unreported += faults.values()
        for code in codes:
            self.open_checks.pop(code, None)

    def report(self, storage: Storage | None) -> None:
        """Raises for a fault of the `storage` that has been read, or else for one that nobody has heard of yet."""
        own = storage and _graver(storage.fault, None)
        news, self._unreported = self._unreported, []
        for fault in news if storage is None else [own] if own else []:
            fault.stands = fault.is_lasting
        self.is_watching = bool(self.open_checks) or any(_graver(each.fault, None) for each in self._spoiled.alive())
        if own or news:
            raise copy((own or news[0]).error)


def _fault(operation: str, in_place: bool) -> Fault:
    outcome = "that element was not written" if in_place else "its result, and all that follows from it, is not valid"
    error = IndexError(f"an index was out of bounds in an earlier {operation} on the GPU; {outcome}")
    return Fault(error, is_lasting=not in_place)


def _graver(one: Fault | None, other: Fault | None) -> Fault | None:
    if one is None or not one.stands:
        return other if other is not None and other.stands else None
    return other if other is not None and other.is_lasting and not one.is_lasting else one
