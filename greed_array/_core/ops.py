"""The table of elementwise operations, and the dtypes that each computes in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from . import dtypes
from .dtypes import DType, OperandType
from .signature import Signature


@dataclass(eq=False, slots=True)
class Op:
    """One row of the table. Its WGSL is `<dtype>_<name>`; on the host it is `host`, or else NumPy's `name`."""

    name: str
    # NumPy's letters for the dtype kinds that it computes in. Without integers, integers become the default float.
    kinds: str
    # Roughly the GPU instructions for one float32 element.
    cost: int = 2
    result: Literal["same", "bool", "real", "complex", "uint8", "int32"] = "same"
    # How many leading operands are truth values.
    conditions: int = 0
    host: Callable[..., Any] | None = None
    # False for an operation that takes the GPU, whatever its size, on a device that has one.
    small_on_host: bool = True
    # A tree of signatures: by the default float, then by each operand's type, and last by None.
    resolved: dict[OperandType, object] = field(default_factory=dict, repr=False)

    def resolve(self, types: Sequence[OperandType]) -> Signature:
        """The signature for operands of these types. Raises TypeError if there is none."""
        dtype = dtypes.common(types[self.conditions :])
        if dtype.kind not in self.kinds:
            if dtype.kind in "biu" and "i" not in self.kinds and "f" in self.kinds:
                dtype = dtypes.floating(dtype)
            elif dtype.kind == "b" and self.name not in _NOT_FOR_BOOL:
                dtype = dtypes.int8
            else:
                names = ", ".join(each.__name__ if isinstance(each, type) else each.name for each in types)
                raise TypeError(f"{self.name} is not supported for the input types ({names})")
        return _signature(self, dtype, len(types))


@cache
def _signature(op: Op, dtype: DType, arity: int) -> Signature:
    conditions = min(op.conditions, arity)
    inputs = (dtypes.bool_,) * conditions + (dtype,) * (arity - conditions)
    outputs = {"same": dtype, "bool": dtypes.bool_, "real": dtypes.real_of(dtype), "complex": dtypes.complex_of(dtype)}
    outputs |= {"uint8": dtypes.uint8, "int32": dtypes.int32}
    cost = op.cost * (4 if dtype.kind == "c" else 1) * (2 if dtypes.real_of(dtype).itemsize == 8 else 1)
    if op.name == "abs" and dtype.kind == "c":
        cost = _signature(OPS["hypot"], dtypes.real_of(dtype), 2).cost
    return Signature(op, inputs, outputs[op.result], f"{dtype.name}_{op.name}", cost)


@cache
def conversion(source: DType, target: DType) -> Signature:
    """The signature of a cast, or of a copy if the two are the same."""
    return Signature(CONVERT, (source,), target, f"{target.name}_from_{source.name}", 0 if source is target else 2)


ANY, NUMERIC, REAL, BITS, INTEGER, FLOATING, REAL_FLOATING = "biufc", "iufc", "iuf", "biu", "iu", "fc", "f"
# Other operations that lack a bool form compute in int8, as NumPy's do.
_NOT_FOR_BOOL = frozenset({"gcd", "lcm", "negative", "positive", "sign", "subtract"})

CONVERT = Op("convert", ANY)
OPS = {
    op.name: op
    for op in (
        Op("abs", ANY, 3, result="real"),
        Op("acos", FLOATING, 50),
        Op("acosh", FLOATING, 80),
        Op("add", ANY),
        Op("asin", FLOATING, 50),
        Op("asinh", FLOATING, 80),
        Op("atan", FLOATING, 45),
        Op("atan2", REAL_FLOATING, 70),
        Op("atanh", FLOATING, 70),
        Op("bitwise_and", BITS, 1),
        Op("bitwise_count", INTEGER, 4, result="uint8"),
        Op("bitwise_invert", BITS, 1),
        Op("bitwise_left_shift", INTEGER),
        Op("bitwise_or", BITS, 1),
        Op("bitwise_right_shift", INTEGER),
        Op("bitwise_xor", BITS, 1),
        Op("cbrt", REAL_FLOATING, 80),
        Op("ceil", "biuf", 8),
        Op("complex", REAL_FLOATING, 0, result="complex"),
        Op("conj", NUMERIC, 1),
        Op("copysign", REAL_FLOATING),
        Op("cos", FLOATING, 50),
        Op("cosh", FLOATING, 55),
        Op("deg2rad", REAL_FLOATING),
        Op("divide", FLOATING, 16),
        Op("equal", ANY, 4, result="bool"),
        Op("exp", FLOATING, 30),
        Op("exp2", FLOATING, 40),
        Op("expm1", FLOATING, 45),
        Op("fabs", REAL_FLOATING),
        Op("floor", "biuf", 8),
        Op("floor_divide", REAL, 80),
        Op("fmax", ANY, 8),
        Op("fmin", ANY, 8),
        Op("fmod", REAL, 50),
        Op("frexp_exponent", REAL_FLOATING, 12, result="int32"),
        Op("frexp_fraction", REAL_FLOATING, 12),
        Op("gcd", INTEGER, 200),
        Op("greater", ANY, 6, result="bool"),
        Op("greater_equal", ANY, 6, result="bool"),
        Op("heaviside", REAL_FLOATING, 6),
        Op("hypot", REAL_FLOATING, 40),
        Op("imag", ANY, 0, result="real"),
        Op("isfinite", ANY, result="bool"),
        Op("isinf", ANY, result="bool"),
        Op("isnan", ANY, result="bool"),
        Op("lcm", INTEGER, 220),
        Op("less", ANY, 6, result="bool"),
        Op("less_equal", ANY, 6, result="bool"),
        Op("log", FLOATING, 35),
        Op("log10", FLOATING, 40),
        Op("log1p", FLOATING, 50),
        Op("log2", FLOATING, 40),
        Op("logaddexp", REAL_FLOATING, 100),
        Op("logaddexp2", REAL_FLOATING, 100),
        Op("logical_and", "b", 1, conditions=2),
        Op("logical_not", "b", 1, conditions=1),
        Op("logical_or", "b", 1, conditions=2),
        Op("logical_xor", "b", 1, conditions=2),
        Op("maximum", ANY, 8),
        Op("minimum", ANY, 8),
        Op("multiply", ANY),
        Op("negative", NUMERIC, 1),
        Op("nextafter", REAL_FLOATING, 12),
        Op("not_equal", ANY, 4, result="bool"),
        Op("positive", NUMERIC, 0),
        Op("pow", NUMERIC, 130),
        Op("rad2deg", REAL_FLOATING),
        Op("real", ANY, 0, result="real"),
        Op("reciprocal", FLOATING, 16),
        Op("remainder", REAL, 60),
        Op("rint", FLOATING, 8),
        Op("round", ANY, 8),
        Op("sign", NUMERIC, 6),
        Op("signbit", REAL_FLOATING, result="bool"),
        Op("sin", FLOATING, 50),
        Op("sinh", FLOATING, 60),
        Op("sqrt", FLOATING, 14),
        Op("square", NUMERIC),
        Op("subtract", NUMERIC, 3),
        Op("tan", FLOATING, 70),
        Op("tanh", FLOATING, 55),
        Op("times_power_of_two", REAL_FLOATING, 30),
        Op("trunc", "biuf", 6),
        Op("where", ANY, 1, conditions=1),
    )
}
