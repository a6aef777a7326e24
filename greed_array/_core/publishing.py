"""Gives functions and classes the module that users know them by, so that pickles name no private path."""

from types import FunctionType
from typing import Any


def publish(namespace: dict[str, Any]) -> None:
    """Claims what a public module, given by its `globals()`, re-exports from private ones under its own name."""
    for name, member in namespace.items():
        if (
            isinstance(member, FunctionType | type)
            and member.__name__ == name
            and member.__module__.startswith("greed_array._")
        ):
            member.__module__ = namespace["__name__"]
