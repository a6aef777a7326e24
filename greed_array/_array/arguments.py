"""Users' arguments as arrays, for functions that are written on arrays."""

from typing import Any

from .._ops.conversion import each_value, value_for
from .array import Array, wrap


def as_array(obj: Any, result_dtype: Any = None) -> Array:
    """`obj` as an array. Python floats are not rounded if they are bound for a `result_dtype` that could tell."""
    return obj if isinstance(obj, Array) else wrap(value_for(obj, result_dtype))


def as_arrays(*objects: Any) -> list[Array]:
    """Arguments that will be combined. Host data joins the arrays' device, and keeps their precision."""
    return [obj if isinstance(obj, Array) else wrap(value) for obj, value in zip(objects, each_value(objects))]
