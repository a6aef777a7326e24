"""One-dimensional convolution, as products of sliding windows with the kernel."""

from itertools import pairwise
from typing import Literal

from .._array.arguments import as_arrays
from .._array.array import Array, wrap
from .._core import dtypes, memory, placement
from .._host import shortcuts
from .._ops.conversion import each_value, in_common_dtype
from .._standard import statistical
from .._standard.creation import empty, ones
from .._standard.elementwise import conj
from .._standard.linear_algebra import matmul
from .._standard.searching import where
from .operands import ArrayLike, copied
from .padding import pad
from .shapes import with_axes
from .strides import sliding_window_view

__all__ = ["convolve", "correlate"]

Mode = Literal["full", "same", "valid"]

# The products in one step, which the GPU must finish before a watchdog ends it.
_PRODUCTS = 1 << 31
# The most outputs in one step where the kernel hangs over an end of the signal.
_EDGE_ROWS = 1 << 10


def convolve(a: ArrayLike, v: ArrayLike, mode: Mode = "full") -> Array:
    """The convolution of two sequences, summed directly: all of it, its middle, or where they fully overlap."""
    values = in_common_dtype(each_value((a, v)))
    if any(len(value.shape) > 1 or not value.size for value in values):
        raise ValueError(
            f"convolve takes non-empty one-dimensional arrays, not shapes {values[0].shape} and {values[1].shape}"
        )
    kernel, signal = (wrap(memory.reshaped(each, (each.size,))) for each in sorted(values, key=lambda each: each.size))
    taps = kernel.size
    margins = {"full": (taps - 1, taps - 1), "same": (taps // 2, (taps - 1) // 2), "valid": (0, 0)}
    if mode not in margins:
        raise ValueError(f"mode must be 'full', 'same' or 'valid', not {mode!r}")
    if placement.executor_for(signal.size * taps / 4, *values) is signal.device._host:
        return wrap(shortcuts.convolve(signal._value, kernel._value, mode))
    before, after = margins[mode]
    kernel = kernel[::-1]
    windows = sliding_window_view(pad(signal, (before, after)) if before else signal, taps)
    count = windows.shape[0]
    inside = sliding_window_view(
        pad(ones(signal.size, dtype=dtypes.bool_, device=signal.device), (before, after)), taps
    )

    def overhanging(rows: slice, columns: slice) -> Array:
        """Leaves out the padding, whose zeros would turn an infinite tap into NaN."""
        products = where(
            inside[rows, columns], windows[rows, columns] * kernel[columns], 0 if signal.dtype.kind != "b" else False
        )
        return statistical.sum(products, axis=1, dtype=signal.dtype)

    if windows.size <= _EDGE_ROWS**2:
        return overhanging(slice(None), slice(None))

    step = max(_PRODUCTS // taps, 1)
    edge_step = min(step, _EDGE_ROWS)
    starts = [
        *range(0, before, edge_step),
        *range(before, count - after, step),
        *range(count - after, count, edge_step),
    ]
    result = empty(count, dtype=signal.dtype, device=signal.device)
    for start, stop in pairwise([*starts, count]):
        rows, spread = slice(start, stop), stop - 1 - start
        # These taps meet the signal in every row, and up to `spread` more on either side in some.
        first, last = max(before - start, 0), min(before + signal.size - stop + 1, taps)
        total = matmul(windows[rows, first:last], kernel[first:last])
        if first:
            total = total + overhanging(rows, slice(max(first - spread, 0), first))
        if last < taps:
            total = total + overhanging(rows, slice(last, last + spread))
        result[rows] = total
    return result


def correlate(a: ArrayLike, v: ArrayLike, mode: Mode = "valid") -> Array:
    """The sums of `a[n + k] * conj(v[n])` for each shift `k`: where the two fully overlap, the middle ones, or all."""
    signal, kernel = (with_axes(each, 1) for each in as_arrays(a, v))
    kernel = conj(kernel) if kernel.dtype.kind == "c" else kernel
    if mode == "same" and kernel.size > signal.size:
        # Of two middles, NumPy then takes the later one.
        return copied(convolve(signal[::-1], kernel, mode)[::-1])
    return convolve(signal, kernel[::-1], mode)
