"""Flattens a value into the steps of one kernel, apart from the views and numbers that it runs on."""

from math import prod
from typing import Any, NamedTuple, TypeAlias

from ..._core.deferred import worth_storing
from ..._core.dtypes import DType, float64, real_of
from ..._core.locking import lock
from ..._core.ops import Signature
from ..._core.values import Node, Operand, Ramp, Scalar, View

# A signature and the positions of its operands' steps; or the kind of a leaf and its dtype.
Step: TypeAlias = tuple[Any, ...]


class Access(NamedTuple):
    """How a kernel walks one operand, apart from where it starts."""

    # Its place among the expression's buffers, or None for a ramp.
    buffer: int | None
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    # The offset modulo 4.
    misalignment: int = 0


LEAF, NUMBER = "leaf", "number"
# Below this many elements a dispatch costs more than any recomputation.
_ALWAYS_INLINE = 1 << 14
_LONG_EMULATED_COST = 20


class Expression:
    """`steps` and `accesses` decide the shader and its strides; the rest changes from launch to launch."""

    __slots__ = ("accesses", "buffers", "leaves", "numbers", "offsets", "steps")

    def __init__(self, value: Operand, size: int, max_buffers: int) -> None:
        """For a kernel over `size` elements with `max_buffers` bindings to spare. May store parts of `value`."""
        size = size if size > _ALWAYS_INLINE else 0
        with lock:
            while True:
                steps: list[Step] = []
                accesses: list[Access] = []
                positions: dict[Operand, int] = {}
                self.leaves: list[View | Ramp] = []
                self.buffers: list[View] = []
                self.offsets: list[int] = []
                self.numbers: list[Any] = []
                self._visit(value, size, steps, accesses, positions)
                if len(self.buffers) <= max_buffers:
                    break
                inner = [node for node in positions if type(node) is Node and node is not value]
                if not inner:
                    raise ValueError(f"this adapter allows at most {max_buffers} array operands in one kernel")
                inner[0].device._gpu.resident(max(inner, key=lambda node: len(node.sources)))
            if size:
                for operand in positions:
                    if type(operand) is Node:
                        operand.inlined = True
        self.steps, self.accesses = tuple(steps), tuple(accesses)

    def _visit(
        self, operand: Any, size: int, steps: list[Step], accesses: list[Access], positions: dict[Operand, int]
    ) -> int:
        """Adds the steps that compute `operand`, and returns the position of the last."""
        kind = type(operand)
        if kind is Scalar:
            number = operand.number
            self.numbers += (number.real, number.imag) if type(number) is complex else (number,)
            steps.append((NUMBER, operand.dtype))
            return len(steps) - 1
        if operand in positions:
            return positions[operand]
        if kind is Node:
            if size and operand.stored is None:
                repeated = 2 * prod(operand.shape) <= size
                if (repeated or operand.inlined) and worth_storing(operand, repeated):
                    operand.device._gpu.resident(operand)
            if operand.stored is not None:
                return self._visit(operand.stored, size, steps, accesses, positions)
            step: Step = (operand.signature,)
            for arg in operand.args:
                step += (self._visit(arg, size, steps, accesses, positions),)
        else:
            slot, step = None, (LEAF, operand.dtype)
            if kind is View:
                slot = 0
                for buffer in self.buffers:
                    if buffer.storage is operand.storage and buffer.dtype is operand.dtype:
                        break
                    slot += 1
                else:
                    self.buffers.append(operand)
            accesses.append(Access(slot, operand.dtype, operand.shape, operand.strides, operand.offset & 3))
            self.leaves.append(operand)
            self.offsets.append(operand.offset)
        position = positions[operand] = len(steps)
        steps.append(step)
        return position


def signatures(steps: tuple[Step, ...]) -> list[Signature]:
    return [step[0] for step in steps if isinstance(step[0], Signature)]


def cost_of(steps: tuple[Step, ...]) -> int:
    """Of one element, in the units of `Signature.cost`."""
    return sum(signature.cost for signature in signatures(steps))


def is_long_when_emulated(steps: tuple[Step, ...]) -> bool:
    """Whether, with no native float64, each copy of the expression in a kernel adds much to the compile."""
    doubles = [each for each in signatures(steps) if any(real_of(dtype) is float64 for dtype in each.inputs)]
    return sum(each.cost for each in doubles) > _LONG_EMULATED_COST


def result_dtype(steps: tuple[Step, ...]) -> DType:
    head, *rest = steps[-1]
    return head.output if isinstance(head, Signature) else rest[0]
