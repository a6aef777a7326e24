"""Resampling by a rational factor."""

from collections.abc import Callable
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._array.arguments import as_array
from ..._array.array import Array, wrap
from ..._core import dtypes, layout, placement
from ..._core.values import HostArray
from ..._gpu.kernels.signal import polyphase as kernels
from ..._gpu.primitive import paired
from ..._host import signal as twins
from ..._numpy.quantiles import median
from ..._ops.conversion import host_dtype, value_of
from ..._standard import statistical
from ..._standard.creation import arange
from ..._standard.data_types import astype
from ..._standard.manipulation import concat, reshape
from .lines import as_lines, chosen, on_host, padded

__all__ = ["resample_poly"]

_polyphase = paired(kernels.polyphase, twins.polyphase)
# Levels that are taken off the signal, and put back afterwards.
_BACKGROUNDS: dict[str, Callable[..., Array]] = {
    "mean": statistical.mean,
    "median": median,
    "minimum": statistical.min,
    "maximum": statistical.max,
}
_PADDINGS: dict[str, dict[str, Any]] = {
    "edge": {"mode": "edge"},
    "wrap": {"mode": "wrap"},
    "symmetric": {"mode": "symmetric"},
    "reflect": {"mode": "reflect"},
    "antireflect": {"mode": "reflect", "reflect_type": "odd"},
}
_PADTYPES = ("constant", *_BACKGROUNDS, *_PADDINGS, "antisymmetric", "line", "smooth")
# The designed filter reaches this many zero crossings to either side.
_CROSSINGS = 10


def resample_poly(
    x: ArrayLike,
    up: int,
    down: int,
    axis: int = 0,
    window: Any = ("kaiser", 5.0),
    padtype: str = "constant",
    cval: float | None = None,
) -> Array:
    """Resamples `x` along `axis` to `up / down` times its rate, through a low-pass filter.

    `window` holds the filter's taps, or names the window with which SciPy designs it.
    """
    for name, factor in (("up", up), ("down", down)):
        if factor != int(factor) or factor < 1:
            raise ValueError(f"{name} must be an integer that is at least 1, not {factor!r}")
    padtype = chosen("padtype", padtype, _PADTYPES)
    if cval is not None and padtype != "constant":
        raise ValueError(f"cval has no effect when padtype is {padtype!r}")
    signal = as_array(x)
    axis, common = layout.as_axis(axis, signal.ndim), gcd(int(up), int(down))
    up, down = int(up) // common, int(down) // common
    if up == down:
        return astype(signal, signal.dtype)

    taps, dtype = _filter(window, max(up, down), signal.dtype)
    lines = as_lines(astype(signal, dtype, copy=False), axis)
    outputs = -(-lines.shape[1] * up // down)
    shape = (*signal.shape[:axis], outputs, *signal.shape[axis + 1 :])
    if not lines.size:
        return reshape(lines, shape)

    # Output m is tap `middle` at position m * down of the stuffed signal, so the phases repeat after `up` outputs.
    lasts, phases = np.divmod(np.arange(min(up, outputs)) * down + (taps.size - 1) // 2, up)
    bank = (up * np.pad(taps, (0, -taps.size % up))).reshape(-1, up)[:, phases].astype(dtype)
    background = _BACKGROUNDS[padtype](lines, axis=1, keepdims=True) if padtype in _BACKGROUNDS else None
    if background is not None:
        lines = lines - background
    elif padtype != "constant" or cval:
        lines, lasts = _extended(lines, len(bank), padtype, cval), lasts + len(bank)
    executor = placement.executor_for(2 * lines.size * taps.size / down, value_of(lines))
    y = wrap(_polyphase(executor, value_of(lines), bank, lasts, down, outputs))
    return reshape(y if background is None else y + background, shape)


def _filter(window: Any, rate: int, dtype: dtypes.DType) -> tuple[HostArray, dtypes.DType]:
    """The taps, and the dtype of the result."""
    if isinstance(window, str | tuple | float):
        design = twins.scipy_signal("designing the filter of resample_poly").firwin
        return design(2 * _CROSSINGS * rate + 1, 1 / rate, window=window), dtypes.floating(dtype)
    taps = on_host(window, "window")
    if taps.ndim != 1 or not taps.size:
        raise ValueError(f"window must be 1-D and not empty, but has shape {taps.shape}")
    dtype = dtypes.floating(dtypes.promote(dtype, host_dtype(taps.dtype)))
    return taps.astype(dtype), dtype


def _extended(lines: Array, width: int, padtype: str, cval: float | None) -> Array:
    length = lines.shape[1]
    if padtype == "constant":
        return padded(lines, 1, width, width, constant_values=cval)
    if padtype in _PADDINGS:
        return padded(lines, 1, width, width, **_PADDINGS[padtype])
    if padtype == "antisymmetric":
        period = concat([lines, -lines[:, ::-1]], axis=1)
        return padded(period, 1, width, width, mode="wrap")[:, : length + 2 * width]
    # Straight lines go on from each end, at the slope there or at that between the two ends.
    reach = min(1, length - 1) if padtype == "smooth" else length - 1
    steps = (arange(1, width + 1, dtype=dtypes.real_of(lines.dtype), device=lines.device) / max(reach, 1))[:, None]
    before, after = (
        side[:, :1] + steps * (side[:, :1] - side[:, reach : reach + 1]) for side in (lines, lines[:, ::-1])
    )
    return concat([before[:, ::-1], lines, after], axis=1)
