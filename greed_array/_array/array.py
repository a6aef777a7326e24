"""The array object."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from types import EllipsisType, NoneType
from typing import Any, TypeAlias

import numpy as np

from .._core import elementwise, memory, placement
from .._core.c_api import weak_reference
from .._core.device import Device
from .._core.dtypes import NUMBER_TYPES, DType, float64
from .._core.elementwise import applied
from .._core.layout import Shape
from .._core.ops import OPS
from .._core.settings import settings
from .._core.values import ArrayBase, Node, Scalar, Value
from .._ops import indexing, operators, products
from .._ops.conversion import assigned_value, moved, note_owner, operands_of, values_of, view_of
from .._ops.devices import resolve_device
from .._ops.iteration import fetched_elements
from .._ops.printing import format_value
from .methods import NdarrayMethods
from .protocols import ForeignProtocols

_INTEGERS = frozenset({int, *(np.dtype(code).type for code in np.typecodes["AllInteger"])})
_BASIC_INDICES = _INTEGERS | {slice, NoneType, EllipsisType}
_DOUBLE = np.float64

Operator: TypeAlias = Callable[["Array", Any], "Array"]


def wrap(value: Value) -> Array:
    """The array of a value. A deferred value belongs to one array only, or writes to the two would not be shared."""
    array = _Array.__new__(_Array)
    array._value = value
    if type(value) is Node:
        node = value
        node.holder = weak_reference(array)
    return array


def _is_basic(key: Any) -> bool:
    if type(key) is not tuple:
        return type(key) in _BASIC_INDICES
    for item in key:  # noqa: SIM110 (a generator takes twice as long)
        if type(item) not in _BASIC_INDICES:
            return False
    return True


def _indexed(array: Array, key: Any) -> Value:
    view = memory.own_view(array)
    if view.storage.owner is None:
        note_owner(array, view)
    view = view.indexed(key)
    if view.shape or key is Ellipsis or (type(key) is tuple and Ellipsis in key):
        return view
    return memory.element(view)


def _prefers_own_operator(other: Any) -> bool:
    """Containers such as Dask's and xarray's wrap our arrays, and get asked instead. A pandas object is data."""
    plain = (ArrayBase, int, float, complex, list, tuple, range, np.number, np.bool_, np.ndarray)
    return not isinstance(other, plain) and not hasattr(other, "__pandas_priority__")


def _operand(array: Array, other: Any) -> Any:
    return NotImplemented if _prefers_own_operator(other) else operands_of(array, other)[1]


def _forward(name: str) -> Operator:
    op = OPS[name]
    is_plain = operators.evaluator(op) is elementwise.apply

    def method(self: Array, other: Any, /) -> Array:
        if type(other) is Array:
            other = other._value
        elif is_plain and type(other) is _DOUBLE and settings.float64:
            other = Scalar(float(other), float64)
        elif type(other) not in NUMBER_TYPES and (other := _operand(self, other)) is NotImplemented:
            return NotImplemented  # type: ignore[no-any-return]
        return wrap(applied(op, (self._value, other)) if is_plain else operators.binary(op, self._value, other))

    return method


def _reflected(name: str) -> Operator:
    op = OPS[name]

    def method(self: Array, other: Any, /) -> Array:
        if type(other) not in NUMBER_TYPES and (other := _operand(self, other)) is NotImplemented:
            return NotImplemented  # type: ignore[no-any-return]
        return wrap(operators.binary(op, other, self._value))

    return method


def _in_place(name: str) -> Operator:
    op = OPS[name]

    def method(self: Array, other: Any, /) -> Array:
        if type(other) is Array:
            other = other._value
        elif type(other) not in NUMBER_TYPES and (other := _operand(self, other)) is NotImplemented:
            return NotImplemented  # type: ignore[no-any-return]
        try:
            operators.update(op, self, other)
        except TypeError:
            if self.shape:
                raise
            # This stands where NumPy has a scalar, which `total /= n` replaces. Python now tries `total / n`.
            return NotImplemented  # type: ignore[no-any-return]
        return self

    return method


def _unary(name: str) -> Callable[[Array], Array]:
    return lambda self: wrap(applied(OPS[name], (self._value,)))


class Array(NdarrayMethods, ForeignProtocols):
    """An n-dimensional array on a device. `asarray` and the other creation functions make one."""

    __slots__ = ()
    __module__ = "greed_array"
    __hash__ = None  # type: ignore[assignment]

    @property
    def dtype(self) -> DType:
        return self._value.dtype

    @property
    def shape(self) -> Shape:
        return self._value.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        self._set_shape(shape)

    @property
    def ndim(self) -> int:
        return len(self._value.shape)

    @property
    def size(self) -> int:
        return prod(self._value.shape)

    @property
    def device(self) -> Device:
        return self._value.device

    @property
    def T(self) -> Array:
        """A view with the axes reversed. As in NumPy, the array may have any number of them."""
        return wrap(view_of(self).permuted(range(self.ndim)[::-1]))

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
        if self.ndim < 2:
            raise ValueError(f"a matrix transpose needs at least two dimensions, but the shape is {self.shape}")
        return wrap(view_of(self).transposed())

    def to_device(self, device: Device | str, /, *, stream: int | Any | None = None) -> Array:
        """This array if it is on `device`, else a copy there."""
        if stream is not None:
            raise ValueError("greed_array has no streams: pass stream=None")
        value = moved(self._value, resolve_device(device))
        return self if value is self._value else wrap(value)

    def __getitem__(self, key: Any, /) -> Array:
        """NumPy's indexing. A basic index gives a view, except that a single element is a copy, as in NumPy."""
        if not _is_basic(key):
            return wrap(indexing.get(self._value, key))
        if key is Ellipsis:
            # The way to start a deferred array's work without waiting for it.
            memory.launch_one(self._value)
        return wrap(_indexed(self, key))

    def __setitem__(self, key: Any, value: Any, /) -> None:
        """NumPy's assignment. The value is converted to this array's dtype, and an overlap reads the old values."""
        source = value._value if type(value) is Array else assigned_value(value, self._value)
        if _is_basic(key):
            memory.assign(memory.own_view(self).indexed(key), source)
        elif type(key) is not Array or not indexing.put_deferred(self, key._value, source):
            indexing.put(memory.own_view(self), key, source)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of a 0-d array")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        if not self.shape:
            raise TypeError("iteration over a 0-d array")
        value = self._value
        if self.ndim == 1 and not placement.is_on_host(value) and placement.born_on_host(value.device, 1):
            return map(wrap, fetched_elements(memory.as_view(value)))
        return map(self.__getitem__, range(self.shape[0]))

    def __contains__(self, item: object) -> bool:
        return bool((self == item).any())

    def _scalar(self, target: str, error: type[Exception] = TypeError) -> Any:
        if self._value.size != 1:
            raise error(f"only an array with one element converts to {target}, but the shape is {self.shape}")
        return memory.item(self._value)

    def __bool__(self) -> bool:
        return bool(self._scalar("bool (use any or all)", ValueError))

    def __int__(self) -> int:
        return int(self._scalar("int"))

    def __float__(self) -> float:
        return float(self._scalar("float"))

    def __complex__(self) -> complex:
        return complex(self._scalar("complex"))

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError(f"only a 0-d integer array converts to an index, not {self.dtype} of shape {self.shape}")
        return int(self)

    def __repr__(self) -> str:
        hidden = "" if 0 < self.size <= np.get_printoptions()["threshold"] else f"shape={self.shape}, "
        return f"Array({format_value(self._value, ', ', 'Array(')}, {hidden}dtype={self.dtype})"

    def __str__(self) -> str:
        return format_value(self._value, " ", "") if self.shape else str(memory.to_host(self._value)[()])

    def __format__(self, spec: str) -> str:
        return format(memory.to_host(self._value)[()], spec) if spec and not self.shape else super().__format__(spec)

    __abs__, __neg__, __pos__, __invert__ = (
        _unary("abs"),
        _unary("negative"),
        _unary("positive"),
        _unary("bitwise_invert"),
    )
    __eq__, __ne__ = _forward("equal"), _forward("not_equal")  # type: ignore[assignment]
    __lt__, __le__ = _forward("less"), _forward("less_equal")
    __gt__, __ge__ = _forward("greater"), _forward("greater_equal")
    __add__, __radd__, __iadd__ = _forward("add"), _reflected("add"), _in_place("add")
    __sub__, __rsub__, __isub__ = _forward("subtract"), _reflected("subtract"), _in_place("subtract")
    __mul__, __rmul__, __imul__ = _forward("multiply"), _reflected("multiply"), _in_place("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _forward("divide"), _reflected("divide"), _in_place("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = (
        _forward("floor_divide"),
        _reflected("floor_divide"),
        _in_place("floor_divide"),
    )
    __mod__, __rmod__, __imod__ = _forward("remainder"), _reflected("remainder"), _in_place("remainder")
    __pow__, __rpow__, __ipow__ = _forward("pow"), _reflected("pow"), _in_place("pow")
    __and__, __rand__, __iand__ = _forward("bitwise_and"), _reflected("bitwise_and"), _in_place("bitwise_and")
    __or__, __ror__, __ior__ = _forward("bitwise_or"), _reflected("bitwise_or"), _in_place("bitwise_or")
    __xor__, __rxor__, __ixor__ = _forward("bitwise_xor"), _reflected("bitwise_xor"), _in_place("bitwise_xor")
    __lshift__, __rlshift__ = _forward("bitwise_left_shift"), _reflected("bitwise_left_shift")
    __ilshift__ = _in_place("bitwise_left_shift")
    __rshift__, __rrshift__ = _forward("bitwise_right_shift"), _reflected("bitwise_right_shift")
    __irshift__ = _in_place("bitwise_right_shift")

    def __divmod__(self, other: Any, /) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: Any, /) -> tuple[Array, Array]:
        if _prefers_own_operator(other):
            return NotImplemented  # type: ignore[no-any-return]
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __matmul__(self, other: Any, /) -> Array:
        if type(other) is Array:
            if other._value.dtype is self._value.dtype:
                return wrap(products.matmul(self._value, other._value))
        elif _prefers_own_operator(other):
            return NotImplemented
        return wrap(products.matmul(*values_of(self, other)))

    def __rmatmul__(self, other: Any, /) -> Array:
        return wrap(products.matmul(*values_of(other, self)))

    def __imatmul__(self, other: Any, /) -> Array:
        product = self @ other
        if product.shape != self.shape:
            raise ValueError(f"a product of shape {product.shape} cannot be stored in place in shape {self.shape}")
        if not np.can_cast(product.dtype, self.dtype, "same_kind"):
            raise TypeError(f"cannot store a {product.dtype} product in place in an array of {self.dtype}")
        self[...] = product
        return self


# A name that compiled code can give a C type to.
_Array = Array
