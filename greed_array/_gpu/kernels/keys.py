"""The host's side of shaders/sort/key.wgsl."""

from functools import cache
from typing import NamedTuple

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.elementwise import convert
from ..._core.values import Value, View
from ..context import Context

# From this size on, stores of whole words repay a dispatch that packs them.
_WORTH_WIDENING = 1 << 18


class Ordering(NamedTuple):
    """The dtype that a kernel reads values as, and the masks that turn their bits into keys."""

    dtype: DType
    # For the lower words of a key, and for the top one.
    flips: tuple[int, int]

    def held_in(self, values: View) -> DType:
        """The dtype that a kernel writes to `values` as."""
        return self.dtype if values.dtype.itemsize == self.dtype.itemsize else values.dtype


@cache
def ordering(dtype: DType, descending: bool) -> Ordering:
    """Integers of one width share their kernels: a signed one sorts as unsigned once its top bit is flipped."""
    flip = 0xFFFFFFFF if descending else 0
    if dtype.kind in "bfc":
        return Ordering(dtype, (flip, flip))
    sign = 1 << (min(8 * dtype.itemsize, 32) - 1) if dtype.kind == "i" else 0
    return Ordering(dtypes.canonical(f"u{dtype.itemsize}"), (flip, flip ^ sign))


def holder_for(gpu: Context, value: Value) -> DType:
    """The dtype to move `value`'s elements about in. A scattered store of less than a word takes atomics."""
    widens = value.dtype.itemsize < 4 and _WORTH_WIDENING <= value.size <= gpu.max_bytes // 4
    return dtypes.uint32 if widens else value.dtype


def narrowed(gpu: Context, values: View, dtype: DType) -> View:
    """Undoes `holder_for`."""
    return values if values.dtype is dtype else gpu.copy(convert(values, dtype))
