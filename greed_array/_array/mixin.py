"""What the classes that make up the array object share."""

from typing import Any, Self
from weakref import ref

from .._core.values import ArrayBase, Node, Value
from .._ops.outputs import stored_in


class ArrayMixin(ArrayBase):
    """These classes come before `Array`, so they make their results from the type of `self`."""

    __slots__ = ()

    def _wrap(self, value: Value) -> Self:
        """The array of a value. A deferred value belongs to one array only."""
        if value is self._value and type(value) is Node:
            return self
        array = ArrayBase.__new__(type(self))
        array._value = value
        if type(value) is Node:
            value.holder = ref(array)
        return array

    def _deliver(self, value: Value, out: Any, casting: str = "same_kind") -> Self:
        return self._wrap(value) if out is None else stored_in(out, value, casting)
