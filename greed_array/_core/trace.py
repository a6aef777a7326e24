"""The events that `profile()` collects."""

import time
from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["kernel", "upload", "download", "compile", "host"]


@dataclass(slots=True)
class Event:
    kind: Kind
    name: str
    # On the clock of `time.perf_counter`.
    start: float
    # None for a kernel on an adapter that has no timestamp queries.
    seconds: float | None
    nbytes: int = 0


class Trace:
    def __init__(self) -> None:
        # None unless a profile is being recorded.
        self.events: list[Event] | None = None

    def add(self, event: Event) -> None:
        if (events := self.events) is not None:
            events.append(event)

    def record(self, kind: Kind, name: str, start: float, nbytes: int = 0) -> None:
        """Adds an event that ends now."""
        if self.events is not None:
            self.add(Event(kind, name, start, time.perf_counter() - start, nbytes))


trace = Trace()
