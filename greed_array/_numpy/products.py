"""NumPy's products of vectors and of arrays that the standard lacks."""

import warnings

from .._array.arguments import as_arrays
from .._array.array import Array
from .._array.outputs import delivered
from .._core import layout
from .._standard.elementwise import subtract
from .._standard.linear_algebra import tensordot, vecdot
from .._standard.manipulation import moveaxis, reshape, stack
from .operands import ArrayLike, flat, in_common_dtype
from .shapes import with_axes

__all__ = ["cross", "inner", "kron", "outer", "vdot"]


def inner(a: ArrayLike, b: ArrayLike, /) -> Array:
    """Sums of products over the last axis of both, for every pair of positions on the other axes."""
    x, y = as_arrays(a, b)
    return tensordot(x, y, axes=([-1], [-1])) if x.ndim and y.ndim else x * y


def outer(a: ArrayLike, b: ArrayLike, out: Array | None = None) -> Array:
    """Each element of the flattened `a` times each of the flattened `b`."""
    x, y = as_arrays(a, b)
    return delivered(flat(x)[:, None] * flat(y), out)


def vdot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The sum of `conj(a) * b` over both arrays flattened."""
    return vecdot(*map(flat, as_arrays(a, b)))


def kron(a: ArrayLike, b: ArrayLike) -> Array:
    """The Kronecker product: a block of `b` for each element of `a`, scaled by it."""
    x, y = as_arrays(a, b)
    x, y = with_axes(x, y.ndim), with_axes(y, x.ndim)
    # The axes of the two alternate. Those of length 1 in both are left out, to stay within the limit on axes.
    pairs = [pair for pair in zip(x.shape, y.shape) if pair != (1, 1)]
    scales = reshape(x, tuple(extent for m, _ in pairs for extent in (m, 1)))
    blocks = reshape(y, tuple(extent for _, n in pairs for extent in (1, n)))
    return reshape(scales * blocks, tuple(m * n for m, n in zip(x.shape, y.shape)))


def cross(
    a: ArrayLike, b: ArrayLike, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Array:
    """The cross products of the vectors along `axisa` and `axisb`, along `axisc`. `axis` stands for all three.

    A vector of length 2, which NumPy deprecates, has a third component of zero. Two of them give only that component.
    """
    if axis is not None:
        axisa = axisb = axisc = axis
    x, y = in_common_dtype((a, b))
    if not (x.ndim and y.ndim):
        raise ValueError("At least one array has zero dimension")
    x, y = (
        moveaxis(x, layout.as_axes(axisa, x.ndim, "axisa"), -1),
        moveaxis(y, layout.as_axes(axisb, y.ndim, "axisb"), -1),
    )
    lengths = x.shape[-1], y.shape[-1]
    if not set(lengths) <= {2, 3}:
        raise ValueError(f"incompatible dimensions for cross product (dimension must be 2 or 3, not {lengths})")
    if 2 in lengths:
        warnings.warn("Arrays of 2-dimensional vectors are deprecated; use 3-dimensional ones", DeprecationWarning, 2)

    def term(i: int, j: int) -> Array | int:
        return x[..., i] * y[..., j] if i < lengths[0] and j < lengths[1] else 0

    def component(i: int, j: int) -> Array:
        return subtract(term(i, j), term(j, i))

    if lengths == (2, 2):
        return component(0, 1)
    (axisc,) = layout.as_axes(axisc, max(x.ndim, y.ndim), "axisc")
    return stack([component(1, 2), component(2, 0), component(0, 1)], axis=axisc)
