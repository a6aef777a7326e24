"""A matrix product as its kernels see it, and the launches that compute one."""

from math import prod
from typing import NamedTuple

from ...._core import dtypes, layout
from ...._core.dtypes import DType
from ...._core.layout import Shape, Strides
from ...._core.values import View
from ...context import Context
from ...runtime.kernel import Kernel
from ..script import Script

# What a launch does with its product. shaders/matmul/operands.wgsl has the same values.
STORES, ADDS, SUBTRACTS = range(3)
# The entries that are wanted: all, those from the diagonal up, or all of a product that is symmetric.
WHOLE, UPPER, SYMMETRIC = range(3)

# Plans suit a large GPU, as no adapter tells its size. A smaller one loses little by that: it splits some products for
# nothing, but only short ones.
CORES = 132

_NO_BATCH = ((1, 0, 0, 0),)


class Product(NamedTuple):
    """Extents and strides. A line is a row of `a` or a column of `b`, and a step goes along K."""

    depth: int
    rows: int
    columns: int
    a_line: int
    a_step: int
    b_line: int
    b_step: int
    out_row: int
    out_column: int
    # For each batch axis: its extent, and its strides in `a`, `b` and the output.
    batch: tuple[tuple[int, int, int, int], ...] = _NO_BATCH
    # Whether `a` and `b` have changed places.
    swapped: bool = False

    @property
    def matrices(self) -> int:
        return prod([axis[0] for axis in self.batch])

    @property
    def outputs(self) -> int:
        return self.matrices * self.rows * self.columns

    def transposed(self) -> "Product":
        """The transposed product, into the same places."""
        depth, rows, columns, a_line, a_step, b_line, b_step, out_row, out_column, batch, swapped = self
        batch = tuple([(extent, b, a, out) for extent, a, b, out in batch])
        return Product(depth, columns, rows, b_line, b_step, a_line, a_step, out_column, out_row, batch, not swapped)


def describe(a: tuple[Shape, Strides], b: tuple[Shape, Strides], out: tuple[Shape, Strides]) -> Product:
    (a_shape, a_strides), (_, b_strides), (shape, out_strides) = a, b, out
    strides = [layout.broadcast_strides(*each, len(shape)) for each in (a, b, out)]
    extents, (of_a, of_b, of_out) = layout.collapse(shape, strides, range(len(shape) - 2))
    batch = tuple(zip(extents, of_a, of_b, of_out)) or _NO_BATCH
    lines = a_strides[-2], a_strides[-1], b_strides[-1], b_strides[-2]
    product = Product(a_shape[-1], shape[-2], shape[-1], *lines, out_strides[-2], out_strides[-1], batch)
    return _joined(_joined(product).transposed()).transposed()


def _joined(product: Product) -> Product:
    """A stack of matrices times one matrix is one tall product, if their rows are evenly spaced."""
    extent, of_a, of_b, of_out = product.batch[-1]
    rows = product.rows
    a_line, out_row = (of_a, of_out) if rows == 1 else (product.a_line, product.out_row)
    if extent == 1 or (of_a, of_b, of_out) != (rows * a_line, 0, rows * out_row):
        return product
    return product._replace(rows=rows * extent, a_line=a_line, out_row=out_row, batch=product.batch[:-1] or _NO_BATCH)


def is_soft_float(gpu: Context, dtype: DType) -> bool:
    """Whether each operation is inlined as hundreds of instructions."""
    return dtype.kind in "fc" and gpu.emulates(dtype)


def cost_of(gpu: Context, dtype: DType) -> int:
    """Of one multiply-add, in those of float32."""
    real = 1 if dtypes.real_of(dtype).itemsize < 8 else 128 if is_soft_float(gpu, dtype) else 4
    return 4 * real if dtype.kind == "c" else real


class Plan(NamedTuple):
    """`splits` pieces of K are multiplied side by side, into outputs of their own. Each launch covers `span` of K."""

    kernel: Kernel
    product: Product
    splits: int
    span: int
    # For each launch on one span: its workgroups, and the members of the kernel's `Params` that follow the offsets.
    launches: list[tuple[int, tuple[int, ...]]]

    def in_parts(self, most: int) -> "Plan":
        """With up to `most` workgroups in a launch, for a kernel whose last parameter is its first group."""
        ((groups, parameters),) = self.launches
        parts = [(min(most, groups - first), (*parameters, first)) for first in range(0, groups, most)]
        return self._replace(launches=parts)

    def record(self, script: Script, a: View, b: View, out: View, mode: int) -> None:
        product, span = self.product, self.span
        if product.swapped:
            a, b = b, a
        for start in range(0, product.depth, span):
            starts = a.restrided((), (), start * product.a_step), b.restrided((), (), start * product.b_step), out
            depth = min(span, product.depth - start)
            for groups, parameters in self.launches:
                script.launch(self.kernel, groups, [a, b, out], depth, mode, *starts, *parameters)
            mode = mode or ADDS


def planned(kernel: Kernel, groups: int, product: Product, splits: int, span: int, *own: int) -> Plan:
    """`groups` workgroups take each piece of K. `span` is shortened so that the launches are alike in length."""
    launches = -(-product.depth // max(span, 1))
    span = -(-product.depth // (16 * launches)) * 16
    batch = [number for axis in product.batch for number in axis]
    parameters = splits, product.outputs, *product[1:9], *batch, *own
    return Plan(kernel, product, splits, span, [(groups * splits, parameters)])
