"""What the interpreter's C API does several times sooner. In the compiled build c_api.pyx takes this file's place."""

from weakref import ref

weak_reference = ref


def slice_steps(item: slice, extent: int) -> tuple[int, int, int]:
    """The first index that a slice takes from an axis, its step, and how many it takes."""
    start, stop, step = item.indices(extent)
    return start, step, len(range(start, stop, step))
