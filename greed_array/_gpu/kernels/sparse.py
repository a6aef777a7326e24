"""Products of a compressed-row matrix with a dense one, in equal shares of work and without atomics."""

from ..._core import dtypes
from ..._core.values import Value, View
from ..context import Context

_THREADS = 256
# The workgroup memory for one stretch's products.
_STRETCH_BYTES = 1 << 13
# The steps that one thread walks, where the dense operand has several columns.
_MATRIX_STRETCH = 128


def sparse_product(gpu: Context, pointers: Value, indices: Value, data: Value, dense: Value) -> View:
    """`dense` is a vector or a matrix, of `data`'s dtype and at least 4 bytes wide. No operand is empty."""
    rows, dtype, width = pointers.size - 1, data.dtype, dense.size // dense.shape[0]
    operands = [gpu.contiguous(each) for each in (pointers, indices, data, dense)]
    stretch = _STRETCH_BYTES // dtype.itemsize if width == 1 else _MATRIX_STRETCH
    stretches = -(-(rows + data.size) // stretch)
    out = gpu.empty((rows, *dense.shape[1:]), dtype)
    views = [*operands, out, gpu.empty((stretches, width), dtype), gpu.empty((stretches,), dtypes.uint32)]
    parameters = (rows, dense.shape[0], data.size, width, stretches, stretch, *[each.offset for each in operands])
    groups = -(-stretches * width // _THREADS)
    if width == 1:
        gpu.kernel("sparse/vector", T=dtype, turns=stretch // _THREADS).launch(stretches, views, *parameters)
    else:
        gpu.kernel("sparse/matrix", T=dtype).launch(groups, views, *parameters)
    if stretches > 1:
        gpu.kernel("sparse/carry", T=dtype).launch(groups, views, *parameters)
    return out
