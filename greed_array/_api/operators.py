"""Elementwise operations on users' operands, with the cases that the op table cannot state."""

from typing import Any

import numpy as np

from .._core import dtypes, elementwise, layout, memory
from .._core.dtypes import NUMBER_TYPES
from .._core.elementwise import apply
from .._core.ops import OPS, Op
from .._core.values import Node, Value, View

_POW, _SQUARE = OPS["pow"], OPS["square"]
# Each comparison's result where its first operand is the smaller, and where it is the greater.
_COMPARISONS = {
    OPS["equal"]: (False, False),
    OPS["not_equal"]: (True, True),
    OPS["less"]: (True, False),
    OPS["less_equal"]: (True, False),
    OPS["greater"]: (False, True),
    OPS["greater_equal"]: (False, True),
}


def binary(op: Op, a: Any, b: Any) -> Value:
    """`op` over two values or Python scalars, at least one of them a value."""
    if op in _COMPARISONS:
        return _compare(op, a, b)
    if op is _POW and type(b) is int:
        if b == 2:
            return apply(_SQUARE, a)
        if b < 0 and a.dtype.kind in "biu":
            raise ValueError(f"integers ({a.dtype}) to negative integer powers are not allowed")
    return apply(op, a, b)


def _compare(op: Op, a: Any, b: Any) -> Value:
    """Compares integers exactly, even those that no one dtype holds."""
    for position, (one, other) in enumerate(((a, b), (b, a))):
        if type(one) in NUMBER_TYPES or one.dtype.kind not in "iu":
            continue
        if type(other) is int and not dtypes.holds(one.dtype, other):
            first_is_greater = (other < 0) != bool(position)
            return elementwise.full(one.device, one.shape, _COMPARISONS[op][first_is_greater], dtypes.bool_)
        if type(other) is float and one.dtype.itemsize > 2:
            # float32 would round the integers.
            wide = elementwise.widened(one, dtypes.float64)
            return apply(op, other, wide) if position else apply(op, wide, other)
        if one.dtype.kind == "i" and getattr(other, "dtype", None) is dtypes.uint64:
            unsigned = elementwise.widened(one, dtypes.uint64)
            plain = apply(op, other, unsigned) if position else apply(op, unsigned, other)
            return apply(OPS["where"], apply(OPS["less"], one, 0), _COMPARISONS[op][position], plain)
    return apply(op, a, b)


def in_place(op: Op, target: Value, other: Any) -> Value:
    """`target op= other`. Returns the array's value from now on."""
    scalar = type(other) in NUMBER_TYPES
    if not scalar and not layout.broadcasts_to(other.shape, target.shape):
        raise ValueError(f"an operand of shape {other.shape} cannot be applied in place to shape {target.shape}")
    result_dtype = op.resolve((target.dtype, type(other) if scalar else other.dtype)).output
    if result_dtype is not target.dtype and not np.can_cast(result_dtype, target.dtype, "same_kind"):
        raise TypeError(f"cannot store the {result_dtype} result of {op.name} in place in an array of {target.dtype}")
    if isinstance(target, Node) and target.stored is None:
        # No view of a deferred value exists, so the array can simply take on the new expression.
        return elementwise.as_dtype(binary(op, target, other), target.dtype)
    view: View = memory.stored(target)
    # The readers go first: the expression below is one too, and must not be stored on its own.
    executor = memory.begin_write(0, view, *(() if scalar else (other,)))
    result = elementwise.as_dtype(binary(op, view, other), view.dtype)
    if isinstance(result, Node) and executor is view.device._host:
        memory.assign(view, result)
    else:
        executor.assign(view, result)
    return view
