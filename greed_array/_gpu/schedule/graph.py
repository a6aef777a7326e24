"""Questions about deferred expressions, and copies of them. Nothing here stores or launches."""

from collections.abc import Iterable
from functools import lru_cache
from weakref import ref

from ..._core import layout, ops
from ..._core.deferred import underlying
from ..._core.errors import PastOneBufferError
from ..._core.layout import Shape, Strides
from ..._core.values import Node, Operand, Ramp, Scalar, Table, View, size_of
from ..codegen.expression import Expression


def view_in(operand: Operand) -> View | None:
    """The view that an operand reads, unless it is a deferred node or has no storage."""
    if type(operand) is Node:
        return operand.stored
    return operand if type(operand) is View else operand.view if type(operand) is Table else None


def parts_of(node: Node) -> list[Node]:
    """The deferred values that a node reads, directly or through views."""
    return [part for part in map(underlying, node.args) if type(part) is Node]


def copied_operand(value: Operand) -> View | Scalar | None:
    """The view or the number that a value is, or is a deferred copy of."""
    if type(value) is Node:
        if value.stored is not None:
            return value.stored
        is_copy = value.signature is ops.conversion(value.dtype, value.dtype)
        return copied_operand(value.args[0]) if is_copy else None
    return value if type(value) is View or type(value) is Scalar else None


def members(root: Node) -> tuple[list[Node], set[View]]:
    """The distinct deferred nodes of an expression, and the computed views that they read."""
    nodes, seen, views = [root], {root}, set()
    for node in nodes:
        for arg in node.args:
            part = underlying(arg)
            if type(part) is Node:
                if part not in seen:
                    seen.add(part)
                    nodes.append(part)
            elif (view := view_in(arg)) is not None:
                views.add(view)
    return nodes, views


def measure(root: Node) -> None:
    """Replaces a node's running bounds, which count a shared value twice, by exact ones."""
    nodes, views = members(root)
    root.weight = sum([node.signature.weight for node in nodes])
    root.sources = frozenset([id(view.storage) for view in views])


def waiting(readers: Iterable[ref[Node]]) -> list[Node]:
    """The readers that are alive and still deferred."""
    return [node for reader in readers if (node := reader()) is not None and node.args]


def reads(node: Node, target: View) -> bool:
    for arg in node.args:
        view = view_in(arg)
        if view is not None and view.overlaps(target):
            return True
    return False


def in_doubt(expression: Expression) -> bool:
    """Whether an operand may follow from a bad index. All the results of one kernel would share that fate."""
    return bool([buffer for buffer in expression.buffers if buffer.storage.unchecked or buffer.storage.fault])


def as_it_stands(node: Node, line: Shape | None, room: int) -> Expression | None:
    """A node flattened, if no part of it needs storing first, it reads at most `room` buffers and none is in doubt."""
    try:
        flat = Expression([node], None, line)
    except PastOneBufferError:
        return None
    return flat if flat.is_plain and not flat.windows and len(flat.buffers) <= room and not in_doubt(flat) else None


def last_consumers(nodes: list[Node]) -> list[Node]:
    """The deferred values that follow from `nodes`, and from which no other follows."""
    if not nodes:
        return nodes
    found, seen, last = list(dict.fromkeys(nodes)), set(nodes), []
    for node in found:
        consumers = waiting(node.readers)
        if not consumers:
            last.append(node)
        for consumer in consumers:
            if consumer not in seen:
                seen.add(consumer)
                found.append(consumer)
    return last


def crosswise_strides(node: Node) -> Strides | None:
    """The strides of a full-size operand whose fastest axis is not the last, if there is one."""
    last = len(node.shape) - 1
    while node.shape[last] == 1:
        last -= 1
    for each in members(node)[0]:
        for arg in each.args:
            if type(arg) is View:
                view = arg
                is_strided = view.shape == node.shape and abs(view.strides[last]) > 1
                if is_strided and layout.fastest_axis(view.shape, view.strides) != last:
                    return view.strides
    return None


def through_window(window: View) -> Node | None:
    """The expression behind a view of a pending storage, with the view's index map on its leaves, if there is one.

    No write knows of the copy, so it is good only while `lock` is held.
    """
    base = window.storage.pending
    if base is None or window.dtype is not base.dtype or size_of(window.shape) < 2:
        return None
    result = _mapped(base, base.shape, window, {})
    return result if isinstance(result, Node) else None


def _mapped(operand: Operand, whole: Shape, window: View, copies: dict[Operand, Operand | None]) -> Operand | None:
    if type(operand) is Node and operand.stored is not None:
        operand = operand.stored
    if not operand.shape or operand in copies:
        return copies.get(operand, operand)
    copies[operand] = None
    if type(operand) is Node:
        node, args = operand, []
        for arg in node.args:
            if (copy := _mapped(arg, whole, window, copies)) is None:
                return None
            args.append(copy)
        copies[operand] = Node(node.device, node.signature, args, window.shape)
    elif type(operand) is View:
        view = operand
        if found := _composed(whole, view.shape, view.strides, window.shape, window.strides, window.offset):
            copies[operand] = view.restrided(window.shape, found[0], found[1])
    elif isinstance(operand, Ramp):
        found = _composed(whole, operand.shape, operand.strides, window.shape, window.strides, window.offset)
        copies[operand] = type(operand)(window.shape, found[0], operand.offset + found[1]) if found else None
    return copies[operand]


@lru_cache(maxsize=4096)
def _composed(
    whole: Shape, own_shape: Shape, own: Strides, shape: Shape, strides: Strides, offset: int
) -> tuple[Strides, int] | None:
    return layout.composed(whole, layout.broadcast_strides(own_shape, own, len(whole)), shape, strides, offset)


def private_copy(root: Node, source: int) -> list[tuple[Node, ref[Node]]]:
    """Copies of the nodes that lead from the storage `source` to `root`, each after its operands, with its original.

    The copies are nobody's readers, and hold none of the originals.
    """
    copies: dict[Node, Node] = {}
    _copy_into(copies, root, source)
    return [(copy, ref(original)) for original, copy in copies.items()]


def _copy_into(copies: dict[Node, Node], node: Node, source: int) -> Node:
    if node not in copies:
        # Cython 3.3.0 miscompiles this as a comprehension.
        args: list[Operand] = []
        for arg in node.args:
            leads_there = type(arg) is Node and arg.args and source in arg.sources
            args.append(_copy_into(copies, arg, source) if leads_there else arg)  # type: ignore[arg-type]
        copies[node] = Node(node.device, node.signature, args, node.shape)
    return copies[node]
