"""Elementwise operations that are made for one set of dtypes, and so take no part in promotion."""

from collections.abc import Sequence

from .dtypes import DType, OperandType
from .ops import Op, Signature


class FixedOp(Op):
    """An operation whose operands are converted to its one signature, whatever their types."""

    signature: Signature

    def typed(self, inputs: tuple[DType, ...], output: DType, function: str, definition: str = "") -> "FixedOp":
        """Sets the signature, and returns the operation."""
        self.signature = Signature(self, inputs, output, function, self.cost, definition)
        return self

    def resolve(self, types: Sequence[OperandType]) -> Signature:
        return self.signature
