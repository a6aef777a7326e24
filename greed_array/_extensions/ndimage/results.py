"""Where a result goes and which dtype it has, after SciPy's `output` argument, and the dtype of the arithmetic."""

import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ..._array.array import Array, wrap
from ..._core import dtypes, elementwise, memory
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.values import Value
from ..._standard.elementwise import trunc

# An array to fill, which may be NumPy's, or the dtype of a new one.
Output: TypeAlias = Any


def is_array(output: Output) -> bool:
    return isinstance(output, Array | np.ndarray)


class Destination:
    """An `output` argument, checked. Nothing is written to it before `deliver`, so it may overlap the input."""

    def __init__(self, output: Output, shape: Shape, dtype: DType, is_complex: bool = False) -> None:
        self._array = output if is_array(output) else None
        if self._array is not None and output.shape != shape:
            raise RuntimeError(f"output shape not correct: it is {output.shape}, and the result's is {shape}")
        if output is not None:
            spec = output if self._array is None else output.dtype
            if isinstance(spec, str) and np.dtype(spec).kind not in "iufc":
                raise RuntimeError("output must have numeric dtype")
            dtype = dtypes.canonical(spec)
        if is_complex and dtype.kind != "c":
            if self._array is not None or isinstance(output, str):
                raise RuntimeError("output must have complex dtype")
            if output is not None:
                warnings.warn("promoting specified output dtype to complex", stacklevel=3)
            dtype = dtypes.canonical(np.promote_types(dtype, dtypes.complex64))
        self.dtype = dtype

    def deliver(self, result: Array, unless: Array | None = None) -> Array:
        """The output, holding `result`. A new one never shares the memory of `unless`."""
        result = cast(result, self.dtype)
        if self._array is None:
            return wrap(elementwise.convert(result._value, self.dtype)) if result is unless else result
        self._array[...] = result if isinstance(self._array, Array) else memory.to_host(result._value)
        return self._array  # type: ignore[no-any-return]


def cast(x: Array, dtype: DType) -> Array:
    """As SciPy stores a number: a fraction is cut off, for bool too."""
    if x.dtype is dtype:
        return x
    return wrap(elementwise.convert((trunc(x) if (x.dtype.kind, dtype.kind) == ("f", "b") else x)._value, dtype))


def computed_as(compute: Callable[[DType], Value], working: DType, dtype: DType) -> Array:
    """Lets a primitive cast its result itself, wherever it casts as SciPy does."""
    return cast(wrap(compute(working if dtype.kind == "b" else dtype)), dtype)


def double() -> DType:
    """What SciPy computes in, unless the settings keep everything single."""
    return dtypes.narrowed(dtypes.float64)


def working_dtype(source: DType, result: DType) -> DType:
    """float32 where that holds the source and is what the result is; else SciPy's double, whose bits integers need."""
    source, result = dtypes.real_of(source), dtypes.real_of(result)
    if source is dtypes.float64 or result is dtypes.float64:
        return dtypes.float64
    return result if result is dtypes.float32 and (source is result or source.itemsize <= 2) else double()


def by_parts(compute: Callable[[Array, float, DType], Array], x: Array, cval: complex, dtype: DType) -> Array:
    """A real linear `compute(x, cval, dtype)`, on each part of `x` if that is complex."""
    if x.dtype.kind != "c":
        return compute(x, real_cval(cval), dtypes.real_of(dtype))
    cval, part_dtype = complex(cval), dtypes.real_of(dtype)
    parts = [compute(x.real, cval.real, part_dtype), compute(x.imag, cval.imag, part_dtype)]
    result = memory.empty_beside(parts[0]._value, parts[0].shape, dtype)
    for which, part in enumerate(parts):
        memory.assign(result.part(which), part._value)
    return wrap(result)


def real_cval(cval: Any) -> Any:
    """`cval` as a Python int or float."""
    if isinstance(cval, Array | np.ndarray | np.generic):
        cval = cval.item()
    if isinstance(cval, complex):
        raise ValueError("Cannot provide a complex-valued cval when the input is real.")
    if not isinstance(cval, int | float):
        raise TypeError(f"cval must be a number, not {type(cval).__name__}")
    return cval
