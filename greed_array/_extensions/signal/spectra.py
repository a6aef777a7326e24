"""Spectra of a signal's segments: short-time Fourier transforms and Welch's average."""

import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..._array.arguments import as_array
from ..._array.array import Array
from ..._core import dtypes, layout
from ..._core.values import HostArray
from ..._numpy.mathematics import angle, unwrap
from ..._numpy.quantiles import median
from ..._standard import elementwise, statistical, utility
from ..._standard.creation import arange, asarray, empty_like
from ..._standard.data_types import astype
from ..._standard.manipulation import broadcast_to, moveaxis
from ..._standard.searching import where
from ..fft.functions import ifft, irfft
from .lines import chosen, extended
from .lines import padded as zero_padded
from .segments import Segmenting, beside, overlapped, segmenting, transformed

__all__ = ["istft", "spectrogram", "stft", "welch"]

# Where the windows' squares sum to less than this, a sample cannot be recovered.
_LEAST_COVER = 1e-10


def welch(
    x: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    average: Literal["mean", "median"] = "mean",
) -> tuple[Array, Array]:
    """The frequencies, and the power at each, averaged over the overlapping segments of `x` along `axis`."""
    signal = _floating(x)
    scaling = chosen("scaling", scaling, ("density", "spectrum"))
    average = chosen("average", average, ("mean", "median"))
    if not signal.size:
        return empty_like(signal), empty_like(signal)
    axis = layout.as_axis(int(axis), signal.ndim)
    cut = segmenting(window, nperseg, noverlap, nfft, signal.shape[axis])
    onesided = bool(return_onesided) and signal.dtype.kind == "f"
    powers = _powers(transformed(moveaxis(signal, axis, -1), cut, detrend, onesided, _gain(cut, fs, scaling)))
    if average == "mean":
        power = statistical.mean(powers, axis=-2)
    else:
        # This is the median of so many draws from an exponential distribution whose mean is 1.
        terms = np.arange(1, (powers.shape[-2] - 1) // 2 * 2 + 2)
        power = median(powers, axis=-2) / float(np.sum((-1.0) ** (terms + 1) / terms))
    return _frequencies(signal, cut, fs, onesided), moveaxis(_folded(power, cut, onesided), -1, axis)


def spectrogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: Any = ("tukey_periodic", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    mode: Literal["psd", "complex", "magnitude", "angle", "phase"] = "psd",
) -> tuple[Array, Array, Array]:
    """The frequencies, the times, and the spectrum of each segment. Frequency replaces `axis`, and time comes last."""
    signal = _floating(x)
    scaling = chosen("scaling", scaling, ("density", "spectrum"))
    mode = chosen("mode", mode, ("psd", "complex", "magnitude", "angle", "phase"))
    if not signal.size:
        return empty_like(signal), empty_like(signal), empty_like(signal)
    place = layout.as_axis(int(axis), signal.ndim)
    cut = segmenting(window, nperseg, noverlap, nfft, signal.shape[place], shared=8)
    onesided = _is_onesided(signal, return_onesided)
    spectra = transformed(moveaxis(signal, place, -1), cut, detrend, onesided, _gain(cut, fs, scaling), int(axis))
    if mode == "psd":
        spectra = _folded(_powers(spectra), cut, onesided)
    elif mode == "magnitude":
        spectra = abs(spectra)
    elif mode != "complex":
        spectra = unwrap(angle(spectra)) if mode == "phase" else angle(spectra)
    times = _times(signal, cut.window.size / 2, cut.step, spectra.shape[-2], fs)
    return _frequencies(signal, cut, fs, onesided), times, moveaxis(spectra, -1, place)


def stft(
    x: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = False,
    return_onesided: bool = True,
    boundary: Literal["zeros", "even", "odd", "constant"] | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: Literal["spectrum", "psd"] = "spectrum",
) -> tuple[Array, Array, Array]:
    """The frequencies, the times, and the short-time Fourier transform, laid out as in `spectrogram`."""
    signal = _floating(x)
    scaling = chosen("scaling", scaling, ("spectrum", "psd"))
    boundary = chosen("boundary", boundary, ("zeros", "even", "odd", "constant", None))
    if not signal.size:
        return empty_like(signal), empty_like(signal), empty_like(signal)
    place = layout.as_axis(int(axis), signal.ndim)
    cut = segmenting(window, nperseg, noverlap, nfft, signal.shape[place])
    onesided, length = _is_onesided(signal, return_onesided), cut.window.size
    lines, margin = moveaxis(signal, place, -1), length // 2 if boundary else 0
    after = (length - lines.shape[-1] - 2 * margin) % cut.step % length if padded else 0
    if boundary and boundary != "zeros":
        lines, margin = extended(lines, -1, margin, boundary), 0
    lines = zero_padded(lines, -1, margin, margin + after)
    spectra = transformed(lines, cut, detrend, onesided, _gain(cut, fs, scaling), int(axis))
    times = _times(signal, 0 if boundary else length / 2, cut.step, spectra.shape[-2], fs)
    return _frequencies(signal, cut, fs, onesided), times, moveaxis(spectra, -1, place)


def istft(
    Zxx: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: Literal["spectrum", "psd"] = "spectrum",
) -> tuple[Array, Array]:
    """The times, and the signal whose `stft` is nearest to `Zxx`. As in SciPy, the times count its first axis."""
    spectra = _floating(Zxx)
    scaling = chosen("scaling", scaling, ("spectrum", "psd"))
    if spectra.ndim < 2:
        raise ValueError(f"the input stft must be at least 2-D, but has shape {spectra.shape}")
    times, frequencies = (layout.as_axis(int(each), spectra.ndim) for each in (time_axis, freq_axis))
    if times == frequencies:
        raise ValueError("the time and frequency axes must differ")
    terms = spectra.shape[frequencies]
    implied = 2 * (terms - 1) if input_onesided else terms
    length = implied if nperseg is None else int(nperseg)
    cut = segmenting(window, length, noverlap, nfft, None)
    if nfft is None and length > implied + bool(input_onesided):
        raise ValueError(f"nperseg = {length} is more than {terms} frequencies can give")

    nfft = max(implied, length) if nfft is None else cut.nfft
    segments = (irfft if input_onesided else ifft)(moveaxis(spectra, (times, frequencies), (-2, -1)), n=nfft)
    x = overlapped(segments[..., :length] * beside(segments, cut.window / _gain(cut, fs, scaling)), cut.step)
    cover = overlapped(broadcast_to(beside(x, cut.window**2), (segments.shape[-2], length)), cut.step)
    if boundary:
        kept = slice(length // 2, cover.size - length // 2)
        x, cover = x[..., kept], cover[kept]
    covered = abs(cover) > _LEAST_COVER
    x = moveaxis(x / where(covered, cover, 1), -1, times - (frequencies < times))
    if not utility.all(covered):
        hint = "" if boundary else " Possibly due to missing boundary"
        warnings.warn(f"NOLA condition failed, STFT may not be invertible.{hint}", stacklevel=2)
    return _times(x, 0, 1, x.shape[0], fs), x


def _floating(x: ArrayLike) -> Array:
    signal = as_array(x)
    return astype(signal, dtypes.floating(signal.dtype), copy=False)


def _is_onesided(signal: Array, asked: bool) -> bool:
    if asked and signal.dtype.kind == "c":
        warnings.warn("Input data is complex, switching to return_onesided=False", stacklevel=3)
    return bool(asked) and signal.dtype.kind == "f"


def _gain(cut: Segmenting, fs: float, scaling: str) -> float:
    """What the terms are multiplied by: a sinusoid then keeps its amplitude, or noise its power per unit frequency."""
    if not fs > 0:
        raise ValueError(f"the sampling frequency fs must be positive, not {fs}")
    return float(
        1 / (abs(cut.window.sum()) if scaling == "spectrum" else np.linalg.norm(cut.window) * float(fs) ** 0.5)
    )


def _powers(spectra: Array) -> Array:
    return elementwise.real(spectra) ** 2 + elementwise.imag(spectra) ** 2


def _folded(powers: Array, cut: Segmenting, onesided: bool) -> Array:
    """With the power of the negative frequencies, if those are left out."""
    if not onesided:
        return powers
    terms = np.arange(powers.shape[-1])
    return powers * beside(powers, np.where(2 * terms % cut.nfft, 2.0, 1.0))


def _frequencies(signal: Array, cut: Segmenting, fs: float, onesided: bool) -> Array:
    frequencies: HostArray = (np.fft.rfftfreq if onesided else np.fft.fftfreq)(cut.nfft, 1 / float(fs))
    return asarray(frequencies, device=signal.device)


def _times(signal: Array, first: float, step: int, count: int, fs: float) -> Array:
    return (arange(count, dtype=dtypes.narrowed(dtypes.float64), device=signal.device) * step + first) / float(fs)
