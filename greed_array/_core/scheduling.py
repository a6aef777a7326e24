"""What the core asks of a GPU's scheduler, and the bounds within which it builds expressions."""

from collections.abc import Sequence
from typing import Protocol

from .values import Node, Scalar, Value, View

# One kernel's share of code, and of the storages that an expression may keep alive.
MAX_WEIGHT = 64
MAX_SOURCES = 8


class Scheduling(Protocol):
    """Decides what is stored, when, and what shares a kernel. All but `compute` and `catch_up` need `lock`."""

    def admit(self, node: Node) -> None:
        """Stores parts of a new node that is past the bounds, or all of it if fusion is off."""

    def is_worth_repeating(self, node: Node) -> bool:
        """Whether a copy of the expression, over other positions, costs less than storing it and reading that."""

    def compute(self, values: Sequence[Value]) -> None:
        """Queues all the work behind `values`."""

    def catch_up(self) -> None:
        """Queues the reductions, writes and updates that were waiting for company."""

    def settle(self, target: View) -> None:
        """Computes `target` and the deferred values that read it, ahead of a write to it."""

    def settle_for_update(self, target: View) -> None:
        """`settle`, ahead of an `update`. Earlier updates may go on waiting."""

    def update(self, target: View, value: Value) -> None:
        """Writes a value that follows from `target` into it, now or together with the next updates."""

    def assign_or_fall_back(self, target: View, value: Value | Scalar) -> None:
        """The executor's `assign`, by a shorter way."""

    def write(self, target: View, value: Value | Scalar) -> None:
        """`settle` and then `assign`, or something cheaper with the same effect."""
