"""Turns indices into one fused expression of addresses in the indexed array, -1 wherever one is out of range."""

from collections.abc import Sequence
from functools import cache

from ..._core import dtypes, layout
from ..._core.bounds import check_bounds
from ..._core.deferred import defer
from ..._core.dtypes import DType, int32
from ..._core.elementwise import gpu_operand
from ..._core.layout import Shape, Strides
from ..._core.ops import Op, Signature, conversion
from ..._core.values import Ramp, Scalar, Value, View
from ..context import Context

_LOCATE = Op("locate", "iu", small_on_host=False)


def check_known(shape: Shape, indices: Sequence[Value], batch: Shape, axis: int, operation: str) -> bool:
    """Checks the indices as far as the host knows them. Returns whether the kernel has to report on the rest."""
    unchecked = False
    for each, index in enumerate(indices if 0 not in batch and operation else (), axis):
        if type(index) is View and index.storage.host is not None:
            check_bounds(index.numpy(), shape[each], each, operation)
        elif shape[each]:
            unchecked = True
        else:
            raise IndexError(f"every index is out of bounds for axis {each} with size 0 in {operation}")
    return unchecked


def fault_word(gpu: Context, operation: str, in_place: bool = True) -> tuple[View, int]:
    """Where a kernel reports a bad index, and the code to store there. Hold `lock` until the launch."""
    word, code = gpu.runtime.index_faults.watch(operation, in_place)
    return View(gpu.device, word, dtypes.uint32, (), ()), code


@cache
def _locate(dtype: DType) -> Signature:
    return Signature(_LOCATE, (dtype, int32, int32, int32), int32, f"{dtype.name}_locate", 6)


def ramp_of(gpu: Context, shape: Shape, strides: Strides) -> Value:
    """int32 elements, each the dot product of its position with `strides`. Unlike `ramp`, it is never on the host."""
    return defer(gpu.device, conversion(int32, int32), (Ramp(shape, strides),), shape)


def located(gpu: Context, index: Value, extent: int, stride: int, address: Value | Scalar) -> Value:
    """`address`, moved along one axis by `index`."""
    if not dtypes.holds(int32, extent):
        raise MemoryError(f"a GPU kernel cannot index an axis of size {extent:,}; work in pieces")
    args = (gpu_operand(index), Scalar(extent, int32), Scalar(stride, int32), address)
    return defer(gpu.device, _locate(index.dtype), args, layout.broadcast_shapes(index.shape, address.shape))


def addresses_of(gpu: Context, indices: Sequence[Value], extents: Shape, strides: Strides, offset: int) -> Value:
    address: Value | Scalar = Scalar(offset, int32)
    for index, extent, stride in zip(indices, extents, strides):
        address = located(gpu, index, extent, stride, address)
    assert not isinstance(address, Scalar)
    return address
