"""The primitives. Each executor implements them all, and everything else is composed from them once.

Callers validate first: dtypes already match, and axes count from the front. Operands may be empty and in any layout.
Unless a primitive says otherwise, it leaves its operands alone and returns new, C-contiguous views.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias

from .dtypes import DType, Number
from .layout import Shape
from .scheduling import Scheduling
from .values import HostArray, Operand, Ramp, Scalar, Storage, Value, View

if TYPE_CHECKING:
    from .device import Device
    from .signature import Signature

Reducer: TypeAlias = Literal["sum", "prod", "min", "max", "mean", "var", "std", "norm", "argmin", "argmax"]
# Beside one array of indices of the full rank, ramps stand for each position in turn of all the other axes.
Index: TypeAlias = Value | Ramp


class Distinct(NamedTuple):
    """The distinct elements of an array, and whichever int64 facts about them were asked for. All may be deferred."""

    values: Value
    firsts: Value | None
    inverse: Value | None
    counts: Value | None


class Executor(Protocol):
    """What runs on either the host or the GPU."""

    def assign(self, target: View, value: Value | Scalar) -> None:
        """Writes `value`, broadcast, into `target`. If they overlap, the old values are read."""

    def reduce(self, reducer: Reducer, value: Value, axes: tuple[int, ...], divisor: float = 1) -> View:
        """Reduces over ascending `axes`, which stay with length 1. The dtype stays, or is int64 for a position.

        `mean` divides the sum by `divisor`, and `var`, which is real only, the sum of squared deviations.
        `std` is the root of that. `norm`, real only too, is the Euclidean norm.
        """

    def matmul(self, a: Value, b: Value) -> View:
        """Multiplies the matrices in the last two axes. The other axes broadcast."""

    def scan(self, reducer: Literal["sum", "prod"], value: Value, axis: int, include_initial: bool) -> View:
        """Running totals along `axis`, after the identity if `include_initial`."""

    def compress(self, mask: Value, value: Value) -> View:
        """The elements of `value` where `mask`, of the same shape, is true, in row-major order."""

    def expand(self, line: View, mask: Value, value: Value) -> None:
        """Writes a 1-D `value` where `mask`, flattened, is true. ValueError unless it has as many elements, not one."""

    def nonzero(self, mask: Value, dtype: DType) -> list[Value]:
        """For each axis, the positions of the true elements: as `dtype` on the GPU, and as int64 on the host."""

    def gather(self, source: Value, indices: Sequence[Index], operation: str, axis: int = 0) -> View:
        """Indexes the axes from `axis` on with integer `indices`, which broadcast.

        One out of range is an IndexError that names `operation`; an empty `operation` promises that there is none.
        """

    def scatter(
        self,
        target: View,
        indices: Sequence[Index],
        value: Value | Scalar,
        operation: str,
        axis: int = 0,
        distinct: bool = False,
    ) -> None:
        """Writes where `gather` would read. Unless the indices are promised `distinct`, the last of equal ones wins."""

    def combine(
        self, target: View, op: str, indices: Sequence[Value], value: Value | Scalar, operation: str, axis: int = 0
    ) -> None:
        """As `scatter`, but each element becomes `op` of itself and all the terms that go to it.

        Here and below, `op` is what `combiners.canonical_combiner` gives.
        """

    def count(self, labels: Value, bins: int) -> View:
        """How often each of 0 to `bins` - 1 occurs among the integer `labels`, as int64. Others are skipped."""

    def extremes(self, value: Value) -> tuple[Any, Any]:
        """The least and the greatest of some integers or floats, as Python numbers. NaN is both. Waits."""

    def sums(self, labels: Value, terms: Value, bins: int, dtype: DType) -> View:
        """As `count`, but adds up floats of the labels' shape, in a `dtype` that is no narrower than theirs."""

    def reduce_ranges(self, op: str, value: Value, starts: Value, stops: Value, axis: int) -> View:
        """`op` over each range of `axis`. The 1-D int64 bounds are clipped to it; an empty range gives the identity."""

    def sort(self, value: Value, descending: bool) -> View:
        """Sorts the last axis stably. NaN is the greatest value, and -0 equals +0."""

    def argsort(self, value: Value, descending: bool) -> View:
        """The int64 positions that `sort` takes its elements from."""

    def select(self, value: Value, ranks: Sequence[int]) -> View:
        """What `sort` would put at each of `ranks`, though a zero may lose its sign and a NaN its payload."""

    def partition(self, value: Value, ranks: Sequence[int], positions: bool) -> View:
        """The elements, or their positions, ordered enough that each of the ascending `ranks` splits its row."""

    def unique(self, value: Value, firsts: bool, inverse: bool, counts: bool) -> Distinct:
        """Of a 1-D value that is not empty, in ascending order. Each NaN is distinct; the first of equals stays."""

    def search(self, haystack: Value, needles: Value, right: bool) -> View:
        """The int64 position in the sorted 1-D `haystack` at which each needle belongs."""

    def contains(self, members: Value, needles: Value, inverts: bool) -> View:
        """Whether each needle equals one of the 1-D `members`, which are not none; or if it `inverts`, whether not."""

    def fft(self, value: Value, axis: int, length: int, inverse: bool, scale: float) -> View:
        """The transform of a real or complex value, cut or padded with zeros to `length`, times `scale`."""

    def rfft(self, value: Value, axis: int, length: int, scale: float) -> View:
        """The first length // 2 + 1 terms of `fft` of a real value."""

    def irfft(self, value: Value, axis: int, length: int, scale: float) -> View:
        """The real inverse transform, of `length`, from terms cut or padded to length // 2 + 1."""

    def cholesky(self, matrices: Value) -> View:
        """Lower factors, from the lower triangles. Raises LinAlgError unless all are positive definite."""

    def solve(self, matrices: Value, right_sides: Value) -> View:
        """Solves for stacks of matrices whose batch shapes are equal. Raises LinAlgError if one is singular."""

    def determinant(self, matrices: Value, logarithm: bool) -> tuple[View, View]:
        """The sign of each determinant, and its magnitude or the logarithm of that."""

    def qr(self, matrices: Value, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
        """Q, unless `mode` is "r", and R."""

    def eigh(self, matrices: Value, vectors: bool) -> tuple[View, View | None]:
        """Ascending eigenvalues, from the lower triangles, and eigenvectors as columns if asked for."""

    def svd(self, matrices: Value, vectors: bool, full: bool) -> tuple[View | None, View, View | None]:
        """U, descending singular values and Vh. U and Vh only if asked for, and square if `full`."""


class HostExecutor(Executor, Protocol):
    """Computes at once, in NumPy, on host storages."""

    def map(self, device: Device, signature: Signature, args: Sequence[Operand | Number], shape: Shape) -> View:
        """Runs an elementwise operation, after converting the operands to its dtypes."""

    def element(self, view: View) -> View:
        """A copy of a 0-d view."""

    def progression(
        self, device: Device, count: int, start: Number, step: Number, wide: DType, dtype: DType, last: Number | None
    ) -> View:
        """See `elementwise.progression`."""


class GpuExecutor(Executor, Protocol):
    """Queues WGSL kernels. It accepts deferred values and host storages as operands."""

    @property
    def scheduler(self) -> Scheduling: ...

    # The size of the largest buffer, and the size past which an array is kept in pieces.
    max_bytes: int
    piece_bytes: int

    def check_size(self, shape: Shape, dtype: DType, is_new: bool = False) -> None:
        """Raises MemoryError if such an array would not fit the device. One that `is_new` may be tried for size."""

    def emulates(self, dtype: DType) -> bool:
        """Whether kernels compute in `dtype` on 32-bit words, for want of the native type."""

    def reconfigure(self) -> None:
        """Takes up the current `disable_features`, `limits` and `largest_piece`."""

    def empty(self, shape: Shape, dtype: DType, divisible: bool = False) -> View:
        """Uninitialised elements, in one buffer unless they are `divisible` into pieces."""

    def resident(self, value: Value) -> View:
        """`value` in a GPU buffer: computed and stored if deferred, mirrored if on the host."""

    def mirror(self, view: View) -> View:
        """`resident`, for a view on the host."""

    def adopt(self, storage: Storage) -> None:
        """Moves a host storage to the GPU for good."""

    def upload(self, array: HostArray, dtype: DType, divisible: bool = False) -> View:
        """A copy of `array`, in any layout and byte order, as `dtype`."""

    def download(self, value: Value) -> HostArray:
        """A new C-contiguous NumPy array. Waits for the device."""

    def item(self, value: Value) -> Number:
        """The one element of `value`."""

    def synchronize(self) -> None:
        """Waits for all queued work."""

    def memory(self) -> tuple[int, int]:
        """The bytes in use and the bytes pooled."""

    def empty_cache(self) -> None:
        """Releases the pooled bytes."""

    def abandon(self) -> None:
        """Makes sure that nothing of this GPU is ever released."""

    def shut_down(self) -> None:
        """Readies the GPU for the end of the process."""
