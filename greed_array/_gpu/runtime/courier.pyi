from collections.abc import Sequence

from .native import Dispatch

FUNCTIONS: tuple[str, ...]

class CommandBuffer:
    def submit(self) -> None: ...

class Courier:
    """All but `claims` need `lock`."""

    # The first fault in a batch. That batch and all later ones were dropped.
    failure: str | None
    def __init__(self, addresses: Sequence[int]) -> None: ...
    @property
    def is_busy(self) -> bool:
        """Whether a batch is yet to be submitted."""
    @property
    def has_begun(self) -> bool:
        """Whether the thread has taken the last batch up."""
    def encode(
        self, dispatches: Sequence[Dispatch], copies: list[tuple[int, int, int, int, int]]
    ) -> CommandBuffer | None:
        """Encodes in the caller's thread, unless they are too many. The copies name buffers by their addresses."""
    def post(self, dispatches: list[Dispatch]) -> None:
        """Takes the dispatches out of the list. It must not be busy."""
    def drain(self) -> None:
        """Returns when it is not busy. A batch that the thread has not taken up is submitted from the caller's."""
    def claims(self, fault: str) -> bool:
        """Keeps a fault that wgpu has just reported, if that was in one of its batches."""
    def dismiss(self) -> None:
        """Ends the thread."""
