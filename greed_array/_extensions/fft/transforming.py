"""The checks, normalisation and placement that the Fourier transforms share."""

import operator
from collections.abc import Sequence
from math import log2, sqrt
from typing import Literal, TypeAlias

from ..._core import dtypes, layout, placement
from ..._core.elementwise import as_dtype, convert
from ..._core.values import Value

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
# Complex to complex; or the last of the axes from real to half a spectrum, or back.
Kind: TypeAlias = Literal["complex", "from_real", "to_real"]


def along_axis(value: Value, kind: Kind, n: int | None, axis: int, norm: Norm, inverse: bool) -> Value:
    """Transforms along one axis. `inverse` picks the normalisation, and the direction of a complex transform."""
    axis = layout.as_axis(axis, len(value.shape))
    return _transformed(value, kind, [(axis, _length(value.shape, axis, n, kind))], norm, inverse)


def along_axes(
    value: Value, kind: Kind, sizes: Sequence[int] | None, axes: Sequence[int] | None, norm: Norm, inverse: bool
) -> Value:
    """Transforms along each of `axes`. A size of -1 stands for the axis's own."""
    shape = value.shape
    asked = None if sizes is None else layout.as_integers(sizes)
    listed = range(-len(shape if asked is None else asked), 0) if axes is None else layout.as_integers(axes)
    chosen = [layout.as_axis(axis, len(shape)) for axis in listed]
    if asked is not None and len(asked) != len(chosen):
        raise ValueError(f"the sizes {sizes} and the axes {axes} have different lengths")
    if not chosen and kind != "complex":
        raise IndexError(f"a real transform needs at least one axis; the shape is {shape}")
    steps = []
    for index, axis in enumerate(chosen):
        size = None if asked is None else shape[axis] if asked[index] == -1 else asked[index]
        steps.append((axis, _length(shape, axis, size, kind if index == len(chosen) - 1 else "complex")))
    return _transformed(value, kind, steps, norm, inverse)


def _length(shape: layout.Shape, axis: int, size: int | None, kind: Kind) -> int:
    own = 2 * (shape[axis] - 1) if kind == "to_real" else shape[axis]
    length = own if size is None else operator.index(size)
    if length < 1:
        raise ValueError(f"invalid number of FFT data points ({length}) for axis {axis} of shape {shape}")
    return length


def _transformed(value: Value, kind: Kind, steps: list[tuple[int, int]], norm: Norm, inverse: bool) -> Value:
    """Each step is an axis and the length of its transform."""
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"invalid norm {norm!r}; it should be 'backward', 'ortho' or 'forward'")
    if kind == "from_real" and value.dtype.kind == "c":
        raise TypeError(f"a transform of real input cannot take dtype {value.dtype}; use fft or fftn")
    dtype = dtypes.floating(value.dtype)
    value = as_dtype(value, dtypes.complex_of(dtype) if kind == "to_real" and len(steps) == 1 else dtype)
    # A real transform comes first on the way there, and last on the way back.
    for index in range(len(steps)) if kind == "to_real" else reversed(range(len(steps))):
        axis, length = steps[index]
        scale = 1 / sqrt(length) if norm == "ortho" else 1 / length if (norm == "forward") != inverse else 1.0
        work = value.size // max(value.shape[axis], 1) * length * (1 + log2(length))
        executor = placement.executor_for(work, value)
        if kind == "complex" or index < len(steps) - 1:
            value = executor.fft(value, axis, length, inverse, scale)
        elif kind == "from_real":
            value = executor.rfft(value, axis, length, scale)
        else:
            value = executor.irfft(value, axis, length, scale)
    return value if steps else convert(value, dtypes.complex_of(dtype))
