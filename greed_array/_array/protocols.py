"""The methods through which other libraries reach our arrays. `_interop` does their work, by way of `hooks`."""

import copyreg
import operator
import sys
from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any, Self, SupportsIndex

from .._core import elementwise
from .._core.device import Device
from .._core.values import HostArray, Value
from .._ops.implicit_copies import implicit_copy
from .mixin import ArrayMixin

API_VERSION = "2025.12"
_API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", API_VERSION)


class _Hooks:
    """The one link from the array object to a layer above it. `_interop` fills it in as it loads."""

    run_function: Callable[..., Any]
    run_ufunc: Callable[..., Any]
    dlpack_device: Callable[[Value], tuple[int, int]]
    export_dlpack: Callable[..., Any]
    pickled_state: Callable[[Value, int], dict[str, Any]]
    restored_value: Callable[[dict[str, Any]], Value]
    restored_device: Callable[[Any], Device]
    dask_token: Callable[[Any], tuple[Any, ...]]
    greet_dask: Callable[[], None]
    greet_xarray: Callable[[], None]


hooks = _Hooks()


class _SeenByXarray:
    """A method whose look-up is noticed. xarray looks for `__array_namespace__` just before it indexes an array."""

    def __init__(self, method: Callable[..., ModuleType]) -> None:
        self._bind = method.__get__

    def __get__(self, array: Any, owner: type | None = None) -> Callable[..., ModuleType]:
        if "xarray" in sys.modules:
            hooks.greet_xarray()
        return self._bind(array, owner)  # type: ignore[no-any-return]


class ForeignProtocols(ArrayMixin):
    __slots__ = ()
    __array_priority__ = 100

    @_SeenByXarray
    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        """The module `greed_array`."""
        if api_version is not None and api_version not in _API_VERSIONS:
            raise ValueError(
                f"array API version {api_version!r} is not available; there are {', '.join(_API_VERSIONS)}"
            )
        return sys.modules["greed_array"]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> HostArray:
        """A writable NumPy copy, if `implicit_transfers` allows one."""
        if copy is False:
            raise ValueError("a NumPy array cannot share this array's memory; pass copy=None")
        array = implicit_copy(self._value, "a conversion such as numpy.asarray")
        return array if dtype is None else array.astype(dtype, copy=False)

    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **kwargs: Any) -> Any:
        return hooks.run_ufunc(self, ufunc, method, inputs, kwargs)

    def __array_function__(
        self, function: Callable[..., Any], types: Collection[type], args: tuple[Any, ...], kwargs: dict[str, Any], /
    ) -> Any:
        return hooks.run_function(self, function, types, args, kwargs)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        """The kind of memory that holds this array, as an enumeration, and the adapter's index."""
        return hooks.dlpack_device(self._value)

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
        return hooks.export_dlpack(self._value, stream, max_version, dl_device, copy)

    def __copy__(self) -> Self:
        return self._wrap(elementwise.convert(self._value, self._value.dtype))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        state = hooks.pickled_state(self._value, operator.index(protocol))
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._value = hooks.restored_value(state)
        hooks.greet_dask()

    @classmethod
    def __unpickle_device__(cls, state: Any) -> Device:
        """Pickles of devices name this method, because the class is public and no module path can go stale."""
        return hooks.restored_device(state)

    def __sizeof__(self) -> int:
        """Counts the elements wherever they are. Dask schedules and spills by this."""
        return object.__sizeof__(self) + self._value.size * self._value.dtype.itemsize

    def __dask_tokenize__(self) -> tuple[Any, ...]:
        hooks.greet_dask()
        return hooks.dask_token(self)
