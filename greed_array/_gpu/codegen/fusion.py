"""Lays an expression over a kernel's rows and columns, for shaders/fused/operand.wgsl.

A kernel splits its axes in two groups: an index into the outer group picks a row, and an index into the inner group
an element of it. Each group collapses to as few axes as the leaves allow.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..._core import layout
from ..._core.dtypes import DType, bool_, int32
from ..._core.layout import Shape, Strides
from .expression import OUTPUT, Access, Step, is_long_when_emulated, result_dtype, signatures


class Leaf(NamedTuple):
    """How a view or a ramp is addressed along a row."""

    buffer: int | None
    dtype: DType
    # "vector" is "dense" with every row aligned for wide loads.
    walk: Literal["vector", "dense", "constant", "strided"]


class Fused(NamedTuple):
    """Everything about a fused operand that its source depends on."""

    steps: tuple[Step, ...]
    leaves: tuple[Leaf, ...]
    outer_rank: int
    inner_rank: int
    # The elements that `elements()` returns at once.
    width: int
    # The positions of the results' steps, if there are several. `evaluate` then returns them all, as `Results`.
    results: tuple[int, ...] = ()

    @property
    def dtype(self) -> DType:
        return result_dtype(self.steps)

    @property
    def label(self) -> str:
        return " ".join(dict.fromkeys(signature.op.name for signature in signatures(self.steps)))

    @property
    def is_long_when_emulated(self) -> bool:
        return is_long_when_emulated(self.steps)

    @property
    def definitions(self) -> str:
        return "\n".join(dict.fromkeys(each.definition for each in signatures(self.steps) if each.definition))

    @property
    def inputs(self) -> tuple[Leaf, ...]:
        """The leaves that the expression reads. Any after them are only addressed."""
        return self.leaves[: sum(step.kind == "leaf" for step in self.steps)]

    @property
    def buffers(self) -> list[Leaf]:
        """One leaf for each binding, in order."""
        return list({leaf.buffer: leaf for leaf in self.inputs if leaf.buffer is not None}.values())

    @property
    def numbers(self) -> list[DType]:
        return [step.dtype for step in self.steps if step.kind == "number"]


def strides_of(accesses: Sequence[Access], ndim: int) -> list[Strides]:
    """Each leaf's strides over the kernel's axes."""
    return [layout.broadcast_strides(shape, strides, ndim) for _, _, shape, strides, _ in accesses]


def divisor(extent: int) -> tuple[int, int, int]:
    """`extent`, with the multiplier and shift that `divide_index` takes in its place."""
    shift = (extent - 1).bit_length()
    return extent, (1 << 32) * ((1 << shift) - extent) // extent + 1, shift


def lay_out(
    steps: tuple[Step, ...],
    accesses: Sequence[Access],
    shape: Shape,
    outer: Sequence[int],
    inner: Sequence[int],
    width: int = 1,
) -> tuple[Fused, tuple[int, ...]]:
    """The operand for the template, and the parameters that come before the leaves' offsets and the numbers.

    `outer` and `inner` share out the axes of `shape`, each from slowest to fastest. `outer` may be empty. Accesses
    past the expression's own, such as a kernel's output, get an address function too.
    """
    strides = strides_of(accesses, len(shape))
    outer_extents, outer_strides = layout.collapse(shape, strides, outer)
    inner_extents, inner_strides = layout.collapse(shape, strides, inner)
    if outer and not outer_extents:
        outer_extents, outer_strides = (1,), [(0,)] * len(strides)
    if not inner_extents:
        inner_extents, inner_strides = (1,), [(1,)] * len(strides)
    dense = layout.contiguous_strides(inner_extents)

    # A wide load brings arbitrary elements from past the end, which must not become the address of a fetch.
    addressing = (int32, bool_) if any(step.kind == "fetch" for step in steps) else ()
    leaves = []
    for (buffer, dtype, _, _, misalignment), across, along in zip(accesses, outer_strides, inner_strides):
        aligned = misalignment % width == 0 and all(stride % width == 0 for stride in across)
        if along == dense:
            wide = aligned and buffer is not None and width > 1 and width * dtype.itemsize >= 4
            wide = wide and (buffer == OUTPUT or dtype not in addressing)
            leaves.append(Leaf(buffer, dtype, "vector" if wide else "dense"))
        else:
            leaves.append(Leaf(buffer, dtype, "strided" if any(along) else "constant"))
    # A binding has one element type, so its leaves use wide loads together or not at all.
    narrow = {leaf.buffer for leaf in leaves if leaf.walk != "vector"}
    leaves = [
        leaf._replace(walk="dense") if leaf.walk == "vector" and leaf.buffer in narrow else leaf for leaf in leaves
    ]

    parameters = [number for extent in (*outer_extents[1:], *inner_extents[1:]) for number in divisor(extent)]
    for leaf, across, along in zip(leaves, outer_strides, inner_strides):
        parameters += [stride & 0xFFFFFFFF for stride in (*across, *(along if leaf.walk == "strided" else ()))]
    return Fused(steps, tuple(leaves), len(outer_extents), len(inner_extents), width), tuple(parameters)
