"""The scheduler's rules of thumb for which deferred values to store. A wrong guess costs time, and never a bit."""

from collections.abc import Iterable

from ..._core.scheduling import MAX_WEIGHT
from ..._core.values import Node, Storage, Value, size_of
from . import graph

# Reading an element from GPU memory, and from the cache, in the units of `Signature.cost`.
_READ_COST, _LOAD_COST = 32, 8
# A broadcast operand stays in cache, so its reads are nearly free, and so must be whatever replaces them.
_BROADCAST_COST = 8
# A thread works a single value out once for all its elements.
_SCALAR_COST = 48
# A value that this many kernels have computed is part of a loop.
LOOP_USES = 2
# A buffer is worth freeing from this size on, if it is this many times as large as the values that hold it.
_WORTH_FREEING, _TIMES_LARGER = 1 << 16, 3


def fits(node: Node) -> bool:
    """Whether it may be stored. Past one buffer, the conversions and ramps that only feed other values may not."""
    return is_one_piece(node) or node.holder is not None or 2 * node.weight > MAX_WEIGHT


def is_one_piece(node: Value) -> bool:
    return node.size * node.dtype.itemsize <= node.device._gpu.piece_bytes


def worth_storing(node: Node, broadcast: bool = False, times: int = 1) -> bool:
    """Whether computing a value again, so many `times`, costs more than storing it and reading it back."""
    if not fits(node):
        return False
    nodes, views = graph.members(node)
    cost = 0
    for each in nodes:
        cost += each.signature.cost
    if broadcast:
        return cost > (_BROADCAST_COST if node.size > 1 else _SCALAR_COST)
    # Shifted views of one storage, as in a stencil, share their reads from memory but not their loads.
    widths = {}
    for view in views:
        if size_of(view.shape) >= node.size:
            widths[view.storage] = view.dtype.itemsize
    cost += _LOAD_COST * (len(views) - len(widths))
    return times * cost + _READ_COST * sum(widths.values()) // 4 > 3 * _READ_COST * max(node.dtype.itemsize, 4) // 4


def is_temporary(node: Node) -> bool:
    """Whether a value will be wanted again only if its one consumer is."""
    return node.holder is not None and not node.is_held and len(set(graph.waiting(node.readers))) == 1


def is_superseded(node: Node) -> bool:
    """Whether the program has used this value and then let go of it, as a loop does with its last round's state."""
    return node.holder is not None and (node.uses > 0 or node.stored is not None) and not node.is_held


def loop_state(nodes: Iterable[Node]) -> list[Node]:
    """Among nodes that come after their operands, the arrays that have taken the place of superseded ones."""
    heirs, state = set(), []
    for node in nodes:
        for arg in node.args:
            if type(arg) is Node and arg.shape == node.shape and (arg in heirs or is_superseded(arg)):
                if node.is_held:
                    state.append(node)
                else:
                    heirs.add(node)
                break
    return state


def best_cut(operands: list[Node]) -> Node:
    """The heaviest operand, or a large value that it shares with another, which would otherwise compute it again."""
    members = {operand: graph.members(operand)[0] for operand in operands}
    heaviest = max(members, key=lambda operand: (len(members[operand]), len(operand.sources)))
    others = {node for operand, nodes in members.items() if operand is not heaviest for node in nodes}
    shared = next((node for node in members[heaviest] if node in others and fits(node)), None)
    return shared if shared and 2 * len(graph.members(shared)[0]) >= len(members[heaviest]) else heaviest


def small_readers(storage: Storage) -> list[Node]:
    """The small deferred values that keep a large buffer alive, such as the `x[0]` kept from each step of a loop."""
    nbytes = storage.buffer.nbytes
    readers = graph.waiting(storage.readers) if nbytes >= _WORTH_FREEING else []
    # The small value may read the buffer through a view of a large deferred one.
    readers = list(dict.fromkeys(readers + graph.last_consumers(readers)))
    return [node for node in readers if _TIMES_LARGER * node.size * node.dtype.itemsize <= nbytes]


def companies(nodes: list[Node], most: int) -> list[list[Node]]:
    """`nodes` in groups that one kernel should store: of one shape, with operands in common, and not too much code."""
    groups: list[list[Node]] = []
    for node in nodes:
        for group in groups[-most:] if can_be_side_result(node) else ():
            first = group[0]
            if (
                len(group) < most
                and first.shape == node.shape
                and can_be_side_result(first)
                and any(node.sources & each.sources for each in group)
                and node.weight + sum(each.weight for each in group) <= 2 * MAX_WEIGHT
            ):
                group.append(node)
                break
        else:
            groups.append([node])
    return groups


def can_be_side_result(node: Node) -> bool:
    """Packed elements would need atomics, and single ones are not worth another kernel."""
    return node.dtype.itemsize >= 4 and node.size > 1 and is_one_piece(node)
