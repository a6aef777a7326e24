"""The failures that a suite is known to have, by cause. Each list is known_failures/ or modules/<suite>.toml."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

MODULES = Path(__file__).parent / "modules"


@dataclass(frozen=True)
class Cause:
    """It explains a failure only if both patterns match, so it cannot hide a new fault in the same test."""

    title: str
    evidence: str
    # Regular expressions, searched for in a test's name and in its error.
    tests: list[str]
    error: str

    def explains(self, test: str, error: str) -> bool:
        return any(re.search(pattern, test) for pattern in self.tests) and bool(re.search(self.error, error, re.DOTALL))


def load_causes(suite: str) -> list[Cause]:
    paths = [folder / f"{suite}.toml" for folder in (MODULES.with_name("known_failures"), MODULES)]
    files = [tomllib.loads(path.read_text("utf-8")) for path in paths if path.exists()]
    return [Cause(**entry) for file in files for entry in file.get("cause", [])]
