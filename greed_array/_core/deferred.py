"""Deferred elementwise work: building bounded expressions, and computing them before their inputs change."""

from collections.abc import Sequence
from math import prod
from weakref import ref

from .device import Device
from .layout import Shape
from .locking import lock
from .ops import Signature
from .settings import settings
from .values import NO_SOURCES, Node, Operand, Ramp, Scalar, View

# One kernel's share of code, and of the storages that an expression may keep alive.
MAX_WEIGHT = 64
MAX_SOURCES = 8
# Reading an element from GPU memory, in the units of `Signature.cost`.
READ_COST = 32
# A write to a storage with more readers than this computes them all, so that a loop of writes stays linear.
_MAX_SPARED_READERS = 16


def defer(device: Device, signature: Signature, args: Sequence[Operand], shape: Shape) -> Node:
    """A node over GPU operands. Stores some of them first if the expression would grow past the caps."""
    with lock:
        node = Node(device, signature, args, shape)
        weight, sources = signature.weight, NO_SOURCES
        reader = ref(node)
        for arg in args:
            if type(arg) is Node and arg.stored is None:
                weight += arg.weight
                readers = arg.readers
                if not sources:
                    sources = arg.sources
                elif not arg.sources <= sources:
                    sources |= arg.sources
            else:
                view = arg.stored if type(arg) is Node else arg
                if type(view) is not View:
                    continue
                readers = view.storage.readers
                if id(view.storage) not in sources:
                    sources |= {id(view.storage)}
            readers.append(reader)
            if len(readers) >= 64:
                _prune(readers)
        node.weight, node.sources = weight, sources
        if weight > MAX_WEIGHT or len(sources) > MAX_SOURCES:
            _shrink(node)
        if not settings.fusion and _fits(node):
            device._gpu.resident(node)
    return node


def _prune(readers: list[ref[Node]]) -> None:
    """Drops dead readers each time that the list doubles."""
    if len(readers).bit_count() == 1:
        live = [reader for reader in readers if (node := reader()) is not None and node.stored is None]
        if 2 * len(live) <= len(readers):
            readers[:] = live


def _shrink(node: Node) -> None:
    """Stores operands, or what they share, until `node` is within the caps."""
    while pending := [arg for arg in node.args if type(arg) is Node and arg.stored is None and _fits(arg)]:
        cut = pending[0]
        # Summed weights count a shared value twice, so a fork gets an exact count first.
        if len(pending) > 1:
            node.weight, node.sources = _measure(node)
            if node.weight <= MAX_WEIGHT * 3 // 4 and len(node.sources) <= MAX_SOURCES:
                return
            cut = _best_cut(pending)
        node.device._gpu.resident(cut)
        node.weight, node.sources = _measure(node)
        if node.weight <= MAX_WEIGHT and len(node.sources) <= MAX_SOURCES:
            return


def _best_cut(operands: list[Node]) -> Node:
    """The heaviest operand, or a large value that it shares with another, which would otherwise compute it again."""
    members = {operand: _members(operand)[0] for operand in operands}
    heaviest = max(members, key=lambda operand: (len(members[operand]), len(operand.sources)))
    others = {node for operand, nodes in members.items() if operand is not heaviest for node in nodes}
    shared = next((node for node in members[heaviest] if node in others and _fits(node)), None)
    return shared if shared and 2 * len(_members(shared)[0]) >= len(members[heaviest]) else heaviest


def _fits(node: Node) -> bool:
    """Only the conversions and ramps that feed a narrower result or a reduction may not."""
    return node.size * node.dtype.itemsize <= node.device._gpu.max_bytes


def _measure(root: Node) -> tuple[int, frozenset[int]]:
    nodes, views = _members(root)
    return sum(node.signature.weight for node in nodes), frozenset(id(view.storage) for view in views)


def _members(root: Node) -> tuple[list[Node], set[View]]:
    """The distinct deferred nodes of an expression, and the views that they read."""
    nodes, seen, views = [root], {root}, set()
    for node in nodes:
        for arg in node.args:
            if type(arg) is View:
                views.add(arg)
            elif type(arg) is Node:
                if arg.stored is not None:
                    views.add(arg.stored)
                elif arg not in seen:
                    seen.add(arg)
                    nodes.append(arg)
    return nodes, views


def worth_storing(node: Node, broadcast: bool) -> bool:
    """Whether a value that is about to be computed again costs more than storing it and reading it back."""
    if not _fits(node):
        return False
    nodes, views = _members(node)
    cost = sum(each.signature.cost for each in nodes)
    if broadcast:
        # A broadcast operand stays in cache, so its reads are nearly free either way.
        return cost > 8
    # Shifted views of one storage, as in a stencil, share their reads.
    widths = {id(view.storage): view.dtype.itemsize for view in views if prod(view.shape) >= node.size}
    return cost + READ_COST * sum(widths.values()) // 4 > 3 * READ_COST * max(node.dtype.itemsize, 4) // 4


def settle(target: View) -> None:
    """Computes the deferred values that read `target`, ahead of a write to it."""
    readers = target.storage.readers
    if not readers:
        return
    with lock:
        live = [reader for reader in readers if _is_pending(reader)]
        spared = [] if len(live) > _MAX_SPARED_READERS else [each for each in live if not _reads(each, target)]
        for reader in live:
            if not any(reader is each for each in spared):
                _store_if_needed(reader)
        readers[:] = spared


def _is_pending(reader: ref[Node]) -> bool:
    node = reader()
    return node is not None and node.stored is None


def _reads(reader: ref[Node], target: View) -> bool:
    args: Sequence[View | Node | Scalar | Ramp] = getattr(reader(), "args", ())
    views = [arg.stored if type(arg) is Node else arg for arg in args]
    return any(type(view) is View and view.overlaps(target) for view in views)


def _store_if_needed(reader: ref[Node]) -> None:
    """Stores a node's consumers first. If that frees the node, it was a temporary and needs no storage."""
    if _is_pending(reader):
        for consumer in list(getattr(reader(), "readers", ())):
            _store_if_needed(consumer)
        if (node := reader()) is not None:
            node.device._gpu.resident(node)
