"""The commands of `python -m greed_array`. They reach the namespace through an array, as any consumer does."""

from .commands import main

__all__ = ["main"]
