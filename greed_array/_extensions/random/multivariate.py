"""The distributions of vectors, which `Generator` and `RandomState` share. A vector lies along the last axis."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from math import inf, sqrt
from typing import Any

import numpy as np

from ..._array.array import Array
from ..._core import dtypes, layout
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._standard import elementwise, statistical
from ..._standard.creation import asarray, zeros
from ..._standard.data_types import astype
from ..._standard.manipulation import broadcast_to, concat, reshape, stack
from ..._standard.searching import where
from ..linalg.factorisations import cholesky
from ..linalg.spectra import eigh
from .parameters import (
    COUNT,
    PROBABILITY,
    REAL,
    Size,
    anywhere,
    checked,
    count_dtype,
    float_dtype,
    greatest,
    shape_for,
    whole_parameter,
)
from .sampler import Sampler, counting_dtype
from .seeded import Seeded


def _option(name: str, value: str, *choices: str) -> str:
    if str(value).lower() not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value.lower()


def shared_out(total: Array, weights: Array, first_share: Callable[[Array, Array, Array], Array]) -> Array:
    """Shares each of `total` among the categories on the last axis of `weights`, halving them in a few steps.

    `first_share(count, first, second)` draws how much of `count` goes to the first of two groups with these weights.
    """
    *outer, categories = weights.shape
    padding = (*outer, (1 << (categories - 1).bit_length()) - categories)
    level = concat([weights, zeros(padding, dtype=weights.dtype, device=weights.device)], axis=-1)
    halves = []
    while level.shape[-1] > 1:
        halves.append((level[..., ::2], level[..., 1::2]))
        level = level[..., ::2] + level[..., 1::2]
    counts = total[..., None]
    for first, second in reversed(halves):
        share = first_share(counts, first, second)
        counts = reshape(stack([share, counts - share], axis=-1), (*total.shape, 2 * first.shape[-1]))
    return asarray(counts[..., :categories], copy=True)


class Multivariate(Seeded):
    def _vector(self, name: str, obj: Any, rule: Any, ndim: int | None = 1) -> Array:
        vector = checked(name, obj, rule, self._stream.device)
        if not isinstance(vector, Array) or not vector.ndim or ndim not in (None, vector.ndim):
            raise ValueError(f"{name} must be {ndim or 'at least 1'}-dimensional")
        return vector

    def _totals(self, total: Any, shape: Shape) -> Array:
        return broadcast_to(asarray(total, dtype=dtypes.int64, device=self._stream.device), shape)

    def dirichlet(self, alpha: Array, size: Size = None, dtype: DType | None = None) -> Array:
        """Vectors that sum to 1, with means in proportion to `alpha`."""
        shapes = self._vector("alpha", alpha, COUNT)
        dtype = float_dtype(dtype, shapes.device, alpha)
        sampler = Sampler(self._stream, (*shape_for(size), shapes.size), dtype, dtype)
        if not (largest := greatest(shapes)):
            return zeros(sampler.shape, dtype=dtype, device=shapes.device)
        if not 1e-18 < largest < 1e18:
            sampler = replace(sampler, dtype=dtypes.float64)
        shapes = sampler.array(shapes)
        # Gamma variates of tiny shapes underflow, so their exponents are taken relative to the greatest.
        depths = where(shapes > 0, sampler.exponential() / (shapes / largest), inf)
        exponents = (statistical.min(depths, axis=-1, keepdims=True) - depths) / largest
        parts = sampler.draw("gamma", shapes + 1) / max(largest, 1) * elementwise.exp(exponents)
        return sampler.result(parts / statistical.sum(parts, axis=-1, keepdims=True))

    def multinomial(self, n: Array | int, pvals: Array, size: Size = None, dtype: DType | None = None) -> Array:
        """How often each category comes up in `n` trials. The last has the chance that the others leave."""
        n, dtype = whole_parameter("n", n, self._stream.device), count_dtype(dtype)
        chances = self._vector("pvals", pvals, PROBABILITY, ndim=None)
        if not chances.shape[-1]:
            raise ValueError("the last dimension of pvals must be greater than 0")
        # float32 probabilities that were divided by their sum add up to a few roundings more than 1.
        slack = 1e-6 if chances.dtype is dtypes.float32 else 1e-12
        leading = astype(chances, dtypes.float64)[..., :-1]
        last = 1 - statistical.sum(leading, axis=-1, keepdims=True)
        if anywhere(last < -slack):
            raise ValueError("sum(pvals[:-1]) > 1.0")
        shape, computed_in = shape_for(size, n, last[..., 0]), counting_dtype(sqrt(greatest(n)))

        def first_share(count: Array, first: Array, second: Array) -> Array:
            chance = where(first > 0, first / (first + second), 0)
            return Sampler(self._stream, count.shape, computed_in, dtype).binomial(count, chance)

        weights = concat([leading, elementwise.maximum(last, 0)], axis=-1)
        return astype(shared_out(self._totals(n, shape), weights, first_share), dtype, copy=False)

    def multivariate_normal(
        self,
        mean: Array,
        cov: Array,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
        dtype: DType | None = None,
    ) -> Array:
        """Normal vectors with this `mean` and the covariance matrix `cov`.

        The methods "svd" and "eigh" both use the symmetric square root of `cov`, which is the same on every device.
        "cholesky" is quicker, and needs `cov` to be positive definite. `tol` is raised to the dtype's rounding error.
        """
        method = _option("method", method, "svd", "eigh", "cholesky")
        check_valid = _option("check_valid", check_valid, "warn", "raise", "ignore")
        centre, matrix = self._vector("mean", mean, REAL), self._vector("cov", cov, REAL, ndim=2)
        if matrix.shape != centre.shape * 2:
            raise ValueError(f"cov must be square and as long as mean, {centre.shape}, not of shape {matrix.shape}")
        dtype = float_dtype(dtype, centre.device, mean, cov)
        shape = (*(() if size is None else layout.as_shape(size)), centre.size)
        # The matrix is factorised as precisely as it was given.
        matrix = astype(matrix, dtypes.promote(matrix.dtype, dtype), copy=False)
        factor = cholesky(matrix).T if method == "cholesky" else _square_root(matrix, check_valid, tol)
        sampler = Sampler(self._stream, shape, dtype, dtype)
        return sampler.draw("normal") @ sampler.array(factor) + sampler.array(centre)


def _square_root(cov: Array, check_valid: str, tol: float) -> Array:
    values, vectors = eigh(cov)
    root = (vectors * elementwise.sqrt(abs(values))) @ vectors.T
    if check_valid != "ignore":
        rounding = 16 * (4 + sqrt(values.size)) * float(np.finfo(cov.dtype).eps) * greatest(abs(values))
        if anywhere(~(abs(root @ root - cov) <= tol + rounding + tol * abs(cov))):
            message = "covariance is not symmetric positive-semidefinite."
            if check_valid == "raise":
                raise ValueError(message)
            warnings.warn(message, RuntimeWarning, stacklevel=3)
    return root
