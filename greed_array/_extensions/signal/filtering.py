"""Recursive filters, as SciPy designs them."""

import operator
from math import inf
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..._array.arguments import as_array, as_arrays
from ..._array.array import Array, wrap
from ..._core import dtypes, layout, placement
from ..._core.dtypes import DType
from ..._core.executor import Executor
from ..._core.values import HostArray
from ..._gpu.kernels.signal import recursion as kernels
from ..._gpu.primitive import paired
from ..._host import signal as twins
from ..._ops.conversion import host_dtype, value_of
from ..._standard.creation import asarray, zeros
from ..._standard.data_types import astype
from ..._standard.manipulation import broadcast_to, concat, flip, moveaxis, reshape
from ..fft.cosine import along
from .convolution import convolve
from .lines import as_lines, chosen, extended, on_host, padded

__all__ = ["lfilter", "sosfilt", "sosfiltfilt"]

_recurse = paired(kernels.recurse, twins.recurse)
_feed_back = paired(kernels.feed_back, twins.feed_back)
# The most delays, and the most sections, whose states a thread keeps in its registers.
_MAX_ORDER = 32
_MAX_SECTIONS = 8
# SciPy's work for each sample and delay.
_DELAY_WORK = 4


def lfilter(
    b: ArrayLike, a: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike | None = None
) -> Array | tuple[Array, Array]:
    """Filters `x` along `axis` by the numerator `b` and the denominator `a`. Given a state `zi`, also gives the last.

    A denominator of more than 33 terms goes along each line one sample at a time, which is slow for a few long lines.
    """
    numerator, denominator = _polynomial(b, "b"), _polynomial(a, "a")
    if denominator[0] == 0:
        raise ValueError("the first coefficient of a must not be 0")
    signal, axis, state, dtype = _operands(x, axis, zi, numerator, denominator)
    numerator, denominator = (each.astype(dtype) / dtype.type(denominator[0]) for each in (numerator, denominator))
    order = max(numerator.size, denominator.size) - 1
    shape = (*signal.shape[:axis], order, *signal.shape[axis + 1 :])
    if state is None:
        state = zeros(shape, dtype=dtype, device=signal.device)
    elif state.ndim != signal.ndim or state.shape[axis] != order or not layout.broadcasts_to(state.shape, shape):
        raise ValueError(f"unexpected shape for zi: expected {shape}, found {state.shape}")
    state = broadcast_to(state, shape)

    if not signal.size:
        y, final = astype(signal, dtype), astype(state, dtype)
    elif denominator.size > 1 and order <= _MAX_ORDER:
        y, final = _one_section(signal, axis, numerator, denominator, state)
    else:
        y, final = _in_two_steps(signal, axis, numerator, denominator, None if zi is None else state)
    return y if zi is None else (y, final)


def sosfilt(sos: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike | None = None) -> Array | tuple[Array, Array]:
    """Filters `x` along `axis` by a cascade of second-order sections. Given a state `zi`, also gives the last."""
    sections = _sections(sos)
    signal, axis, state, dtype = _operands(x, axis, zi, sections)
    shape = (len(sections), *signal.shape[:axis], 2, *signal.shape[axis + 1 :])
    if state is None:
        state = zeros(shape, dtype=dtype, device=signal.device)
    elif state.shape != shape:
        raise ValueError(f"Invalid zi shape: for an input of shape {signal.shape} it is {shape}, not {state.shape}")
    y, final = _cascaded(signal, axis, sections.astype(dtype).reshape(-1, 2, 3), state)
    return y if zi is None else (y, final)


def sosfiltfilt(
    sos: ArrayLike,
    x: ArrayLike,
    axis: int = -1,
    padtype: Literal["odd", "even", "constant"] | None = "odd",
    padlen: int | None = None,
) -> Array:
    """Filters `x` forwards and then backwards, which shifts no phase. Its ends are first extended by `padlen`."""
    sections = _sections(sos)
    signal, axis, _, dtype = _operands(x, axis, None, sections)
    padtype = chosen("padtype", padtype, ("odd", "even", "constant", None))
    first_order = int(min(np.sum(sections[:, 2] == 0), np.sum(sections[:, 5] == 0)))
    width = 3 * (2 * len(sections) + 1 - first_order) if padlen is None else operator.index(padlen)
    width = max(width, 0) if padtype else 0
    length = signal.shape[axis]
    if length <= width:
        raise ValueError(f"the length of x, {length}, must be greater than padlen, which is {width}")
    cascade = sections.astype(dtype).reshape(-1, 2, 3)
    shape = (len(sections), *(2 if each == axis else 1 for each in range(signal.ndim)))
    steady = asarray(_steady_states(cascade).reshape(shape), dtype=dtype, device=signal.device)
    y = extended(signal, axis, width, padtype) if width else signal
    for _ in range(2):
        y = flip(_cascaded(y, axis, cascade, steady * along(y, axis, 0, 1))[0], axis=axis)
    return along(y, axis, width, width + length)


def _polynomial(coefficients: ArrayLike, name: str) -> HostArray:
    array = np.atleast_1d(on_host(coefficients, name))
    if array.ndim != 1 or not array.size:
        raise ValueError(f"{name} must be a 1-D array that is not empty, but has shape {array.shape}")
    return array


def _sections(sos: ArrayLike) -> HostArray:
    # SciPy's kernel, which filters on the host, takes only C order.
    sections = np.ascontiguousarray(np.atleast_2d(on_host(sos, "sos")))
    if sections.ndim != 2 or sections.shape[1] != 6 or not sections.size:
        raise ValueError(f"sos array must be 2D, of shape (n_sections, 6), not {sections.shape}")
    if (sections[:, 3] != 1).any():
        raise ValueError("sos[:, 3] should be all ones")
    return sections


def _operands(
    x: ArrayLike, axis: int, zi: ArrayLike | None, *filters: HostArray
) -> tuple[Array, int, Array | None, DType]:
    """The signal, its axis, and its state, in the dtype that they share with the coefficients."""
    dtype = host_dtype(np.result_type(*filters))
    arrays = [as_array(x, dtype)] if zi is None else as_arrays(as_array(x, dtype), zi)
    if not arrays[0].ndim:
        raise ValueError("x must be at least 1-D")
    dtype = dtypes.floating(dtypes.common([dtype, *(each.dtype for each in arrays)]))
    signal, *state = (astype(each, dtype, copy=False) for each in arrays)
    return signal, layout.as_axis(axis, signal.ndim), state[0] if state else None, dtype


def _steady_states(cascade: HostArray) -> HostArray:
    """Each section's state after an endless input of ones."""
    b, a = np.moveaxis(cascade.astype(np.result_type(cascade, float)), 1, 0)
    if (a.sum(axis=1) == 0).any():
        raise ValueError("the filter has a pole at 1, so it has no steady state to start from")
    gains = (b.sum(axis=1) / a.sum(axis=1))[:, None]
    inputs = np.cumprod([[1], *gains[:-1]], axis=0)
    return inputs * np.cumsum((b - a * gains)[:, :0:-1], axis=1)[:, ::-1]  # type: ignore[no-any-return]


def _executor(delays: int, x: Array, *others: Array) -> Executor:
    work = _DELAY_WORK * delays * x.size if twins.HAS_SCIPY else inf
    return placement.executor_for(work, value_of(x), *map(value_of, others))


def _cascaded(x: Array, axis: int, cascade: HostArray, state: Array) -> tuple[Array, Array]:
    """`state` has the sections first, and the delays along the signal's axis."""
    if not x.size:
        return astype(x, x.dtype), astype(state, x.dtype)
    lines = as_lines(x, axis)
    moved = moveaxis(state, (0, axis + 1), (-2, -1))
    states = reshape(moved, (lines.shape[0], lines.shape[2], *moved.shape[-2:]))
    finals = []
    for first in range(0, len(cascade), _MAX_SECTIONS):
        some, initial = cascade[first : first + _MAX_SECTIONS], states[:, :, first : first + _MAX_SECTIONS]
        executor = _executor(some[:, 0].size, lines, initial)
        lines, final = map(wrap, _recurse(executor, value_of(lines), some, value_of(initial)))
        finals.append(final)
    final = reshape(concat(finals, axis=2) if len(finals) > 1 else finals[0], moved.shape)
    return reshape(lines, x.shape), moveaxis(final, (-2, -1), (0, axis + 1))


def _one_section(x: Array, axis: int, b: HostArray, a: HostArray, state: Array) -> tuple[Array, Array]:
    section = np.zeros((1, 2, state.shape[axis] + 1), b.dtype)
    section[0, 0, : b.size], section[0, 1, : a.size] = b, a
    y, final = _cascaded(x, axis, section, state[None])
    return y, final[0]


def _in_two_steps(x: Array, axis: int, b: HostArray, a: HostArray, state: Array | None) -> tuple[Array, Array]:
    """The numerator as a convolution, whose overhang is the state; and then the denominator."""
    length, order = x.shape[axis], max(b.size, a.size) - 1
    taps = asarray(b.reshape([-1 if each == axis else 1 for each in range(x.ndim)]), dtype=x.dtype, device=x.device)
    sums = moveaxis(padded(convolve(x, taps, method="direct"), axis, 0, order + 1 - b.size), axis, -1)
    if state is not None:
        sums[..., :order] += moveaxis(state, axis, -1)
    if a.size > _MAX_ORDER + 1:
        rows = reshape(sums, (-1, length + order))
        sums = reshape(wrap(_feed_back(_executor(a.size, rows), value_of(rows), a, length)), sums.shape)
    elif a.size > 1:
        at_rest = zeros((*sums.shape[:-1], a.size - 1), dtype=x.dtype, device=x.device)
        sums[..., :length], left = _one_section(sums[..., :length], x.ndim - 1, a[:1], a, at_rest)
        sums[..., length : length + a.size - 1] += left
    return moveaxis(sums[..., :length], -1, axis), moveaxis(sums[..., length:], -1, axis)
