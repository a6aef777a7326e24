"""The NumPy twin of shaders/lib/random.wgsl. Words of 32 bits are held in uint64, so that their products fit."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from .._core import dtypes
from .._core.dtypes import DType
from .._core.values import HostArray

Words: TypeAlias = tuple[Any, Any, Any, Any]

_WORD = 0xFFFFFFFF
# Elements at a time, so that the temporaries stay in cache.
_BLOCK = 1 << 13


def philox(counter: Words, key: int) -> Words:
    """Philox4x32-10. Each word of the counter is an integer or an array."""
    x, y, z, w = counter
    low, high = key & _WORD, key >> 32
    for _ in range(10):
        first, second = x * 0xD2511F53, z * 0xCD9E8D57
        x, y, z, w = (second >> 32) ^ y ^ low, second & _WORD, (first >> 32) ^ w ^ high, first & _WORD
        low, high = (low + 0x9E3779B9) & _WORD, (high + 0xBB67AE85) & _WORD
    return x, y, z, w


def _unit_interval(high: HostArray, low: HostArray, dtype: DType) -> Any:
    bits = np.finfo(dtype).nmant + 1
    return (((high << 32) | low) >> (64 - bits)).astype(dtype) * 2.0**-bits


def uniform(words: Words, dtype: DType) -> Any:
    return _unit_interval(words[0], words[1], dtype)


def exponential(words: Words, dtype: DType) -> Any:
    unit = (words[1] | 1).astype(dtype) * 2.0**-64 + words[0].astype(dtype) * 2.0**-32
    return np.abs(np.log(unit, dtype=dtypes.float64))


def normal(words: Words, dtype: DType) -> Any:
    angle = (_unit_interval(words[2], words[3], dtype) - 0.5) * (np.pi / 2)
    sine = np.where(words[3] & 1, np.cos(angle), np.sin(angle))
    return np.sqrt(2 * exponential(words, dtype)) * np.where(words[3] & 2, -sine, sine)


def integer(words: Words, dtype: DType, low: HostArray, high: HostArray) -> Any:
    start = low.astype(dtypes.uint64)
    span = high.astype(dtypes.uint64) - start
    span_low, span_high = span & _WORD, span >> 32
    carry: Any = 0
    for word in reversed(words):
        part = word * span_low + word + (carry & _WORD)
        carry = word * span_high + (part >> 32) + (carry >> 32)
    return (start + carry).astype(dtype)


DISTRIBUTIONS: dict[str, Callable[..., Any]] = {
    "uniform": uniform,
    "exponential": exponential,
    "normal": normal,
    "integer": integer,
}


def sample(
    distribution: str, dtype: DType, index: HostArray, key: HostArray, draw: HostArray, *parameters: HostArray
) -> HostArray:
    """The host form of `<dtype>_random_<distribution>`. The parameters broadcast to the shape of `index`."""
    result = np.empty(index.shape, dtype)
    flat, indices, number = result.reshape(-1), index.reshape(-1), int(draw)
    columns = [np.broadcast_to(each, index.shape).reshape(-1) for each in parameters]
    for start in range(0, flat.size, _BLOCK):
        block = slice(start, start + _BLOCK)
        words = philox((indices[block].astype(dtypes.uint64), 0, number & _WORD, number >> 32), int(key))
        flat[block] = DISTRIBUTIONS[distribution](words, dtype, *(column[block] for column in columns))
    return result
