"""Einstein summation, two operands at a time."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from math import prod
from typing import Any, NamedTuple

from .._array.array import Array
from .._array.outputs import delivered
from .._core import dtypes, memory
from .._core.dtypes import DType
from .._core.elementwise import apply, as_dtype
from .._core.ops import OPS
from .._core.values import Value, View
from .._ops import products
from .._ops.conversion import each_value, in_common_dtype
from .._ops.memory_order import copied, is_in_order, order_letter
from .._ops.outputs import check_cast
from .._ops.reducing import reduced
from .subscripts import Labels, parse, split_arguments

__all__ = ["einsum"]


class _Tensor(NamedTuple):
    """A value with a distinct label on each axis."""

    value: Value
    labels: Labels

    def arranged(self, labels: Sequence[int]) -> Value:
        """With its axes in this order, and one of length 1 for each label that it lacks."""
        if tuple(labels) == self.labels:
            return self.value
        view = memory.as_view(self.value).permuted([self.labels.index(each) for each in labels if each in self.labels])
        return view[tuple(slice(None) if each in self.labels else None for each in labels)]

    def grouped(self, batch: Labels, rows: Labels, columns: Labels) -> View:
        """As a stack of matrices."""
        extents = dict(zip(self.labels, self.value.shape))
        shape = tuple(prod(extents[each] for each in group) for group in (*zip(batch), rows, columns))
        return memory.reshaped(self.arranged(batch + rows + columns), shape)

    def keeping(self, needed: Collection[int]) -> "_Tensor":
        """Summed over all other labels."""
        axes = tuple(axis for axis, each in enumerate(self.labels) if each not in needed)
        if not axes:
            return self
        return _Tensor(reduced("sum", self.value, axes, False), tuple(each for each in self.labels if each in needed))


def _tensor(value: Value, labels: Labels, extents: dict[int, int]) -> _Tensor:
    """Takes the diagonal of repeated labels, and drops the axes of length 1 that broadcast."""
    distinct = tuple(dict.fromkeys(each for each, extent in zip(labels, value.shape) if extent == extents[each]))
    if distinct == labels:
        return _Tensor(value, labels)
    view = memory.as_view(value)
    strides = tuple(sum(step for label, step in zip(labels, view.strides) if label == each) for each in distinct)
    return _Tensor(view.restrided(tuple(extents[each] for each in distinct), strides), distinct)


def _contract(a: _Tensor, b: _Tensor, needed: Collection[int], extents: dict[int, int]) -> _Tensor:
    summed = tuple(each for each in a.labels if each not in needed)
    if not summed:
        labels = tuple(dict.fromkeys(a.labels + b.labels))
        return _Tensor(apply(OPS["multiply"], a.arranged(labels), b.arranged(labels)), labels)
    batch = tuple(each for each in a.labels if each in b.labels and each in needed)
    rows = tuple(each for each in a.labels if each not in b.labels)
    columns = tuple(each for each in b.labels if each not in a.labels)
    product = products.matmul(a.grouped(batch, rows, summed), b.grouped(batch, summed, columns))
    labels = batch + rows + columns
    return _Tensor(memory.reshaped(product, tuple(extents[each] for each in labels)), labels)


def _next_pair(tensors: Sequence[_Tensor], output: Labels, extents: dict[int, int]) -> tuple[int, int, set[int]]:
    """The two tensors whose product frees the most memory, or else takes the least work, and the labels it keeps."""
    uses = Counter([*output, *(each for tensor in tensors for each in tensor.labels)])
    choices = []
    for (i, a), (j, b) in combinations(enumerate(tensors), 2):
        own = Counter(a.labels + b.labels)
        kept = {each for each in own if uses[each] > own[each]}
        growth = prod(extents[each] for each in kept) - a.value.size - b.value.size
        choices.append((growth, prod(extents[each] for each in own), i, j, kept))
    return min(choices)[2:]


def einsum(
    *operands: Any,
    out: Array | None = None,
    dtype: DType | None = None,
    order: str = "K",
    casting: str | None = None,
    optimize: Any = False,
) -> Array:
    """Sums of products in Einstein's notation. It always contracts in pairs, in its own order, whatever `optimize`.

    Unlike in NumPy, the operands are converted to any `dtype` unless a `casting` rule is given.
    """
    subscripts, arrays = split_arguments(operands)
    letter = order_letter(order, default="K")
    values = in_common_dtype(each_value(arrays)) if dtype is None else each_value(arrays, dtype)
    inputs, output, extents = parse(subscripts, [value.shape for value in values])
    if dtype is not None:
        for value in values:
            check_cast(value.dtype, dtype, casting or "unsafe", "an operand")
        values = [as_dtype(value, dtypes.canonical(dtype)) for value in values]
    tensors = [_tensor(value, labels, extents) for value, labels in zip(values, inputs)]
    uses = Counter([*output, *(each for tensor in tensors for each in tensor.labels)])
    tensors = [tensor.keeping({each for each in uses if uses[each] > 1}) for tensor in tensors]
    while len(tensors) > 1:
        i, j, kept = _next_pair(tensors, output, extents)
        tensors[i] = _contract(tensors[i], tensors[j], kept, extents)
        del tensors[j]
    # A lone operand that is only rearranged gives a view, as in NumPy.
    result = tensors[0].arranged(output)
    if not is_in_order(result, letter):
        result = copied(result, result.dtype, letter)
    return delivered(memory.as_view(result) if len(values) == 1 else result, out, casting or "safe")
