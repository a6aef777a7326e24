"""The launches of a job, worked out once for its layouts and then repeated with little Python."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from ..._core import layout
from ..._core.dtypes import DType
from ..._core.layout import Shape, Strides
from ..._core.values import Storage, View
from ..context import Context
from ..runtime.compiling import compile_together
from ..runtime.kernel import Kernel

# A view among a kernel's parameters stands for its offset.
Member: TypeAlias = int | float | View

# A long job's kernels take longer than their launches, so the GPU starts on the first while the rest are recorded.
_FIRST_BATCH = 8


class _Launch(NamedTuple):
    kernel: Kernel
    groups: int
    # Buffers are known by their places: first the operands, and then the script's own.
    places: list[int]
    # What the shader's `packer` takes.
    fields: list[int | float]
    # The fields that are offsets within an operand, each with that operand's place.
    offsets: list[tuple[int, int]]
    # The buffers that this launch is the first to use, and those that it is the last to.
    made: list[tuple[int, Shape, DType]]
    spent: list[int]

    @property
    def writable(self) -> tuple[bool, ...]:
        """A buffer that is bound twice is writable both times, or neither."""
        written = [place for place, writes in zip(self.places, self.kernel.shader.writable) if writes]
        return tuple([place in written for place in self.places])


class Routine:
    """A finished script."""

    def __init__(
        self, gpu: Context, launches: list[_Launch], own: list[View | None], results: list[tuple[int, View | None]]
    ) -> None:
        self._gpu, self._launches, self._own, self._results = gpu, launches, own, results

    def run(self, *operands: View) -> list[View]:
        """Queues the launches, and returns the results."""
        gpu = self._gpu
        held: list[View] = [*operands, *self._own]  # type: ignore[list-item]
        left = batch = _FIRST_BATCH
        gpu.runtime.stream.expect(len(self._launches))
        for kernel, groups, places, fields, offsets, made, spent in self._launches:
            if not left:
                gpu.runtime.stream.start()
                left = batch = 2 * batch
            left -= 1
            for place, shape, dtype in made:
                held[place] = gpu.empty(shape, dtype)
            for index, place in offsets:
                if offset := held[place].offset:
                    fields = fields.copy()
                    fields[index] += offset
            kernel.launch_with(groups, [held[place] for place in places], fields)
            for place in spent:
                held[place] = None  # type: ignore[call-overload]
        return [
            held[place] if part is None else held[place].restrided(part.shape, part.strides, part.offset)
            for place, part in self._results
        ]


class Script:
    """Records launches on views that stand in for those of a run. A temporary holds memory only while it is in use."""

    def __init__(self, gpu: Context) -> None:
        self.gpu = gpu
        self._places: dict[Storage, int] = {}
        self._operands = 0
        self._own: list[View | None] = []
        self._temporaries: dict[int, View] = {}
        self._launches: list[_Launch] = []

    def operand(self, shape: Shape, dtype: DType, strides: Strides | None = None) -> View:
        """Stands for the next argument of `run`, at whatever offset that has. Operands come before all else."""
        assert not self._own
        self._operands += 1
        return self._stand_in(shape, dtype, strides)

    def empty(self, shape: Shape, dtype: DType) -> View:
        self.gpu.check_buffer(shape, dtype)
        self._own.append(None)
        view = self._stand_in(shape, dtype)
        self._temporaries[self._places[view.storage]] = view
        return view

    def constant(self, view: View) -> View:
        """Lets launches read an array that exists already."""
        if view.storage not in self._places:
            self._places[view.storage] = len(self._places)
            self._own.append(view)
        return view

    def _stand_in(self, shape: Shape, dtype: DType, strides: Strides | None = None) -> View:
        storage = Storage()
        self._places[storage] = len(self._places)
        return View(self.gpu.device, storage, dtype, shape, strides or layout.contiguous_strides(shape))

    def launch(self, kernel: Kernel, groups: int, views: Sequence[View], *members: Member) -> None:
        places = self._places
        offsets = [
            (index, places[member.storage])
            for index, member in enumerate(members, 2)
            if isinstance(member, View) and places[member.storage] < self._operands
        ]
        fields = [0, groups, *[member.offset if isinstance(member, View) else member for member in members]]
        if groups:
            bound = [places[view.storage] for view in views]
            self._launches.append(_Launch(kernel, groups, bound, fields, offsets, [], []))

    def returning(self, *results: View) -> Routine:
        """Ends the script. Each result is a view of a temporary, in its dtype."""
        compile_together(dict.fromkeys([(launch.kernel, launch.writable) for launch in self._launches]))
        first: dict[int, _Launch] = {}
        last: dict[int, _Launch] = {}
        for launch in self._launches:
            for place in launch.places:
                first.setdefault(place, launch)
                last[place] = launch
        kept = [self._places[result.storage] for result in results]
        for place, view in self._temporaries.items():
            # An empty result is never bound.
            first.get(place, self._launches[0]).made.append((place, view.shape, view.dtype))
            if place not in kept:
                last.get(place, self._launches[0]).spent.append(place)
        parts = [None if result.coincides(self._temporaries[place]) else result for place, result in zip(kept, results)]
        return Routine(self.gpu, self._launches, self._own, list(zip(kept, parts)))
