"""NumPy's `RandomState`, the older interface, whose one shared instance stands behind the module's functions."""

import os
from typing import Any

from ..._array.array import Array
from ..._core import dtypes
from ..._core.device import Device
from ..._core.dtypes import DType
from .continuous import Continuous
from .multivariate import Multivariate
from .parameters import Size, cast
from .sampler import Sampler
from .seeded import Seed, device_name, key_from, seed_sequence
from .shuffling import Shuffling
from .stream import Stream

_BIT_GENERATOR = "Philox4x32-10"


def _key(seed: Seed) -> int:
    return int.from_bytes(os.urandom(8)) if seed is None else key_from(seed_sequence(seed))


class RandomState(Continuous, Shuffling, Multivariate):
    """Draws arrays as NumPy's `RandomState` does. Its numbers are those of a `Generator` with the same seed."""

    __module__ = "greed_array.random"

    def __init__(self, seed: Seed = None, *, device: Device | str | None = None) -> None:
        self._stream = Stream(_key(seed), device_name(device))

    def seed(self, seed: Seed = None) -> None:
        """Starts again from `seed`, or from fresh entropy without one."""
        self._stream = Stream(_key(seed), self._stream.device_name)

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        """What `set_state` needs to go on from here. It is a dict whatever `legacy` says, as for NumPy's Philox."""
        return {"bit_generator": _BIT_GENERATOR, "state": {"key": self._stream.key, "draws": self._stream.draws}}

    def set_state(self, state: dict[str, Any]) -> None:
        """Goes on from where `get_state` was called."""
        if not isinstance(state, dict) or state.get("bit_generator") != _BIT_GENERATOR:
            raise ValueError(f"state must come from greed_array's get_state, whose generator is {_BIT_GENERATOR}")
        key, draws = (dtypes.coerce(state["state"][name], dtypes.uint64) for name in ("key", "draws"))
        self._stream = Stream(int(key.real), self._stream.device_name, int(draws.real))

    def _descending(self, sampler: Sampler, low: Any, span: Any) -> Array:
        """Unlike a `Generator`, NumPy's `RandomState` takes the bounds of `uniform` in either order."""
        return sampler.draw("uniform") * span + cast(low, sampler.dtype)  # type: ignore[no-any-return]

    def rand(self, *shape: int, dtype: DType | None = None) -> Array:
        """Uniform in [0, 1), with the shape given as separate arguments."""
        return self.random(shape, dtype)

    def randn(self, *shape: int, dtype: DType | None = None) -> Array:
        """Standard normal, with the shape given as separate arguments."""
        return self.standard_normal(shape, dtype)

    def random_sample(self, size: Size = None, dtype: DType | None = None) -> Array:
        """Uniform in [0, 1)."""
        return self.random(size, dtype)

    def randint(
        self, low: Array | int, high: Array | int | None = None, size: Size = None, dtype: DType = dtypes.int64
    ) -> Array:
        """Integers from `low` up to but not including `high`, or from 0 up to `low`."""
        return self._integers(low, high, size, dtype, endpoint=False)

    def random_integers(self, low: Array | int, high: Array | int | None = None, size: Size = None) -> Array:
        """Integers from `low` to `high`, or from 1 to `low`, with both ends included."""
        low, high = (1, low) if high is None else (low, high)
        return self._integers(low, high, size, dtypes.int64, endpoint=True)

    def tomaxint(self, size: Size = None) -> Array:
        """Integers from 0 to the greatest int64."""
        return self._integers(0, 2**63, size, dtypes.int64, endpoint=False)
