"""wgpu's C API, and the means to build its arguments.

wgpu's Python objects cost 20 to 160 µs a dispatch, where the C API costs 8. They also name their C types in text,
which cffi takes 30 ms each to parse, so here a type comes from the function that takes it.
"""

import ctypes
import logging
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from wgpu.backends.wgpu_native import ffi, lib

__all__ = ["NULL", "ffi", "lib"]

Handle: TypeAlias = Any
Kept = TypeVar("Kept")

NULL = ffi.NULL
_SIZE_T = ffi.typeof(lib.wgpuQueueSubmit).args[1]

# wgpu also logs the compile errors that we raise. With no handler, logging would print them.
logging.getLogger("wgpu").addHandler(logging.NullHandler())


class Resource:
    """A handle that dispatches name, and its address for compiled code."""

    __slots__ = ("address", "handle")

    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        self.address = address_of(handle)


def address_of(handle: Handle) -> int:
    return int(ffi.cast(_SIZE_T, handle))


def argument_type(function: Any, position: int) -> Any:
    return ffi.typeof(function).args[position]


def field_type(struct_type: Any, name: str) -> Any:
    return dict((struct_type.item if struct_type.kind == "pointer" else struct_type).fields)[name].type


def new_argument(function: Any, position: int, **fields: Any) -> Any:
    """The struct that `function` takes by pointer. Fields that are not named are zero."""
    return ffi.new(argument_type(function, position), fields)


def new_array(pointer_type: Any, count: int) -> tuple[Any, Any]:
    """Zeroed room for `count` items, and the object that owns it."""
    owner = ffi.from_buffer(bytearray(max(count, 1) * ffi.sizeof(pointer_type.item)))
    return ffi.cast(pointer_type, owner), owner


def text_of(view: Any) -> str:
    return ffi.string(view.data, view.length).decode(errors="replace").strip() if view.data else ""


def kept_forever(obj: Kept) -> Kept:
    """Saves `obj` from being finalised, even at exit."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(obj))
    return obj


def callback_info(info_type: Any, function: Callable[..., None], **fields: Any) -> dict[str, Any]:
    """The fields of a callback's struct. wgpu may call back as late as the release of the last handle."""
    return {"callback": kept_forever(ffi.callback(field_type(info_type, "callback"), function)), **fields}
