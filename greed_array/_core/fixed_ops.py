"""Elementwise operations that are made for one set of dtypes, and so take no part in promotion."""

from collections.abc import Sequence
from functools import cache

from .dtypes import DType, OperandType, int32
from .ops import ANY, Op
from .signature import Signature


class FixedOp(Op):
    """An operation whose operands are converted to its one signature, whatever their types."""

    signature: Signature

    def typed(self, inputs: tuple[DType, ...], output: DType, function: str, definition: str = "") -> "FixedOp":
        """Sets the signature, and returns the operation."""
        self.signature = Signature(self, inputs, output, function, self.cost, definition)
        return self

    def resolve(self, types: Sequence[OperandType]) -> Signature:
        return self.signature


# Reads a `Table` at an int32 address, which must lie within it.
FETCH = Op("fetch", ANY, 4, small_on_host=False)


@cache
def fetching(dtype: DType) -> Signature:
    return Signature(FETCH, (dtype, int32), dtype, "", FETCH.cost)
