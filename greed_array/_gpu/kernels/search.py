"""Binary search, one thread to a needle."""

from ..._core import dtypes
from ..._core.values import Value, View
from ..context import Context
from .keys import ordering

_THREADS = 256


def search(gpu: Context, haystack: Value, needles: Value, right: bool) -> View:
    out = gpu.empty(needles.shape, dtypes.int64)
    if count := out.size:
        haystack, needles = gpu.resident(haystack), gpu.contiguous(needles)
        dtype, flips = ordering(haystack.dtype, False)
        walk = (haystack.size, haystack.offset, haystack.strides[0])
        gpu.kernel("search/bisect", T=dtype).launch(
            -(-count // _THREADS), [haystack, needles, out], count, needles.offset, *walk, right, *flips
        )
    return out
