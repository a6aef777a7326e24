"""Matrix products: tiled where there is reuse to exploit, and straight from memory where there is not."""

import numpy as np

from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.elementwise import convert
from ..._core.layout import Shape, Strides
from ..._core.values import Value, View
from ..context import Context
from .products.direct import THREADS, plan_direct, runs_along_k, share
from .products.plans import STORES, SUBTRACTS, SYMMETRIC, WHOLE, Plan, Product, describe
from .products.tiled import plan_tiled

# With any extent up to the first, or both of the output's up to the second, most of a tile would be empty.
_THIN_SIDE, _SMALL_SIDE = 4, 16


def matmul(gpu: Context, a: Value, b: Value) -> View:
    a, b, dtype = gpu.resident(a), gpu.resident(b), a.dtype
    if len(a.shape) == 2 == len(b.shape):
        shape: Shape = (a.shape[0], b.shape[1])
        if 1 in shape and (product := _with_vector(gpu, a, b, shape)):
            return product
    else:
        shape = (*layout.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
    if 0 in shape:
        return gpu.empty(shape, dtype)
    if not a.shape[-1]:
        return gpu.zeros(shape, dtype)
    if dtype.itemsize < 4 and not _suits_direct(shape[-2], shape[-1], a.shape[-1]):
        # Wrapping commutes with sums and products, and a count of true pairs is below 2^31.
        return gpu.resident(convert(matmul(gpu, convert(a, dtypes.int32), convert(b, dtypes.int32)), dtype))

    out = gpu.empty(shape, dtype)
    plan = plan_product(gpu, a, b, out, SYMMETRIC if _is_gram(a, b) else WHOLE, may_split=True)
    if plan.splits == 1:
        plan.run(a, b, out)
    else:
        partials = gpu.empty((plan.splits, *shape), dtype)
        plan.run(a, b, partials)
        adding, one = gpu.plan(_plan_sum, dtype, plan.splits, out.size)
        adding.run(partials, one, out)
    return out


def subtract_product(gpu: Context, target: View, a: View, b: View) -> None:
    """`target -= a @ b` in floating point. They may share a storage if `target` shares no element with the others."""
    if target.size and a.shape[-1]:
        plan_product(gpu, a, b, target, WHOLE, may_split=False).run(a, b, target, SUBTRACTS)


def plan_product(gpu: Context, a: View, b: View, out: View, triangle: int, may_split: bool) -> Plan:
    aligned = not (a.offset | b.offset) & 3
    layouts = (a.shape, a.strides), (b.shape, b.strides), (out.shape, out.strides)
    return gpu.plan(_plan, a.dtype, layouts, triangle, may_split, aligned)


def _plan(
    gpu: Context,
    dtype: DType,
    layouts: tuple[tuple[Shape, Strides], ...],
    triangle: int,
    may_split: bool,
    aligned: bool,
) -> Plan:
    product = describe(*layouts)
    if dtype.itemsize < 4 or _suits_direct(product.rows, product.columns, product.depth):
        return plan_direct(gpu, dtype, product, may_split)
    # Matrices that were joined into one no longer have a diagonal.
    if (product.rows, product.columns) != layouts[-1][0][-2:]:
        triangle = WHOLE
    return plan_tiled(gpu, dtype, product, triangle, may_split, aligned)


def _suits_direct(rows: int, columns: int, depth: int) -> bool:
    return min(rows, columns, depth) <= _THIN_SIDE or max(rows, columns) <= _SMALL_SIDE


def _is_gram(a: View, b: View) -> bool:
    return a.storage is b.storage and a.coincides(b.transposed())


def _plan_sum(gpu: Context, dtype: DType, splits: int, size: int) -> tuple[Plan, View]:
    """Partial products are added up as a product with ones."""
    return plan_direct(gpu, dtype, Product(splits, size, 1, 1, size, 0, 0, 1, 1), False), gpu.plan(_one, dtype)


def _one(gpu: Context, dtype: DType) -> View:
    return gpu.upload(np.ones(1, dtype), dtype)


def _with_vector(gpu: Context, a: View, b: View, shape: Shape) -> View | None:
    """A product with a vector, if one launch suits it. Loops over slices spend their time here, so it plans little."""
    depth = a.shape[1]
    if shape[1] == 1:
        rows, (line, step), b_step = shape[0], a.strides, b.strides[0]
    else:
        rows, (step, line), b_step, a, b = shape[1], b.strides, a.strides[1], b, a
    along_k = runs_along_k(rows, line, step)
    sizes = (rows - 1).bit_length(), (depth - 1).bit_length()
    kernel, lanes, splits, span = gpu.plan(share, a.dtype, 1, 1, *sizes, along_k, True)
    if splits > 1 or not 0 < depth <= span:
        return None
    out = gpu.empty(shape, a.dtype)
    kernel.launch(
        -(-rows * lanes // THREADS),
        [a, b, out],
        *(depth, STORES, a.offset, b.offset, 0, 1, 0),
        *(rows, 1, line, step, 0, b_step, 1, 0, 1, 0, 0, 0, rows, lanes, along_k),
    )
    return out
