"""What Dask asks of a chunk. Nothing here loads Dask unless the program has."""

import sys
from typing import Any

import numpy as np

from .._array.array import Array
from .._numpy import percentile
from .._standard.creation import arange
from .._standard.manipulation import stack

# Hashing widens every element to 64 bits, so it goes in pieces that fit any adapter's buffers.
_PIECE = 1 << 23
# Two rounds of a shift and an odd multiplier, which is a bijection.
_MIXERS = ((32, 0x9E3779B97F4A7C15), (29, 0xBF58476D1CE4E5B9))


def register_chunk_type() -> None:
    """Tells Dask that it may wrap our arrays, if `dask.array` has been imported."""
    if "dask.array" not in sys.modules:
        return
    # These wait if another thread is still importing Dask.
    import dask.array
    from dask.array.chunk_types import is_valid_chunk_type
    from dask.array.dispatch import percentile_lookup, to_numpy_dispatch

    if not is_valid_chunk_type(Array):
        percentile_lookup.register(Array, _percentiles)
        to_numpy_dispatch.register(Array, _to_numpy)
        dask.array.register_chunk_type(Array)
        # The other method, which a cluster may choose, needs chunks that export a buffer.
        dask.config.update_defaults({"array": {"rechunk": {"method": "tasks"}}})


def _to_numpy(x: Any) -> Any:
    return np.from_dlpack(x, device="cpu")


def _percentiles(x: Any, levels: Any, method: str = "linear") -> tuple[Any, int]:
    """A chunk's summary, which Dask merges with the others' on the host."""
    return (_to_numpy(percentile(x, levels, method=method)) if len(x) else None), len(x)


def token(x: Any) -> tuple[Any, ...]:
    """Equal for equal arrays. The elements are hashed where they are, and only the hash is read back."""
    words = x.ravel().view(f"uint{8 * min(x.itemsize, 4)}")
    sums = [_hash(words[start : start + _PIECE]) for start in range(0, words.size, _PIECE)]
    digest = stack(sums).tobytes().hex() if sums else ""
    return "greed_array.Array", x.shape, x.dtype.name, str(x.device), digest


def _hash(words: Any) -> Any:
    mixed = (arange(words.size, dtype=np.uint64, device=words.device) << 32) | words
    for shift, multiplier in _MIXERS:
        mixed = (mixed ^ (mixed >> shift)) * multiplier
    return (mixed ^ (mixed >> 32)).sum()
