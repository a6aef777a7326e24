"""The one place that decides what is stored, when, and what shares a kernel. No decision of it changes a bit."""

from collections.abc import Sequence
from contextlib import suppress
from weakref import ref

from ..._core import layout, ops
from ..._core.counters import tally
from ..._core.deferred import enlist, underlying
from ..._core.errors import KernelCompileError, PastOneBufferError
from ..._core.layout import Shape, Strides
from ..._core.locking import lock
from ..._core.scheduling import MAX_SOURCES, MAX_WEIGHT
from ..._core.settings import settings
from ..._core.values import Node, Operand, Ramp, Scalar, Storage, Value, View, row_major, size_of
from ..._core.weak_map import WeakMap
from ..codegen.expression import Expression, bare, line_for
from ..codegen.watchdog import elements_at_once
from ..runtime.runtime import MAX_BYTES, Runtime
from . import costs, graph, inlining
from .backlog import Backlog
from .commands import Launcher, Reduction
from .updates import is_whole

# Up to this many elements a dispatch costs more than any recomputation, and a compile more than any pass saved.
_ALWAYS_INLINE = 1 << 14
# Below this size, reading a transposed operand against its grain costs less than a copy.
WORTH_TRANSPOSING = 1 << 18
# From this size on, copying the border around a block costs less than copying the block.
_WORTH_EXCHANGING_BYTES = 1 << 24
# A write to a storage with more readers than this computes them all, so that a loop of writes stays linear.
_MAX_SPARED_READERS = 16
# An expression that `roll` or `concat` copies weighs no more than this, or a loop would multiply it.
_MAX_REPEATED_WEIGHT = 12


class Scheduler:
    """Implements `Scheduling` for one GPU. `graph` answers its questions, and `costs` makes its guesses."""

    def __init__(self, gpu: Launcher, runtime: Runtime) -> None:
        self._gpu = gpu
        self._runtime = runtime
        self._backlog = Backlog(gpu, runtime.index_faults)
        # Whether that holds anything. If so, `catch_up` must come before any other use of a buffer.
        self.is_behind = False
        self._seen_holding: WeakMap[Node, bool] = WeakMap()
        self._is_busy = False

    # What a kernel computes itself, and what it reads

    def expression(self, value: Operand, size: int, own_buffers: int) -> Expression:
        """`value` flattened for a kernel over `size` elements that binds `own_buffers` besides."""
        traits = self._gpu.traits
        flat = self._flatten([value], size, traits.storage_buffers - own_buffers, False, None)
        # Only the kernel that stores can share its work out among dispatches.
        is_long = size > _ALWAYS_INLINE and size > elements_at_once(flat.form, traits.native_float64)
        if is_long and isinstance(value, (Node, View)) and costs.is_one_piece(value):
            return Expression([self._gpu.resident(value)])
        return flat

    def _flatten(
        self, values: list[Operand], size: int, room: int, takes_sides: bool, line: Shape | None
    ) -> Expression:
        """Stores the parts of `values` that are better read. Side results are added to them, or may be dropped."""
        if size >= MAX_BYTES:
            raise PastOneBufferError(f"a GPU kernel covers fewer than {MAX_BYTES:,} elements, not {size:,}")
        if self.is_behind:
            self.catch_up()
        first = values[0]
        if type(first) is View and first.storage.host is not None:
            values[0] = self._gpu.resident(first)
        expression, is_large = Expression(values, None, line), size > _ALWAYS_INLINE
        is_plain = len(values) == 1 and not expression.windows and (expression.is_plain or not is_large)
        if not is_plain or len(expression.buffers) > room:
            expression = self._revised(expression, values, size if is_large else 0, room, takes_sides)
        if is_large:
            for node in expression.nodes:
                node.uses += 1
        return expression

    def _revised(self, flat: Expression, values: list[Operand], size: int, room: int, takes_sides: bool) -> Expression:
        takes_sides = takes_sides and settings.fusion
        while True:
            sides = inlining.side_results(flat, values, room) if takes_sides and size else []
            part = inlining.last_better_read(flat, values + sides, size)
            bases: list[Node] = []
            if part is None and (sides or flat.windows):
                flat, bases, part = inlining.through_windows(values + sides, size)
            count = len(values) + len(sides)
            if part is None and len(flat.buffers) + count - 1 <= room and not (count > 1 and graph.in_doubt(flat)):
                for base in bases:
                    base.uses += 1
                values += sides
                return flat
            if part is None and count > 1:
                del values[1:]
                takes_sides = False
            else:
                self.store(part or inlining.widest_part(values[0], room))
            flat = Expression(values)

    def consider(self, node: Node, size: int) -> None:
        """Stores a value that many kernels are about to compute over `size` elements in all, if it is better read."""
        if size > _ALWAYS_INLINE:
            if inlining.is_better_read(node, [node], size):
                self.store(node)
            else:
                node.uses += 1

    def admit(self, node: Node) -> None:
        while node.weight > MAX_WEIGHT or len(node.sources) > MAX_SOURCES:
            parts = [part for part in graph.parts_of(node) if costs.fits(part)]
            if len(parts) > 1:
                graph.measure(node)
                if node.weight <= MAX_WEIGHT * 3 // 4 and len(node.sources) <= MAX_SOURCES:
                    break
            if not parts:
                break
            self.store(costs.best_cut(parts) if len(parts) > 1 else parts[0])
            graph.measure(node)
        # A bare ramp is no operation of the program's, and planners count on its having no buffer.
        is_ramp = len(node.args) == 1 and type(node.args[0]) is Ramp
        if not settings.fusion and not is_ramp and costs.fits(node):
            self.store(node)

    def is_worth_repeating(self, node: Node) -> bool:
        node.uses += 1
        return node.weight <= _MAX_REPEATED_WEIGHT and (node.uses == 1 or not costs.worth_storing(node))

    def term_order(self, value: Value) -> tuple[Value, Strides]:
        """The operand of a reduction, and the layout that the order of its terms is to suit."""
        if isinstance(value, View):
            return value if value.storage.host is None else self._gpu.resident(value), value.strides
        # The order of a floating sum must not depend on whether the value has been stored, and stored it is row-major.
        strides = row_major(value.shape)
        if len(value.shape) > 1 and value.size >= WORTH_TRANSPOSING and (own := graph.crosswise_strides(value)):
            if value.dtype.kind in "biu" or not costs.is_one_piece(value):
                return value, own
            return self.store(value), strides
        return value, strides

    # Storing

    def store(self, node: Node) -> View:
        if node.stored is None:
            self._store_together([node])
        assert node.stored is not None
        return node.stored

    def compute(self, values: Sequence[Value]) -> None:
        with lock:
            if len(values) == 1:
                part = underlying(values[0])
                if type(part) is Node:
                    self._store_together([part])
            else:
                self._store_all(list(dict.fromkeys([part for part in map(underlying, values) if type(part) is Node])))
            if self.is_behind:
                self.catch_up()

    def _store_all(self, nodes: list[Node]) -> None:
        for company in costs.companies(nodes, inlining.MAX_RESULTS):
            while company := [node for node in company if node.stored is None]:
                self._store_together(company)

    def _store_together(self, nodes: list[Node]) -> None:
        """Stores the first node, and the others if one kernel can."""
        node = nodes[0]
        joins_backlog = self.is_behind and self._backlog.may_end_in(node)
        if self.is_behind and not joins_backlog:
            self.catch_up()
            if node.stored is not None:
                return
        node.uses = 0
        target = self._gpu.empty(node.shape, node.dtype, True)
        if not (joins_backlog and self.is_behind and self._run_backlog(node, target)):
            self.assign_or_fall_back(target, node, nodes[1:])
        self._record(node, target)

    def _record(self, node: Node, result: View) -> None:
        """Makes `result` the node's elements from now on."""
        if node.stored is not None:
            return
        promised = None if node.promised is None else node.promised()
        if promised is None:
            result.storage.readers = node.readers
        else:
            promised.pieces = result.storage.pieces
            if promised.pieces is None:
                self._runtime.exchange(promised, result.storage)
            result, promised.pending = View(node.device, promised, node.dtype, node.shape, result.strides), None
        node.stored, node.args = result, ()

    def free_buffers(self) -> None:
        """Stores the small values that keep large buffers alive, at second sight: at first they may yet fuse."""
        # Storing allocates, which may lead back here.
        if self._is_busy:
            return
        self._is_busy = True
        try:
            seen, self._seen_holding = self._seen_holding, WeakMap()
            with suppress(MemoryError):
                for storage in self._runtime.pool.storages():
                    for node in costs.small_readers(storage):
                        if seen.get(node):
                            self.store(node)
                        self._seen_holding[node] = True
        finally:
            self._is_busy = False

    # Writing

    def assign(self, target: View, value: Value | Scalar, others: Sequence[Node] = ()) -> None:
        """The primitive. The same kernel may store `others`, and arrays inside `value`."""
        size = size_of(target.shape)
        if not size:
            return
        if target.storage.pieces is not None:
            return self._gpu.assign_in_pieces(target, value)
        values: list[Operand] = [value, *others]
        is_large = size > _ALWAYS_INLINE
        takes_sides = is_large and value.shape == target.shape and target.dtype.itemsize >= 4 and target.is_contiguous
        try:
            line = line_for(target.shape) if value.shape == target.shape or type(value) is Scalar else None
            expression = self._flatten(values, size, self._gpu.traits.storage_buffers - 1, takes_sides, line)
        except PastOneBufferError:
            return self._gpu.assign_in_pieces(target, value)
        if _reads_other_positions(expression, target):
            self._assign_by_copy(target, expression, values)
        else:
            self._map(expression, values, target)

    def assign_or_fall_back(self, target: View, value: Value | Scalar, others: Sequence[Node] = ()) -> None:
        try:
            return self.assign(target, value, others)
        except KernelCompileError:
            pass
        # This one runs on the host if it must. Going straight to it would cost every call a microsecond.
        self._gpu.assign(target, value)

    def _map(self, expression: Expression, values: list[Operand], target: View) -> None:
        if target.storage.fault is not None or target.storage.unchecked:
            self._forget_doubts(expression, target)
        if len(values) == 1:
            return self._gpu.run_map(expression, target, ())
        sides = {node: self._gpu.empty(node.shape, node.dtype) for node in values[1:] if isinstance(node, Node)}
        self._gpu.run_map(expression, target, list(sides.values()))
        for node, side in sides.items():
            self._record(node, side)

    def _forget_doubts(self, expression: Expression, target: View) -> None:
        """An array that a bad index has spoiled is sound again once all of it is overwritten."""
        storage = target.storage
        is_whole = target.size * target.dtype.itemsize == storage.buffer.used_bytes
        if is_whole and all(buffer.storage is not storage for buffer in expression.buffers):
            storage.unchecked, storage.fault = 0, None

    def _assign_by_copy(self, target: View, expression: Expression, values: list[Operand]) -> None:
        """Computes into a new buffer. Then either that is copied back, or it takes the rest and the old one's place."""
        nbytes, width = target.storage.buffer.nbytes, target.dtype.itemsize
        is_most = nbytes >= _WORTH_EXCHANGING_BYTES and 4 * target.size * width >= 3 * nbytes
        border = layout.gaps(target.shape, target.strides, target.offset, nbytes // width) if is_most else None
        if border is None:
            copy = self._gpu.empty(target.shape, target.dtype)
            self._map(expression, values, copy)
            return self.assign(target, copy)
        fresh = self._gpu.empty((nbytes // width,), target.dtype)
        self._map(expression, values, fresh.restrided(target.shape, target.strides, target.offset))
        for shape, strides, offset in border:
            old = View(target.device, target.storage, target.dtype, shape, strides, offset)
            self.assign(fresh.restrided(shape, strides, offset), old)
        fresh.storage.buffer.used_bytes = target.storage.buffer.used_bytes
        self._runtime.exchange(target.storage, fresh.storage)

    def settle(self, target: View) -> None:
        if self.is_behind:
            self.catch_up()
        self._store_readers(target)

    def settle_for_update(self, target: View) -> None:
        if self.is_behind and not self._backlog.has_updates():
            self.catch_up()
        self._store_readers(target)

    def _store_readers(self, target: View) -> None:
        if target.storage.pending is not None:
            self.store(target.storage.pending)
        # Consumers go first. If that frees a node, it was a temporary and needs no storage.
        while target.storage.readers and (due := graph.last_consumers(self._readers_in_the_way(target))):
            self._store_all(due)
            del due

    def _readers_in_the_way(self, target: View) -> list[Node]:
        """The deferred values that a write to `target` would change. Forgets the readers that are gone."""
        readers = target.storage.readers
        nodes = graph.waiting(readers)
        if len(nodes) < len(readers):
            readers[:] = [ref(node) for node in nodes]
        # A reader that was spared would share in any doubt about the indices behind this write.
        if not nodes or len(nodes) > _MAX_SPARED_READERS or self._runtime.index_faults.is_watching:
            return nodes
        return [node for node in nodes if graph.reads(node, target)]

    def write(self, target: View, value: Value | Scalar) -> None:
        if size_of(target.shape) == 1 and settings.fusion and self._queue_element(target, value):
            return
        if self.is_behind:
            self.catch_up()
        # A source may be the identity of a storage that has died, and so be mistaken for a new one.
        if type(value) is not Node or id(target.storage) not in value.sources or target.storage.pending is not None:
            self._store_readers(target)
        elif self._readers_in_the_way(target):
            if _can_become_copy(value, target):
                try:
                    return self._write_over_operand(target, value)
                except (KernelCompileError, PastOneBufferError):
                    pass
            self._store_readers(target)
        self.assign_or_fall_back(target, value)

    def _write_over_operand(self, target: View, node: Node) -> None:
        """`x[...] = f(x)` with no temporary. Whoever still holds `f(x)` then gets a deferred copy of `x`."""
        copies = graph.private_copy(node, id(target.storage))
        twin, launched = copies[-1][0], -1
        # This frees the temporaries inside the expression, so that they are not stored as readers of the target.
        node.args = ()
        try:
            self.settle(target)
            for copy, original in copies[:-1]:
                if (alive := original()) is not None and alive.stored is not None:
                    copy.stored, copy.args = alive.stored, ()
            if target.storage.pieces is not None:
                self._gpu.assign_in_pieces(target, twin)
                launched = 0
                return
            values: list[Operand] = [twin]
            expression = self._flatten(
                values, twin.size, self._gpu.traits.storage_buffers - 1, False, line_for(twin.shape)
            )
            if _reads_other_positions(expression, target):
                self._assign_by_copy(target, expression, values)
                launched = 0
            else:
                launched = tally.dispatches
                self._gpu.run_map(expression, target, ())
        finally:
            # Ctrl-C may come after the launch.
            if 0 <= launched < tally.dispatches:
                node.signature, node.args = ops.conversion(node.dtype, node.dtype), (target,)
            else:
                for copy, _ in copies[:-1]:
                    enlist(copy)
                node.args = twin.args
            enlist(node)

    # Waiting for company

    def _queue_element(self, target: View, value: Value | Scalar) -> bool:
        element = graph.copied_operand(value)
        if element is None or (type(element) is View and element.storage is target.storage):
            return False
        if type(element) is View and element.storage.pending is not None:
            self.store(element.storage.pending)
        self._store_readers(target)
        if target.storage.pieces is not None or (type(element) is View and element.storage.pieces is not None):
            return False
        self._runtime.pool.check_owned(target.storage.buffer)
        if not self._backlog.add_write(target, element):
            self.catch_up()
            self._backlog.add_write(target, element)
        self.is_behind = True
        return True

    def update(self, target: View, value: Value) -> None:
        size = size_of(target.shape)
        if size > _ALWAYS_INLINE and settings.fusion and type(value) is Node and is_whole(target):
            flat = graph.as_it_stands(value, line_for(target.shape), self._gpu.traits.storage_buffers - 1)
            if flat is not None and not _reads_other_positions(flat, target) and self._gpu.prepare_map(flat, target):
                for node in flat.nodes:
                    node.uses += 1
                statement = bare(flat.form, flat.line, flat.buffers, flat.offsets, flat.numbers)
                if not self._backlog.add_update(statement, target):
                    self.catch_up()
                    self._backlog.add_update(statement, target)
                self.is_behind = True
                return
        self.assign_or_fall_back(target, value)

    def postpone(self, reduction: Reduction) -> bool:
        """Keeps a large reduction back until its result is used, in case another can share its pass over memory."""
        if not settings.fusion or not _ALWAYS_INLINE < size_of(reduction.value.shape) < MAX_BYTES:
            return False
        if not self._backlog.add_reduction(reduction):
            self.catch_up()
            self._backlog.add_reduction(reduction)
        self.is_behind = True
        return True

    def catch_up(self) -> None:
        with lock:
            if self.is_behind:
                self._run_backlog(None, None)

    def _run_backlog(self, last: Node | None, target: View | None) -> bool:
        # Until the backlog has been launched, its readers must not be stored to free memory.
        was_busy, self._is_busy, self.is_behind = self._is_busy, True, False
        try:
            return self._backlog.run(last, target)
        finally:
            self._is_busy, self.is_behind = was_busy, not self._backlog.is_empty()


def _reads_other_positions(expression: Expression, target: View) -> bool:
    storage: Storage = target.storage
    for leaf in expression.leaves:
        if type(leaf) is View:
            view = leaf
            is_beside = view.storage is storage and (not view.coincides(target) or view in expression.tables)
            if is_beside and view.overlaps(target):
                return True
    return False


def _can_become_copy(node: Node, target: View) -> bool:
    """Whether `node` is an array that nothing follows from, and is written whole."""
    return (
        bool(node.args)
        and node.holder is not None
        and node.shape == target.shape
        and 0 not in node.shape
        and node.promised_storage is None
        and not graph.waiting(node.readers)
    )
