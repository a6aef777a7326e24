"""Matrix products of values, under `matmul` and `@`."""

from functools import lru_cache
from math import prod

from .._core import layout, memory, placement
from .._core.layout import Shape
from .._core.values import Value, View

# BLAS does this many multiply-adds in the time of one elementwise addition.
_BLAS_SPEEDUP = 8


def matmul(a: Value, b: Value) -> View:
    """`a @ b` for values of one dtype."""
    shape, work, reuse = _measure(a.shape, b.shape, a.dtype.kind in "fc")
    a, b = memory.stored(a), memory.stored(b)
    saving = placement.saving_after(a.device, work, max(a.storage.saving, b.storage.saving))
    product = placement.executor_for_product(saving, a, b, reuse).matmul(
        a.restrided((1, *a.shape), (0, *a.strides)) if len(a.shape) == 1 else a,
        b.restrided((*b.shape, 1), (*b.strides, 0)) if len(b.shape) == 1 else b,
    )
    product.storage.saving = saving
    return product if product.shape == shape else product.in_shape(shape)


@lru_cache(maxsize=1024)
def _measure(a: Shape, b: Shape, has_blas: bool) -> tuple[Shape, float, int]:
    """The product's shape, its work on the host, and the fewest multiplications that an element takes part in."""
    shapes = f"shapes {a} and {b}"
    if not a or not b:
        raise ValueError(f"matmul needs at least one dimension in each operand, but got {shapes}")
    if a[-1] != b[-min(len(b), 2)]:
        raise ValueError(f"matmul: the inner dimensions of {shapes} differ")
    try:
        batch = layout.broadcast_shapes(a[:-2], b[:-2])
    except ValueError:
        raise ValueError(f"matmul: the batch dimensions of {shapes} do not broadcast") from None
    sides = (*a[-2:-1], *(b[-1:] if len(b) > 1 else ()))
    shape = (*batch, *sides)
    work = prod(shape) * (1 + a[-1] / (_BLAS_SPEEDUP if has_blas else 1))
    return shape, work, min(*sides, a[-1]) if len(sides) == 2 else 1
