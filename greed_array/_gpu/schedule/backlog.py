"""Work that waits for company: reductions of one array, writes of single elements, and in-place updates."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ..._core import dtypes, layout
from ..._core.deferred import underlying
from ..._core.errors import KernelCompileError
from ..._core.values import Node, Scalar, Storage, Value, View
from ..codegen.expression import Expression, Form, Total, line_for
from ..runtime.index_faults import IndexFaults
from . import graph
from .commands import Launcher, Reduction
from .updates import Updates, is_whole

_MAX_REDUCTIONS = 4
_MAX_WRITES = 1 << 16
# A scatter takes two uploads and two or three dispatches.
_FEWEST_SCATTERED = 6


def _sources(value: Value) -> frozenset[int]:
    part = underlying(value)
    return part.sources if type(part) is Node else frozenset((id(part),))


def _can_join(waiting: list[Reduction], new: Reduction) -> bool:
    """Whether one pass over memory could serve `new` as well."""
    first, sources, shares_operand = waiting[0], _sources(new.value), False
    if (first.value.shape, first.axes, first.strides) != (new.value.shape, new.axes, new.strides):
        return False
    for each in waiting:
        if each.value is new.value and each.reducer == new.reducer:
            return False
        shares_operand = shares_operand or not sources.isdisjoint(_sources(each.value))
    return shares_operand and len(waiting) < _MAX_REDUCTIONS


def _flattened(waiting: list[Reduction], last: Node | None) -> tuple[Expression, tuple[int, ...]] | None:
    """The terms of all the reductions, and `last`, as one expression; and the round in which each reduction runs."""
    outs: dict[Storage, int] = {}
    totals: dict[View, Node | Total] = {}
    values: list[Value] = []
    for index, each in enumerate(waiting):
        outs[each.out.storage], totals[each.out] = index, _total(each.out.dtype, index)
        values.append(each.value)
    if last is not None:
        values.append(last)
    expression = Expression(values, totals)
    if expression.windows:
        return None
    # Totals that are read through other views take a second walk.
    for leaf in expression.leaves:
        if type(leaf) is View and leaf.storage in outs:
            index = outs[leaf.storage]
            if leaf in expression.tables or not _is_row_total(leaf, waiting[index].out):
                return None
            totals[leaf] = _total(leaf.dtype, index)
    if len(totals) > len(outs):
        expression = Expression(values, totals)
    rounds = _rounds(expression.form, len(waiting))
    return None if rounds is None else (expression, rounds)


_total = cache(Total)


@lru_cache(maxsize=1024)
def _rounds(form: Form, count: int) -> tuple[int, ...] | None:
    """For each of the first `count` results, the round after those of the totals in it. None if one comes too late."""
    needs: list[set[int]] = []
    for step in form.steps:
        needs.append({step.ordinal} if step.kind == "total" else {each for at in step.operands for each in needs[at]})
    rounds: list[int] = []
    for position in (form.results or (-1,))[:count]:
        if max(needs[position], default=-1) >= len(rounds):
            return None
        rounds.append(max([rounds[index] + 1 for index in needs[position]], default=0))
    return tuple(rounds)


def _is_row_total(leaf: View, out: View) -> bool:
    if leaf.coincides(out):
        return True
    ndim = len(out.shape)
    return (leaf.dtype, leaf.offset, leaf.size) == (out.dtype, 0, out.size) and layout.broadcast_strides(
        leaf.shape, leaf.strides, ndim
    ) == layout.broadcast_strides(out.shape, out.strides, ndim)


class _ElementWrites:
    """Writes of single elements to one storage, which are all numbers or all come from one other storage."""

    def __init__(self, target: View, element: View | Scalar) -> None:
        self._target = target
        self.storage = target.storage
        self._source = element.storage if isinstance(element, View) else None
        # By address in the target, the number or the address in the source.
        self._entries: dict[int, Any] = {}

    def add(self, target: View, element: View | Scalar) -> bool:
        """Returns whether this write is of the same kind, and so was taken."""
        source, entry = (element.storage, element.offset) if isinstance(element, View) else (None, element.number)
        alike = target.storage is self._target.storage and target.dtype is self._target.dtype
        if not alike or source is not self._source or len(self._entries) == _MAX_WRITES:
            return False
        self._entries[target.offset] = entry
        return True

    def run(self, gpu: Launcher) -> None:
        """Running them twice does no harm, so they may be tried again after a failure."""
        dtype = self._target.dtype

        def flat(storage: Storage) -> View:
            return View(self._target.device, storage, dtype, (storage.buffer.nbytes // dtype.itemsize,), (1,))

        target, source = flat(self._target.storage), None if self._source is None else flat(self._source)
        if len(self._entries) >= _FEWEST_SCATTERED:
            with suppress(MemoryError):
                return self._scatter(gpu, target, source)
        for address, entry in self._entries.items():
            gpu.assign(target[address], Scalar(entry, dtype) if source is None else source[entry])

    def _scatter(self, gpu: Launcher, target: View, source: View | None) -> None:
        entries = list(self._entries.values())
        if source is None:
            values = gpu.upload(np.array(entries, target.dtype), target.dtype)
        else:
            values = gpu.gather(source, [gpu.upload(np.array(entries), dtypes.int32)], "")
        gpu.scatter(target, [gpu.upload(np.array(list(self._entries)), dtypes.int32)], values, "", distinct=True)


class Backlog:
    """Work of one kind, which is launched when anything else needs the GPU."""

    def __init__(self, gpu: Launcher, faults: IndexFaults) -> None:
        self._gpu = gpu
        self._faults = faults
        self._reductions: list[Reduction] = []
        self._writes: _ElementWrites | None = None
        self._updates = Updates(gpu)

    def is_empty(self) -> bool:
        return not self._reductions and self._writes is None and not self._updates.waiting

    def has_updates(self) -> bool:
        return bool(self._updates.waiting)

    def add_write(self, target: View, element: View | Scalar) -> bool:
        """Returns whether it could join what is waiting."""
        if self.is_empty():
            self._writes = _ElementWrites(target, element)
        return self._writes is not None and self._writes.add(target, element)

    def add_reduction(self, reduction: Reduction) -> bool:
        """Returns whether it could join what is waiting."""
        joins = _can_join(self._reductions, reduction) if self._reductions else self.is_empty()
        if joins:
            self._reductions.append(reduction)
        return joins

    def add_update(self, expression: Expression, target: View) -> bool:
        """Returns whether it could join what is waiting."""
        joins = self._updates.takes(expression, target) if self._updates.waiting else self.is_empty()
        if joins:
            self._updates.waiting.append((expression, target))
        return joins

    def may_end_in(self, node: Node) -> bool:
        """Whether `node` follows from waiting updates, or spreads a waiting reduction's total back over its rows."""
        if self._updates.waiting:
            return self._updates.are_read_by(node.shape, node.sources)
        for each in self._reductions:
            if id(each.out.storage) in node.sources and each.value.shape == node.shape:
                return self._gpu.can_share_totals(node.shape, each.axes, each.strides)
        return False

    def run(self, last: Node | None, target: View | None) -> bool:
        """Launches it all. Returns whether its kernel also wrote `last` into `target`.

        Work that fails is dropped and its result spoiled, so the error comes with the next read. Ctrl-C leaves the
        work waiting.
        """
        if self._updates.waiting:
            return self._run_updates(last, target)
        waiting, writes = self._reductions, self._writes
        if writes is not None:
            self._attempt(writes.storage, writes.run, (self._gpu,))
            self._writes = None
        elif last is not None and self._run_together(last, target):
            return True
        elif len(waiting) > 1:
            self._run_together(None, None)
        while waiting:
            self._attempt(waiting[0].out.storage, self._gpu.run_reduction, tuple(waiting[0]))
            del waiting[0]
        return False

    def _run_updates(self, last: Node | None, target: View | None) -> bool:
        updates = self._updates
        if last is not None and target is not None and is_whole(target):
            expression = graph.as_it_stands(last, line_for(last.shape), self._gpu.traits.storage_buffers - 1)
            if expression is not None and updates.run_together([(expression, target)]):
                for node in expression.nodes:
                    node.uses += 1
                return True
        if len(updates.waiting) > 1:
            updates.run_together([])
        while count := len(updates.waiting):
            self._attempt(updates.waiting[0][1].storage, updates.run_first, ())
            if len(updates.waiting) == count:
                del updates.waiting[0]
        return False

    def _attempt(self, result: Storage, launch: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        try:
            launch(*arguments)
        except Exception as error:
            # An operand from a device that was lost earlier is no harm to this one.
            if self._gpu.runtime.connection.loss is not None:
                raise
            self._faults.spoil(result, error)

    def _run_together(self, last: Node | None, target: View | None) -> bool:
        waiting = self._reductions
        try:
            expression, rounds = _flattened(waiting, last) or (None, ())
            if expression is None or graph.in_doubt(expression):
                return False
            if not self._gpu.run_reductions(expression, waiting, rounds, target):
                return False
        except (KernelCompileError, MemoryError):
            return False
        for node in expression.nodes:
            node.uses += 1
        del waiting[:]
        return True
