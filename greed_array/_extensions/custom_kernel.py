"""A user's own WGSL as an elementwise function."""

import re
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from .._array.array import Array, wrap
from .._core import dtypes, elementwise
from .._core.dtypes import NUMBER_TYPES, DType, OperandType
from .._ops.conversion import operands_of

__all__ = ["elementwise_kernel"]

_PARAMETER = re.compile(r"\s*([A-Za-z]\w*)\s*(?::\s*(\w+)\s*)?")
_WGSL_NAMES = {"f32": "float32", "f64": "float64", "i32": "int32", "i64": "int64", "u32": "uint32", "u64": "uint64"}


def elementwise_kernel(
    parameters: str, code: str, *, returns: DType | str | None = None, helpers: str = "", name: str = "custom"
) -> Callable[..., Array]:
    """A function of arrays and scalars from WGSL. It broadcasts and fuses like the built-in ones.

    `parameters` lists names, such as `"x, y, steps: int32"`. Those without a dtype are promoted to a common one,
    called T, which is also the result's unless `returns` names another. `code` is an expression, or statements that
    end in `return`. `helpers` holds any functions, constants and structs that it needs. The first call with each T
    compiles the code, and raises KernelCompileError for a mistake. The `cpu` device cannot run it.
    """
    if not all(isinstance(text, str) for text in (parameters, code, helpers, name)):
        raise TypeError("the parameters, code, helpers and name of a kernel are strings")
    declared = _parse(parameters)
    output = _dtype(returns)

    def kernel(*arguments: Any) -> Array:
        if len(arguments) != len(declared):
            raise TypeError(f"{name} takes {len(declared)} operands ({', '.join(declared)}), not {len(arguments)}")
        operands = operands_of(*arguments)
        device = next(each.device for each in operands if type(each) not in NUMBER_TYPES)
        if not device._has_gpu:
            raise RuntimeError(
                f"{name} is WGSL, which the {device} device cannot run; move its operands to a GPU with to_device(), "
                "or set GREED_DEVICE=webgpu, which also allows a software adapter"
            )
        types = [type(each) if type(each) in NUMBER_TYPES else each.dtype for each in operands]
        generic, inputs = _input_dtypes(declared, types, name)

        # Imported here because wgpu and Jinja take half a second to load.
        from .._gpu.context import Context
        from .._gpu.kernels.custom import Source, operation

        source = Source(name, tuple(declared), code, helpers)
        op = cast(Context, device._gpu).plan(operation, source, generic, inputs, generic if output is None else output)
        return wrap(elementwise.apply(op, *operands))

    kernel.__name__ = kernel.__qualname__ = name
    return kernel


def _dtype(spec: DType | str | None) -> DType | None:
    """None stands for T."""
    if isinstance(spec, str):
        return None if spec == "T" else dtypes.canonical(_WGSL_NAMES.get(spec, spec))
    return None if spec is None else dtypes.canonical(spec)


def _parse(parameters: str) -> dict[str, DType | None]:
    declared: dict[str, DType | None] = {}
    for item in parameters.split(","):
        found = _PARAMETER.fullmatch(item)
        if found is None or found[1] in declared:
            raise ValueError(f"parameters must be distinct names, as in 'x, y, steps: int32', not {parameters!r}")
        declared[found[1]] = _dtype(found[2])
    return declared


def _input_dtypes(
    declared: dict[str, DType | None], types: list[OperandType], name: str
) -> tuple[DType, tuple[DType, ...]]:
    """T, and the dtype that each operand is converted to. If every parameter has a dtype, T is their common one."""
    free = []
    for (parameter, dtype), given in zip(declared.items(), types):
        if dtype is None:
            free.append(given)
        elif dtypes.KIND_RANK[np.dtype(given).kind] > dtypes.KIND_RANK[dtype.kind]:
            raise TypeError(f"{name} takes {parameter} as {dtype}, not {np.dtype(given)}; convert it with astype()")
    generic = dtypes.common(free or [dtype for dtype in declared.values() if dtype is not None])
    return generic, tuple(generic if dtype is None else dtype for dtype in declared.values())
