"""The object behind `x.flat`."""

import operator
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from .._core import elementwise, memory
from .._core.values import Scalar
from .._ops import selecting, shaping
from .._ops.conversion import assigned_value, view_of


class FlatIterator:
    """An array's elements in row-major order, whatever its layout: to iterate over, to index and to assign to."""

    def __init__(self, base: Any) -> None:
        self.base = base
        self._elements: Iterator[Any] | None = None

    def __len__(self) -> int:
        return int(self.base.size)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if self._elements is None:
            is_view = view_of(self.base).reshaped((len(self),)) is not None
            self._elements = iter(self.base.reshape(-1)) if is_view else map(self.__getitem__, range(len(self)))
        return next(self._elements)

    def _position(self, key: Any) -> tuple[int, ...] | None:
        """The index along each axis, if `key` is one integer. That element then needs no flattened copy."""
        if not isinstance(key, int | np.integer) or isinstance(key, bool):
            return None
        return shaping.unraveled(operator.index(key), self.base.shape)

    def __getitem__(self, key: Any) -> Any:
        position = self._position(key)
        if position is not None:
            return self.base[position]
        picked = self.base.reshape(-1)[key]
        return picked.copy() if picked.base is not None else picked

    def __setitem__(self, key: Any, values: Any) -> None:
        """As in NumPy, `values` are repeated or cut short to fill the positions."""
        position, whole = self._position(key), view_of(self.base)
        source = assigned_value(values, whole)
        if position is not None:
            self.base[position] = values
        elif isinstance(source, Scalar):
            with selecting.flat_target(whole) as flat:
                self.base._wrap(flat)[key] = source.number
        else:
            positions = self.base._wrap(elementwise.ramp(whole.device, (whole.size,), (1,)))
            selecting.put(whole, positions[key], self.base._wrap(memory.as_view(source)))

    def copy(self) -> Any:
        """The elements as a new array with one axis."""
        return self.base.flatten()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.base.ravel().__array__(dtype, copy)
