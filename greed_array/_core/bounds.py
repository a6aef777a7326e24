"""The checks of indices, and of what is assigned through them."""

from .layout import Shape, broadcasts_to
from .values import HostArray


def check_bounds(indices: HostArray, extent: int, axis: int, operation: str) -> None:
    """Raises IndexError unless every index lies in an axis of this extent, counting from either end."""
    if indices.size:
        # For few indices these are several times quicker than `max` and `min`, but they would copy a strided array.
        if indices.flags.c_contiguous:
            ends = indices.item(indices.argmax()), indices.item(indices.argmin())
        else:
            ends = int(indices.max()), int(indices.min())
        for index in ends:
            if not -extent <= index < extent:
                raise IndexError(f"index {index} is out of bounds for axis {axis} with size {extent} in {operation}")


def check_fit(source: Shape, shape: Shape) -> None:
    """Raises ValueError unless a value of shape `source` can be assigned to indexed elements of this `shape`."""
    if source != shape and not broadcasts_to(source, (1,) * (len(source) - len(shape)) + shape):
        raise ValueError(
            f"shape mismatch: value array of shape {source} could not be broadcast to indexing result of shape {shape}"
        )
