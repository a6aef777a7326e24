"""NumPy's own scalar types, and its helpers for dtypes and floating-point errors.

The standard's 13 names, such as `float32`, are dtypes and not these types, so they cannot be called.
"""

from typing import Any

import numpy as np
from numpy import (
    bool_,
    byte,
    cdouble,
    complexfloating,
    csingle,
    double,
    dtype,
    errstate,
    euler_gamma,
    exceptions,
    floating,
    generic,
    geterr,
    inexact,
    int_,
    intc,
    integer,
    intp,
    issubdtype,
    long,
    longlong,
    mintypecode,
    number,
    promote_types,
    seterr,
    short,
    signedinteger,
    single,
    typename,
    ubyte,
    uint,
    uintc,
    uintp,
    ulong,
    ulonglong,
    unsignedinteger,
    ushort,
)

from .._array.array import Array

__all__ = [
    "bool_",
    "byte",
    "cdouble",
    "common_type",
    "complexfloating",
    "csingle",
    "double",
    "dtype",
    "errstate",
    "euler_gamma",
    "exceptions",
    "floating",
    "generic",
    "geterr",
    "inexact",
    "int_",
    "intc",
    "integer",
    "intp",
    "issubdtype",
    "long",
    "longlong",
    "min_scalar_type",
    "mintypecode",
    "number",
    "promote_types",
    "seterr",
    "short",
    "signedinteger",
    "single",
    "typename",
    "ubyte",
    "uint",
    "uintc",
    "uintp",
    "ulong",
    "ulonglong",
    "unsignedinteger",
    "ushort",
]


def common_type(*arrays: Any) -> type:
    """NumPy's floating scalar type that holds all of `arrays`. It looks only at their dtypes."""
    return np.common_type(*[np.empty(0, each.dtype) for each in arrays])


def min_scalar_type(a: Any, /) -> np.dtype[Any]:
    """The smallest dtype of NumPy's that holds a number; for an array with axes, its own dtype."""
    if isinstance(a, Array):
        return a.dtype if a.ndim else np.min_scalar_type(a.to_numpy())
    return np.min_scalar_type(a)
