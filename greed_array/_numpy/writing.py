"""NumPy's routines that write into an array."""

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, layout
from .._core.dtypes import NUMBER_TYPES
from .._ops.conversion import view_of
from .._standard import utility
from .._standard.creation import arange
from .._standard.elementwise import maximum
from .._standard.manipulation import reshape
from .._standard.searching import where as choose
from .._standard.statistical import cumulative_sum
from .index_arrays import diagonal_length
from .operands import ArrayLike, beside, destination, flat, picked
from .resizing import resize

__all__ = ["copyto", "fill_diagonal", "place", "putmask"]


def copyto(dst: Array, src: ArrayLike, casting: str = "same_kind", where: ArrayLike = True) -> None:
    """Writes `src`, broadcast, into `dst` wherever `where` holds."""
    target = destination(dst, "copyto")
    is_number = type(src) in NUMBER_TYPES
    source = src if is_number else beside(target, src)
    dtype = np.result_type(target.dtype, src) if is_number else source.dtype
    if not np.can_cast(dtype, target.dtype, casting):  # type: ignore[arg-type]
        raise TypeError(f"Cannot cast from {dtype} to {target.dtype} according to the rule {casting!r}")
    if where is True:
        target[...] = source
        return
    mask = beside(target, where, None if hasattr(where, "dtype") else dtypes.bool_)
    if mask.dtype is not dtypes.bool_:
        raise TypeError(f"where must hold booleans, not {mask.dtype}")
    if not layout.broadcasts_to(mask.shape, target.shape):
        raise ValueError(f"could not broadcast where mask from shape {mask.shape} into shape {target.shape}")
    target[...] = choose(mask, beside(target, source, target.dtype), target)


def _mask_for(target: Array, mask: ArrayLike, operation: str) -> Array:
    flags = beside(target, mask, dtypes.bool_)
    if flags.size != target.size:
        raise ValueError(f"{operation}: mask and data must be the same size, not {flags.size} and {target.size}")
    return reshape(flags, target.shape)


def putmask(a: Array, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Wherever `mask` holds, writes the value at the same position. `values` repeats if it is shorter than `a`."""
    target = destination(a, "putmask")
    flags, new = _mask_for(target, mask, "putmask"), beside(target, values, target.dtype)
    if new.size:
        fitted = reshape(new, ()) if new.size == 1 else new if new.shape == target.shape else resize(new, target.shape)
        target[...] = choose(flags, fitted, target)


def place(arr: Array, mask: ArrayLike, vals: ArrayLike) -> None:
    """Writes the first of `vals` where `mask` first holds, the second at the next place, and on. `vals` repeats."""
    target = destination(arr, "place")
    flags, new = _mask_for(target, mask, "place"), flat(beside(target, vals, target.dtype))
    if new.size > 1:
        turns = maximum(cumulative_sum(flat(flags), dtype=dtypes.counting(flags.size)) - 1, 0) % new.size
        new = reshape(picked(new, turns), target.shape)
    elif not new.size and utility.any(flags):
        raise ValueError("Cannot insert from an empty array!")
    putmask(target, flags, new)


def fill_diagonal(a: Array, val: ArrayLike, wrap: bool = False) -> None:
    """Writes `val`, repeated as needed, on the main diagonal. With `wrap`, that starts again down a tall matrix."""
    target = destination(a, "fill_diagonal")
    length = min(target.shape) if target.ndim == 2 else diagonal_length(target.shape)
    new = flat(beside(target, val, target.dtype))
    if not (new.size and length):
        return
    if wrap and target.shape[0] > length:
        # One row is skipped between diagonals.
        rows = arange(target.shape[0], device=target.device)
        rows = rows[rows % (length + 1) < length]
        target[rows, rows % (length + 1)] = resize(new, rows.shape)
    else:
        _main_diagonal(target, length)[...] = new if new.size in (1, length) else resize(new, length)


def _main_diagonal(x: Array, length: int) -> Array:
    view = view_of(x)
    return wrap(view.restrided((length,), (sum(view.strides),)))
