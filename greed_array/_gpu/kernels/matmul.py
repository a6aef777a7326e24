"""Matrix products: tiled where there is reuse to exploit, and straight from memory where there is not."""

import numpy as np

from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.elementwise import convert
from ..._core.layout import Shape, Strides
from ..._core.ops import OPS
from ..._core.values import Node, Scalar, Value, View
from ..context import Context
from .products.direct import THREADS, plan_direct, runs_along_k, share
from .products.gram import plan_gram
from .products.plans import STORES, SUBTRACTS, SYMMETRIC, WHOLE, Plan, Product, describe, is_soft_float
from .products.tiled import plan_tiled, rows_of_whole_waves
from .script import Routine, Script

# With any extent up to the first, or both of the output's up to the second, most of a tile would be empty.
_THIN_SIDE, _SMALL_SIDE = 4, 16
_MULTIPLY = OPS["multiply"]


def matmul(gpu: Context, a: Value, b: Value) -> View:
    if len(a.shape) == 2 == len(b.shape) and 1 in (a.shape[0], b.shape[1]) and (product := _with_vector(gpu, a, b)):
        return product
    a, b, dtype = gpu.resident(a), gpu.resident(b), a.dtype
    if 0 in a.shape or 0 in b.shape:
        return gpu.zeros(_shape_of(a, b), dtype)
    if dtype.itemsize < 4 and not _suits_direct(a.shape[-2], b.shape[-1], a.shape[-1]):
        # Wrapping commutes with sums and products, and a count of true pairs is below 2^31.
        return gpu.resident(convert(matmul(gpu, convert(a, dtypes.int32), convert(b, dtypes.int32)), dtype))
    is_gram = a.storage is b.storage and a.coincides(b.transposed())
    routine = gpu.plan(_routine, dtype, a.shape, a.strides, b.shape, b.strides, is_gram, _are_aligned(a, b))
    return routine.run(a, b)[0]


def _routine(
    gpu: Context,
    dtype: DType,
    a_shape: Shape,
    a_strides: Strides,
    b_shape: Shape,
    b_strides: Strides,
    is_gram: bool,
    aligned: bool,
) -> Routine:
    script = Script(gpu)
    a, b = script.operand(a_shape, dtype, a_strides), script.operand(b_shape, dtype, b_strides)
    return script.returning(_product(script, a, b, SYMMETRIC if is_gram else WHOLE, aligned))


def multiply(script: Script, a: View, b: View) -> View:
    """`a @ b` for views of a script's temporaries, neither of them empty."""
    return _product(script, a, b, WHOLE, _are_aligned(a, b))


def subtract_product(script: Script, target: View, a: View, b: View, triangle: int = WHOLE) -> None:
    """`target -= a @ b` in floating point. They may share a storage if `target` shares no element with the others."""
    if target.size:
        _plan(script.gpu, a, b, target, triangle, False, _are_aligned(a, b)).record(script, a, b, target, SUBTRACTS)


def one(gpu: Context, dtype: DType) -> View:
    return gpu.upload(np.ones((1, 1), dtype), dtype)


def _product(script: Script, a: View, b: View, triangle: int, aligned: bool) -> View:
    out = script.empty(_shape_of(a, b), a.dtype)
    is_plain = len(out.shape) == 2 and triangle == WHOLE and _takes_tiles(script.gpu, a.dtype, _described(a, b, out))
    if is_plain and (rows := rows_of_whole_waves(script.gpu, a.dtype, _described(a, b, out))):
        _store_product(script, a[:rows], b, out[:rows], WHOLE, aligned)
        _store_product(script, a[rows:], b, out[rows:], WHOLE, aligned)
    else:
        _store_product(script, a, b, out, triangle, aligned)
    return out


def _store_product(script: Script, a: View, b: View, out: View, triangle: int, aligned: bool) -> None:
    """Into a contiguous `out`."""
    gpu, dtype = script.gpu, a.dtype
    plan = _plan(gpu, a, b, out, triangle, True, aligned)
    if plan.splits == 1:
        plan.record(script, a, b, out, STORES)
    else:
        partials = script.empty((plan.splits, *out.shape), dtype)
        plan.record(script, a, b, partials, STORES)
        # The partial products are added up as a product with ones.
        adding = plan_direct(gpu, dtype, Product(plan.splits, out.size, 1, 1, out.size, 0, 0, 1, 1), False)
        adding.record(script, partials, script.constant(gpu.plan(one, dtype)), out, STORES)


def _shape_of(a: View, b: View) -> Shape:
    return (*layout.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])


def _are_aligned(a: View, b: View) -> bool:
    return not (a.offset | b.offset) & 3


def _described(a: View, b: View, out: View) -> Product:
    return describe((a.shape, a.strides), (b.shape, b.strides), (out.shape, out.strides))


def _takes_tiles(gpu: Context, dtype: DType, product: Product) -> bool:
    # FXC takes minutes over a tile of emulated sums, whose arithmetic outweighs the loads that tiles save.
    shuns_tiles = dtype.itemsize < 4 or (gpu.traits.through_hlsl and is_soft_float(gpu, dtype))
    return not shuns_tiles and not _suits_direct(product.rows, product.columns, product.depth)


def _plan(gpu: Context, a: View, b: View, out: View, triangle: int, may_split: bool, aligned: bool) -> Plan:
    dtype, product = a.dtype, _described(a, b, out)
    # Matrices that were joined into one no longer have a diagonal.
    if (product.rows, product.columns) != out.shape[-2:]:
        triangle = WHOLE
    if triangle == SYMMETRIC and (plan := plan_gram(gpu, dtype, product, aligned)):
        return plan
    if not _takes_tiles(gpu, dtype, product):
        return plan_direct(gpu, dtype, product, may_split)
    return plan_tiled(gpu, dtype, product, triangle, may_split, aligned) or plan_direct(gpu, dtype, product, may_split)


def _suits_direct(rows: int, columns: int, depth: int) -> bool:
    return min(rows, columns, depth) <= _THIN_SIDE or max(rows, columns) <= _SMALL_SIDE


def _unscaled(value: Value) -> tuple[Value, tuple[float, ...]]:
    """A deferred `number * matrix` as the matrix and the number, if the matrix is laid out as that value would be."""
    if type(value) is Node and value.stored is None and value.signature.op is _MULTIPLY and value.dtype.kind == "f":
        for matrix, number in (value.args, value.args[::-1]):
            matrix = (type(matrix) is Node and matrix.stored) or matrix
            if type(matrix) is View and type(number) is Scalar and matrix.shape == value.shape and matrix.is_contiguous:
                return matrix, (number.number.real,)
    return value, ()


def _with_vector(gpu: Context, left: Value, right: Value) -> View | None:
    """A product with a vector, unless it is very long. Loops over slices spend their time here, so it plans little."""
    shape, depth, dtype = (left.shape[0], right.shape[1]), left.shape[1], left.dtype
    matrix, scale = _unscaled(left if shape[1] == 1 else right)
    a = gpu.resident(matrix)
    if shape[1] == 1:
        b = gpu.resident(right)
        rows, (line, step), b_step = shape[0], a.strides, b.strides[0]
    else:
        b = gpu.resident(left)
        rows, (step, line), b_step = shape[1], a.strides, b.strides[1]
    along_k = runs_along_k(rows, line, step)
    sizes = (rows - 1).bit_length(), (depth - 1).bit_length()
    kernel, lanes, splits, span = gpu.plan(share, dtype, 1, 1, *sizes, along_k, True, bool(scale))
    if not 0 < depth <= span:
        return None
    out = gpu.empty(shape if splits == 1 else (splits, rows), dtype)
    kernel.launch(
        -(-rows * lanes // THREADS) * splits,
        [a, b, out],
        *(depth, STORES, a.offset, b.offset, 0, splits, rows),
        *(rows, 1, line, step, 0, b_step, 1, 0, 1, 0, 0, 0, rows, lanes, along_k, *scale),
    )
    return out if splits == 1 else _column_sums(gpu, out, shape)


def _column_sums(gpu: Context, partials: View, shape: Shape) -> View:
    (splits, size), dtype = partials.shape, partials.dtype
    kernel, lanes, _, _ = gpu.plan(share, dtype, 1, 1, (size - 1).bit_length(), (splits - 1).bit_length(), False, False)
    out = gpu.empty(shape, dtype)
    kernel.launch(
        -(-size * lanes // THREADS),
        [partials, gpu.plan(one, dtype), out],
        *(splits, STORES, 0, 0, 0, 1, 0),
        *(size, 1, 1, size, 0, 0, 1, 0, 1, 0, 0, 0, size, lanes, False),
    )
    return out
