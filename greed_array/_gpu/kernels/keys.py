"""The host's side of shaders/sort/key.wgsl."""

from functools import cache
from typing import NamedTuple

from ..._core import dtypes
from ..._core.dtypes import DType


class Ordering(NamedTuple):
    """The dtype that a kernel reads values as, and the masks that turn their bits into keys."""

    dtype: DType
    # For the lower words of a key, and for the top one.
    flips: tuple[int, int]


@cache
def ordering(dtype: DType, descending: bool) -> Ordering:
    """Integers of one width share their kernels: a signed one sorts as unsigned once its top bit is flipped."""
    flip = 0xFFFFFFFF if descending else 0
    if dtype.kind in "fc":
        return Ordering(dtype, (flip, flip))
    sign = 1 << (min(8 * dtype.itemsize, 32) - 1) if dtype.kind == "i" else 0
    return Ordering(dtypes.canonical(f"u{dtype.itemsize}"), (flip, flip ^ sign))
