"""Records what the library does inside a `with` block."""

import json
import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..._core.locking import lock
from ..._core.trace import Event, Kind, trace
from ..._ops.devices import open_devices

_TRACKS: dict[Kind, str] = {
    "kernel": "GPU",
    "upload": "transfers",
    "download": "transfers",
    "compile": "compiles",
    "host": "host",
}


@dataclass(frozen=True)
class ProfileRow:
    """The totals of one kernel, or of one kind of transfer, compile or host work."""

    kind: str
    name: str
    calls: int
    # None for kernels on an adapter without timestamp queries.
    seconds: float | None
    bytes: int


def _catch_up() -> None:
    """Work that waits for company belongs to the side of the block on which it was asked for."""
    for device in open_devices():
        device._gpu.scheduler.catch_up()


class Profile:
    """What ran inside a `with profile()` block, in any thread. Print it for a table."""

    _active = 0

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._first = 0

    def __enter__(self) -> Self:
        with lock:
            _catch_up()
            Profile._active += 1
            if trace.events is None:
                trace.events = []
            self._first = len(trace.events)
        return self

    def __exit__(self, *exception: object) -> None:
        with lock:
            _catch_up()
            self._events = (trace.events or [])[self._first :]
            Profile._active -= 1
            if not Profile._active:
                trace.events = None
        for device in open_devices():
            device._gpu.synchronize()

    @property
    def rows(self) -> list[ProfileRow]:
        """Kernels, transfers, compiles and host work; within each, the longest first."""
        groups: defaultdict[tuple[Kind, str], list[Event]] = defaultdict(list)
        for event in self._events:
            groups[event.kind, event.name].append(event)
        rows = []
        for (kind, name), events in groups.items():
            times = [event.seconds for event in events if event.seconds is not None]
            seconds = sum(times) if times else None
            rows.append(ProfileRow(kind, name, len(events), seconds, sum(event.nbytes for event in events)))
        order: list[str] = list(_TRACKS)
        return sorted(rows, key=lambda row: (order.index(row.kind), -(row.seconds or 0)))

    def table(self) -> str:
        """`rows` as text. A kernel's name ends with the operations that were fused into it."""
        lines = [f"{'kind':<9}{'calls':>7}{'ms':>11}{'bytes':>16}  name"]
        for row in self.rows:
            milliseconds = "n/a" if row.seconds is None else f"{1e3 * row.seconds:.3f}"
            lines.append(f"{row.kind:<9}{row.calls:>7}{milliseconds:>11}{row.bytes:>16,}  {row.name}")
        return "\n".join(lines)

    __str__ = table

    def write_chrome_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes the events as JSON, for Perfetto or chrome://tracing."""
        origin = min((event.start for event in self._events), default=0)
        threads = {track: number for number, track in enumerate(dict.fromkeys(_TRACKS.values()))}
        records: list[dict[str, object]] = [
            {"ph": "M", "name": "thread_name", "pid": 0, "tid": number, "args": {"name": track}}
            for track, number in threads.items()
        ]
        for event in self._events:
            span = {"ts": 1e6 * (event.start - origin), "dur": 1e6 * (event.seconds or 0)}
            place = {"pid": 0, "tid": threads[_TRACKS[event.kind]]}
            records.append(
                {"ph": "X", "name": event.name, "cat": event.kind, **span, **place, "args": {"bytes": event.nbytes}}
            )
        Path(path).write_text(json.dumps({"traceEvents": records}), "utf-8")


def profile() -> Profile:
    """A context manager that times kernels on the GPU, and transfers, compiles and host work on the host.

    Each kernel is submitted on its own meanwhile, so many small ones run slower. Deferred work counts when it runs.
    """
    return Profile()
