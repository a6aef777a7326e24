"""Flattens values into the steps of one kernel, apart from the views and numbers that it runs on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, Literal, NamedTuple

from ..._core.dtypes import DType, float64, real_of
from ..._core.errors import PastOneBufferError
from ..._core.fixed_ops import FETCH
from ..._core.layout import Shape, Strides
from ..._core.signature import Signature
from ..._core.values import LongRamp, Node, Operand, Ramp, Scalar, Table, View

# A kernel's output takes this place among an expression's buffers.
OUTPUT = -1
_LONG_EMULATED_COST = 20
# A multiple of the elements that any workgroup stores.
_SHORT_LINE = (1 << 14,)
_LINES = tuple([(1 << power,) for power in range(65)])


class Step(NamedTuple):
    """One value in a kernel's `evaluate`."""

    kind: Literal["leaf", "number", "total", "call", "fetch"]
    dtype: DType
    # Which leaf, number or total it is; for a fetch, which leaf is its table.
    ordinal: int = 0
    signature: Signature | None = None
    # The positions of the operands' steps.
    operands: tuple[int, ...] = ()


class Access(NamedTuple):
    """How a kernel walks one operand, apart from where it starts."""

    # Its place among the expression's buffers, or None for a ramp.
    buffer: int | None
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    # The offset modulo 4.
    misalignment: int = 0


class Total(NamedTuple):
    """Stands for the result of a reduction that the same kernel has made of the element's row."""

    dtype: DType
    ordinal: int


@dataclass(frozen=True, eq=False)
class Form:
    """All of an expression that decides a shader and its strides. A repeated statement gets the same object."""

    steps: tuple[Step, ...]
    accesses: tuple[Access, ...]
    # The positions of the results' steps, if there are several.
    results: tuple[int, ...]


def line_for(shape: Shape) -> Shape | None:
    """What stands for a one-dimensional shape in a store's form, so that a loop over ever other lengths plans once."""
    if len(shape) != 1 or shape[0] < 2:
        return None
    return _SHORT_LINE if shape[0] <= _SHORT_LINE[0] else _LINES[(shape[0] - 1).bit_length()]


class Expression:
    """A `form`, and the buffers, offsets and numbers of one launch. Making one stores nothing and launches nothing."""

    __slots__ = (
        "_count",
        "_key",
        "_positions",
        "_substitutes",
        "buffers",
        "form",
        "is_plain",
        "leaves",
        "line",
        "nodes",
        "numbers",
        "offsets",
        "tables",
        "windows",
    )

    def __init__(
        self,
        values: Sequence[Operand],
        substitutes: Mapping[View, Node | Total] | None = None,
        line: Shape | None = None,
    ) -> None:
        # If given, the form has this shape in place of the first value's, and so serves many lengths.
        self.line = line
        # The fields of one step after another's, and how many steps those are.
        self._key: list[Any] = []
        self._count = 0
        self._positions: dict[Any, int] = {}
        self._substitutes = substitutes
        self.leaves: list[View | Ramp] = []
        self.buffers: list[View] = []
        self.offsets: list[int] = []
        self.numbers: list[Any] = []
        # The deferred nodes, each after its operands.
        self.nodes: list[Node] = []
        # The leaves whose storages are pending, and those that are read at computed addresses.
        self.windows: list[View] = []
        self.tables: list[View] = []
        # Whether every node is new, and has the shape of the first value.
        self.is_plain = True
        shape, results = values[0].shape, []
        for value in values:
            results.append(self._visit(value, shape))
        self.form = _form(tuple(self._key), tuple(results) if len(results) > 1 else ())

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.form.steps

    @property
    def accesses(self) -> tuple[Access, ...]:
        return self.form.accesses

    def _visit(self, operand: Any, shape: tuple[int, ...]) -> int:
        """Adds the steps that compute `operand`, and returns the position of the last."""
        key = self._key
        if type(operand) is Scalar:
            scalar = operand
            if type(scalar.number) is complex:
                self.numbers += scalar.number.real, scalar.number.imag
            else:
                self.numbers.append(scalar.number)
            key.append(scalar.dtype)
            self._count += 1
            return self._count - 1
        if (position := self._positions.get(operand)) is not None:
            return position
        if type(operand) is Node:
            node = operand
            if node.stored is not None:
                if node.holder is not None and node.holder() is None:
                    self.is_plain = False
                return self._visit(node.stored, shape)
            if node.uses or (node.shape is not shape and node.shape != shape and (node.shape or node.weight > 2)):
                self.is_plain = False
            positions = []
            for arg in node.args:
                positions.append(self._visit(arg, shape))
            key.append(node.signature)
            key.append(len(positions))
            key.extend(positions)
            self.nodes.append(node)
        elif type(operand) is View:
            view = operand
            if self._substitutes is not None and view in self._substitutes:
                return self._visit(self._substitutes[view], shape)
            if view.storage.pending is not None:
                self.windows.append(view)
            elif view.storage.pieces is not None:
                raise PastOneBufferError(f"an operand of shape {view.shape} lies in several buffers")
            own = self.line if self.line is not None and view.shape == shape else view.shape
            self._add_access(self._add_leaf(view), view.dtype, own, view.strides, view.offset & 3)
        elif type(operand) is Table:
            self.tables.append(operand.view)
            # As if misaligned, so that its buffer is bound for single loads.
            self._add_access(self._add_leaf(operand.view), operand.dtype, (), (), 1)
        elif type(operand) is Ramp:
            ramp = operand
            self.leaves.append(ramp)
            self.offsets.append(ramp.offset & 0xFFFFFFFF)
            own = self.line if self.line is not None and ramp.shape == shape else ramp.shape
            self._add_access(None, ramp.dtype, own, ramp.strides, 0)
        elif type(operand) is LongRamp:
            raise PastOneBufferError(f"the positions in an array of shape {operand.shape} pass 32 bits")
        else:
            key.append(operand)
        self._positions[operand] = self._count
        self._count += 1
        return self._count - 1

    def _add_access(self, buffer: int | None, dtype: DType, shape: Shape, strides: Strides, misalignment: int) -> None:
        key = self._key
        key.append(buffer)
        key.append(dtype)
        key.append(shape)
        key.append(strides)
        key.append(misalignment)

    def _add_leaf(self, view: View) -> int:
        """Returns the place of its buffer."""
        self.leaves.append(view)
        self.offsets.append(view.offset)
        slot = 0
        for buffer in self.buffers:
            if buffer.storage is view.storage and buffer.dtype is view.dtype:
                return slot
            slot += 1
        self.buffers.append(view)
        return slot


def bare(form: Form, line: Shape | None, buffers: list[View], offsets: list[int], numbers: list[Any]) -> Expression:
    """Only what a launch needs. It keeps no node alive, so none is stored on its account before a write."""
    made: Expression = Expression.__new__(Expression)
    made.form, made.line, made.buffers, made.offsets, made.numbers = form, line, buffers, offsets, numbers
    return made


@lru_cache(maxsize=8192)
def _form(key: tuple[Any, ...], results: tuple[int, ...]) -> Form:
    """The records that a key stands for. A key is one flat tuple, which is far quicker to make and to compare."""
    steps: list[Step] = []
    accesses: list[Access] = []
    numbers, fields = 0, iter(key)
    for head in fields:
        if isinstance(head, Signature):
            operands = tuple(islice(fields, next(fields)))
            if head.op is FETCH:
                steps.append(Step("fetch", head.output, steps[operands[0]].ordinal, head, operands))
            else:
                steps.append(Step("call", head.output, 0, head, operands))
        elif isinstance(head, Total):
            steps.append(Step("total", head.dtype, head.ordinal))
        elif head is None or isinstance(head, int):
            accesses.append(Access(head, *islice(fields, len(Access._fields) - 1)))
            steps.append(Step("leaf", accesses[-1].dtype, len(accesses) - 1))
        else:
            steps.append(Step("number", head, numbers))
            numbers += 1
    return Form(tuple(steps), tuple(accesses), results)


def signatures(steps: tuple[Step, ...]) -> list[Signature]:
    return [step.signature for step in steps if step.signature is not None]


def cost_of(steps: tuple[Step, ...]) -> int:
    """Of one element, in the units of `Signature.cost`."""
    return sum(signature.cost for signature in signatures(steps))


def is_long_when_emulated(steps: tuple[Step, ...]) -> bool:
    """Whether, with no native float64, each copy of the expression in a kernel adds much to the compile."""
    doubles = [each for each in signatures(steps) if any(real_of(dtype) is float64 for dtype in each.inputs)]
    return sum(each.cost for each in doubles) > _LONG_EMULATED_COST


def result_dtype(steps: tuple[Step, ...]) -> DType:
    return steps[-1].dtype
