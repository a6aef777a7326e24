"""The standard's data type functions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._array.array import Array
from .._core import dtypes
from .._core.device import Device
from .._core.dtypes import NUMBER_TYPES, DType
from .creation import asarray

__all__ = ["FloatInfo", "IntegerInfo", "astype", "can_cast", "finfo", "iinfo", "isdtype", "result_type"]

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
_MORE_LIMITS = frozenset({
    "epsneg", "iexp", "machep", "maxexp", "minexp", "negep", "nexp", "nmant", "precision", "resolution",
    "smallest_subnormal",
})  # fmt: skip


@dataclass(frozen=True)
class FloatInfo:
    """The limits of a floating dtype, as Python numbers."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType

    @property
    def tiny(self) -> float:
        """NumPy's name for `smallest_normal`."""
        return self.smallest_normal

    def __getattr__(self, name: str) -> Any:
        """NumPy's other attributes, such as `nmant` and `resolution`."""
        if name not in _MORE_LIMITS:
            raise AttributeError(f"'FloatInfo' object has no attribute {name!r}")
        return np.asarray(getattr(np.finfo(self.dtype), name)).item()


@dataclass(frozen=True)
class IntegerInfo:
    """The limits of an integer dtype."""

    bits: int
    max: int
    min: int
    dtype: DType


def _dtype_of(obj: Any) -> DType:
    return dtypes.canonical(obj.dtype if isinstance(obj, Array | np.ndarray | np.generic) else obj)


def astype(x: Array, dtype: DType, /, *, copy: bool = True, device: Device | str | None = None) -> Array:
    """`x` as another dtype. Floats truncate toward zero; a complex number gives its real part, with no warning."""
    return asarray(x, dtype=dtypes.canonical(dtype), device=device, copy=True if copy else None)


def can_cast(from_: Any, to: Any, casting: Any = "safe") -> bool:
    """Whether `to` holds every value of `from_`, or by another of NumPy's rules of `casting`."""
    return bool(np.can_cast(from_.dtype if isinstance(from_, Array) else from_, to, casting))


def finfo(dtype: Any) -> FloatInfo:
    """The limits of a floating dtype, or of a complex one's parts."""
    info = np.finfo(_dtype_of(dtype))
    eps, largest, lowest, smallest_normal = map(float, (info.eps, info.max, info.min, info.smallest_normal))
    return FloatInfo(info.bits, eps, largest, lowest, smallest_normal, dtypes.canonical(info.dtype))


def iinfo(int_type: Any) -> IntegerInfo:
    """The limits of an integer dtype."""
    dtype = _dtype_of(int_type)
    return IntegerInfo(8 * dtype.itemsize, np.iinfo(dtype).max, np.iinfo(dtype).min, dtype)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether `dtype` is a given dtype, is of a named kind, or matches any of a tuple of those."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return bool(np.dtype(dtype) == np.dtype(kind))
    if kind not in _KINDS:
        raise ValueError(f"unknown kind {kind!r}; the kinds are {', '.join(map(repr, _KINDS))}")
    return np.dtype(dtype).kind in _KINDS[kind]


def result_type(*arrays_and_dtypes: Array | complex | DType) -> DType:
    """The dtype that the operands promote to. Unlike in NumPy, an integer dtype never widens a floating one."""
    if not arrays_and_dtypes:
        raise ValueError("at least one array or dtype is required")
    return dtypes.common([type(each) if type(each) in NUMBER_TYPES else _dtype_of(each) for each in arrays_and_dtypes])
