"""Elementwise operations on users' operands, with the cases that the op table cannot state."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .._core import dtypes, elementwise, layout, memory
from .._core.c_api import weak_reference
from .._core.dtypes import NUMBER_TYPES, DType, OperandType
from .._core.elementwise import applied, apply
from .._core.locking import lock
from .._core.ops import OPS, Op
from .._core.settings import settings
from .._core.values import ArrayBase, Node, Value, View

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


def evaluator(op: Op) -> Callable[[Op, Any, Any], Value]:
    """`binary`, or what that comes to for an operation with no special case."""
    return binary if op in _COMPARISONS or op is _POW else apply


def binary(op: Op, a: Any, b: Any) -> Value:
    """`op` over two values or Python scalars, at least one of them a value."""
    if op in _COMPARISONS and (type(a) in NUMBER_TYPES or a.dtype.kind in "iu"):
        return _compare(op, a, b)
    if op is _POW and type(b) is int:
        if b == 2:
            return apply(_SQUARE, a)
        if b < 0 and a.dtype.kind in "biu":
            raise ValueError(f"integers ({a.dtype}) to negative integer powers are not allowed")
    return applied(op, (a, b))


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


def update(op: Op, array: ArrayBase, other: Any) -> None:
    """`array op= other`."""
    if type(array._value) is not Node:
        in_place(op, array._value, other)
        return
    # A view that another thread took meanwhile would stay on the old value.
    with lock:
        array._value = value = in_place(op, array._value, other)
        if type(value) is Node:
            value.holder = weak_reference(array)


def in_place(op: Op, target: Value, other: Any) -> Value:
    """`target op= other`. Returns the array's value from now on."""
    scalar = type(other) in NUMBER_TYPES
    if not scalar and other.shape != target.shape and not layout.broadcasts_to(other.shape, target.shape):
        raise ValueError(f"an operand of shape {other.shape} cannot be applied in place to shape {target.shape}")
    other_type: Any = type(other) if scalar else other.dtype
    _check_in_place(op, settings.default_float, target.dtype, other_type)
    if isinstance(target, Node) and target.stored is None and target.promised_storage is None:
        # No view of this deferred value exists, so the array can simply take on the new expression.
        return elementwise.as_dtype(binary(op, target, other), target.dtype)
    view: View = memory.as_view(target)
    # The readers go first: the expression below is one too, and must not be stored on its own.
    with lock:
        on_host = memory.writer(0, view, () if scalar else (other,)) is view.device._host
        if not on_host:
            scheduler = view.device._gpu.scheduler
            scheduler.settle_for_update(view)
        result = binary(op, view, other)
        if result.dtype is not view.dtype:
            result = elementwise.convert(result, view.dtype)
        if not on_host:
            scheduler.update(view, result)
        elif isinstance(result, Node):
            memory.assign(view, result)
        else:
            memory.assign_on_host(view, result)
    return view


@lru_cache(maxsize=1024)
def _check_in_place(op: Op, default_float: DType, target: DType, other: OperandType) -> None:
    result = op.resolve((target, other)).output
    if not np.can_cast(result, target, "same_kind"):
        raise TypeError(f"cannot store the {result} result of {op.name} in place in an array of {target}")
