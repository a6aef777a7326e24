"""The methods through which other libraries reach our arrays."""

import copyreg
import operator
from collections.abc import Callable, Collection
from typing import Any, Self, SupportsIndex

import numpy as np

import greed_array as xp

from .._core import elementwise
from .._core.device import Device
from .._core.values import ArrayBase, HostArray
from . import dask_hooks, dlpack, numpy_ufuncs, pickling
from .implicit_copies import implicit_copy
from .numpy_functions import route


def _takes_precedence(operand: Any) -> bool:
    """Containers such as Dask's and xarray's wrap our arrays, and get asked instead. A pandas object is data."""
    return (
        hasattr(operand, "__array_ufunc__")
        and not isinstance(operand, ArrayBase | np.ndarray)
        and not hasattr(operand, "__pandas_priority__")
    )


class ForeignProtocols(ArrayBase):
    __slots__ = ()
    __array_priority__ = 100

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> HostArray:
        """A writable NumPy copy, if `implicit_transfers` allows one."""
        if copy is False:
            raise ValueError("a NumPy array cannot share this array's memory; pass copy=None")
        array = implicit_copy(self._value, "a conversion such as numpy.asarray")
        return array if dtype is None else array.astype(dtype, copy=False)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **kwargs: Any) -> Any:
        if any(map(_takes_precedence, inputs + kwargs.get("out", ()))):
            dask_hooks.register_chunk_type(type(self))
            return NotImplemented
        return numpy_ufuncs.run(ufunc, method, inputs, kwargs, self._value.device)

    def __array_function__(
        self, function: Callable[..., Any], types: Collection[type], args: tuple[Any, ...], kwargs: dict[str, Any], /
    ) -> Any:
        if not all(issubclass(each, ArrayBase | np.ndarray) for each in types):
            dask_hooks.register_chunk_type(type(self))
            return NotImplemented
        return route(function)(args, kwargs, self._value.device)

    def __dlpack_device__(self, /) -> tuple[dlpack.DeviceType, int]:
        """The kind of memory that holds this array, and the adapter's index."""
        return dlpack.device_of(self._value)

    def __dlpack__(
        self,
        /,
        *,
        stream: int | Any | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[Any, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A DLPack capsule in host memory: shared on the `cpu` device, and a copy from any other."""
        return dlpack.export(self._value, stream, max_version, dl_device, copy)

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        duplicate._value = elementwise.convert(self._value, self._value.dtype)
        return duplicate

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        state = pickling.array_state(self._value, operator.index(protocol))
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._value = pickling.restored_value(state)
        dask_hooks.register_chunk_type(type(self))

    @classmethod
    def __unpickle_device__(cls, state: pickling.DeviceState) -> Device:
        """Pickles of devices name this method, because the class is public and no module path can go stale."""
        return pickling.restored_device(state)

    def __sizeof__(self) -> int:
        """Counts the elements wherever they are. Dask schedules and spills by this."""
        return object.__sizeof__(self) + self._value.size * self._value.dtype.itemsize

    def __dask_tokenize__(self) -> tuple[Any, ...]:
        dask_hooks.register_chunk_type(type(self))
        return dask_hooks.token(self)


copyreg.pickle(Device, lambda device: (xp.Array.__unpickle_device__, (pickling.device_state(device),)))
