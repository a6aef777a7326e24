"""Products of a compressed-row matrix with a dense one, in equal shares of work and without atomics."""

from math import prod

from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..context import Context
from .script import Member, Routine, Script

_THREADS = 256
# The workgroup memory for one stretch's products.
_STRETCH_BYTES = 1 << 13
# The steps that one thread walks, where the dense operand has several columns.
_MATRIX_STRETCH = 128


def sparse_product(gpu: Context, pointers: Value, indices: Value, data: Value, dense: Value) -> View:
    """`dense` is a vector or a matrix, of `data`'s dtype and at least 4 bytes wide. No operand is empty."""
    operands = [gpu.contiguous(each) for each in (pointers, indices, data, dense)]
    return gpu.plan(_routine, data.dtype, pointers.shape[0] - 1, data.shape[0], dense.shape).run(*operands)[0]


def _routine(gpu: Context, dtype: DType, rows: int, entries: int, dense_shape: Shape) -> Routine:
    script = Script(gpu)
    operands = [script.operand((), each) for each in (dtypes.int32, dtypes.int32, dtype, dtype)]
    out = script.empty((rows, *dense_shape[1:]), dtype)
    width = prod(dense_shape[1:])
    stretch = _STRETCH_BYTES // dtype.itemsize if width == 1 else _MATRIX_STRETCH
    stretches = -(-(rows + entries) // stretch)
    views = [*operands, out, script.empty((stretches, width), dtype), script.empty((stretches,), dtypes.uint32)]
    parameters: list[Member] = [rows, dense_shape[0], entries, width, stretches, stretch, *operands]
    groups = -(-stretches * width // _THREADS)
    if stretches > 1:
        script.launch(gpu.kernel("sparse/places", T=dtypes.int32), -(-stretches // _THREADS), views, *parameters)
    if width == 1:
        script.launch(gpu.kernel("sparse/vector", T=dtype, turns=stretch // _THREADS), stretches, views, *parameters)
    else:
        script.launch(gpu.kernel("sparse/matrix", T=dtype), groups, views, *parameters)
    if stretches > 1:
        script.launch(gpu.kernel("sparse/carry", T=dtype), groups, views, *parameters)
    return script.returning(out)
