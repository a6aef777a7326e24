"""The continuous distributions of one variable, which `Generator` and `RandomState` share."""

from math import inf, pi, tau
from typing import Any

import numpy as np

from ..._array.array import Array
from ..._core.dtypes import DType
from ..._standard.elementwise import clip, copysign, exp, expm1, log, log1p, nextafter, round, sqrt, tan
from ..._standard.searching import where
from .parameters import NON_NEGATIVE, POSITIVE, REAL, Parameter, Size, anywhere, cast, float_dtype, inexact, shape_for
from .sampler import Sampler
from .seeded import Seeded


def _least_from(bound: Any, limit: Any, dtype: DType) -> Any:
    """The least value of `dtype` that is not below `bound`, unless that would reach `limit`."""
    rounded = cast(bound, dtype)
    above: Any
    if isinstance(bound, Array):
        if bound.dtype.itemsize <= dtype.itemsize:
            return rounded
        above = where(rounded < bound, nextafter(rounded, inf), rounded)
    else:
        nearest = dtype.type(rounded)
        above = float(np.nextafter(nearest, dtype.type(inf)) if float(nearest) < bound else nearest)
    fits = above < limit
    return where(fits, above, rounded) if isinstance(fits, Array) else above if fits else rounded


class Continuous(Seeded):
    def _filled(self, size: Size, dtype: DType | None, out: Array | None) -> tuple[Size, DType | None]:
        """The size and dtype of a draw that may go to `out`."""
        if out is None:
            return size, dtype
        device = self._stream.device
        if not isinstance(out, Array) or out.dtype is not float_dtype(dtype, device, out):
            raise TypeError(f"out must be a greed_array array of dtype {float_dtype(dtype, device)}")
        if size is not None and shape_for(size) != out.shape:
            raise ValueError(f"size {size} must match the shape of out, {out.shape}")
        return out.shape, out.dtype

    def _standard(
        self, distribution: str, size: Size, dtype: DType | None, out: Array | None, /, **given: Any
    ) -> Array:
        sampler, parameters = self._floats(*self._filled(size, dtype, out), **given)
        result = sampler.result(sampler.draw(distribution, *parameters))
        if out is None:
            return result
        out[...] = result
        return out

    def _span(self, low: Any, high: Any, dtype: DType) -> Any:
        span = cast(high, dtype) - cast(low, dtype)
        if anywhere((span != span) | (abs(span) > float(np.finfo(dtype).max))):
            raise OverflowError(f"the range high - low is not finite in {dtype}")
        return span

    def _uniform(self, sampler: Sampler, low: Any, high: Any, span: Any) -> Array:
        result = sampler.draw("uniform") * span + cast(low, sampler.dtype)
        least, stop = _least_from(low, high, sampler.dtype), cast(high, sampler.dtype)
        # Rounding can carry a value past either bound.
        return where((result >= stop) | (result < least), least, result)

    def random(self, size: Size = None, dtype: DType | None = None, out: Array | None = None) -> Array:
        """Uniform in [0, 1)."""
        return self._standard("uniform", size, dtype, out)

    def uniform(
        self, low: Parameter = 0.0, high: Parameter = 1.0, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Uniform in [low, high). Unlike NumPy's, it never rounds up to `high`."""
        sampler, (low, high) = self._checked(size, dtype, {"low": (low, REAL), "high": (high, REAL)})
        span = self._span(low, high, sampler.dtype)
        if anywhere(span < 0):
            return self._descending(sampler, low, span)
        return self._uniform(sampler, low, high, span)

    def _descending(self, sampler: Sampler, low: Any, span: Any) -> Array:
        raise ValueError("high - low < 0")

    def standard_normal(self, size: Size = None, dtype: DType | None = None, out: Array | None = None) -> Array:
        """Normal, with mean 0 and standard deviation 1."""
        return self._standard("normal", size, dtype, out)

    def normal(
        self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Normal, with mean `loc` and standard deviation `scale`."""
        sampler, (loc, scale) = self._checked(size, dtype, {"loc": (loc, REAL), "scale": (scale, NON_NEGATIVE)})
        return sampler.draw("normal") * cast(scale, sampler.dtype) + cast(loc, sampler.dtype)  # type: ignore[no-any-return]

    def standard_exponential(
        self, size: Size = None, dtype: DType | None = None, method: str = "zig", out: Array | None = None
    ) -> Array:
        """Exponential, with mean 1. NumPy's two methods, "zig" and "inv", both draw by inversion here."""
        if method.lower() not in ("zig", "inv"):
            raise ValueError(f"method must be 'zig' or 'inv', not {method!r}")
        return self._standard("exponential", size, dtype, out)

    def exponential(self, scale: Parameter = 1.0, size: Size = None, dtype: DType | None = None) -> Array:
        """Exponential, with mean `scale`."""
        sampler, (scale,) = self._checked(size, dtype, {"scale": (scale, NON_NEGATIVE)})
        return sampler.draw("exponential") * cast(scale, sampler.dtype)  # type: ignore[no-any-return]

    def standard_gamma(
        self, shape: Parameter, size: Size = None, dtype: DType | None = None, out: Array | None = None
    ) -> Array:
        """Gamma, with mean and variance `shape`."""
        return self._standard("gamma", size, dtype, out, shape=(shape, NON_NEGATIVE))

    def gamma(self, shape: Parameter, scale: Parameter = 1.0, size: Size = None, dtype: DType | None = None) -> Array:
        """Gamma, with mean `shape * scale`."""
        sampler, (shape, scale) = self._floats(size, dtype, shape=(shape, NON_NEGATIVE), scale=(scale, NON_NEGATIVE))
        return sampler.result(sampler.draw("gamma", shape) * scale)

    def beta(self, a: Parameter, b: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Beta, on [0, 1], with mean `a / (a + b)`."""
        sampler, (a, b) = self._floats(size, dtype, a=(a, POSITIVE), b=(b, POSITIVE))
        odds = sampler.gamma_ratio(b, a)
        # `1 + odds` would round to floats twice as far apart as those just below 1.
        return sampler.result(where(odds < 1, 1 - odds / (1 + odds), 1 / (1 + odds)))

    def chisquare(self, df: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Chi-squared, with `df` degrees of freedom."""
        sampler, (df,) = self._floats(size, dtype, df=(df, POSITIVE))
        return sampler.result(sampler.draw("gamma", df / 2) * 2)

    def noncentral_chisquare(
        self, df: Parameter, nonc: Parameter, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Noncentral chi-squared, with `df` degrees of freedom and mean `df + nonc`."""
        sampler, (df, nonc) = self._floats(size, dtype, df=(df, POSITIVE), nonc=(nonc, NON_NEGATIVE))
        return sampler.result(sampler.draw("gamma", sampler.mixed_shape(df, nonc)) * 2)

    def f(self, dfnum: Parameter, dfden: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Fisher's F, with `dfnum` degrees of freedom in the numerator and `dfden` in the denominator."""
        sampler, (dfnum, dfden) = self._floats(size, dtype, dfnum=(dfnum, POSITIVE), dfden=(dfden, POSITIVE))
        return sampler.result(sampler.gamma_ratio(dfnum / 2, dfden / 2) * (dfden / dfnum))

    def noncentral_f(
        self, dfnum: Parameter, dfden: Parameter, nonc: Parameter, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Noncentral F, whose numerator has the noncentrality `nonc`."""
        sampler, (dfnum, dfden, nonc) = self._floats(
            size, dtype, dfnum=(dfnum, POSITIVE), dfden=(dfden, POSITIVE), nonc=(nonc, NON_NEGATIVE)
        )
        return sampler.result(sampler.gamma_ratio(sampler.mixed_shape(dfnum, nonc), dfden / 2) * (dfden / dfnum))

    def standard_t(self, df: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Student's t, with `df` degrees of freedom."""
        sampler, (df,) = self._floats(size, dtype, df=(df, POSITIVE))
        # A gamma variate of a tiny shape underflows long before its root does, so its exponent is kept apart.
        ratio = df / 2 / sampler.draw("gamma", df / 2 + 1)
        return sampler.result(sampler.draw("normal") * sqrt(ratio) * exp(sampler.exponential() / df))

    def standard_cauchy(self, size: Size = None, dtype: DType | None = None) -> Array:
        """Cauchy, with median 0 and quartiles at -1 and 1."""
        sampler, _ = self._floats(size, dtype)
        return 1 / tan(sampler.draw("signed_unit") * (pi / 2))

    def lognormal(
        self, mean: Parameter = 0.0, sigma: Parameter = 1.0, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """The exponential of a normal variate with this `mean` and the standard deviation `sigma`."""
        sampler, (mean, sigma) = self._floats(size, dtype, mean=(mean, REAL), sigma=(sigma, NON_NEGATIVE))
        return sampler.result(exp(sampler.draw("normal") * sigma + mean))

    def laplace(
        self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Laplace: an exponential with mean `scale` on each side of `loc`."""
        sampler, (loc, scale) = self._floats(size, dtype, loc=(loc, REAL), scale=(scale, NON_NEGATIVE))
        unit = sampler.draw("signed_unit")
        return sampler.result(copysign(log(abs(unit)), unit) * scale + loc)

    def logistic(
        self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Logistic, with mean `loc`."""
        sampler, (loc, scale) = self._floats(size, dtype, loc=(loc, REAL), scale=(scale, NON_NEGATIVE))
        unit = sampler.draw("signed_unit")
        tail = abs(unit)
        return sampler.result(copysign(log1p((2 - 2 * tail) / tail), unit) * scale + loc)

    def gumbel(
        self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Gumbel's distribution of maxima, with mode `loc`."""
        sampler, (loc, scale) = self._floats(size, dtype, loc=(loc, REAL), scale=(scale, NON_NEGATIVE))
        return sampler.result(loc - log(sampler.exponential()) * scale)

    def weibull(self, a: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Weibull, with shape `a` and scale 1."""
        sampler, (a,) = self._floats(size, dtype, a=(a, NON_NEGATIVE))
        return sampler.result(where(a == 0, 0, exp(log(sampler.exponential()) / a)))

    def pareto(self, a: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Pareto II, or Lomax, with shape `a`. It starts at 0, as NumPy's does; CuPy's starts at 1."""
        sampler, (a,) = self._floats(size, dtype, a=(a, POSITIVE))
        return sampler.result(expm1(sampler.exponential() / a))

    def power(self, a: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """On [0, 1], with the density `a * x ** (a - 1)`."""
        sampler, (a,) = self._floats(size, dtype, a=(a, POSITIVE))
        return sampler.result(exp(sampler.exponential() / -a))

    def rayleigh(self, scale: Parameter = 1.0, size: Size = None, dtype: DType | None = None) -> Array:
        """Rayleigh, with mode `scale`."""
        sampler, (scale,) = self._floats(size, dtype, scale=(scale, NON_NEGATIVE))
        return sampler.result(sqrt(sampler.exponential() * 2) * scale)

    def triangular(
        self, left: Parameter, mode: Parameter, right: Parameter, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """Triangular, from `left` to `right` with its peak at `mode`."""
        sampler, corners = self._checked(
            size, dtype, {"left": (left, REAL), "mode": (mode, REAL), "right": (right, REAL)}
        )
        left, mode, right = map(inexact, corners)
        for broken, words in (
            (left > mode, "left > mode"),
            (mode > right, "mode > right"),
            (left == right, "left == right"),
        ):
            if anywhere(broken):
                raise ValueError(words)
        # Differences come first, so that close corners are not rounded together.
        width, rise = sampler.array(right - left), sampler.array((mode - left) / (right - left))
        left, right, unit = sampler.array(left), sampler.array(right), sampler.draw("uniform")
        rising = unit < rise
        reach = width * sqrt(where(rising, unit * rise, (1 - unit) * (1 - rise)))
        return clip(where(rising, left + reach, right - reach), left, right)

    def vonmises(self, mu: Parameter, kappa: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Von Mises, on [-pi, pi], with mode `mu` and concentration `kappa`."""
        sampler, (mu, kappa) = self._floats(size, dtype, mu=(mu, REAL), kappa=(kappa, NON_NEGATIVE))
        angle = sampler.draw("vonmises", kappa) + (mu - round(mu / tau) * tau)
        # Pi rounds up in float32.
        edge = -_least_from(-pi, 0, sampler.output)
        return clip(sampler.result(angle - round(angle / tau) * tau), -edge, edge)

    def wald(self, mean: Parameter, scale: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Wald, or inverse Gaussian, with this `mean` and the variance `mean ** 3 / scale`."""
        sampler, (mean, scale) = self._floats(size, dtype, mean=(mean, POSITIVE), scale=(scale, POSITIVE))
        # Michael, Schucany and Haas's two roots are the mean times and over `ratio`.
        root = abs(sampler.draw("normal")) * (sqrt(mean) / sqrt(scale))
        ratio = 1 + root * (root + sqrt(root * root + 4)) / 2
        is_larger = abs(sampler.draw("signed_unit")) * (1 + ratio) < 1
        return sampler.result(where(is_larger, mean * ratio, mean / ratio))
