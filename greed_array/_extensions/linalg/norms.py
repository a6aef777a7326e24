"""Norms of vectors and of matrices, and condition numbers."""

from math import inf, nan, prod
from typing import Any, Literal

from numpy.linalg import LinAlgError

from ..._array.arguments import as_array
from ..._array.array import Array, wrap
from ..._core import dtypes, layout, memory
from ..._core.elementwise import apply, convert, full
from ..._core.layout import Axes
from ..._core.ops import OPS
from ..._core.values import Value
from ..._ops.conversion import value_of
from ..._ops.reducing import reduced
from ..._standard.creation import eye
from ..._standard.elementwise import isnan
from ..._standard.manipulation import expand_dims, moveaxis
from ..._standard.searching import where
from .factorisations import inv, slogdet
from .operands import floating, matrices_of
from .spectra import singular_values


def _extreme(magnitudes: Value, axes: tuple[int, ...], keepdims: bool, greatest: bool) -> Value:
    """The greatest or the least. The greatest of no magnitudes is 0."""
    if greatest and not prod(magnitudes.shape[axis] for axis in axes):
        return reduced("sum", magnitudes, axes, keepdims)
    return reduced("max" if greatest else "min", magnitudes, axes, keepdims)


def _power_norm(value: Value, axes: tuple[int, ...], keepdims: bool, power: float) -> Value:
    """Sums the powers relative to the largest of them, so that none overflows."""
    if not value.size:
        total = reduced("sum", apply(OPS["abs"], value), axes, keepdims)
        return full(total.device, total.shape, 0 if power > 0 else inf, total.dtype)
    extreme = _extreme(apply(OPS["abs"], value), axes, True, power > 0)
    usable = apply(OPS["logical_and"], apply(OPS["isfinite"], extreme), extreme)
    unit = memory.as_view(apply(OPS["where"], usable, extreme, 1.0))
    terms = apply(OPS["pow"], apply(OPS["divide"], apply(OPS["abs"], value), unit), power)
    total = reduced("sum", terms, axes, keepdims)
    return apply(OPS["multiply"], apply(OPS["pow"], total, 1 / power), memory.reshaped(unit, total.shape))


def vector_norm(x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: int | float = 2) -> Array:
    """The `ord`-norm over these axes. Unlike NumPy's, it overflows or underflows only if its own value does."""
    if ord is None:
        ord = 2
    if isinstance(ord, str):
        raise ValueError(f"invalid norm order {ord!r} for vectors")
    value, power = floating(value_of(x)), float(ord)
    axes = layout.as_axes(axis, len(value.shape))
    if power == 0:
        count = reduced("sum", convert(apply(OPS["not_equal"], value, 0), dtypes.counting(value.size)), axes, keepdims)
        return wrap(convert(count, dtypes.real_of(value.dtype)))
    if power == 1:
        return wrap(reduced("sum", apply(OPS["abs"], value), axes, keepdims))
    if power == 2:
        return wrap(reduced("norm", apply(OPS["abs"], value) if value.dtype.kind == "c" else value, axes, keepdims))
    if abs(power) == inf:
        return wrap(_extreme(apply(OPS["abs"], value), axes, keepdims, power > 0))
    return wrap(_power_norm(value, axes, keepdims, power))


def matrix_norm(
    x: Array, /, *, keepdims: bool = False, ord: int | float | Literal["fro", "nuc"] | None = "fro"
) -> Array:
    """The norm of each matrix: "fro", "nuc", or `ord` 1, 2 or inf, each of which may be negative."""
    matrices = matrices_of(value_of(x), "matrix_norm")
    if ord in (None, "fro", "f"):
        return vector_norm(wrap(matrices), axis=(-2, -1), keepdims=keepdims)
    if ord in ("nuc", 2, -2):
        terms = singular_values(matrices)
    elif ord in (1, -1, inf, -inf):
        terms = reduced("sum", apply(OPS["abs"], matrices), -2 if ord in (1, -1) else -1, False)
    else:
        raise ValueError(f"invalid norm order {ord!r} for matrices: use 'fro', 'nuc', 1, 2, inf or their negatives")
    norms = reduced("sum", terms, -1, False) if ord == "nuc" else _extreme(terms, (-1,), False, ord in (1, 2, inf))
    return wrap(memory.as_view(norms)[..., None, None] if keepdims else norms)


def norm(x: Any, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Array:
    """`vector_norm` along one axis, or `matrix_norm` over two. With neither `ord` nor `axis`, the 2-norm of all."""
    a = as_array(x)
    axes = layout.as_axes(axis, a.ndim)
    if len(axes) == 1 or (ord is None and (axis is None or len(axes) == 2)):
        return vector_norm(a, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise ValueError(f"a norm takes one axis or two, not axes {axes} of shape {a.shape}")
    norms = matrix_norm(moveaxis(a, axes, (-2, -1)), ord=ord)
    return expand_dims(norms, axes) if keepdims else norms


def cond(x: Any, p: Any = None) -> Array:
    """The condition number in the matrix norm `p`, by default 2. It is infinite for a singular matrix."""
    a = wrap(matrices_of(value_of(x), "cond", square=p not in (None, 2, -2)))
    if not a.shape[-1] * a.shape[-2]:
        raise LinAlgError(f"cond is not defined for empty matrices, of shape {a.shape}")
    if p in (None, 2, -2):
        values = wrap(singular_values(a._value))
        ratios = values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    else:
        singular = slogdet(a).sign == 0
        inverses = inv(where(singular[..., None, None], eye(a.shape[-1], dtype=a.dtype, device=a.device), a))
        ratios = where(singular, nan, matrix_norm(a, ord=p) * matrix_norm(inverses, ord=p))
    return where(isnan(ratios) & ~isnan(a).any((-2, -1)), inf, ratios)
