"""One case's records, read against each other."""

from dataclasses import dataclass
from functools import cached_property

from .answers import error
from .cases import OURS, Case
from .measure import Record
from .results import REFERENCE

PEERS = ("CuPy", "PyTorch", "JAX")


@dataclass(frozen=True)
class Comparison:
    case: Case
    records: dict[str, Record]

    def figure(self, library: str, name: str) -> float | None:
        record = self.records.get(library, {})
        return None if record.get("failure") else record.get(name)

    def fastest(self, name: str, libraries: tuple[str, ...] = PEERS) -> str | None:
        timed = [library for library in libraries if self.figure(library, name)]
        return min(timed, key=lambda library: self.records[library][name], default=None)

    def ratio(self, name: str = "single", libraries: tuple[str, ...] = PEERS) -> float | None:
        """The time of the fastest of `libraries` over ours: above 1, we are faster."""
        peer, ours = self.fastest(name, libraries), self.figure(OURS, name)
        return self.records[peer][name] / ours if peer and ours else None

    @cached_property
    def error(self) -> float | None:
        """How far our answer is from NumPy's, or else from the nearest peer's. None if there is nothing to go by."""
        answers = {library: text for library in self.records if (text := self.figure(library, "answer"))}
        judges = [REFERENCE] if REFERENCE in answers else [each for each in (*PEERS, "NumPy") if each in answers]
        if not (OURS in answers and judges):
            return None
        return min(error(answers[OURS], answers[judge], self.case.norm) for judge in judges)

    @property
    def fault(self) -> str | None:
        """Why ours has no right answer."""
        if self.error is not None and not self.error <= self.case.tolerance:
            return f"WRONG, off by {self.error:.1e}"
        return self.records[OURS]["failure"]
