"""Padding. Each mode fills the far end of the first axis of a view, so one function serves every side of every axis."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._array.arguments import as_array
from .._array.array import Array
from .._core import dtypes, layout
from .._core.layout import Shape
from .._standard import statistical
from .._standard.creation import arange, empty, full
from .._standard.data_types import astype
from .._standard.elementwise import floor, round
from .._standard.manipulation import broadcast_to, concat, moveaxis, reshape
from .operands import ArrayLike, copied
from .quantiles import median
from .strides import isfortran

__all__ = ["pad"]


def _constant(line: Array, filled: int, constant: Any) -> None:
    line[filled:] = constant


def _edge(line: Array, filled: int, _: None) -> None:
    line[filled:] = line[filled - 1 : filled]


def _wrap(line: Array, filled: int, _: None) -> None:
    while (count := min(filled, line.shape[0] - filled)) > 0:
        line[filled : filled + count] = line[:count]
        filled += count


def _mirror(skipped: int, line: Array, filled: int, reflect_type: str) -> None:
    """Reflects all that is filled but the `skipped` last elements, until the line is full."""
    if filled == skipped:
        _edge(line, filled, None)
    while (count := min(filled - skipped, line.shape[0] - filled)) > 0:
        image = line[filled - skipped - count : filled - skipped][::-1]
        line[filled : filled + count] = line[filled - 1 : filled] * 2 - image if reflect_type == "odd" else image
        filled += count


def _precise(x: Array) -> Array:
    return x if x.dtype.kind in "fc" else astype(x, dtypes.float64)


def _linear_ramp(line: Array, filled: int, end: Any) -> None:
    width = line.shape[0] - filled
    edge = _precise(line[filled - 1 : filled])
    end = end if isinstance(end, Array) else end.item()
    steps = reshape(arange(width - 1, -1, -1, dtype=dtypes.int32, device=line.device), (-1,) + (1,) * (line.ndim - 1))
    ramp = (edge - end) / width * steps + end
    line[filled:] = floor(ramp) if line.dtype.kind in "iu" else ramp


def _statistic(reduce: Callable[..., Array], averages: bool, line: Array, filled: int, length: Any) -> None:
    near = line[0 if length is None else max(filled - int(length), 0) : filled]
    result = reduce(_precise(near) if averages else near, axis=0, keepdims=True)
    line[filled:] = round(result) if averages and line.dtype.kind in "iu" else result


# Each mode's function, and the name and the default of its one option.
_MODES: dict[str, tuple[Callable[[Array, int, Any], None], str | None, Any]] = {
    "constant": (_constant, "constant_values", 0),
    "empty": (lambda line, filled, _: None, None, None),
    "edge": (_edge, None, None),
    "wrap": (_wrap, None, None),
    "reflect": (partial(_mirror, 1), "reflect_type", "even"),
    "symmetric": (partial(_mirror, 0), "reflect_type", "even"),
    "linear_ramp": (_linear_ramp, "end_values", 0),
    "maximum": (partial(_statistic, statistical.max, False), "stat_length", None),
    "minimum": (partial(_statistic, statistical.min, False), "stat_length", None),
    "mean": (partial(_statistic, statistical.mean, True), "stat_length", None),
    "median": (partial(_statistic, median, True), "stat_length", None),
}


def _for_each_side(spec: Any, name: str | None, shape: Shape) -> Any:
    """An argument as a table with a row for each axis, and the columns before and after."""
    table = spec if isinstance(spec, Array) else np.asarray(spec)
    if not layout.broadcasts_to(table.shape, (max(len(shape), 1), 2)):
        raise ValueError(
            f"operands could not be broadcast together: {name} of shape {table.shape} does not give a pair for each "
            f"axis of shape {shape}"
        )
    sides = (max(len(shape), 1), 2)
    return broadcast_to(table, sides) if isinstance(table, Array) else np.broadcast_to(table, sides)


def _check_lengths(table: Any, name: str) -> None:
    if (table < 0).any():
        raise ValueError(f"index can't contain negative values, but {name} holds {table.min()}")


def _widths(pad_width: Any, shape: Shape) -> list[Shape]:
    if isinstance(pad_width, dict):
        given = {layout.as_axis(axis, len(shape)): pair for axis, pair in pad_width.items()}
        pad_width = [np.broadcast_to(given.get(axis, 0), 2) for axis in range(len(shape))]
    table = _for_each_side(pad_width, "pad_width", shape)
    if table.dtype.kind not in "iu":
        raise TypeError(f"`pad_width` must be of integral type. It must hold integers, not {table.dtype}")
    _check_lengths(table, "pad_width")
    return [layout.as_shape(table[axis]) for axis in range(len(shape))]


def _framed(x: Array, widths: list[Shape], constants: Any) -> Array:
    """Constant padding as joins, which fuse into what reads them."""
    result = x
    for axis, pair in enumerate(widths):
        before, after = (
            [full((*result.shape[:axis], width, *x.shape[axis + 1 :]), constants[axis, side], x.dtype, device=x.device)]
            if width
            else []
            for side, width in enumerate(pair)
        )
        if before or after:
            result = concat([*before, result, *after], axis=axis)
    return copied(x) if result is x else result


def _by_function(x: Array, widths: list[Shape], function: Callable[..., Any], options: dict[str, Any]) -> Array:
    result = pad(x, widths)
    for axis, pair in enumerate(widths):
        lines = moveaxis(result, axis, -1)
        for index in np.ndindex(lines.shape[:-1]):
            function(lines[(*index, ...)], pair, axis, options)
    return result


def pad(array: ArrayLike, pad_width: Any, mode: str | Callable[..., Any] = "constant", **kwargs: Any) -> Array:
    """A copy with elements added before and after each axis, in any of NumPy's modes and with its options.

    A function as the mode is called for each line of the result, and writes to it.
    """
    x = as_array(array)
    widths = _widths(pad_width, x.shape)
    if callable(mode):
        return _by_function(x, widths, mode, kwargs)
    if mode not in _MODES:
        raise ValueError(f"mode '{mode}' is not supported; the modes are {', '.join(_MODES)}")
    fill, option, default = _MODES[mode]
    if unknown := sorted(set(kwargs) - {option}):
        raise ValueError(f"unsupported keyword arguments for mode {mode!r}: {unknown}")
    settings = _for_each_side(kwargs.get(option or "", default), option, x.shape)
    if option == "stat_length" and settings.dtype.kind != "O":
        _check_lengths(settings, option)
        if mode in ("maximum", "minimum") and not settings.all():
            raise ValueError("stat_length of 0 yields no value for padding")
    for axis, (pair, extent) in enumerate(zip(widths, x.shape)):
        if any(pair) and not extent and mode not in ("constant", "empty"):
            raise ValueError(f"can't extend empty axis {axis} using modes other than 'constant' or 'empty'")

    if mode == "constant" and not isfortran(x):
        return _framed(x, widths, settings)
    shape = tuple(extent + sum(pair) for pair, extent in zip(widths, x.shape))
    result = empty(shape, dtype=x.dtype, order="F" if isfortran(x) else "C", device=x.device)
    inner = [slice(before, before + extent) for (before, _), extent in zip(widths, x.shape)]
    result[tuple(inner)] = x
    for axis, (before, after) in enumerate(widths):
        # Later axes also extend the padding of earlier ones, which fills the corners.
        inner[axis] = slice(None)
        lines = moveaxis(result[tuple(inner)], axis, 0)
        for side, line in enumerate((lines[::-1][after:], lines[before:])):
            if line.size and widths[axis][side]:
                fill(line, x.shape[axis], settings[axis, side])
    return result
