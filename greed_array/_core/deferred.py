"""Builds deferred elementwise expressions, and views of them. The scheduler decides when they are computed."""

from collections.abc import Sequence
from weakref import ref

from .c_api import weak_reference
from .device import Device
from .layout import Shape
from .locking import lock
from .scheduling import MAX_SOURCES, MAX_WEIGHT
from .settings import settings
from .signature import Signature
from .values import NO_SOURCES, Node, Operand, Storage, Table, View, row_major


def defer(device: Device, signature: Signature, args: Sequence[Operand], shape: Shape) -> Node:
    """A node over GPU operands."""
    node = Node(device, signature, args, shape)
    with lock:
        enlist(node)
        if node.weight > MAX_WEIGHT or len(node.sources) > MAX_SOURCES or not settings.fusion:
            device._gpu.scheduler.admit(node)
    return node


def enlist(node: Node) -> None:
    """Makes `node` a reader of its operands, and adds up their weights and sources. Needs `lock`."""
    weight, sources, reader = node.signature.weight, NO_SOURCES, weak_reference(node)
    for arg in node.args:
        part = underlying(arg)
        if type(part) is Node:
            inner = part
            weight += inner.weight
            readers, own = inner.readers, inner.sources
        elif type(part) is Storage:
            storage = part
            if not storage.as_source:
                storage.as_source = frozenset((id(storage),))
            readers, own = storage.readers, storage.as_source
        else:
            continue
        if sources is NO_SOURCES:
            sources = own
        elif own is not sources and not own <= sources:
            sources |= own
        readers.append(reader)
        if len(readers) >= 64 and not len(readers) & (len(readers) - 1):
            _prune(readers)
    node.weight, node.sources = weight, sources


def underlying(operand: Operand) -> Node | Storage | None:
    """The deferred node or the computed storage that an operand reads."""
    if type(operand) is View:
        view = operand
        return view.storage if view.storage.pending is None else view.storage.pending
    if type(operand) is Node:
        node = operand
        return node if node.stored is None else node.stored.storage
    return operand.view.storage if type(operand) is Table else None


def _prune(readers: list[ref[Node]]) -> None:
    """Drops dead readers each time that the list doubles."""
    live = [reader for reader in readers if (node := reader()) is not None and node.stored is None]
    if 2 * len(live) <= len(readers):
        readers[:] = live


def promised_view(node: Node) -> View:
    """A row-major view of a node's elements. All such views share one storage, which gets them when it must."""
    with lock:
        if node.stored is not None:
            return node.stored
        storage = node.promised_storage
        if storage is None:
            storage = Storage()
            storage.pending, storage.readers, node.promised = node, node.readers, ref(storage)
        return View(node.device, storage, node.dtype, node.shape, row_major(node.shape))
