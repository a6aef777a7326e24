"""Ranges, weighted averages and correlations."""

import warnings
from typing import Any

from .._array.arguments import as_array, as_arrays
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, layout
from .._core.layout import Axes
from .._ops.conversion import each_value
from .._standard import statistical, utility
from .._standard.creation import full_like
from .._standard.elementwise import clip, conj, round, sqrt
from .._standard.manipulation import broadcast_to, concat, permute_dims, reshape, squeeze
from .creation import diag
from .mathematics import from_parts
from .operands import ArrayLike, DTypeLike, beside, cast, copied, dtype_or, floating_result, unrounded_dtype
from .shapes import with_axes

__all__ = ["average", "corrcoef", "cov", "ptp"]


def ptp(a: ArrayLike, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
    """The greatest element less the least."""
    x = as_array(a)
    return delivered(
        statistical.max(x, axis=axis, keepdims=keepdims) - statistical.min(x, axis=axis, keepdims=keepdims), out
    )


def aligned_weights(weights: Array, x: Array, axis: Axes) -> Array:
    """Weights with the shape of `x`, or with its extents along the axes in the order given, made to broadcast."""
    if weights.shape == x.shape:
        return weights
    if axis is None:
        raise TypeError("Axis must be specified when shapes of a and weights differ.")
    axes = layout.as_axes(axis, x.ndim, "axis")
    if weights.shape != tuple(x.shape[each] for each in axes):
        raise ValueError(
            "Shape of weights must be consistent with shape of a along specified axis. "
            f"The shapes are {weights.shape} and {x.shape}, and the axes {axes}."
        )
    ordered = permute_dims(weights, tuple(sorted(range(len(axes)), key=axes.__getitem__)))
    return reshape(ordered, tuple(extent if each in axes else 1 for each, extent in enumerate(x.shape)))


def average(
    a: ArrayLike, axis: Axes = None, weights: ArrayLike | None = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    """The weighted mean, and if `returned` also the sum of the weights. Waits, to check that no such sum is zero."""
    if weights is None:
        x = as_array(a)
        mean = statistical.mean(x, axis=axis, keepdims=keepdims)
        return (mean, full_like(mean, x.size / max(mean.size, 1))) if returned else mean
    x, given = as_arrays(a, weights)
    dtype = dtypes.common([x.dtype, given.dtype])
    if x.dtype.kind in "biu":
        dtype = floating_result(x, given)
    wide = dtypes.promote(dtype, unrounded_dtype(x.dtype)) if x.dtype.kind in "biu" else dtype
    factors = cast(aligned_weights(given, x, axis), wide)
    total = statistical.sum(factors, axis=axis, keepdims=keepdims)
    mean = cast(statistical.sum(x * factors, axis=axis, keepdims=keepdims) / total, dtype)
    if not utility.all(total):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return (mean, copied(broadcast_to(cast(total, dtype), mean.shape))) if returned else mean


def _variables(given: Array, name: str, rowvar: bool) -> Array:
    """With a row for each variable."""
    if given.ndim > 2:
        raise ValueError(f"{name} has more than 2 dimensions: its shape is {given.shape}")
    return given.T if given.ndim == 2 and not rowvar and (name == "m" or given.shape[0] != 1) else with_axes(given, 2)


def _sample_weights(given: ArrayLike, name: str, x: Array) -> Array:
    weights = beside(x, given, dtypes.float64)
    if name == "fweights" and not utility.all(weights == round(weights)):
        raise TypeError("fweights must be integer")
    if weights.ndim != 1:
        raise RuntimeError(f"cannot handle multidimensional {name}")
    if weights.size != x.shape[1]:
        raise RuntimeError(f"incompatible numbers of samples and {name}: {x.shape[1]} and {weights.size}")
    if utility.any(weights < 0):
        raise ValueError(f"{name} cannot be negative")
    return weights


def cov(
    m: ArrayLike,
    y: ArrayLike | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike | None = None,
    aweights: ArrayLike | None = None,
    *,
    dtype: DTypeLike = None,
) -> Array:
    """The covariance matrix of the variables in the rows of `m` and `y`, or unless `rowvar` in their columns.

    `fweights` counts how often each sample occurred, and `aweights` says how much it matters; checking them waits for
    the device. Where NumPy always gives double precision, this gives at least the default float.
    """
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"ddof must be integer, not {ddof}")
    ddof = int(not bias if ddof is None else ddof)
    values = each_value([m] if y is None else [m, y], dtype)
    parts = [_variables(wrap(value), name, rowvar) for value, name in zip(values, "my")]
    dtype = dtype_or(dtype, floating_result(*parts))
    if not parts[0].shape[0]:
        return cast(parts[0][:, :0], dtype)
    # The means are taken off before anything is rounded to `dtype`.
    wide = dtypes.common([dtype, *(unrounded_dtype(each.dtype) for each in parts)])
    x = cast(parts[0], wide) if y is None else concat([cast(each, wide) for each in parts])
    counts, importances = (
        None if given is None else _sample_weights(given, name, x)
        for name, given in (("fweights", fweights), ("aweights", aweights))
    )
    weights = importances if counts is None else counts if importances is None else counts * importances

    if weights is None:
        freedom: float = x.shape[1] - ddof
        means = statistical.mean(x, axis=1, keepdims=True)
    else:
        total = statistical.sum(weights)
        freedom = float(total - ddof * (1 if importances is None else statistical.sum(weights * importances) / total))
        weights = cast(weights, dtypes.real_of(wide))
        means = average(x, 1, weights, keepdims=True)
    if freedom <= 0:
        warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=2)
    deviations = cast(x - means, dtype)
    weighted = deviations if weights is None else deviations * cast(weights, dtypes.real_of(dtype))
    products = deviations @ (conj(weighted) if dtype.kind == "c" else weighted).T
    return squeeze(products, axis=None) / max(freedom, 0)


def corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, *, dtype: DTypeLike = None) -> Array:
    """Pearson's correlation coefficients between the variables, which are given as for `cov`."""
    covariances = cov(x, y, rowvar, dtype=dtype)
    if not covariances.ndim:
        return covariances / covariances
    spreads = sqrt(diag(covariances).real)
    ratios = covariances / spreads[:, None] / spreads
    # Rounding may take them just past 1.
    if ratios.dtype.kind == "c":
        return from_parts(clip(ratios.real, -1, 1), clip(ratios.imag, -1, 1))
    return clip(ratios, -1, 1)
