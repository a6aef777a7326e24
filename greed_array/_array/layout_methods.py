"""The members of NumPy's arrays that concern shape, layout and memory."""

from typing import Any, Self

import numpy as np

from .._core import dtypes, elementwise, layout, memory
from .._core.device import Device
from .._core.errors import UnsupportedError
from .._core.layout import Axes
from .._core.ops import OPS
from .._core.values import HostArray, View
from .._ops import shaping
from .._ops.conversion import assigned_value, note_owner, view_of
from .._ops.devices import resolve_device
from .._ops.memory_order import copied, is_column_major, is_in_order, is_row_major, new_in_order, order_letter
from .._ops.outputs import check_cast
from .flags import Flags
from .flat import FlatIterator
from .mixin import ArrayMixin


def _one_or_many(arguments: tuple[Any, ...]) -> Any:
    """NumPy's methods take a shape or axes either whole or spread out."""
    return arguments[0] if len(arguments) == 1 else arguments


class LayoutMethods(ArrayMixin):
    __slots__ = ()

    def __init__(
        self, shape: Any, dtype: Any = None, *, order: str | None = None, device: Device | str | None = None
    ) -> None:
        """An array of arbitrary values, as from `empty`. To make one from data, use `asarray`."""
        dtype, target = dtypes.default_for(float) if dtype is None else dtypes.canonical(dtype), resolve_device(device)
        self._value = new_in_order(lambda own: memory.empty(target, own, dtype), layout.as_shape(shape), order)

    def _set_shape(self, shape: Any) -> None:
        view = memory.own_view(self).reshaped(shaping.completed_shape(self._value, shape))
        if view is None:
            raise AttributeError("this layout cannot take that shape in place; `reshape` makes a copy")
        self._value = view

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return self._value.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes in all elements."""
        return self._value.size * self._value.dtype.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """The bytes between neighbours along each axis."""
        value = self._value
        steps = value.strides if isinstance(value, View) else layout.contiguous_strides(value.shape)
        return tuple([step * value.dtype.itemsize for step in steps])

    @property
    def base(self) -> Self | None:
        """The array whose memory this one is a view of, or None."""
        value = self._value
        if not isinstance(value, View) or value.storage.owner is None:
            return None
        owner, *arrangement = value.storage.owner
        if (array := owner()) is None:
            view = View(value.device, value.storage, *arrangement)
            note_owner(array := self._wrap(view), view)
        return None if array is self else array

    @property
    def flags(self) -> Flags:
        """Whether the array is contiguous, owns its memory and can be written to."""
        value = self._value
        writeable = not isinstance(value, View) or not (
            value.is_read_only or layout.repeats_elements(value.shape, value.strides)
        )
        orders = is_row_major(value), is_column_major(value)
        return Flags(*orders, self.base is None, writeable, set_writeable=self._set_writeable)

    def _set_writeable(self, writeable: bool) -> None:
        view = memory.own_view(self)
        if writeable and layout.repeats_elements(view.shape, view.strides):
            raise ValueError("a view whose positions share elements cannot be made writeable; write to a copy")
        self._value = view = view.restrided(view.shape, view.strides)
        view.is_read_only = not writeable

    @property
    def flat(self) -> FlatIterator:
        """The elements in row-major order, to iterate over, to index and to assign to."""
        return FlatIterator(self)

    @flat.setter
    def flat(self, values: Any) -> None:
        self.flat[:] = values

    @property
    def real(self) -> Self:
        """A view of the real parts."""
        return self._wrap(view_of(self).part(0)) if self._value.dtype.kind == "c" else self

    @real.setter
    def real(self, parts: Any) -> None:
        self.real._assign(parts)

    @property
    def imag(self) -> Self:
        """A view of the imaginary parts, or zeros if the dtype is not complex."""
        value = self._value
        return self._wrap(view_of(self).part(1) if value.dtype.kind == "c" else elementwise.apply(OPS["imag"], value))

    @imag.setter
    def imag(self, parts: Any) -> None:
        if self._value.dtype.kind != "c":
            raise TypeError(f"an array of {self._value.dtype} has no imaginary part to set")
        self.imag._assign(parts)

    def _assign(self, values: Any) -> None:
        source = assigned_value(values, self._value)
        memory.assign(memory.own_view(self), source)

    def astype(
        self, dtype: Any, order: str | None = None, casting: Any = "unsafe", subok: bool = True, copy: bool = True
    ) -> Self:
        """The elements as another dtype. A copy is row-major unless an `order` is given."""
        value, dtype = self._value, dtypes.canonical(dtype)
        if casting != "unsafe":
            check_cast(value.dtype, dtype, casting)
        if not copy and dtype is value.dtype and is_in_order(value, order_letter(order, default="K")):
            return self
        return self._wrap(copied(value, dtype, order_letter(order)))

    def copy(self, order: str = "C", subok: bool = False) -> Self:
        """A copy. It is deferred, and so takes no memory until it is needed or the original is written to."""
        return self._wrap(copied(self._value, self._value.dtype, order_letter(order)))

    def view(self, dtype: Any = None, type: Any = None) -> Self:
        """A view of the same bytes, as `dtype` if one is given."""
        dtype, type = (None, dtype) if dtype is self.__class__ else (dtype, type)
        if type not in (None, self.__class__):
            raise UnsupportedError(f"a view as the type {type!r} is not supported")
        view = view_of(self)
        return self._wrap(view if dtype is None else shaping.reinterpreted(view, dtypes.canonical(dtype)))

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Self:
        """The same elements in another shape: a view where the layout allows one."""
        if not shape:
            raise TypeError("reshape takes a shape")
        return self._wrap(shaping.reshaped(self, _one_or_many(shape), order, copy))

    def ravel(self, order: str = "C") -> Self:
        """The elements along one axis: a view if they already lie in that order with no gaps, else a copy."""
        return self._wrap(shaping.raveled(self, order))

    def flatten(self, order: str = "C") -> Self:
        """A copy with one axis."""
        return self._wrap(shaping.raveled(self, order, copy=True))

    def transpose(self, *axes: Any) -> Self:
        """A view with the axes in this order, or else reversed."""
        return self._wrap(shaping.transposed(self, _one_or_many(axes) if axes else None))

    def swapaxes(self, axis1: int, axis2: int) -> Self:
        """A view with two axes exchanged."""
        return self._wrap(shaping.swapped(self, axis1, axis2))

    def squeeze(self, axis: Axes = None) -> Self:
        """A view without these axes of length 1, or without all such axes."""
        return self._wrap(shaping.squeezed(self, axis))

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Self:
        """A view of the diagonals of the matrices in two axes. Unlike NumPy's, it can be written to."""
        return self._wrap(shaping.diagonal(self, offset, axis1, axis2))

    def fill(self, value: Any) -> None:
        """Writes one number at every position."""
        if np.ndim(value):
            raise ValueError(f"fill takes one number, not shape {np.shape(value)}")
        self._assign(value)

    def item(self, *index: Any) -> Any:
        """One element as a Python scalar: the only one, or that at a flat position or at one index for each axis."""
        shape = self._value.shape
        if not index:
            if self._value.size != 1:
                raise ValueError(f"only an array with one element converts to a scalar, but the shape is {shape}")
            return memory.item(self._value)
        position = layout.as_integers(_one_or_many(index))
        if len(position) == 1:
            position = shaping.unraveled(position[0], shape)
        if len(position) != len(shape):
            raise ValueError(f"{len(position)} indices do not name one element of shape {shape}")
        return memory.item(memory.own_view(self)[position])

    def to_numpy(self) -> HostArray:
        """A NumPy copy. By this method matplotlib knows a table from a list of rows."""
        return memory.to_host(self._value)

    def get(
        self, stream: None = None, order: str = "C", out: HostArray | None = None, blocking: bool = True
    ) -> HostArray:
        """A NumPy copy, or `out` filled with the elements, as in CuPy. It always waits for the device."""
        if stream is not None:
            raise ValueError("greed_array has no streams: pass stream=None")
        value, letter = self._value, order_letter(order, "CFA")
        if out is None:
            by_columns = letter == "F" or (letter == "A" and not is_row_major(value) and is_column_major(value))
            return self.transpose().to_numpy().T if by_columns else self.to_numpy()
        if not isinstance(out, np.ndarray) or out.dtype != value.dtype:
            raise TypeError(f"out must be a NumPy array of {value.dtype}")
        if out.shape != value.shape:
            raise ValueError(f"out has shape {out.shape}, but the array has shape {value.shape}")
        out[...] = self.to_numpy()
        return out

    def tolist(self) -> Any:
        """The elements as nested lists of Python scalars."""
        return self.to_numpy().tolist()

    def tobytes(self, order: str = "C") -> bytes:
        """The elements' bytes."""
        letter = order_letter(order)
        return self.get(order="C" if letter == "K" else letter).tobytes("A")

    def tofile(self, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        """Writes the elements to a file, by NumPy's `tofile` on the host."""
        self.to_numpy().tofile(fid, sep, format)
