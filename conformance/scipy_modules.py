"""SciPy's own tests of the modules that we have too, pointed at ours. Each is described by modules/<name>.toml.

| Key | Meaning |
|---|---|
| `files` | The test files, as patterns under SciPy's folder |
| `replace` | Our module for each of SciPy's. Every public name that both have is replaced, or those under `names` |
| `names` | Optional: the only names to replace |
| `tests`, `leave_out` | Optional: regular expressions, of which a test's name must match one, and none |
| `numpy_only` | Optional: whether to run the tests that SciPy skips for every library but NumPy |
| `cause` | The known failures, as in known_failures/ |
"""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from . import suites
from .causes import MODULES

NAMES = sorted(path.stem for path in MODULES.glob("*.toml"))


@dataclass(frozen=True)
class Description:
    files: list[str]
    replace: dict[str, str]
    names: list[str] | None = None
    tests: list[str] = field(default_factory=lambda: [""])
    leave_out: list[str] = field(default_factory=list)
    numpy_only: bool = False


def describe(name: str) -> Description:
    entries = tomllib.loads((MODULES / f"{name}.toml").read_text("utf-8"))
    entries.pop("cause", None)
    return Description(**entries)


def suite(name: str) -> suites.Suite:
    whole = suites.scipy()
    files: list[Path] = []
    for pattern in describe(name).files:
        files += sorted((whole.root / "scipy").glob(pattern))
    plugins = ["-p", "conformance.plugins.scipy_backend", "-p", "conformance.plugins.our_modules"]
    return suites.Suite(
        whole.root, files, ["-c", os.devnull, *plugins, "-m", "not slow and not xslow"], whole.environment
    )
