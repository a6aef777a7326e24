"""Integers that name bins."""

from . import dtypes
from .elementwise import apply, widened
from .ops import OPS
from .values import Value


def capped(labels: Value, bins: int) -> Value:
    """`labels` as int32, with `bins` for any out of range. As unsigned, a negative one is too great."""
    unsigned = widened(labels, dtypes.uint32 if labels.dtype.itemsize < 8 else dtypes.uint64)
    return widened(apply(OPS["minimum"], unsigned, bins), dtypes.int32)
