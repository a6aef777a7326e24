"""Turns what users pass for an array into a value."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .._core import dtypes, elementwise, memory
from .._core.c_api import weak_reference
from .._core.device import Device
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.errors import UnsupportedError
from .._core.quiet import QUIET
from .._core.values import ArrayBase, HostArray, Scalar, Value, View
from .._host.special_cases import truncated
from .devices import resolve_device

# Items of nested sequences that cannot be missing.
_COMPLETE = (int, float, complex, list, tuple, range, np.generic, ArrayBase)


def value_of(obj: Any, device: Device | None = None) -> Value:
    """An array's value. Anything else that `asarray` takes is converted, onto `device`."""
    return obj._value if isinstance(obj, ArrayBase) else from_object(obj, None, device)


def value_for(obj: Any, result_dtype: Any, device: Device | None = None) -> Value:
    """As `value_of`, but Python floats are not rounded on the way to a `result_dtype` that could tell."""
    if isinstance(obj, ArrayBase):
        return obj._value
    return from_object(obj, None, device, _needs_double([obj], result_dtype))


def _needs_double(objects: Sequence[Any], result_dtype: Any) -> bool:
    """Whether a Python float that ends as `result_dtype` could differ if rounded to float32 first.

    Raises if that dtype has no place for missing values among `objects`.
    """
    if result_dtype is None:
        return False
    dtype = np.dtype(result_dtype)
    refuse_missing(objects, dtype)
    return dtypes.real_of(dtype) != dtypes.float32


def view_of(obj: Any) -> View:
    """The view behind an array argument, for a result that shares its memory."""
    if not isinstance(obj, ArrayBase):
        return memory.as_view(value_of(obj))
    view = memory.own_view(obj)
    if view.storage.owner is None:
        note_owner(obj, view)
    return view


def note_owner(array: ArrayBase, view: View) -> None:
    """The first array of which a view is taken is the base of all that share its storage.

    The reference is weak, as a cycle would keep GPU memory from being freed. The layout outlives the array.
    """
    view.storage.owner = weak_reference(array), view.dtype, view.shape, view.strides, view.offset


def operands_of(*objects: Any) -> list[Any]:
    """Operands for `elementwise.apply`: Python scalars stay, and host data joins the arrays' device."""
    operands = []
    for obj in objects:
        if isinstance(obj, ArrayBase):
            operands.append(obj._value)
        elif type(obj) in NUMBER_TYPES and operands:
            operands.append(obj)
        else:
            break
    else:
        return operands
    return operands_for(objects, ())


def operands_for(objects: Sequence[Any], outputs: Sequence[Any], result_dtype: DType | None = None) -> list[Any]:
    """As `operands_of`, where the arrays that will hold the result, or its dtype, also set the device and precision."""
    device, double = _company((*objects, *outputs))
    double = _needs_double(objects, result_dtype) or double
    operands = [obj if type(obj) in NUMBER_TYPES else _operand(obj, device, double) for obj in objects]
    if all(type(operand) in NUMBER_TYPES for operand in operands):
        # Where the other is a float, an integer would otherwise hold it to the default precision.
        at = max(range(len(operands)), key=lambda index: isinstance(operands[index], float | complex)) if double else 0
        operands[at] = from_object(operands[at], None, device, double)
    return operands


def _company(objects: Sequence[Any]) -> tuple[Device | None, bool]:
    """The device of the first array among `objects`, and whether any array has double precision."""
    device = next((obj._value.device for obj in objects if isinstance(obj, ArrayBase)), None)
    return device, any(map(_is_double, objects))


def _is_double(obj: Any) -> bool:
    if isinstance(obj, ArrayBase):
        return dtypes.real_of(obj._value.dtype) is dtypes.float64
    own = dtypes.CANONICAL.get(obj.dtype) if isinstance(getattr(obj, "dtype", None), np.dtype) else None
    return own is not None and dtypes.real_of(dtypes.narrowed(own)) is dtypes.float64


def each_value(objects: Sequence[Any], result_dtype: Any = None) -> list[Value]:
    """The values of arguments that will be combined. Host data joins the arrays' device, and keeps their precision."""
    values = [obj._value for obj in objects if isinstance(obj, ArrayBase)]
    if len(values) == len(objects):
        return values
    device, double = _company(objects)
    double = _needs_double(objects, result_dtype) or double
    return [obj._value if isinstance(obj, ArrayBase) else from_object(obj, None, device, double) for obj in objects]


def _operand(obj: Any, device: Device | None, double: bool) -> Any:
    if isinstance(obj, ArrayBase):
        return obj._value
    if isinstance(obj, np.generic) and obj.dtype.kind in "biufc":
        # A NumPy scalar promotes as an array does. As a fill, it reaches a kernel as a parameter.
        dtype = host_dtype(obj.dtype)
        return elementwise.full(resolve_device(device), (), obj.item(), dtype)
    if isinstance(obj, int) and not isinstance(obj, bool):
        return int(obj)
    return from_object(obj, None, device, double)


def values_of(*objects: Any) -> list[Value]:
    """The values of several array arguments, in their common dtype."""
    return in_common_dtype(operands_of(*objects))


def in_common_dtype(operands: list[Any]) -> list[Value]:
    """Values and Python scalars as values of one dtype."""
    for each in operands:
        if type(each) in NUMBER_TYPES or each.dtype is not operands[0].dtype:
            break
    else:
        return operands
    dtype = dtypes.common([type(each) if type(each) in NUMBER_TYPES else each.dtype for each in operands])
    device = next(each.device for each in operands if type(each) not in NUMBER_TYPES)
    return [
        elementwise.full(device, (), each, dtype) if type(each) in NUMBER_TYPES else elementwise.as_dtype(each, dtype)
        for each in operands
    ]


def assigned_value(obj: Any, target: Value) -> Value | Scalar:
    """The right-hand side of an assignment to `target`. Host data takes the target's dtype, as in NumPy."""
    if isinstance(obj, ArrayBase):
        return obj._value
    if isinstance(obj, np.generic) and obj.dtype.kind in "biufc":
        obj = obj.item()
    if type(obj) in NUMBER_TYPES:
        return Scalar(dtypes.coerce(obj, target.dtype), target.dtype)
    return from_object(obj, target.dtype, target.device)


def number_like(obj: Any, like: Value) -> Value:
    """One number as a 0-d value with the dtype and device of `like`."""
    number = assigned_value(obj, like)
    if isinstance(number, Scalar):
        return elementwise.full(like.device, (), number.number, like.dtype)
    if number.shape:
        raise ValueError(f"expected one number, not an array of shape {number.shape}")
    return elementwise.as_dtype(number, like.dtype)


def host_dtype(dtype: DType) -> DType:
    """The dtype that NumPy input of `dtype` takes."""
    return dtypes.narrowed(dtypes.canonical(dtype))


def from_object(obj: Any, dtype: DType | None, device: Device | str | None, double: bool = False) -> Value:
    """A new value from a scalar, nested sequences (of arrays too), a buffer, or a NumPy or pandas object.

    With no `dtype`, Python floats take the default float, unless they are to stay `double`.
    """
    is_flat_list = type(obj) is list and NUMBER_TYPES.issuperset(map(type, obj))
    if not is_flat_list and isinstance(obj, list | tuple) and (inner := next(arrays_in(obj), None)) is not None:
        return _stacked(obj, dtype, inner._value.device if device is None else resolve_device(device))
    array, found = _as_numpy(obj, dtype, double, is_flat_list)
    return memory.from_host(resolve_device(device), array, found)


def _as_numpy(obj: Any, dtype: DType | None, double: bool, is_flat_list: bool) -> tuple[HostArray, DType]:
    literal = is_flat_list or type(obj) in NUMBER_TYPES or isinstance(obj, list | tuple | range)
    if not is_flat_list:
        refuse_missing(obj, dtype)
    if isinstance(obj, bytes):
        obj = memoryview(obj)
    if not literal and hasattr(obj, "__dlpack__") and not hasattr(obj, "__array__"):
        obj = np.from_dlpack(obj, device="cpu")
    # Given the dtype, NumPy checks each Python integer's range and rounds each float once.
    array = QUIET.copy().run(np.asarray, obj, dtype) if literal and dtype is not None else np.asarray(obj)
    if array.dtype.kind == "O" and not literal and array.ndim:
        # Such as a data frame that mixes bool, integer and float columns.
        array = np.asarray(array.tolist())
    if array.dtype.kind not in "biufc":
        what = f"{type(obj).__name__} with elements of dtype {array.dtype}"
        raise UnsupportedError(f"cannot make an array from {what}: it takes booleans and numbers that fit in 64 bits")
    if dtype is not None:
        array = array.real if array.dtype.kind == "c" and dtype.kind not in "cb" else array
        return (truncated(array, dtype) if array.dtype.kind == "f" and dtype.kind in "iu" else array), dtype
    if literal and array.dtype.kind in "fc" and not double and (is_flat_list or not _holds_numpy(obj)):
        return array, dtypes.default_for(float if array.dtype.kind == "f" else complex)
    return array, host_dtype(array.dtype)


def refuse_missing(obj: Any, dtype: DType | None = None) -> None:
    """Raises if host data has masked elements, or missing values of pandas' that cannot be NaN in `dtype`."""
    if type(obj) is np.ndarray or type(obj) in NUMBER_TYPES:
        return
    if isinstance(obj, list | tuple):
        for items, kinds in _leaf_types(obj):
            if not all(issubclass(kind, _COMPLETE) or kind is np.ndarray for kind in kinds):
                for item in items:
                    if not isinstance(item, list | tuple):
                        refuse_missing(item, dtype)
    elif isinstance(obj, np.ndarray):
        if np.ma.is_masked(obj):
            raise UnsupportedError("a masked array would lose its mask; pass its .filled(value)")
    elif dtype is not None and dtype.kind in "biu" and hasattr(obj, "__pandas_priority__") and np.any(obj.isna()):
        raise ValueError(f"a {type(obj).__name__} with missing values cannot become {dtype}; pass its .fillna(value)")


def _leaf_types(sequence: Any) -> Iterator[tuple[Any, set[type]]]:
    """Each of the nested sequences, with the types of its items."""
    kinds = set(map(type, sequence))
    yield sequence, kinds
    if any(issubclass(kind, list | tuple) for kind in kinds):
        for item in sequence:
            if isinstance(item, list | tuple):
                yield from _leaf_types(item)


def arrays_in(sequence: Any) -> Iterator[ArrayBase]:
    for items, kinds in _leaf_types(sequence):
        if any(issubclass(kind, ArrayBase) for kind in kinds):
            yield from (item for item in items if isinstance(item, ArrayBase))


def _holds_numpy(obj: Any) -> bool:
    """Whether any number in nested sequences has a dtype of its own."""
    plain = NUMBER_TYPES | {list, tuple, range}
    return isinstance(obj, list | tuple) and any(not kinds <= plain for _, kinds in _leaf_types(obj))


def _stacked(items: list[Any] | tuple[Any, ...], dtype: DType | None, device: Device) -> Value:
    """Nested sequences that hold arrays, joined on the device."""
    double = _company(list(arrays_in(items)))[1]
    parts = [
        item
        if type(item) in NUMBER_TYPES
        else moved(item._value, device)
        if isinstance(item, ArrayBase)
        else from_object(item, dtype, device, double)
        for item in items
    ]
    shapes = {getattr(part, "shape", ()) for part in parts}
    if len(shapes) > 1:
        raise ValueError(f"setting an array element with a sequence: the items have different shapes, {sorted(shapes)}")
    if dtype is None:
        dtype = dtypes.common([type(part) if type(part) in NUMBER_TYPES else part.dtype for part in parts])
    result = memory.empty(device, (len(parts), *shapes.pop()), dtype)
    for index, part in enumerate(parts):
        memory.assign(result[index], Scalar(dtypes.coerce(part, dtype), dtype) if type(part) in NUMBER_TYPES else part)
    return result


def moved(value: Value, device: Device) -> Value:
    """`value` itself if it is on `device`, else a copy there, made through the host."""
    return value if value.device is device else memory.from_host(device, memory.to_host(value), value.dtype)
