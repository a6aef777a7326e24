"""What an array can be: a view of stored elements, or a deferred expression over views, scalars and ramps."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias
from weakref import ref

import numpy as np

from . import dtypes, layout
from .c_api import slice_steps
from .dtypes import DType, Number
from .layout import Shape, Strides
from .signature import Signature

if TYPE_CHECKING:
    from .device import Device

HostArray: TypeAlias = np.ndarray[Any, Any]

NO_SOURCES: frozenset[int] = frozenset()
# A name that compiled code can keep in a C variable.
_NO_SOURCES = NO_SOURCES
SHORT_RAMP_LIMIT = 1 << 31


def size_of(shape: Shape) -> int:
    """`math.prod`, for compiled callers, to which that costs ten times as much."""
    if len(shape) == 1:
        return shape[0]
    size = 1
    for extent in shape:
        size *= extent
    return size


def row_major(shape: Shape) -> Strides:
    """`layout.contiguous_strides`, whose cache is slower than this for low ranks."""
    if len(shape) == 1:
        return (1,)
    return (shape[1] or 1, 1) if len(shape) == 2 else layout.contiguous_strides(shape) if shape else ()


class Storage:
    """A run of bytes that any number of views share: in `host`, in a GPU `buffer` or `pieces`, or `pending`."""

    __slots__ = (
        "__weakref__",
        "as_source",
        "buffer",
        "credit",
        "fault",
        "host",
        "mirror",
        "owner",
        "page",
        "pending",
        "pieces",
        "readers",
        "saving",
        "unchecked",
        "waits",
        "writes",
    )

    def __init__(self, host: HostArray | None = None) -> None:
        self.host = host
        self.buffer: Any = None
        # In place of a buffer: storages that each have one, and that are equally long but for the last.
        self.pieces: list[Storage] | None = None
        # The deferred value whose elements these will be, in row-major order.
        self.pending: Node | None = None
        # For `Array.base`: see `conversion.note_owner`.
        self.owner: Any = None
        # See `placement.saving_of`.
        self.saving: float = 0
        self.waits = 0
        # The part of that which comes from being read. See `placement.credit_operands`.
        self.credit: float = 0
        # Counts the writes through its views, so that what has been learnt of its bytes can be kept until the next.
        self.writes = 0
        # A host copy of the elements around the last one that was read alone. See `Residence.item`.
        self.page: tuple[tuple[int, DType, int], HostArray] | None = None
        # A GPU snapshot of `host`, kept until the next write.
        self.mirror: Storage | None = None
        # Deferred expressions that read these bytes, and so must be computed before a write.
        self.readers: list[ref[Node]] = []
        # The `sources` of an expression that reads only this storage, once there is one.
        self.as_source = _NO_SOURCES
        # A bit for each index check that these bytes depend on, and the failure of one. See `IndexFaults`.
        self.unchecked = 0
        self.fault: Any = None


class View:
    """A strided window on a storage. Its layout never changes."""

    __slots__ = ("_array", "device", "dtype", "is_read_only", "offset", "shape", "storage", "strides")

    def __init__(
        self,
        device: Device,
        storage: Storage,
        dtype: DType,
        shape: Shape,
        strides: Strides,
        offset: int = 0,
        array: HostArray | None = None,
        is_read_only: bool = False,
    ) -> None:
        self.device = device
        self.storage = storage
        self.dtype = dtype
        self.shape = shape
        self.strides = strides
        self.offset = offset
        self._array = array
        # Set through `Array.flags`, and passed on to the views of this one.
        self.is_read_only = is_read_only

    @property
    def size(self) -> int:
        return size_of(self.shape)

    @property
    def is_contiguous(self) -> bool:
        return self.strides == row_major(self.shape) or layout.is_contiguous(self.shape, self.strides)

    def numpy(self) -> HostArray:
        """The same window on a host storage, as a NumPy array that shares it."""
        array = self._array
        if array is None:
            width, host = self.dtype.itemsize, self.storage.host
            if host is None:
                # Another thread has moved the storage since this reader chose the host.
                return self.device._gpu.download(self)
            if 0 in self.shape:
                array = np.empty(self.shape, self.dtype)
            else:
                strides = [stride * width for stride in self.strides]
                array = np.ndarray(self.shape, self.dtype, host, self.offset * width, strides)
            self._array = array
        return array

    def restrided(self, shape: Shape, strides: Strides, shift: int = 0) -> View:
        """Another window on the same storage, starting `shift` elements further on."""
        return View(self.device, self.storage, self.dtype, shape, strides, self.offset + shift, None, self.is_read_only)

    def in_shape(self, shape: Shape) -> View:
        """A contiguous view in another shape."""
        return self.restrided(shape, row_major(shape))

    def permuted(self, axes: Sequence[int]) -> View:
        return self.restrided(tuple([self.shape[a] for a in axes]), tuple([self.strides[a] for a in axes]))

    def moved(self, source: int, destination: int) -> View:
        """With one axis moved. Either position may be negative."""
        axes = list(range(len(self.shape)))
        axes.insert(destination % len(axes), axes.pop(source))
        return self.permuted(axes)

    def transposed(self) -> View:
        """With the last two axes swapped."""
        return self.moved(-1, -2)

    def broadcast(self, shape: Shape) -> View:
        return self.restrided(shape, layout.broadcast_strides(self.shape, self.strides, len(shape)))

    def reshaped(self, shape: Shape) -> View | None:
        """The same elements in another shape, or None where that takes a copy."""
        strides = layout.reshaped_strides(self.shape, self.strides, shape)
        return None if strides is None else self.restrided(shape, strides)

    def sliced(self, axis: int, start: int | None, stop: int | None, step: int | None = None) -> View:
        return self[(slice(None),) * (axis % len(self.shape)) + (slice(start, stop, step),)]

    def diagonal(self, offset: int = 0) -> View:
        """The diagonals of the matrices in the last two axes."""
        corner = self[..., max(-offset, 0) :, max(offset, 0) :]
        *batch, rows, columns = corner.shape
        return corner.restrided((*batch, min(rows, columns)), (*self.strides[:-2], sum(self.strides[-2:])))

    def part(self, which: int) -> View:
        """The real (0) or imaginary (1) parts of a complex view."""
        strides = tuple([2 * stride for stride in self.strides])
        dtype, offset = dtypes.real_of(self.dtype), 2 * self.offset + which
        return View(self.device, self.storage, dtype, self.shape, strides, offset, None, self.is_read_only)

    def overlaps(self, other: View) -> bool:
        """Whether the two may share bytes. Blocks, columns and strides of one array are told apart exactly."""
        if self.storage is not other.storage:
            return False
        if self.dtype is other.dtype:
            return layout.may_meet(self.shape, self.strides, other.shape, other.strides, other.offset - self.offset)
        (start, stop), (other_start, other_stop) = self._byte_range(), other._byte_range()
        return start < other_stop and other_start < stop

    def coincides(self, other: View) -> bool:
        """Whether the two show the same element at every position."""
        return (
            self.storage is other.storage
            and self.dtype is other.dtype
            and self.offset == other.offset
            and self.shape == other.shape
            and self.strides == other.strides
        )

    def _byte_range(self) -> tuple[int, int]:
        low, high = layout.reach(self.shape, self.strides)
        return (self.offset + low) * self.dtype.itemsize, (self.offset + high + 1) * self.dtype.itemsize

    def __getitem__(self, key: Any) -> View:
        return self.indexed(key)

    def indexed(self, key: Any) -> View:
        """Basic indexing: integers, slices, None and one ellipsis."""
        if key is Ellipsis:
            return self
        items = key if type(key) is tuple else (key,)
        extents, steps = self.shape, self.strides
        shape: Shape = ()
        strides: Strides = ()
        axis, ndim, offset, has_ellipsis = 0, len(extents), self.offset, False
        is_plain = self._array is not None and self.storage.host is not None
        for item in items:
            if item is None:
                shape += (1,)
                strides += (0,)
            elif item is Ellipsis:
                if has_ellipsis:
                    raise IndexError("an index can only have a single ellipsis ('...')")
                spare, has_ellipsis = max(ndim - _axes_indexed(items), 0), True
                shape += extents[axis : axis + spare]
                strides += steps[axis : axis + spare]
                axis += spare
            elif axis == ndim:
                raise IndexError(
                    f"too many indices for array: its shape is {extents}, but {_axes_indexed(items)} were indexed"
                )
            elif type(item) is slice:
                stride = steps[axis]
                start, step, count = slice_steps(item, extents[axis])
                if count and start:
                    offset += start * stride
                shape += (count,)
                strides += (stride * step if step != 1 and count > 1 else stride,)
                axis += 1
            else:
                index, extent = item if type(item) is int else operator.index(item), extents[axis]
                is_plain = is_plain and type(item) is int
                if not -extent <= index < extent:
                    raise IndexError(f"index {index} is out of bounds for axis {axis} with size {extent}")
                offset += (index % extent) * steps[axis]
                axis += 1
        if axis < ndim:
            shape += extents[axis:]
            strides += steps[axis:]
        # NumPy slices its own array in a tenth of the time that it takes to make one from a layout.
        array = self._array[key] if is_plain and shape else None  # type: ignore[index]
        return View(self.device, self.storage, self.dtype, shape, strides, offset, array, self.is_read_only)


def _axes_indexed(items: tuple[Any, ...]) -> int:
    return len([item for item in items if item is not None and item is not Ellipsis])


def host_view(device: Device, array: HostArray, dtype: DType) -> View:
    """A view that takes over `array`, which must be C-contiguous and of `dtype`."""
    shape = array.shape
    return View(device, Storage(array), dtype, shape, row_major(shape), 0, array)


class Scalar:
    """A number in an expression, as `dtypes.coerce` gives it. Kernels receive it as a parameter."""

    __slots__ = ("dtype", "number")
    shape = ()

    def __init__(self, number: Number, dtype: DType) -> None:
        self.number = number
        self.dtype = dtype


class Ramp:
    """An int32 operand with no storage: each element is `offset` plus the dot product of its position and `strides`."""

    __slots__ = ("offset", "shape", "strides")
    dtype = dtypes.int32

    def __init__(self, shape: Shape, strides: Strides, offset: int = 0) -> None:
        self.shape = shape
        self.strides = strides
        self.offset = offset


class LongRamp(Ramp):
    """A ramp whose elements pass 32 bits. No kernel takes one: it is worked through in parts."""

    __slots__ = ()
    dtype = dtypes.int64


def ramp_over(shape: Shape, strides: Strides) -> Ramp:
    """A ramp from 0, of the narrowest dtype that holds it."""
    low, high = layout.reach(shape, strides)
    return (Ramp if max(-low, high) < SHORT_RAMP_LIMIT else LongRamp)(shape, strides)


class Table:
    """The first operand of a fetch: a computed view, read at addresses that count from its offset."""

    __slots__ = ("dtype", "view")
    shape = ()

    def __init__(self, view: View) -> None:
        self.view = view
        self.dtype = view.dtype


class Node:
    """An elementwise operation that has not run. Once it has, `stored` is its result and `args` is empty."""

    __slots__ = (
        "__weakref__",
        "args",
        "device",
        "dtype",
        "holder",
        "promised",
        "readers",
        "shape",
        "signature",
        "size",
        "sources",
        "stored",
        "uses",
        "weight",
    )

    def __init__(self, device: Device, signature: Signature, args: Sequence[Operand], shape: Shape) -> None:
        self.device = device
        self.signature = signature
        self.args = args
        self.dtype = self.signature.output
        self.shape = shape
        self.size = size_of(shape)
        # An upper bound on the size of the expression's code.
        self.weight = 0
        # Identities of the storages that the expression kept alive when it was made. They may since have been reused.
        self.sources = _NO_SOURCES
        self.stored: View | None = None
        # How many kernels have computed this value without storing it.
        self.uses = 0
        self.readers: list[ref[Node]] = []
        # The array that was made for it. Only the scheduler's guesses rest on this.
        self.holder: ref[ArrayBase] | None = None
        # The pending storage that views of it stand on.
        self.promised: ref[Storage] | None = None

    @property
    def is_held(self) -> bool:
        """Whether an array of the program stands for this value."""
        array = None if self.holder is None else self.holder()
        return array is not None and array._value is self

    @property
    def promised_storage(self) -> Storage | None:
        return None if self.promised is None else self.promised()


Value: TypeAlias = View | Node
Operand: TypeAlias = View | Node | Scalar | Ramp | Table


class ArrayBase:
    """The part of the array object that lower layers know: a value, which a write may replace."""

    __slots__ = ("__weakref__", "_value")
    _value: Value
