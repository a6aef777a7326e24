"""Turns indices into one fused expression of addresses in the indexed array, -1 wherever one is out of range."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from ..._core import dtypes, layout
from ..._core.bounds import check_bounds
from ..._core.deferred import defer
from ..._core.dtypes import DType, int32
from ..._core.elementwise import gpu_operand
from ..._core.layout import Shape, Strides
from ..._core.ops import Op, conversion
from ..._core.signature import Signature
from ..._core.values import Node, Operand, Ramp, Scalar, Storage, Value, View
from ..codegen.expression import Access, Expression, Form
from ..context import Context

_LOCATE = Op("locate", "iu", small_on_host=False)
_COPY = conversion(int32, int32)
# No extent or stride is this number.
_NO_OFFSET = -(1 << 31)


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
    return defer(gpu.device, _COPY, (Ramp(shape, strides),), shape)


def _step(index: Operand, extent: int, stride: int, address: Operand) -> tuple[Signature, tuple[Operand, ...], Shape]:
    if not dtypes.holds(int32, extent):
        raise MemoryError(f"a GPU kernel cannot index an axis of size {extent:,}; work in pieces")
    args = (index, Scalar(extent, int32), Scalar(stride, int32), address)
    return _locate(index.dtype), args, layout.broadcast_shapes(index.shape, address.shape)


def located(gpu: Context, index: Value, extent: int, stride: int, address: Value | Scalar) -> Value:
    """`address`, moved along one axis by `index`."""
    signature, args, shape = _step(gpu_operand(index), extent, stride, address)
    return defer(gpu.device, signature, args, layout.broadcast_shapes(shape, index.shape))


def addresses_of(gpu: Context, indices: Sequence[Value], extents: Shape, strides: Strides, offset: int) -> Value:
    address: Value | Scalar = Scalar(offset, int32)
    for index, extent, stride in zip(indices, extents, strides):
        address = located(gpu, index, extent, stride, address)
    assert not isinstance(address, Scalar)
    return address


class FlatAddresses(NamedTuple):
    """What a kernel needs of the `Expression` of some addresses."""

    form: Form
    buffers: list[View]
    offsets: list[int]
    numbers: list[Any]


def flat_addresses(
    gpu: Context, indices: Sequence[Value], extents: Shape, strides: Strides, offset: int, own_buffers: int
) -> FlatAddresses:
    """`addresses_of`, flattened. For one array of indices, alone or among ramps, that is remembered by its layout."""
    views, layouts = [], []
    for index in indices:
        if isinstance(index, View):
            # A lone index on the host becomes a parameter, and a deferred one is fused.
            if index.storage.pending is None and (index.storage.host is None or index.size > 1):
                views.append(view := gpu.resident(index))
                layouts.append(Access(0, view.dtype, view.shape, view.strides, view.offset & 3))
        elif index.signature is _COPY and index.args:
            ramp = index.args[0]
            if type(ramp) is Ramp and ramp.shape == index.shape and not ramp.offset:
                layouts.append(Access(None, int32, ramp.shape, ramp.strides))
    if len(views) != 1 or len(layouts) != len(indices):
        addresses = addresses_of(gpu, indices, extents, strides, offset)
        flat = gpu.expression(addresses, addresses.size, own_buffers)
        return FlatAddresses(flat.form, flat.buffers, flat.offsets, flat.numbers)
    pattern, leaf, number = gpu.plan(_plan_pattern, tuple(layouts), extents, strides)
    offsets, numbers = pattern.offsets.copy(), pattern.numbers.copy()
    offsets[leaf], numbers[number] = views[0].offset, offset
    return FlatAddresses(pattern.form, views, offsets, numbers)


def _plan_pattern(
    gpu: Context, layouts: tuple[Access, ...], extents: Shape, strides: Strides
) -> tuple[FlatAddresses, int, int]:
    """The addresses for stand-ins, and where the offsets of the indices and of the indexed array go."""
    address: Node | Scalar = Scalar(_NO_OFFSET, int32)
    for (buffer, dtype, shape, own, misalignment), extent, stride in zip(layouts, extents, strides):
        index = Ramp(shape, own) if buffer is None else View(gpu.device, Storage(), dtype, shape, own, misalignment)
        address = Node(gpu.device, *_step(index, extent, stride, address))
    flat = Expression([address])
    pattern = FlatAddresses(flat.form, [], flat.offsets, flat.numbers)
    return pattern, flat.leaves.index(flat.buffers[0]), flat.numbers.index(_NO_OFFSET)
