"""What `Generator` and `RandomState` stand on: a seeded stream, its pickled form, and checked parameters."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from ..._array.array import Array
from ..._core import dtypes
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._ops.devices import resolve_device
from .parameters import Rule, Size, checked, float_dtype, shape_for
from .sampler import Sampler
from .stream import Stream

# `numpy.random` loads at first use, which keeps the import quick.
if TYPE_CHECKING:
    from numpy.random import BitGenerator, SeedSequence

Seed: TypeAlias = "int | Sequence[int] | Array | SeedSequence | BitGenerator | None"

# Products and quotients of parameters within this factor of 1 stay in float32's normal range.
_SINGLE_REACH = 1e18


def seed_sequence(seed: Seed) -> "SeedSequence":
    if isinstance(seed, np.random.SeedSequence):
        return seed
    if isinstance(seed, np.random.BitGenerator):
        return np.random.SeedSequence(seed.random_raw(2).tolist())
    return np.random.SeedSequence(seed.tolist() if isinstance(seed, Array | np.ndarray) else seed)


def key_from(seeds: "SeedSequence") -> int:
    return int(seeds.generate_state(1, np.uint64)[0])


def device_name(device: Device | str | None) -> str | None:
    return None if device is None else resolve_device(device).name


class Seeded:
    """The owner of a stream. It pickles as plain data."""

    _stream: Stream

    def __repr__(self) -> str:
        return f"{type(self).__name__}(Philox4x32-10, draws={self._stream.draws})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_stream": asdict(self._stream)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1 pickled the stream as an object.
        stream = state["_stream"]
        vars(self).update(state, _stream=Stream(**stream) if isinstance(stream, dict) else stream)

    def __copy__(self) -> Self:
        """As in NumPy, a shallow copy draws from the same stream."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def _checked(
        self, size: Size, dtype: DType | None, given: dict[str, tuple[Any, Rule]]
    ) -> tuple[Sampler, list[Any]]:
        """A sampler of floats in the result's dtype, and the parameters as numbers or arrays, not yet converted."""
        device = self._stream.device
        parameters = [checked(name, obj, rule, device) for name, (obj, rule) in given.items()]
        dtype = float_dtype(dtype, device, *(obj for obj, _ in given.values()))
        return Sampler(self._stream, shape_for(size, *parameters), dtype, dtype), parameters

    def _floats(self, size: Size, dtype: DType | None, /, **given: tuple[Any, Rule]) -> tuple[Sampler, list[Array]]:
        """A sampler of floats, and the parameters as its arrays. It computes in float64 if a number needs that."""
        sampler, parameters = self._checked(size, dtype, given)
        sizes = [abs(each) for each in parameters if not isinstance(each, Array)]
        if any(0 < each < 1 / _SINGLE_REACH or _SINGLE_REACH < each < np.inf for each in sizes):
            sampler = Sampler(self._stream, sampler.shape, dtypes.float64, sampler.output)
        return sampler, [sampler.array(each) for each in parameters]
