"""The 13 dtypes and the rules of promotion."""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from .errors import UnsupportedError
from .settings import settings

DType: TypeAlias = np.dtype[Any]
Number: TypeAlias = bool | int | float | complex
# What promotion needs of an operand: an array's dtype, or the type of a Python scalar.
OperandType: TypeAlias = DType | type

bool_: DType = np.dtype("bool")
int8: DType = np.dtype("int8")
int16: DType = np.dtype("int16")
int32: DType = np.dtype("int32")
int64: DType = np.dtype("int64")
uint8: DType = np.dtype("uint8")
uint16: DType = np.dtype("uint16")
uint32: DType = np.dtype("uint32")
uint64: DType = np.dtype("uint64")
float32: DType = np.dtype("float32")
float64: DType = np.dtype("float64")
complex64: DType = np.dtype("complex64")
complex128: DType = np.dtype("complex128")

ALL = (bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float32, float64, complex64, complex128)
NUMBER_TYPES = frozenset({bool, int, float, complex})

CANONICAL = {variant: dtype for dtype in ALL for variant in (dtype, dtype.newbyteorder())}
_SINGLE = {float64: float32, complex128: complex64}
_REAL = {complex64: float32, complex128: float64}
_COMPLEX = {float32: complex64, float64: complex128}
_SUMMED = {"b": int64, "i": int64, "u": uint64}
KIND_RANK = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
_NUMBER_RANK: dict[type, int] = {bool: 0, int: 1, float: 2, complex: 3}
_FLOAT32_MAX = float(np.finfo(float32).max)
_INTEGER_RANGE = {dtype: range(np.iinfo(dtype).min, np.iinfo(dtype).max + 1) for dtype in ALL if dtype.kind in "iu"}


def canonical(spec: Any) -> DType:
    """Our dtype object for anything that NumPy reads as a dtype. The result can be compared with `is`."""
    dtype = None if spec is None else CANONICAL.get(np.dtype(spec))
    if dtype is None:
        shown = spec if spec is None else np.dtype(spec)
        raise UnsupportedError(f"dtype {shown} is not supported; the dtypes are {', '.join(d.name for d in ALL)}")
    return dtype


def narrowed(dtype: DType) -> DType:
    """The dtype that host input takes: single precision under `float64="off"`."""
    return dtype if settings.float64 else _SINGLE.get(dtype, dtype)


def real_of(dtype: DType) -> DType:
    """The dtype of a complex dtype's parts; any other dtype itself."""
    return _REAL.get(dtype, dtype)


def complex_of(dtype: DType) -> DType:
    """The complex dtype that holds `dtype`."""
    dtype = floating(dtype)
    return _COMPLEX.get(dtype, dtype)


def floating(dtype: DType) -> DType:
    """`dtype` if it is real or complex floating, else the default float."""
    return dtype if dtype.kind in "fc" else settings.default_float


def summed(dtype: DType) -> DType:
    """The dtype in which sums and products of `dtype` accumulate."""
    return _SUMMED.get(dtype.kind, dtype)


def default_for(number_type: type) -> DType:
    """The dtype that a Python scalar of this type gets on its own."""
    real = settings.default_float
    return (bool_, int64, real, _COMPLEX[real])[_NUMBER_RANK[number_type]]


@cache
def promote(a: DType, b: DType) -> DType:
    """NumPy's promotion, except that integers never widen a floating dtype."""
    if (a.kind in "fc") != (b.kind in "fc"):
        return a if a.kind in "fc" else b
    return CANONICAL[np.promote_types(a, b)]


def common(types: Iterable[OperandType]) -> DType:
    """The dtype of a result. Python scalars choose only its kind, never its precision."""
    inexact: DType | None = None
    exact: DType | None = None
    number: type = bool
    for each in types:
        if isinstance(each, type):
            number = max(number, each, key=_NUMBER_RANK.__getitem__)
        elif each.kind in "fc":
            inexact = each if inexact is None else promote(inexact, each)
        else:
            exact = each if exact is None else promote(exact, each)
    dtype = exact if inexact is None else inexact
    if dtype is None:
        return default_for(number)
    if _NUMBER_RANK[number] <= KIND_RANK[dtype.kind]:
        return dtype
    return _COMPLEX[dtype] if dtype.kind == "f" else default_for(number)


def holds(dtype: DType, number: int) -> bool:
    """Whether an integer dtype can represent `number`."""
    return number in _INTEGER_RANGE[dtype]


def coerce(number: Any, dtype: DType) -> Number:
    """A Python scalar as the Python type of `dtype`, and within its range. Raises what NumPy raises."""
    if dtype is float32:
        real = float(number)
        if -_FLOAT32_MAX <= real <= _FLOAT32_MAX:
            return real
        with np.errstate(over="ignore"):
            return float(np.float32(real))
    if dtype is float64:
        return float(number)
    if dtype is bool_:
        return bool(number)
    if dtype.kind == "c":
        part = _REAL[dtype]
        return complex(coerce(number.real, part), coerce(number.imag, part))
    whole = int(number)
    if whole not in _INTEGER_RANGE[dtype]:
        raise OverflowError(f"Python integer {whole} out of bounds for {dtype}")
    return whole


def counting(count: int) -> DType:
    """The quickest dtype that can count to `count`."""
    return int32 if count < 1 << 31 else int64
