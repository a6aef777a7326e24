"""In-place updates of whole arrays, such as an optimiser's, which wait so that one kernel can make several."""

from functools import lru_cache
from typing import Any, NamedTuple

from ..._core.counters import tally
from ..._core.dtypes import DType
from ..._core.errors import KernelCompileError
from ..._core.layout import Shape
from ..._core.scheduling import MAX_WEIGHT
from ..._core.values import Storage, View, row_major, size_of
from ..codegen.expression import Access, Expression, Form, Step, bare, signatures
from ..codegen.watchdog import elements_at_once
from .commands import Launcher

_MAX_STATEMENTS, _MAX_TARGETS = 8, 3


class _Merged(NamedTuple):
    """One kernel for a run of statements."""

    form: Form
    # For each statement, the places of those of its buffers and of its offsets that the kernel takes.
    shares: list[tuple[list[int], list[int]]]
    # For each result, the statement that has it as its target.
    targets: tuple[int, ...]


def _is_transposed(access: Access) -> bool:
    """Such an operand needs tiles, and a kernel with tiles has one result."""
    return sum(extent > 1 for extent in access.shape) > 1 and abs(access.strides[-1]) > 1


@lru_cache(maxsize=1024)
def _merged(statements: tuple[tuple[Any, ...], ...], shape: Shape, room: int) -> _Merged | None:
    """Each statement is a form, the number of its target's storage, and those of its buffers' storages."""
    dtypes = {target: form.steps[-1].dtype for form, target, *_ in statements}
    steps: list[Step] = []
    accesses: list[Access] = []
    shares: list[tuple[list[int], list[int]]] = [([], []) for _ in statements]
    buffers: list[tuple[int, DType]] = []
    # By target: the step that holds its element so far, and the statement that wrote it last. It is loaded only once,
    # since a compiler may move a second load past the store.
    current: dict[int, int] = {}
    writers: dict[int, int] = {}
    numbers = 0
    for index, (form, target, *storages) in enumerate(statements):
        places: list[int] = []
        for step in form.steps:
            if step.kind == "leaf":
                access = form.accesses[step.ordinal]
                if access.buffer is not None:
                    storage = storages[access.buffer]
                    if storage in dtypes:
                        if access[1:4] != (dtypes[storage], shape, row_major(shape)):
                            return None
                        if current.setdefault(storage, len(steps)) < len(steps):
                            places.append(current[storage])
                            continue
                    elif len(dtypes) > 1 and _is_transposed(access):
                        return None
                    if (storage, access.dtype) not in buffers:
                        buffers.append((storage, access.dtype))
                        shares[index][0].append(access.buffer)
                    access = access._replace(buffer=buffers.index((storage, access.dtype)))
                shares[index][1].append(step.ordinal)
                step = step._replace(ordinal=len(accesses))
                accesses.append(access)
            elif step.kind == "number":
                step = step._replace(ordinal=numbers)
                numbers += 1
            else:
                step = step._replace(operands=tuple([places[at] for at in step.operands]))
                if step.kind == "fetch":
                    step = step._replace(ordinal=steps[step.operands[0]].ordinal)
            places.append(len(steps))
            steps.append(step)
        current[target], writers[target] = places[-1], index
    if len(buffers) + len(writers) > room or sum([each.weight for each in signatures(tuple(steps))]) > 2 * MAX_WEIGHT:
        return None
    targets, results = zip(*sorted([(index, current[target]) for target, index in writers.items()], reverse=True))
    form = Form(tuple(steps), tuple(accesses), results if len(results) > 1 else ())
    return _Merged(form, shares, targets)


def _number_of(storage: Storage, storages: list[Storage]) -> int:
    for number in range(len(storages)):
        if storages[number] is storage:
            return number
    storages.append(storage)
    return len(storages) - 1


def is_whole(target: View) -> bool:
    """Whether a kernel may store `target` as a side result: in row-major order, and with its buffer to itself."""
    buffer, width = target.storage.buffer, target.dtype.itemsize
    is_all = buffer is not None and size_of(target.shape) * width == buffer.used_bytes
    return is_all and width >= 4 and target.strides == row_major(target.shape)


class Updates:
    """Statements that are flattened and compiled already, so that nothing is left to refuse them.

    A launch is always one dispatch, or Ctrl-C could leave half done a statement that has long returned.
    """

    def __init__(self, gpu: Launcher) -> None:
        self._gpu = gpu
        self.waiting: list[tuple[Expression, View]] = []

    def takes(self, expression: Expression, target: View) -> bool:
        """Whether one kernel might serve this statement too. One that comes again opens a loop's next round."""
        storages = {target.storage}
        for earlier, written in self.waiting:
            if written.storage is target.storage and (earlier.form is expression.form or written.dtype != target.dtype):
                return False
            storages.add(written.storage)
        has_room = len(self.waiting) < _MAX_STATEMENTS and len(storages) <= _MAX_TARGETS
        return has_room and self.waiting[0][1].shape == target.shape

    def are_read_by(self, shape: Shape, sources: frozenset[int]) -> bool:
        for _, target in self.waiting:  # noqa: SIM110 (a generator takes twice as long)
            if id(target.storage) in sources and target.shape == shape:
                return True
        return False

    def run_together(self, last: list[tuple[Expression, View]]) -> bool:
        """Launches them all as one kernel, with any `last` statement, and says whether it could."""
        statements, keys = self.waiting + last, []
        storages: list[Storage] = []
        for expression, target in statements:
            key = [expression.form, _number_of(target.storage, storages)]
            for view in expression.buffers:
                key.append(_number_of(view.storage, storages))
            keys.append(tuple(key))
        shape, traits = expression.line or target.shape, self._gpu.traits
        merged = _merged(tuple(keys), shape, traits.storage_buffers)
        if merged is None or size_of(shape) > elements_at_once(merged.form, traits.native_float64):
            return False
        form, shares, written = merged
        whole = bare(form, expression.line, [], [], [])
        for (expression, _), (buffers, offsets) in zip(statements, shares):
            for place in buffers:
                whole.buffers.append(expression.buffers[place])
            for place in offsets:
                whole.offsets.append(expression.offsets[place])
            whole.numbers.extend(expression.numbers)
        try:
            self._launch(whole, [statements[index][1] for index in written], len(self.waiting))
        except (KernelCompileError, MemoryError):
            return False
        return True

    def run_first(self) -> None:
        expression, target = self.waiting[0]
        self._launch(expression, [target], 1)

    def _launch(self, expression: Expression, targets: list[View], count: int) -> None:
        launched = tally.dispatches
        try:
            self._gpu.run_map(expression, targets[0], targets[1:])
        finally:
            # Ctrl-C may come after the launch, and an update must not be made twice.
            if launched < tally.dispatches:
                del self.waiting[:count]
