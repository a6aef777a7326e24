"""The NumPy twin of shaders/lib/random/bits.wgsl. Words of 32 bits are held in uint64, so that their products fit."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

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


class Bits(NamedTuple):
    """The random words of some elements of one draw, which is computed in `dtype`."""

    indices: HostArray
    key: int
    draw: int
    dtype: DType

    def words(self, turn: int = 0) -> Words:
        return philox((self.indices, turn, self.draw & _WORD, self.draw >> 32), self.key)

    def at(self, chosen: HostArray) -> "Bits":
        return self._replace(indices=self.indices[chosen])


def _unit_interval(high: HostArray, low: HostArray, dtype: DType) -> Any:
    bits = np.finfo(dtype).nmant + 1
    return (((high << 32) | low) >> (64 - bits)).astype(dtype) * 2.0**-bits


def fine_unit(high: HostArray, low: Any, dtype: DType) -> Any:
    return np.asarray(low | 1).astype(dtype) * 2.0**-64 + high.astype(dtype) * 2.0**-32


def signed_unit(high: HostArray, low: HostArray, dtype: DType) -> Any:
    unit = fine_unit(high, low, dtype)
    return np.where(low & 1, -unit, unit)


def exponential_variate(high: HostArray, low: Any, dtype: DType) -> Any:
    return np.abs(np.log(fine_unit(high, low, dtype), dtype=dtypes.float64))


def fine_exponential(high: HostArray, low: HostArray, dtype: DType) -> Any:
    half = fine_unit(high, low, dtype).astype(dtypes.float64) / 2
    return -np.where(low & 1, np.log1p(-half), np.log(half))


def normal_variate(words: Words, dtype: DType) -> Any:
    angle = (_unit_interval(words[2], words[3], dtype) - 0.5) * (np.pi / 2)
    sine = np.where(words[3] & 1, np.cos(angle), np.sin(angle))
    return np.sqrt(2 * exponential_variate(words[0], words[1], dtype)) * np.where(words[3] & 2, -sine, sine)


def normal(bits: Bits) -> Any:
    return normal_variate(bits.words(), bits.dtype)


def integer(bits: Bits, low: HostArray, high: HostArray) -> Any:
    start = low.astype(dtypes.uint64)
    span = high.astype(dtypes.uint64) - start
    span_low, span_high = span & _WORD, span >> 32
    carry: Any = 0
    for word in reversed(bits.words()):
        part = word * span_low + word + (carry & _WORD)
        carry = word * span_high + (part >> 32) + (carry >> 32)
    return (start + carry).astype(bits.dtype)


def _of_two_words(variate: Callable[[HostArray, HostArray, DType], Any]) -> Callable[[Bits], Any]:
    return lambda bits: variate(*bits.words()[:2], bits.dtype)


TWINS: dict[str, Callable[..., Any]] = {
    "uniform": _of_two_words(_unit_interval),
    "signed_unit": _of_two_words(signed_unit),
    "exponential": _of_two_words(exponential_variate),
    "fine_exponential": _of_two_words(fine_exponential),
    "normal": normal,
    "integer": integer,
}


def sample(
    twin: Callable[..., Any],
    dtype: DType,
    output: DType,
    index: HostArray,
    key: HostArray,
    draw: HostArray,
    *parameters: HostArray,
) -> HostArray:
    """The host form of a `<dtype>_random_` function. The parameters broadcast to the shape of `index`."""
    result = np.empty(index.shape, output)
    flat, indices = result.reshape(-1), index.reshape(-1)
    columns = [np.broadcast_to(each, index.shape).reshape(-1) for each in parameters]
    for start in range(0, flat.size, _BLOCK):
        block = slice(start, start + _BLOCK)
        bits = Bits(indices[block].astype(dtypes.uint64), int(key), int(draw), dtype)
        flat[block] = twin(bits, *(column[block] for column in columns))
    return result
