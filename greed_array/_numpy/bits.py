"""Packing truth values into the bits of bytes, and back."""

import operator
from typing import Literal

from .._array.arguments import as_array
from .._array.array import Array
from .._core import dtypes
from .._standard import statistical
from .._standard.manipulation import reshape
from .operands import ArrayLike, along, cast, flat_unless, positions
from .padding import pad

__all__ = ["packbits", "unpackbits"]


def _shifts(x: Array, axis: int, bitorder: str) -> Array:
    """Where each of a byte's bits lies, along a new axis after `axis`."""
    if not isinstance(bitorder, str):
        raise TypeError(f"bitorder must be a string, not {type(bitorder).__name__}")
    if not bitorder.startswith(("b", "l")):
        raise ValueError(f"bitorder must be either 'little' or 'big', not {bitorder!r}")
    steps = positions(x.device, 8)
    return reshape(cast(7 - steps if bitorder[0] == "b" else steps, dtypes.uint8), (8,) + (1,) * (x.ndim - 1 - axis))


def _extended(x: Array, axis: int, length: int) -> Array:
    """Cut, or padded with zeros, to this length."""
    missing = length - x.shape[axis]
    return pad(x, {axis: (0, missing)}) if missing > 0 else x[along(axis, slice(length))]


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: Literal["big", "little"] = "big") -> Array:
    """Each eight truth values along `axis` as the bits of one uint8. The last byte is filled with zeros."""
    x, axis = flat_unless(as_array(a), axis)
    if x.dtype.kind not in "biu":
        raise TypeError(f"Expected an input array of integer or boolean data type, not {x.dtype}")
    shifts, count = _shifts(x, axis, bitorder), -(-x.shape[axis] // 8)
    octets = reshape(_extended(x, axis, 8 * count), (*x.shape[:axis], count, 8, *x.shape[axis + 1 :]))
    return statistical.sum(cast(octets != 0, dtypes.uint8) << shifts, axis=axis + 1, dtype=dtypes.uint8)


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: Literal["big", "little"] = "big"
) -> Array:
    """The bits of each uint8 along `axis`, as zeros and ones: all, `count` of them, or all but the last `-count`."""
    x, axis = flat_unless(as_array(a), axis)
    if x.dtype is not dtypes.uint8:
        raise TypeError(f"Expected an input array of unsigned byte data type, not {x.dtype}")
    total = 8 * x.shape[axis]
    count = total if count is None else operator.index(count)
    if count < -total:
        raise ValueError(f"-count larger than number of elements: there are {total} bits, and count is {count}")
    bits = (x[along(axis + 1, None)] >> _shifts(x, axis, bitorder)) & 1
    return _extended(reshape(bits, (*x.shape[:axis], total, *x.shape[axis + 1 :])), axis, count + total * (count < 0))
