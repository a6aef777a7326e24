from collections.abc import Sequence

from .native import Dispatch

FUNCTIONS: tuple[str, ...]

class Courier:
    """All but `claims` need `lock`."""

    # The first fault in a batch. That batch and all later ones were dropped.
    failure: str | None
    def __init__(self, addresses: Sequence[int]) -> None: ...
    @property
    def is_busy(self) -> bool:
        """Whether a batch is yet to be submitted."""
    @property
    def is_asleep(self) -> bool:
        """Whether a batch would have to wait for the thread to wake."""
    def post(self, dispatches: list[Dispatch]) -> None:
        """Takes the dispatches out of the list, unless it is busy or waking. An empty list only wakes the thread."""
    def drain(self) -> None:
        """Returns when it is not busy."""
    def claims(self, fault: str) -> bool:
        """Keeps a fault that wgpu has just reported, if that was in this thread."""
    def dismiss(self) -> None:
        """Ends the thread."""
