"""Matrix products of values, under `matmul` and `@`."""

from math import prod

from .._core import layout, memory, placement
from .._core.values import Value, View

# BLAS does this many multiply-adds in the time of one elementwise addition.
_BLAS_SPEEDUP = 8


def matmul(a: Value, b: Value) -> View:
    """`a @ b` for values of one dtype."""
    shapes = f"shapes {a.shape} and {b.shape}"
    if not a.shape or not b.shape:
        raise ValueError(f"matmul needs at least one dimension in each operand, but got {shapes}")
    if a.shape[-1] != b.shape[-min(len(b.shape), 2)]:
        raise ValueError(f"matmul: the inner dimensions of {shapes} differ")
    try:
        batch = layout.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    except ValueError:
        raise ValueError(f"matmul: the batch dimensions of {shapes} do not broadcast") from None
    shape = (*batch, *a.shape[-2:-1], *(b.shape[-1:] if len(b.shape) > 1 else ()))
    executor = placement.executor_for(
        prod(shape) * (1 + a.shape[-1] / (_BLAS_SPEEDUP if a.dtype.kind in "fc" else 1)), a, b
    )
    product = executor.matmul(
        memory.stored(a)[None] if len(a.shape) == 1 else a,
        memory.stored(b)[:, None] if len(b.shape) == 1 else b,
    )
    return product if product.shape == shape else product.restrided(shape, layout.contiguous_strides(shape))
