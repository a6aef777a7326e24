"""The options that NumPy's ufuncs share, applied to a result."""

from typing import Any

from .._core import dtypes, layout, memory
from .._core.elementwise import apply, as_dtype
from .._core.errors import UnsupportedError
from .._core.ops import OPS
from .._core.values import Value
from .conversion import value_of
from .memory_order import copied, order_letter
from .outputs import check_cast, checked_output, stored_in
from .reducing import mask_of


def finished(
    result: Value,
    out: Any,
    *,
    where: Any = True,
    dtype: Any = None,
    casting: str = "same_kind",
    order: str | None = None,
    subok: bool = True,
    signature: Any = None,
) -> Any:
    """`out`, with `result` broadcast into it wherever `where` holds; or with no `out`, the value to return."""
    if signature is not None:
        raise UnsupportedError("a ufunc's `signature` argument is not supported; use `dtype`")
    by_columns = order_letter(order) == "F"
    if dtype is not None:
        check_cast(result.dtype, dtype, casting, "the result")
        result = as_dtype(result, dtypes.canonical(dtype))
    if out is None:
        if where is not True:
            # NumPy leaves the other elements undefined.
            result = apply(OPS["where"], value_of(where, result.device), result, False)
        return copied(result, result.dtype, "F") if by_columns else result
    out = checked_output(out)
    check_cast(result.dtype, out.dtype, casting, "the result")
    if not layout.broadcasts_to(result.shape, out.shape):
        raise ValueError(f"a result of shape {result.shape} could not be broadcast into out of shape {out.shape}")
    if where is not True:
        old = value_of(out, result.device)
        result = apply(OPS["where"], mask_of(where, old), as_dtype(result, old.dtype), old)
    elif result.shape != out.shape:
        result = memory.as_view(result).broadcast(out.shape)
    return stored_in(out, result, casting)
