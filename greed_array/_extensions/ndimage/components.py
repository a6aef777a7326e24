"""Connected components."""

from typing import Any

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, memory, placement
from ..._core.dtypes import DType
from ..._core.values import HostArray
from ..._gpu.kernels.ndimage import components as kernels
from ..._gpu.primitive import paired
from ..._host.ndimage import components as twins
from .arguments import ArrayLike, on_host, real_image
from .results import Destination, Output, cast, is_array

__all__ = ["label"]

_number = paired(kernels.number_components, twins.number_components)
# NumPy's work for each element.
_WORK = 100


def neighbours_within(rank: int, connectivity: int) -> HostArray:
    return np.asarray(np.abs(np.indices([3] * rank) - 1).sum(axis=0) <= max(connectivity, 1))


def connected(mask: Array, structure: HostArray) -> tuple[Array, int]:
    """int32 labels for the true elements, in the order of first appearance, and their number."""
    if mask.size <= 1:
        return cast(mask, dtypes.int32), int(mask.size and mask.any())
    structure = structure[tuple(1 if extent == 1 else slice(None) for extent in mask.shape)]
    # The structure is symmetric, so the neighbours that come earlier in row-major order say it all.
    earlier = np.flatnonzero(structure.ravel()[: structure.size // 2])
    links = tuple(map(tuple, (np.transpose(np.unravel_index(earlier, structure.shape)) - 1).tolist()))
    squeezed = memory.reshaped(mask._value, tuple(extent for extent in mask.shape if extent > 1))
    labels, count = _number(placement.executor_for(_WORK * mask.size, squeezed), squeezed, links)
    return wrap(labels.in_shape(mask.shape)), count


def _counts_to(dtype: DType) -> int:
    if dtype.kind in "fc":
        return 2 << np.finfo(dtype).nmant
    return 1 if dtype.kind == "b" else int(np.iinfo(dtype).max)


def label(input: ArrayLike, structure: ArrayLike = None, output: Output = None) -> Any:
    """Numbers the connected groups of non-zero elements from 1, in the order in which they first appear.

    It returns the labels and their number, or the number alone if `output` is an array. `structure` says which
    neighbours are connected: by default, those that share a face.
    """
    x = real_image(input)
    structure = neighbours_within(x.ndim, 1) if structure is None else np.asarray(on_host(structure) != 0)
    if structure.ndim != x.ndim:
        raise RuntimeError(f"structure and input must have equal rank, not {structure.ndim} and {x.ndim}")
    if structure.shape != (3,) * x.ndim:
        raise ValueError(f"structure dimensions must be equal to 3, not {structure.shape}")
    if (structure != np.flip(structure)).any():
        raise ValueError("structure must be symmetric about its centre")
    if is_array(output) and output.shape != x.shape:
        raise ValueError(f"output shape not correct: it is {output.shape}, and the input's is {x.shape}")
    destination = Destination(output, x.shape, dtypes.int32)
    labels, count = connected(x if x.dtype is dtypes.bool_ else x != 0, structure)
    if count > _counts_to(destination.dtype):
        raise RuntimeError(f"insufficient bit-depth in requested output type: {destination.dtype} for {count} labels")
    labels = destination.deliver(labels)
    return count if is_array(output) else (labels, count)
