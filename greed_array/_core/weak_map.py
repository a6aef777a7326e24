"""A mapping with weak keys. Those of `weakref` run Python code whenever a key dies, and Ctrl-C is lost in it."""

from typing import Generic, TypeVar
from weakref import ref

Key = TypeVar("Key")
Entry = TypeVar("Entry")


class WeakMap(Generic[Key, Entry]):
    def __init__(self) -> None:
        self._entries: dict[ref[Key], Entry] = {}

    def __del__(self) -> None:
        # The references' callbacks hold the dictionary, which would keep the entries until the next collection.
        self.clear()

    def __setitem__(self, key: Key, entry: Entry) -> None:
        self._entries[ref(key, self._entries.pop)] = entry

    def get(self, key: Key) -> Entry | None:
        return self._entries.get(ref(key))

    def alive(self) -> list[Key]:
        return [key for each in self._entries.copy() if (key := each()) is not None]

    def clear(self) -> None:
        self._entries.clear()
