"""Formats an array as NumPy would, from only the elements that are shown."""

import numpy as np

from .._core import memory
from .._core.values import Value


def format_value(value: Value, separator: str, prefix: str) -> str:
    options = np.get_printoptions()
    edge = options["edgeitems"]
    if value.size <= options["threshold"]:
        return np.array2string(memory.to_host(value), separator=separator, prefix=prefix)
    # Each long axis becomes two: which end, and the position within that end.
    view = memory.as_view(value)
    shape: list[int] = []
    strides: list[int] = []
    for extent, stride in zip(view.shape, view.strides):
        shape += (2, edge) if extent > 2 * edge else (extent,)
        strides += ((extent - edge) * stride, stride) if extent > 2 * edge else (stride,)
    corners = memory.to_host(view.restrided(tuple(shape), tuple(strides)))
    shown = corners.reshape([min(extent, 2 * edge) for extent in view.shape])
    # One unseen element in the middle makes NumPy print its ellipsis.
    for axis, extent in enumerate(view.shape):
        if extent > 2 * edge:
            shown = np.insert(shown, edge, 0, axis)
    return np.array2string(shown, separator=separator, prefix=prefix, threshold=0)
