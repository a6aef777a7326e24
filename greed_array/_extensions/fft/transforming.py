"""The checks, normalisation and placement that the Fourier transforms share."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from math import log2, prod, sqrt
from typing import Literal, NamedTuple, TypeAlias

from ..._core import dtypes, layout, placement
from ..._core.elementwise import as_dtype, convert
from ..._core.layout import Shape
from ..._core.values import Value

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
# Complex to complex; or the last of the axes from real to half a spectrum, or back.
Kind: TypeAlias = Literal["complex", "from_real", "to_real"]


class _Step(NamedTuple):
    kind: Kind
    axis: int
    length: int
    scale: float
    work: float


def along_axis(value: Value, kind: Kind, n: int | None, axis: int, norm: Norm, inverse: bool) -> Value:
    """Transforms along one axis. `inverse` picks the normalisation, and the direction of a complex transform."""
    size = None if n is None else operator.index(n)
    steps = _steps(value.shape, kind, ((operator.index(axis), size),), checked_norm(norm), inverse)
    return _transformed(value, kind, steps, inverse)


def along_axes(
    value: Value, kind: Kind, sizes: Sequence[int] | None, axes: Sequence[int] | None, norm: Norm, inverse: bool
) -> Value:
    """Transforms along each of `axes`. A size of -1 stands for the axis's own."""
    shape = value.shape
    asked = None if sizes is None else layout.as_integers(sizes)
    listed = range(-len(shape if asked is None else asked), 0) if axes is None else layout.as_integers(axes)
    if asked is not None and len(asked) != len(listed):
        raise ValueError(f"the sizes {sizes} and the axes {axes} have different lengths")
    if not listed and kind != "complex":
        raise IndexError(f"a real transform needs at least one axis; the shape is {shape}")
    if asked and -1 in asked:
        asked = tuple(shape[layout.as_axis(axis, len(shape))] if n == -1 else n for axis, n in zip(listed, asked))
    wanted = tuple(zip(listed, asked or [None] * len(listed)))
    return _transformed(value, kind, _steps(shape, kind, wanted, checked_norm(norm), inverse), inverse)


def checked_norm(norm: Norm) -> Norm:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"invalid norm {norm!r}; it should be 'backward', 'ortho' or 'forward'")
    return norm


def scale_of(length: int, norm: Norm, inverse: bool) -> float:
    return 1 / sqrt(length) if norm == "ortho" else 1 / length if (norm == "forward") != inverse else 1.0


@lru_cache(maxsize=1024)
def _steps(
    shape: Shape, kind: Kind, wanted: tuple[tuple[int, int | None], ...], norm: Norm, inverse: bool
) -> tuple[_Step, ...]:
    """The transforms along single axes, for each axis and size that is wanted, in the order in which they run."""
    steps = []
    for index, (given, size) in enumerate(wanted):
        axis, own_kind = layout.as_axis(given, len(shape)), kind if index == len(wanted) - 1 else "complex"
        length = size if size is not None else 2 * (shape[axis] - 1) if own_kind == "to_real" else shape[axis]
        if length < 1:
            raise ValueError(f"invalid number of FFT data points ({length}) for axis {axis} of shape {shape}")
        work = prod(shape) // max(shape[axis], 1) * length * (1 + log2(length))
        steps.append(_Step(own_kind, axis, length, scale_of(length, norm, inverse), work))
    # A real transform comes first on the way there, and last on the way back.
    return tuple(steps if kind == "to_real" else reversed(steps))


def _transformed(value: Value, kind: Kind, steps: tuple[_Step, ...], inverse: bool) -> Value:
    if kind == "from_real" and value.dtype.kind == "c":
        raise TypeError(f"a transform of real input cannot take dtype {value.dtype}; use fft or fftn")
    dtype = dtypes.floating(value.dtype)
    value = as_dtype(value, dtypes.complex_of(dtype) if kind == "to_real" and len(steps) == 1 else dtype)
    for own_kind, axis, length, scale, work in steps:
        executor = placement.executor_for(work, value)
        if own_kind == "complex":
            value = executor.fft(value, axis, length, inverse, scale)
        elif own_kind == "from_real":
            value = executor.rfft(value, axis, length, scale)
        else:
            value = executor.irfft(value, axis, length, scale)
    return value if steps else convert(value, dtypes.complex_of(dtype))
