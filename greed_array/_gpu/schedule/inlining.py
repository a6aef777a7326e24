"""The scheduler's rules for which deferred values a kernel computes itself, which it also keeps, and which it reads."""

from ..._core.deferred import underlying
from ..._core.scheduling import MAX_WEIGHT
from ..._core.values import Node, Operand, View
from ..codegen.expression import Expression, Total
from . import costs, graph

MAX_RESULTS = 4


def is_better_read(node: Node, results: list[Operand], size: int) -> bool:
    """Whether to store `node` ahead of a kernel that computes `results` over `size` elements, or 0 if that is few."""
    if not size or (len(results) > 1 and node in results[1:]):
        return False
    if 2 * node.size <= size:
        return costs.worth_storing(node, broadcast=True)
    if node.uses >= costs.LOOP_USES and costs.is_superseded(node):
        return costs.fits(node)
    return node.uses > 0 and not costs.is_temporary(node) and costs.worth_storing(node)


def last_better_read(flat: Expression, results: list[Operand], size: int) -> Node | None:
    """The outermost node of an expression that `is_better_read`."""
    for node in reversed(flat.nodes):
        if is_better_read(node, results, size):
            return node
    return None


def side_results(flat: Expression, results: list[Operand], room: int) -> list[Operand]:
    """The arrays inside an expression that would soon need a kernel of their own."""
    state, shape = costs.loop_state(flat.nodes), results[0].shape
    sides: list[Operand] = []
    for node in state + flat.nodes:
        if node.shape == shape and (node.uses or node in state) and node not in results and node not in sides:
            is_wanted = node in state or (node.is_held and costs.worth_storing(node))
            if is_wanted and costs.can_be_side_result(node):
                sides.append(node)
    return sides[: max(min(MAX_RESULTS, room + 1 - len(flat.buffers)) - len(results), 0)]


def through_windows(results: list[Operand], size: int) -> tuple[Expression, list[Node], Node | None]:
    """An expression that computes what it sees through views, and those values; or else one to store first."""
    substitutes: dict[View, Node | Total] = {}
    copies: dict[Node, int] = {}
    flat = Expression(results)
    while flat.windows:
        weight, bases = 0, []
        for node in flat.nodes:
            weight += node.signature.weight
        for window in flat.windows:
            if (base := window.storage.pending) is not None:
                bases.append(base)
                copies[base] = copies.get(base, 0) + 1
        for window, base in zip(flat.windows, bases):
            weight += base.weight
            repeats = base.uses + copies[base] - (base not in flat.nodes)
            first = base if weight > 2 * MAX_WEIGHT else _stored_first(base, repeats, size)
            mapped = None if first else graph.through_window(window)
            if mapped is None:
                return flat, [], first or base
            substitutes[window] = mapped
        flat = Expression(results, substitutes)
    return flat, list(copies), None


def _stored_first(base: Node, repeats: int, size: int) -> Node | None:
    """`base`, or a broadcast part of it, if that is too dear to compute through a view."""
    if base.uses >= costs.LOOP_USES or (repeats and costs.worth_storing(base, False, repeats)):
        return base
    for node in graph.members(base)[0]:
        if 2 * node.size <= size and costs.worth_storing(node, True):
            return node
    return None


def widest_part(value: Operand, room: int) -> Node:
    """The value to store when an expression reads more buffers than a kernel can bind."""
    root = underlying(value)
    parts = [node for node in graph.members(root)[0] if node is not value] if type(root) is Node else []
    if not parts:
        raise ValueError(f"this adapter allows at most {room} array operands in one kernel")
    return max(parts, key=lambda node: (costs.fits(node), len(node.sources)))
