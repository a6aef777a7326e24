"""Saved results: a file of JSON lines for each library, which grows as the cases finish."""

import json
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from .measure import Record

# NumPy's untimed answers are saved as if they were one more library's.
REFERENCE = "reference"


class Results:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._records: defaultdict[str, dict[str, Record]] = defaultdict(dict)
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.glob("*.jsonl"):
            for line in path.read_text().splitlines():
                # A run that was cut off may have left half a line.
                with suppress(json.JSONDecodeError):
                    self._merge(**json.loads(line))

    def _merge(self, library: str, title: str, record: Record) -> None:
        self._records[title][library] = self._records[title].get(library, {}) | record

    def add(self, library: str, title: str, record: Record) -> None:
        """Saves figures, in place of any earlier ones of the same names."""
        line = json.dumps({"library": library, "title": title, "record": record})
        with self._lock, (self._folder / f"{library.replace(' ', '-')}.jsonl").open("a") as file:
            self._merge(library, title, record)
            file.write(f"\n{line}")

    def of(self, title: str) -> dict[str, Record]:
        """The records of one case, by library."""
        return self._records[title]
