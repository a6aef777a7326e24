"""Flattens a value into the steps of one kernel, apart from the views and numbers that it runs on."""

from math import prod
from typing import Any, TypeAlias

from ..._core.deferred import lock, worth_storing
from ..._core.dtypes import DType
from ..._core.ops import Signature
from ..._core.values import Node, Operand, Ramp, Scalar, View

# A signature and the positions of its operands' steps; or the kind of a leaf and its dtype.
Step: TypeAlias = tuple[Any, ...]
# A leaf's buffer, or None for a ramp; its dtype, shape and strides; and its offset modulo 4.
Access: TypeAlias = tuple[int | None, DType, tuple[int, ...], tuple[int, ...], int]

LEAF, NUMBER = "leaf", "number"
# Below this many elements a dispatch costs more than any recomputation.
_ALWAYS_INLINE = 1 << 14


class Expression:
    """`steps` and `accesses` decide the shader and its strides; the rest changes from launch to launch."""

    __slots__ = ("accesses", "buffers", "leaves", "numbers", "offsets", "steps")

    def __init__(self, value: Operand, size: int, max_buffers: int) -> None:
        """For a kernel over `size` elements with `max_buffers` bindings to spare. May store parts of `value`."""
        with lock:
            while True:
                nodes = self._flatten(value, size)
                if len(self.buffers) <= max_buffers:
                    break
                inner = max(
                    (node for node in nodes if node is not value), key=lambda node: len(node.sources), default=None
                )
                if inner is None:
                    raise ValueError(f"this adapter allows at most {max_buffers} array operands in one kernel")
                inner.device._gpu.resident(inner)
            for node in nodes:
                node.inlined = True

    def _flatten(self, root: Operand, size: int) -> list[Node]:
        steps: list[Step] = []
        accesses: list[Access] = []
        leaves: list[View | Ramp] = []
        buffers: list[View] = []
        slots: dict[tuple[int, DType], int] = {}
        offsets: list[int] = []
        numbers: list[Any] = []
        nodes: list[Node] = []
        positions: dict[Operand, int] = {}
        large = size > _ALWAYS_INLINE

        def visit(operand: Any) -> int:
            kind = type(operand)
            if kind is Scalar:
                number = operand.number
                if type(number) is complex:
                    numbers.extend((number.real, number.imag))
                else:
                    numbers.append(number)
                steps.append((NUMBER, operand.dtype))
                return len(steps) - 1
            if kind is Node:
                if large and operand.stored is None and operand not in positions:
                    repeated = 2 * prod(operand.shape) <= size
                    if (repeated or operand.inlined) and worth_storing(operand, repeated):
                        operand.device._gpu.resident(operand)
                if operand.stored is not None:
                    operand, kind = operand.stored, View
            position = positions.get(operand)
            if position is not None:
                return position
            if kind is Node:
                steps.append((operand.signature, *map(visit, operand.args)))
                nodes.append(operand)
            else:
                slot = None
                if kind is View:
                    slot = slots.setdefault((id(operand.storage), operand.dtype), len(buffers))
                    if slot == len(buffers):
                        buffers.append(operand)
                accesses.append((slot, operand.dtype, operand.shape, operand.strides, operand.offset & 3))
                leaves.append(operand)
                offsets.append(operand.offset)
                steps.append((LEAF, operand.dtype))
            position = positions[operand] = len(steps) - 1
            return position

        try:
            visit(root)
        finally:
            # The closure refers to itself, which would keep the operands' memory until a collection.
            del visit
        self.steps, self.accesses = tuple(steps), tuple(accesses)
        self.leaves, self.buffers, self.offsets, self.numbers = leaves, buffers, offsets, numbers
        return nodes


def signatures(steps: tuple[Step, ...]) -> list[Signature]:
    return [step[0] for step in steps if isinstance(step[0], Signature)]


def result_dtype(steps: tuple[Step, ...]) -> DType:
    head, *rest = steps[-1]
    return head.output if isinstance(head, Signature) else rest[0]  # type: ignore[no-any-return]
