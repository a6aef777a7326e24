"""NumPy's routines that read and write files, buffers and text. Each is one call to NumPy's, on the host."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, memory
from .._core.counters import tally
from .._core.device import Device
from .._ops.conversion import from_object
from .operands import ArrayLike, DeviceLike, DTypeLike, device_for

__all__ = [
    "frombuffer",
    "fromfile",
    "fromiter",
    "fromstring",
    "genfromtxt",
    "load",
    "loadtxt",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]

File = str | os.PathLike[str] | Any


def _uploaded(data: Any, dtype: DTypeLike, device: Device) -> Array:
    """An array that NumPy read. A `dtype` that was asked for is kept, even under `float64="off"`."""
    return wrap(from_object(data, None if dtype is None else dtypes.canonical(dtype), device))


def downloaded(obj: Any) -> Any:
    """Our array as NumPy's, also within lists and tuples. Anything else stays as it is."""
    if isinstance(obj, Array):
        return memory.to_host(obj._value)
    return type(obj)(map(downloaded, obj)) if type(obj) in (list, tuple) else obj


def _parsed(
    read: Callable[..., Any], source: Any, dtype: DTypeLike, device: Device, *args: Any, **options: Any
) -> Array:
    tally.host_ops += 1
    return _uploaded(read(source, dtype, *args, **options), dtype, device)


def _text_dtype(dtype: DTypeLike) -> DTypeLike:
    """Numbers in text, like Python's, have no precision of their own. A dtype that we lack is refused unread."""
    return dtypes.default_for(float) if dtype is None else dtypes.canonical(dtype)


def frombuffer(
    buffer: Any,
    dtype: DTypeLike = None,
    count: int = -1,
    offset: int = 0,
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """A copy of the bytes of a buffer as a vector of `dtype`, which is float64 by default, as in NumPy."""
    return _uploaded(np.frombuffer(buffer, dtype, count, offset), dtype, device_for(device, like))


def fromfile(
    file: File,
    dtype: DTypeLike = None,
    count: int = -1,
    sep: str = "",
    offset: int = 0,
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """A vector read on the host from raw bytes, which are float64 by default, or with `sep` from text."""
    dtype = _text_dtype(dtype) if sep else dtype
    return _parsed(np.fromfile, file, dtype, device_for(device, like), count, sep, offset)


def fromiter(
    iter: Iterable[Any], dtype: DTypeLike, count: int = -1, *, device: DeviceLike = None, like: Any = None
) -> Array:
    """A vector of an iterable's items, which are gathered on the host."""
    element = np.dtype(dtype)
    tally.host_ops += 1
    return _uploaded(np.fromiter(iter, element, count), dtypes.canonical(element.base), device_for(device, like))


def fromstring(
    string: str | bytes,
    dtype: DTypeLike = None,
    count: int = -1,
    *,
    sep: str,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """A vector of the numbers in a text, parsed on the host."""
    return _parsed(np.fromstring, string, _text_dtype(dtype), device_for(device, like), count, sep=sep)


def loadtxt(
    fname: File, dtype: DTypeLike = None, *args: Any, device: DeviceLike = None, like: Any = None, **options: Any
) -> Array:
    """A table of numbers, parsed on the host by `numpy.loadtxt` with any of its arguments."""
    return _parsed(np.loadtxt, fname, _text_dtype(dtype), device_for(device, like), *args, **options)


def genfromtxt(
    fname: File, dtype: DTypeLike = ..., *args: Any, device: DeviceLike = None, like: Any = None, **options: Any
) -> Array:
    """A table with gaps, parsed on the host by `numpy.genfromtxt`. Named fields and masks are not supported."""
    dtype = None if dtype is None else _text_dtype(None if dtype is ... else dtype)
    return _parsed(np.genfromtxt, fname, dtype, device_for(device, like), *args, **options)


class Archive(Mapping[str, Any]):
    """The arrays of an .npz file. Each is read and sent to the device when it is asked for."""

    def __init__(self, contents: Any, device: Device) -> None:
        self._contents, self._device = contents, device
        self.files: list[str] = contents.files

    def __getitem__(self, name: str) -> Any:
        return _loaded(self._contents[name], self._device)

    def __contains__(self, name: object) -> bool:
        return name in self._contents

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def close(self) -> None:
        self._contents.close()

    def __enter__(self) -> "Archive":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _loaded(found: Any, device: Device) -> Any:
    """What our arrays cannot hold, such as strings, stays as NumPy read it."""
    if isinstance(found, np.lib.npyio.NpzFile):
        return Archive(found, device)
    return (
        _uploaded(found, None, device) if isinstance(found, np.ndarray) and found.dtype in dtypes.CANONICAL else found
    )


def load(file: File, *args: Any, device: DeviceLike = None, **options: Any) -> Any:
    """The array in an .npy file, or a mapping of those in an .npz file, read on the host by `numpy.load`.

    An array of a dtype that we lack, such as strings, is given as NumPy's. A memory-mapped one is copied whole.
    """
    tally.host_ops += 1
    return _loaded(np.load(file, *args, **options), device_for(device))


def on_host(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Calls NumPy's `function` on host copies of the arrays, and counts that."""
    tally.host_ops += 1
    return function(*map(downloaded, args), **{name: downloaded(each) for name, each in options.items()})


def save(file: File, arr: ArrayLike, allow_pickle: bool = True) -> None:
    """Writes an .npy file, from a copy on the host."""
    on_host(np.save, file, arr, allow_pickle)


def savez(file: File, *args: ArrayLike, **kwds: ArrayLike) -> None:
    """Writes an .npz file of several arrays, from copies on the host."""
    on_host(np.savez, file, *args, **kwds)


def savez_compressed(file: File, *args: ArrayLike, **kwds: ArrayLike) -> None:
    """Writes a compressed .npz file of several arrays, from copies on the host."""
    on_host(np.savez_compressed, file, *args, **kwds)


def savetxt(fname: File, X: ArrayLike, *args: Any, **options: Any) -> None:
    """Writes a table as text, from a copy on the host, by `numpy.savetxt` with any of its arguments."""
    on_host(np.savetxt, fname, X, *args, **options)
