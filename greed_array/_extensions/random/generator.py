"""NumPy's `Generator`, on counter-based random bits."""

from typing import Any

import numpy as np

from ..._array.array import Array
from ..._array.outputs import delivered
from ..._core import dtypes, layout
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._ops.devices import resolve_device
from ..._standard import statistical
from ..._standard.creation import zeros
from ..._standard.indexing import take_along_axis
from ..._standard.manipulation import reshape
from . import sampling
from .continuous import Continuous
from .discrete import urn_dtype
from .multivariate import Multivariate, shared_out
from .parameters import COUNT, Size, array_on, shape_for, whole_parameter
from .seeded import Seed, device_name, key_from, seed_sequence
from .shuffling import Shuffling
from .stream import Stream


class Generator(Continuous, Shuffling, Multivariate):
    """Draws arrays as NumPy's `Generator` does, though not the same numbers.

    Without `size` the result is a 0-d array, and without `dtype` a float result has the default float dtype.
    """

    __module__ = "greed_array.random"

    def __init__(self, seed: Seed = None, *, device: Device | str | None = None) -> None:
        self._seeds = seed_sequence(seed)
        self._stream = Stream(key_from(self._seeds), device_name(device))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_seeds": self._seeds.state}

    def __setstate__(self, state: dict[str, Any]) -> None:
        seeds = state["_seeds"]
        super().__setstate__(state | {"_seeds": np.random.SeedSequence(**seeds) if isinstance(seeds, dict) else seeds})

    def spawn(self, n_children: int) -> list["Generator"]:
        """Generators that are independent of this one and of each other."""
        return [Generator(seeds, device=self._stream.device_name) for seeds in self._seeds.spawn(n_children)]

    def integers(
        self,
        low: Array | int,
        high: Array | int | None = None,
        size: Size = None,
        dtype: DType = dtypes.int64,
        endpoint: bool = False,
    ) -> Array:
        """Uniform from `low` up to `high`, or from 0 up to `low`. The upper bound is included only with `endpoint`."""
        return self._integers(low, high, size, dtype, endpoint)

    def permuted(self, x: Array, *, axis: int | None = None, out: Array | None = None) -> Array:
        """A copy of `x` with each line along `axis` shuffled by itself, or with all its elements shuffled."""
        array = array_on(x, self._stream.device)
        if out is not None and out.shape != array.shape:
            raise ValueError(f"out must have the same shape as x, {array.shape}, not {out.shape}")
        if axis is None:
            result = reshape(self.permutation(reshape(array, (-1,))), array.shape)
        else:
            axis = layout.as_axis(axis, array.ndim)
            result = take_along_axis(array, sampling.shuffled(self._stream, array.shape, axis), axis=axis)
        return delivered(result, out, casting="safe")

    def multivariate_hypergeometric(
        self, colors: Array, nsample: int, size: Size = None, method: str = "marginals"
    ) -> Array:
        """How many of each colour are among `nsample` things taken without replacement. Both methods are the same."""
        if method.lower() not in ("marginals", "count"):
            raise ValueError(f"method must be 'count' or 'marginals', not {method!r}")
        urn, shape = self._vector("colors", colors, COUNT), shape_for(size)
        taken = whole_parameter("nsample", nsample, urn.device)
        if isinstance(nsample, float) or (urn.size and urn.dtype.kind == "f"):
            raise ValueError("colors and nsample must be integers")
        urn = whole_parameter("colors", urn, urn.device)
        dtype = urn_dtype(total := float(statistical.sum(urn, dtype=dtypes.float64)))
        if taken > total:
            raise ValueError("nsample > sum(colors)")
        if not urn.size:
            return zeros((*shape, 0), dtype=dtypes.int64, device=urn.device)

        def first_share(count: Array, first: Array, second: Array) -> Array:
            return self._stream.draw("hypergeometric", count.shape, dtype, first, second, count)

        return shared_out(self._totals(taken, shape), urn, first_share)


def default_rng(
    seed: "Seed | Generator | np.random.Generator" = None, *, device: Device | str | None = None
) -> Generator:
    """A generator from a seed, or from fresh entropy without one. One of NumPy's generators is asked for a seed."""
    if isinstance(seed, Generator):
        if device is not None and resolve_device(device) is not seed._stream.device:
            raise ValueError(f"the generator draws on {seed._stream.device}, not on {device}")
        return seed
    if isinstance(seed, np.random.Generator | np.random.RandomState | Shuffling):
        return Generator(int.from_bytes(seed.bytes(16)), device=device)
    return Generator(seed, device=device)
