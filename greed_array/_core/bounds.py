"""The range check of indices that are known on the host."""

from .values import HostArray


def check_bounds(indices: HostArray, extent: int, axis: int, operation: str) -> None:
    """Raises IndexError unless every index lies in an axis of this extent, counting from either end."""
    if indices.size:
        for index in (int(indices.max()), int(indices.min())):
            if not -extent <= index < extent:
                raise IndexError(f"index {index} is out of bounds for axis {axis} with size {extent} in {operation}")
