"""Writes docs/coverage.md: `python -m tools.manual.coverage`."""

from pathlib import Path

import numpy as np

from .public import description, is_ours, members, modules

PAGE = Path(__file__).parents[2] / "docs" / "coverage.md"
# What follows this depends on the version of NumPy.
MISSING_HEADING = "## What NumPy {}.{} has and we lack".format(*np.__version__.split("."))
_OPENING = """\
# What runs where

<!-- Written by `python -m tools.manual.coverage`. Change the docstrings, and run that again. -->

Every function that computes does so on its arrays' device, except those in the first table. Under the
default [placement](guide.md#why-small-arrays-stay-in-numpy), small arrays are computed by NumPy whatever the function.
`xp.counters().host_ops` counts all work on the host.
"""
# These speak of the host, but compute nothing.
_STEERING = {"calibrate", "config", "counters", "profile"}
_NUMPYS_MODULES = {"xp": np, "xp.fft": np.fft, "xp.linalg": np.linalg, "xp.random": np.random}


def _host_use(name, member):
    """A function's docstring, if that says that it works on the host."""
    words = " ".join(description(member).split())
    return words if "on the host" in words and name not in _STEERING else None


def _listed(names):
    return ", ".join(f"`{name}`" for name in names)


def _table(heading, columns, rows):
    lines = [" | ".join(columns), " | ".join(["---"] * len(columns)), *(" | ".join(row) for row in rows)]
    return f"{heading}\n\n" + "".join(f"| {line} |\n" for line in lines)


def text():
    on_host, on_device, missing = [], [], []
    for path, module in modules().items():
        functions = {
            name: member
            for name, member in members(module).items()
            if callable(member) and is_ours(member) and not (isinstance(member, type) and issubclass(member, Exception))
        }
        uses = {name: _host_use(name, member) for name, member in functions.items()}
        on_host += [(f"`{path}.{name}`", use) for name, use in uses.items() if use]
        if names := [name for name, use in uses.items() if not use]:
            on_device.append((f"`{path}`", _listed(names)))
        if path in _NUMPYS_MODULES:
            wanted = [name for name in sorted(_NUMPYS_MODULES[path].__all__) if name[0] != "_"]
            if lacking := [name for name in wanted if not hasattr(module, name)]:
                missing.append((f"`{path.replace('xp', 'np')}`", _listed(lacking)))
    return "\n".join(
        [
            _OPENING,
            _table("## On the host", ["Function", "Description"], on_host),
            _table("## On the device", ["Namespace", "Functions and classes"], on_device),
            _table(MISSING_HEADING, ["Namespace", "Names"], missing),
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
