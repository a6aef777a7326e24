"""What kernels that follow integer indices share: checks, and the host's side of shaders/indexing/places.wgsl."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import gcd, prod
from typing import NamedTuple

from ..._core import dtypes, layout
from ..._core.bounds import check_bounds
from ..._core.deferred import defer
from ..._core.dtypes import DType, int32
from ..._core.elementwise import gpu_operand
from ..._core.executor import Index
from ..._core.layout import Shape, Strides
from ..._core.ops import Op, conversion
from ..._core.signature import Signature
from ..._core.values import Ramp, Scalar, Value, View
from ..codegen.expression import Access, Expression, Form
from ..codegen.fusion import Fused, divisor, lay_out
from ..context import Context

_LOCATE = Op("locate", "iu", small_on_host=False)
_COPY = conversion(int32, int32)

# Of each index: its shape, or itself if it is a ramp.
Pattern = tuple[Shape | Ramp, ...]


def check_known(shape: Shape, indices: Sequence[Index], batch: Shape, axis: int, operation: str) -> bool:
    """Checks the indices as far as the host knows them. Returns whether the kernel has to report on the rest."""
    unchecked = False
    for index in indices if operation and 0 not in batch else ():
        if type(index) is View and index.storage.host is not None:
            check_bounds(index.numpy(), shape[axis], axis, operation)
        elif shape[axis]:
            unchecked = unchecked or type(index) is not Ramp
        else:
            raise IndexError(f"every index is out of bounds for axis {axis} with size 0 in {operation}")
        axis += 1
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


def _checked_extent(extent: int) -> int:
    if not dtypes.holds(int32, extent):
        raise MemoryError(f"a GPU kernel cannot index an axis of size {extent:,}; work in pieces")
    return extent


def located(gpu: Context, index: Value, extent: int, stride: int, address: Value | Scalar) -> Value:
    """`address`, moved along one axis by `index`; -1 if either is out of range."""
    args = (gpu_operand(index), Scalar(_checked_extent(extent), int32), Scalar(stride, int32), address)
    return defer(gpu.device, _locate(index.dtype), args, layout.broadcast_shapes(index.shape, address.shape))


def addresses_of(gpu: Context, indices: Sequence[Index], extents: Shape, strides: Strides, offset: int) -> Value:
    """The addresses that the indices give, as one expression. Ramps are left out."""
    address: Value | Scalar = Scalar(offset, int32)
    for index, extent, stride in zip(indices, extents, strides):
        if not isinstance(index, Ramp):
            address = located(gpu, index, extent, stride, address)
    assert not isinstance(address, Scalar)
    return address


def pattern_of(indices: Sequence[Index]) -> tuple[Pattern, Shape]:
    """All that a plan needs to know of indices but their expression, and the shape that they broadcast to."""
    if len(indices) == 1:
        shape = indices[0].shape
        return (shape,), shape
    pattern = tuple([index if type(index) is Ramp else index.shape for index in indices])
    return pattern, _batch_of(pattern)


@lru_cache(maxsize=1024)
def _batch_of(pattern: Pattern) -> Shape:
    return layout.broadcast_shapes(*[each.shape if isinstance(each, Ramp) else each for each in pattern])


def pointer_of(gpu: Context, view: View, indices: Sequence[Index], axis: int) -> tuple[Value | Scalar, int]:
    """The operand that a kernel fuses, and the offset that it counts from: a lone array of indices, or addresses."""
    arrays = [index for index in indices if not isinstance(index, Ramp)]
    if len(arrays) == 1:
        return gpu_operand(arrays[0]), view.offset
    return addresses_of(gpu, indices, view.shape[axis:], view.strides[axis:], view.offset), 0


def expression_apart(gpu: Context, value: Value | Scalar, target: View, size: int, own_buffers: int) -> Expression:
    """`gpu.expression`, where no write to `target` changes it."""
    fused = gpu.expression(value, size, own_buffers)
    for buffer in fused.buffers:
        if buffer.storage is target.storage and not isinstance(value, Scalar):
            return gpu.expression(gpu.copy(value), size, own_buffers)
    return fused


class Frame(NamedTuple):
    """The elements that indices select, as rows: one for each index and each position on the axes before."""

    before: Shape
    batch: Shape
    after: Shape
    # Over all of those axes: the strides of the indexed array, apart from what the pointer adds, and of any companion.
    walks: tuple[Strides, ...]
    # The extent and stride of the axis that the pointer indexes, or None if it holds addresses.
    indexed: tuple[int, int] | None
    # How many neighbours in a row move as one.
    joined: int = 1

    @classmethod
    def over(cls, shape: Shape, strides: Strides, axis: int, pattern: Pattern, batch: Shape) -> "Frame":
        stop = axis + len(pattern)
        across, pointed = [0] * len(batch), []
        for each, extent, stride in zip(pattern, shape[axis:], strides[axis:]):
            if isinstance(each, Ramp):
                steps = layout.broadcast_strides(each.shape, each.strides, len(batch))
                across = [total + step * stride for total, step in zip(across, steps)]
            else:
                pointed.append((_checked_extent(extent), stride))
        walk = (*strides[:axis], *across, *strides[stop:])
        return cls(shape[:axis], batch, shape[stop:], (walk,), pointed[0] if len(pointed) == 1 else None)

    @property
    def rows(self) -> int:
        return prod(self.before + self.batch)

    @property
    def length(self) -> int:
        return prod(self.after)

    def joining(self, dtype: DType, *alignments: int) -> "Frame":
        """With up to 16 bytes as one, where they are neighbours in every walk and that keeps the `alignments`."""
        lead = len(self.before + self.batch)
        shape = self.before + self.batch + self.after
        after, steps = layout.collapse(shape, self.walks, range(lead, len(shape)))
        walks = [walk[:lead] + own for walk, own in zip(self.walks, steps)]
        if not after or any(walk[-1] != 1 for walk in walks):
            return self._replace(after=after, walks=tuple(walks))
        joined = gcd(16 // dtype.itemsize, after[-1], *alignments, *[step for walk in walks for step in walk[:-1]])
        return self._replace(
            after=(*after[:-1], after[-1] // joined), walks=tuple((*walk[:-1], joined) for walk in walks), joined=joined
        )

    def laid_out(self, form: Form, length: int) -> tuple[dict[str, Fused | bool], tuple[int, ...]]:
        """The options and parameters of places.wgsl, where threads take `length` turns at each row."""
        first, last = len(self.before), len(self.before + self.batch)
        # The pointer broadcasts over leading axes, so the unindexed ones are listed first.
        shape = self.before + self.after + self.batch
        walks = [Access(None, int32, shape, walk[:first] + walk[last:] + walk[first:last]) for walk in self.walks]
        middle = first + len(self.after)
        outer, inner = [*range(first), *range(middle, len(shape))], range(first, middle)
        fused, parameters = lay_out(form.steps, (*form.accesses, *walks), shape, outer, inner)
        extent, stride = self.indexed or (0, 1)
        own = (self.rows * length, *divisor(length), extent, stride & 0xFFFFFFFF, self.joined.bit_length() - 1)
        return {"operand": fused, "locates": self.indexed is not None}, (*own, *parameters)
