"""NumPy's `Generator`, on counter-based random bits."""

import operator
from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from ..._array.array import Array
from ..._core import dtypes, layout
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._ops.devices import resolve_device
from ..._standard.creation import empty
from ..._standard.indexing import take, take_along_axis
from ..._standard.manipulation import reshape
from ..._standard.searching import where
from . import sampling
from .parameters import Size, anywhere, array_on, cast, float_dtype, integer_bound, real_parameter, shape_for
from .stream import Stream

Seed = int | Sequence[int] | np.random.SeedSequence | None


class Generator:
    """Draws arrays as NumPy's `Generator` does, though not the same numbers.

    Without `size` the result is a 0-d array, and without `dtype` a float result has the default float dtype.
    """

    __module__ = "greed_array.random"

    def __init__(self, seed: Seed = None, *, device: Device | str | None = None) -> None:
        self._seeds = seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(seed)
        key = int(self._seeds.generate_state(1, np.uint64)[0])
        self._stream = Stream(key, None if device is None else resolve_device(device).name)

    def __repr__(self) -> str:
        return f"Generator(Philox4x32-10, draws={self._stream.draws})"

    def spawn(self, n_children: int) -> list["Generator"]:
        """Generators that are independent of this one and of each other."""
        return [Generator(seeds, device=self._stream.device_name) for seeds in self._seeds.spawn(n_children)]

    def _standard(self, distribution: str, size: Size, dtype: DType | None, out: Array | None) -> Array:
        if out is None:
            return self._stream.draw(distribution, shape_for(size), float_dtype(dtype))
        if not isinstance(out, Array) or out.dtype is not float_dtype(dtype, out):
            raise TypeError(f"out must be a greed_array array of dtype {float_dtype(dtype)}")
        if size is not None and shape_for(size) != out.shape:
            raise ValueError(f"size {size} must match the shape of out, {out.shape}")
        out[...] = self._stream.draw(distribution, out.shape, out.dtype)
        return out

    def _floats(self, size: Size, dtype: DType | None, *given: Any) -> tuple[layout.Shape, DType, list[Any]]:
        """The result's shape and dtype, and the parameters in that dtype."""
        parameters = [real_parameter(each, self._stream.device) for each in given]
        dtype = float_dtype(dtype, *parameters)
        return shape_for(size, *parameters), dtype, [cast(each, dtype) for each in parameters]

    def random(self, size: Size = None, dtype: DType | None = None, out: Array | None = None) -> Array:
        """Uniform in [0, 1)."""
        return self._standard("uniform", size, dtype, out)

    def standard_normal(self, size: Size = None, dtype: DType | None = None, out: Array | None = None) -> Array:
        """Normal, with mean 0 and standard deviation 1."""
        return self._standard("normal", size, dtype, out)

    def standard_exponential(self, size: Size = None, dtype: DType | None = None, *, out: Array | None = None) -> Array:
        """Exponential, with mean 1."""
        return self._standard("exponential", size, dtype, out)

    def uniform(
        self, low: Array | float = 0.0, high: Array | float = 1.0, size: Size = None, *, dtype: DType | None = None
    ) -> Array:
        """Uniform in [low, high). Unlike NumPy's, it never rounds up to `high`."""
        shape, dtype, (start, stop) = self._floats(size, dtype, low, high)
        span = stop - start
        if anywhere((span != span) | (abs(span) > float(np.finfo(dtype).max))):
            raise OverflowError(f"the range high - low is not finite in {dtype}")
        if anywhere(span < 0):
            raise ValueError("high - low < 0")
        result = self._stream.draw("uniform", shape, dtype) * span + start
        return where(result == stop, start, result)

    def normal(
        self, loc: Array | float = 0.0, scale: Array | float = 1.0, size: Size = None, *, dtype: DType | None = None
    ) -> Array:
        """Normal, with mean `loc` and standard deviation `scale`."""
        shape, dtype, (mean, deviation) = self._floats(size, dtype, loc, scale)
        return self._scaled("normal", shape, dtype, deviation) + mean  # type: ignore[no-any-return]

    def exponential(self, scale: Array | float = 1.0, size: Size = None, *, dtype: DType | None = None) -> Array:
        """Exponential, with mean `scale`."""
        shape, dtype, (mean,) = self._floats(size, dtype, scale)
        return self._scaled("exponential", shape, dtype, mean)

    def _scaled(self, distribution: str, shape: layout.Shape, dtype: DType, scale: Array | float) -> Array:
        if anywhere(scale < 0):
            raise ValueError("scale < 0")
        return self._stream.draw(distribution, shape, dtype) * scale

    def integers(
        self,
        low: Array | int,
        high: Array | int | None = None,
        size: Size = None,
        dtype: DType = dtypes.int64,
        endpoint: bool = False,
    ) -> Array:
        """Uniform from `low` up to `high`, or from 0 up to `low`. The upper bound is included only with `endpoint`."""
        dtype, device = dtypes.canonical(dtype), self._stream.device
        if dtype.kind not in "biu":
            raise TypeError(f"unsupported dtype {dtype} for integers")
        start, stop = (real_parameter(each, device) for each in ((0, low) if high is None else (low, high)))
        shape = shape_for(size, start, stop)
        if 0 in shape:
            return empty(shape, dtype=dtype, device=device)
        least = integer_bound("low", start, dtype, excluded=False)
        greatest = integer_bound("high", stop, dtype, excluded=not endpoint)
        if anywhere(least > greatest):
            raise ValueError("low > high" if endpoint else "low >= high")
        return self._stream.draw("integer", shape, dtype, least, greatest)

    def _population(self, x: Any, axis: int) -> tuple[Array | None, int, int]:
        """The array to draw from, or None for a count; its length; and the axis."""
        if not isinstance(x, int | np.integer):
            array = array_on(x, self._stream.device)
            if array.ndim or array.dtype.kind not in "iu":
                axis = layout.as_axis(axis, array.ndim)
                return array, array.shape[axis], axis
            x = array
        return None, max(operator.index(x), 0), layout.as_axis(axis, 1)

    def permutation(self, x: Array | int, axis: int = 0) -> Array:
        """A copy of `x` shuffled along `axis`, or the integers below `x` in random order."""
        array, length, axis = self._population(x, axis)
        order = sampling.shuffled(self._stream, (length,))
        return order if array is None else take(array, order, axis=axis)

    def shuffle(self, x: Array, axis: int = 0) -> None:
        """Shuffles `x` along `axis`, in place."""
        if not isinstance(x, Array) or not x.ndim:
            raise TypeError("shuffle takes a greed_array array with at least one axis")
        x[...] = self.permutation(x, axis)

    def permuted(self, x: Array, *, axis: int | None = None) -> Array:
        """A copy of `x` with each line along `axis` shuffled by itself, or with all its elements shuffled."""
        array = array_on(x, self._stream.device)
        if axis is None:
            return reshape(self.permutation(reshape(array, (-1,))), array.shape)
        axis = layout.as_axis(axis, array.ndim)
        return take_along_axis(array, sampling.shuffled(self._stream, array.shape, axis), axis=axis)

    def choice(
        self,
        a: Array | int,
        size: Size = None,
        replace: bool = True,
        p: Array | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Array:
        """A sample of `a` along `axis`, or of the integers below `a`. Its order is random whatever `shuffle` says."""
        array, population, axis = self._population(a, axis)
        shape, stream = shape_for(size), self._stream
        count = prod(shape)
        if count and not population:
            raise ValueError("a must be a positive integer or not empty, unless no samples are taken")
        if count > population and not replace:
            raise ValueError(f"cannot take a larger sample ({count}) than population ({population}) without replace")
        weights = None if p is None or not population else sampling.probabilities(stream, p, population)
        if not count or (replace and weights is None):
            positions = self.integers(population, size=count)
        elif weights is None:
            positions = sampling.distinct(stream, population, count)
        elif replace:
            positions = sampling.weighted(stream, weights, (count,))
        else:
            positions = sampling.weighted_distinct(stream, weights, count)
        if array is None:
            return reshape(positions, shape)
        return reshape(take(array, positions, axis=axis), (*array.shape[:axis], *shape, *array.shape[axis + 1 :]))


def default_rng(
    seed: Seed | Generator | np.random.Generator = None, *, device: Device | str | None = None
) -> Generator:
    """A generator from a seed, or from fresh entropy without one. One of NumPy's generators is asked for a seed."""
    if isinstance(seed, Generator):
        if device is not None and resolve_device(device) is not seed._stream.device:
            raise ValueError(f"the generator draws on {seed._stream.device}, not on {device}")
        return seed
    if isinstance(seed, np.random.Generator):
        return Generator(int.from_bytes(seed.bytes(16)), device=device)
    return Generator(seed, device=device)
