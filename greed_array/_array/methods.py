"""The everyday methods and attributes of NumPy's arrays, mapped onto our functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, cast

import numpy as np

import greed_array as xp

from .._core import dtypes, layout, memory
from .._core.values import ArrayBase, HostArray, View
from .._interop.numpy_functions import route


def _as_function(function: Callable[..., Any]) -> Callable[..., xp.Array]:
    """The method that takes the arguments of this NumPy function, after the array."""

    def method(self: ArrayBase, /, *args: Any, **kwargs: Any) -> Any:
        return route(function)((self, *args), kwargs, self._value.device)

    method.__name__, method.__qualname__ = function.__name__, f"Array.{function.__name__}"
    method.__doc__ = f"`numpy.{function.__name__}` of this array, computed on its device."
    if inspect.isfunction(getattr(function, "_implementation", None)):
        method.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return method


def _one_or_many(arguments: tuple[Any, ...]) -> Any:
    """NumPy's methods take a shape or axes either whole or spread out."""
    return arguments[0] if len(arguments) == 1 else arguments


def _reinterpreted(view: View, dtype: dtypes.DType) -> View:
    """The bytes of `view` as another dtype. If the sizes differ, the last axis grows or shrinks."""
    old, new = view.dtype.itemsize, dtype.itemsize
    if old == new:
        return View(view.device, view.storage, dtype, view.shape, view.strides, view.offset)
    problem = f"cannot view {view.dtype} of shape {view.shape} as {dtype}"
    if not view.shape or (view.strides[-1] != 1 and view.shape[-1] != 1 and view.size):
        raise ValueError(f"{problem}: it needs a last axis that is contiguous")
    if view.shape[-1] * old % new:
        raise ValueError(f"{problem}: the last axis is not a whole number of the new elements")
    steps = layout.broadcast_strides(view.shape, view.strides, len(view.shape))[:-1]
    if view.size and any(count * old % new for count in (view.offset, *steps)):
        raise ValueError(f"{problem}: its rows do not start at multiples of {new} bytes; view a copy")
    shape, strides = (*view.shape[:-1], view.shape[-1] * old // new), (*[step * old // new for step in steps], 1)
    return View(view.device, view.storage, dtype, shape, strides, view.offset * old // new)


class NdarrayMethods(ArrayBase):
    """Unlike NumPy's, a method that gives one number gives it as a 0-d array."""

    __slots__ = ()

    all, any = _as_function(np.all), _as_function(np.any)
    argmax, argmin = _as_function(np.argmax), _as_function(np.argmin)
    max, min = _as_function(np.max), _as_function(np.min)
    sum, prod = _as_function(np.sum), _as_function(np.prod)
    mean, std, var = _as_function(np.mean), _as_function(np.std), _as_function(np.var)
    cumsum, cumprod = _as_function(np.cumsum), _as_function(np.cumprod)
    argsort, searchsorted = _as_function(np.argsort), _as_function(np.searchsorted)
    argpartition, choose = _as_function(np.argpartition), _as_function(np.choose)
    take, put, repeat = _as_function(np.take), _as_function(np.put), _as_function(np.repeat)
    ravel, squeeze, swapaxes = _as_function(np.ravel), _as_function(np.squeeze), _as_function(np.swapaxes)
    diagonal, trace, dot = _as_function(np.diagonal), _as_function(np.trace), _as_function(np.dot)
    round, copy = _as_function(np.round), _as_function(np.copy)

    @property
    def _array(self) -> xp.Array:
        return cast("xp.Array", self)

    @property
    def itemsize(self) -> int:
        return self._value.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self._value.size * self._value.dtype.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """The bytes between neighbours along each axis."""
        value = self._value
        steps = value.strides if isinstance(value, View) else layout.contiguous_strides(value.shape)
        return tuple([step * value.dtype.itemsize for step in steps])

    @property
    def real(self) -> xp.Array:
        """A view of the real parts."""
        return xp.real(self._array) if self._value.dtype.kind == "c" else self._array

    @real.setter
    def real(self, parts: Any) -> None:
        self.real[...] = parts

    @property
    def imag(self) -> xp.Array:
        """A view of the imaginary parts, or zeros if the dtype is not complex."""
        return xp.imag(self._array) if self._value.dtype.kind == "c" else xp.zeros_like(self._array)

    @imag.setter
    def imag(self, parts: Any) -> None:
        if self._value.dtype.kind != "c":
            raise TypeError(f"an array of {self._value.dtype} has no imaginary part to set")
        self.imag[...] = parts

    def astype(
        self, dtype: Any, order: str = "K", casting: Any = "unsafe", subok: bool = True, copy: bool = True
    ) -> xp.Array:
        """The elements as another dtype. A copy is always row-major."""
        if casting != "unsafe" and not np.can_cast(self._value.dtype, dtype, casting):
            raise TypeError(f"cannot cast from {self._value.dtype} to {np.dtype(dtype)} with casting rule {casting!r}")
        return xp.astype(self._array, dtype, copy=copy)

    def view(self, dtype: Any = None) -> xp.Array:
        """A view of the same bytes, as `dtype` if one is given."""
        view = memory.stored(self._value)
        result = object.__new__(xp.Array)
        result._value = view if dtype is None else _reinterpreted(view, dtypes.canonical(dtype))
        return result

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> xp.Array:
        """The same elements in another shape: a view where the layout allows one."""
        if not shape:
            raise TypeError("reshape takes a shape")
        if order == "C":
            return xp.reshape(self._array, _one_or_many(shape), copy=copy)
        return cast("xp.Array", np.reshape(self._array, _one_or_many(shape), order=cast(Any, order), copy=copy))

    def transpose(self, *axes: Any) -> xp.Array:
        """A view with the axes in this order, or else reversed."""
        return xp.transpose(self._array, _one_or_many(axes) if axes else None)

    def flatten(self, order: str = "C") -> xp.Array:
        """A copy with one axis."""
        return xp.reshape(self._array, (-1,), copy=True) if order == "C" else self.ravel(order).copy()

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> xp.Array:
        """The elements, limited to a range."""
        return cast("xp.Array", np.clip(self._array, min, max, out))

    def compress(self, condition: Any, axis: int | None = None, out: Any = None) -> xp.Array:
        """The slices along `axis` for which `condition` holds."""
        return cast("xp.Array", np.compress(condition, self._array, axis, out))

    def conj(self) -> xp.Array:
        """The complex conjugates."""
        return xp.conj(self._array) if self._value.dtype.kind == "c" else self._array

    conjugate = conj

    def nonzero(self) -> tuple[xp.Array, ...]:
        """For each axis, the positions of the elements that are not zero."""
        return xp.nonzero(self._array)

    def fill(self, value: Any) -> None:
        """Writes one number at every position."""
        if np.ndim(value):
            raise ValueError(f"fill takes one number, not shape {np.shape(value)}")
        self._array[...] = value

    def sort(self, axis: int = -1, kind: str | None = None, *, stable: bool | None = None) -> None:
        """Sorts in place, always stably."""
        self._array[...] = xp.sort(self._array, axis=axis)

    def item(self, *index: Any) -> Any:
        """One element as a Python scalar: the only one, or that at a flat position or at one index for each axis."""
        shape = self._value.shape
        if not index:
            if self._value.size != 1:
                raise ValueError(f"only an array with one element converts to a scalar, but the shape is {shape}")
            return self.to_numpy().item()
        position = layout.as_integers(_one_or_many(index))
        if len(position) == 1 and len(shape) != 1:
            if not -self._value.size <= position[0] < self._value.size:
                raise IndexError(f"index {position[0]} is out of bounds for size {self._value.size}")
            position = tuple(map(int, np.unravel_index(position[0] % self._value.size, shape)))
        if len(position) != len(shape):
            raise ValueError(f"{len(position)} indices do not name one element of shape {shape}")
        return memory.to_host(memory.stored(self._value)[position]).item()

    def to_numpy(self) -> HostArray:
        """A NumPy copy. By this method matplotlib knows a table from a list of rows."""
        return memory.to_host(self._value)

    def tolist(self) -> Any:
        """The elements as nested lists of Python scalars."""
        return self.to_numpy().tolist()

    def tobytes(self, order: Any = "C") -> bytes:
        """The elements' bytes."""
        return self.to_numpy().tobytes(order)

    def __round__(self, ndigits: int | None = None) -> Any:
        """Python's `round` of a 0-d array, which stands where NumPy would give a scalar."""
        if self._value.shape:
            raise TypeError(f"round() takes a 0-d array, but the shape is {self._value.shape}; use its round method")
        return round(self.item(), ndigits)
