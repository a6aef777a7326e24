"""Recursive filters, which are SciPy's on the host, and resampling."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

import numpy as np

from .._core.values import HostArray, Value, View
from .support import array_of, primitive, result_like

HAS_SCIPY = find_spec("scipy") is not None


def scipy_signal(purpose: str) -> ModuleType:
    try:
        return import_module("scipy.signal")
    except ImportError as error:
        raise ImportError(f"{purpose} needs SciPy: pip install scipy") from error


def _recursive() -> ModuleType:
    return scipy_signal("a recursive filter on the cpu device")


@primitive
def recurse(value: Value, cascade: HostArray, initial: Value) -> tuple[View, View]:
    x, states = array_of(value), array_of(initial)
    if len(cascade) > 1:
        y, final = _recursive().sosfilt(cascade.reshape(-1, 6), x, axis=1, zi=states.transpose(2, 0, 3, 1))
        return result_like(value, y), result_like(value, final.transpose(1, 3, 0, 2))
    y, final = _recursive().lfilter(*cascade[0], x, axis=1, zi=states[:, :, 0].transpose(0, 2, 1))
    return result_like(value, y), result_like(value, final.transpose(0, 2, 1)[:, :, None])


@primitive
def feed_back(value: Value, denominator: HostArray, length: int) -> View:
    lines = array_of(value).copy()
    at_rest = np.zeros((len(lines), denominator.size - 1), lines.dtype)
    lines[:, :length], final = _recursive().lfilter(denominator[:1], denominator, lines[:, :length], zi=at_rest)
    lines[:, length : length + final.shape[1]] += final
    return result_like(value, lines)


@primitive
def polyphase(value: Value, bank: HostArray, lasts: HostArray, down: int, outputs: int) -> View:
    x = array_of(value)
    taps, up = bank.shape
    after = max(int(lasts.max()) + (outputs - 1) // up * down + 1 - x.shape[1], 0)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, ((0, 0), (taps - 1, after), (0, 0))), taps, axis=1)
    out = np.empty((x.shape[0], outputs, x.shape[2]), x.dtype)
    for phase in range(min(up, outputs)):
        target = out[:, phase::up]
        target[...] = np.einsum("...k,k", windows[:, lasts[phase] :: down][:, : target.shape[1]], bank[::-1, phase])
    return result_like(value, out)
