"""How a function with NumPy's `out` argument hands over its result."""

from typing import Any

from .._core.values import Value
from .._ops.outputs import stored_in
from .array import Array, wrap


def delivered(result: Array | Value, out: Any, casting: str = "same_kind") -> Array:
    """`result` as an array; or `out`, filled with it, if that is given."""
    if out is None:
        return result if isinstance(result, Array) else wrap(result)
    return stored_in(out, result._value if isinstance(result, Array) else result, casting)  # type: ignore[no-any-return]
