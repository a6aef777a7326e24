"""Permutations and samples, which `Generator` and `RandomState` share."""

import operator
from collections.abc import MutableSequence
from math import prod
from typing import Any

import numpy as np

from ..._array.array import Array
from ..._core import dtypes, layout
from ..._core.values import HostArray
from ..._standard.indexing import take
from ..._standard.manipulation import reshape
from . import sampling
from .discrete import Discrete
from .parameters import Size, array_on, shape_for


class Shuffling(Discrete):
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

    def shuffle(self, x: Array | HostArray | MutableSequence[Any], axis: int = 0) -> None:
        """Shuffles `x` along `axis`, in place. It may also be a NumPy array or a list."""
        if isinstance(x, Array) and x.ndim:
            x[...] = self.permutation(x, axis)
        elif isinstance(x, np.ndarray) and x.ndim:
            x[...] = x.take(self.permutation(x.shape[layout.as_axis(axis, x.ndim)]).to_numpy(), axis)
        elif isinstance(x, MutableSequence):
            layout.as_axis(axis, 1)
            items = list(x)
            for place, source in enumerate(self.permutation(len(items)).tolist()):
                x[place] = items[source]
        else:
            raise TypeError(f"shuffle takes a list or an array with at least one axis, not this {type(x).__name__}")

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
            positions = self._integers(0, population, count, dtypes.int64, endpoint=False)
        elif weights is None:
            positions = sampling.distinct(stream, population, count)
        elif replace:
            positions = sampling.weighted(stream, weights, (count,))
        else:
            positions = sampling.weighted_distinct(stream, weights, count)
        if array is None:
            return reshape(positions, shape)
        return reshape(take(array, positions, axis=axis), (*array.shape[:axis], *shape, *array.shape[axis + 1 :]))
