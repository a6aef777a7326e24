"""Cuts a signal into windowed segments and transforms them, and adds overlapping segments together again."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes
from ..._core.values import HostArray
from ..._host.signal import scipy_signal
from ..._numpy.padding import pad
from ..._numpy.strides import sliding_window_view
from ..._ops.conversion import view_of
from ..._standard import statistical
from ..._standard.creation import arange, asarray
from ..._standard.manipulation import moveaxis, reshape
from ..fft.functions import fft, rfft
from .lines import chosen, on_host

_USUAL_LENGTH = 256


class Segmenting(NamedTuple):
    window: HostArray
    step: int
    # The length of each transform.
    nfft: int


def segmenting(
    window: Any, nperseg: int | None, noverlap: int | None, nfft: int | None, available: int | None, shared: int = 2
) -> Segmenting:
    """From SciPy's arguments, for a signal of `available` samples. By default, 1 / `shared` of a segment overlaps."""
    if nperseg is not None and int(nperseg) < 1:
        raise ValueError(f"nperseg must be a positive integer, not {nperseg}")
    if isinstance(window, str | tuple):
        length = _USUAL_LENGTH if nperseg is None else int(nperseg)
        if available is not None and length > available:
            message = f"nperseg = {length} is greater than input length = {available}, using nperseg = {available}"
            warnings.warn(message, stacklevel=3)
            length = available
        weights = _named_window(window, length)
    else:
        weights = on_host(window, "window")
        length = weights.size
        if weights.ndim != 1 or not length:
            raise ValueError(f"window must be 1-D and not empty, but has shape {weights.shape}")
        if available is not None and length > available:
            raise ValueError(f"window is longer than input signal: {length} against {available}")
        if nperseg is not None and int(nperseg) != length:
            raise ValueError(f"nperseg = {nperseg} is different from the length of window, {length}")
    noverlap = length // shared if noverlap is None else int(noverlap)
    if noverlap >= length:
        raise ValueError(f"noverlap = {noverlap} must be less than nperseg = {length}")
    if nfft is not None and nfft < length:
        raise ValueError(f"nfft = {nfft} must be greater than or equal to nperseg = {length}")
    return Segmenting(weights.astype(np.result_type(weights, float)), length - noverlap, int(nfft or length))


def _named_window(window: str | tuple[Any, ...], length: int) -> HostArray:
    """The periodic form. The default windows need no SciPy."""
    name, *parameters = (window,) if isinstance(window, str) else window
    name = name.lower() if isinstance(name, str) else name
    if name in ("hann", "hann_periodic") and not parameters:
        tapered = 1.0
    elif name in ("tukey", "tukey_periodic") and len(parameters) == 1 and 0 < parameters[0] <= 1:
        tapered = parameters[0]
    else:
        get_window = scipy_signal(f"the window {window!r}").get_window
        return np.asarray(get_window((name, *parameters) if parameters else name, length))
    from_end = np.minimum(np.arange(length), np.arange(length, 0, -1)) / length
    return np.sin(np.pi * np.minimum(from_end / tapered, 0.5)) ** 2 if length > 1 else np.ones(1)


def beside(x: Array, window: HostArray) -> Array:
    """A window on the device of `x`, in its precision."""
    dtype = x.dtype if window.dtype.kind == "c" else dtypes.real_of(x.dtype)
    return asarray((window if dtype.kind == "c" else window.real).astype(dtype), dtype=dtype, device=x.device)


def transformed(x: Array, cut: Segmenting, detrend: Any, onesided: bool, gain: complex, axis: int = -1) -> Array:
    """The spectra of the segments of the last axis, indexed (..., segment, frequency).

    A function that detrends is given the samples of each segment along `axis`.
    """
    segments = sliding_window_view(x, cut.window.size, axis=-1)[..., :: cut.step, :]
    if callable(detrend):
        segments = moveaxis(asarray(detrend(moveaxis(segments, -1, axis)), device=x.device), axis, -1)
    elif detrend:
        kind = chosen("detrend", detrend, ("constant", "c", "linear", "l"))
        segments = segments - statistical.mean(segments, axis=-1, keepdims=True)
        if kind.startswith("l") and (length := cut.window.size) > 1:
            ramp = arange(length, dtype=dtypes.real_of(x.dtype), device=x.device) - (length - 1) / 2
            slopes = statistical.sum(segments * ramp, axis=-1, keepdims=True) * (12 / (length**3 - length))
            segments = segments - slopes * ramp
    return (rfft if onesided else fft)(segments * beside(x, cut.window * gain), n=cut.nfft)


def overlapped(segments: Array, step: int) -> Array:
    """The sum of segments, indexed (..., segment, sample), that start `step` apart."""
    *batch, count, length = segments.shape
    parts = -(-length // step)
    spread = view_of(pad(segments, [(0, 0)] * len(batch) + [(parts - 1, parts - 1), (0, parts * step - length)]))
    # Stretch t of the result gets part j of segment t - j.
    *outer, down, along = spread.strides
    strides = (*outer, down, step * along - down, along)
    skewed = spread.restrided((*batch, count + parts - 1, parts, step), strides, (parts - 1) * down)
    sums = reshape(statistical.sum(wrap(skewed), axis=-2), (*batch, (count + parts - 1) * step))
    return sums[..., : length + (count - 1) * step]
