"""The distributions of counts, which `Generator` and `RandomState` share."""

import builtins
import operator
from math import sqrt
from typing import Any

from ..._array.array import Array
from ..._core import dtypes
from ..._core.dtypes import DType
from ..._standard.creation import empty
from ..._standard.elementwise import exp, log1p
from .parameters import (
    COUNT,
    POSITIVE_PROBABILITY,
    PROBABILITY,
    Parameter,
    Rule,
    Size,
    anywhere,
    checked,
    count_dtype,
    greatest,
    inexact,
    integer_bound,
    real_parameter,
    shape_for,
    whole_parameter,
)
from .sampler import MAX_POISSON_MEAN, Sampler, counting_dtype
from .seeded import Seeded

_SUCCESSES = Rule(lambda x: (x <= 0) | (x != x), "{0} <= 0 or {0} is NaN")
_BELOW_ONE = Rule(lambda x: (x < 0) | (x >= 1) | (x != x), "{0} < 0, {0} >= 1 or {0} is NaN")
_ABOVE_ONE = Rule(lambda x: (x <= 1) | (x != x), "{0} <= 1 or {0} is NaN")


def urn_dtype(total: float) -> DType:
    """The dtype in which to draw from an urn of `total` things. Its counts and their means must be nearly exact."""
    if total > 2**53:
        raise ValueError(f"the urn holds {total:.0f} things, and the limit is 2**53")
    return dtypes.float32 if total <= 2**12 else dtypes.float64


class Discrete(Seeded):
    def _counts(self, size: Size, dtype: DType | None, computed_in: DType, *parameters: Any) -> Sampler:
        return Sampler(self._stream, shape_for(size, *parameters), computed_in, count_dtype(dtype))

    def _integers(self, low: Any, high: Any, size: Size, dtype: DType, endpoint: bool) -> Array:
        dtype, device = dtypes.canonical(dtype), self._stream.device
        if dtype.kind not in "biu":
            raise TypeError(f"unsupported dtype {dtype} for integers")
        start, stop = (real_parameter(each, device) for each in ((0, low) if high is None else (low, high)))
        shape = shape_for(size, start, stop)
        if 0 in shape:
            return empty(shape, dtype=dtype, device=device)
        least = integer_bound("low", start, dtype, excluded=False)
        most = integer_bound("high", stop, dtype, excluded=not endpoint)
        if anywhere(least > most):
            raise ValueError("low > high" if endpoint else "low >= high")
        return self._stream.draw("integer", shape, dtype, least, most)

    def poisson(self, lam: Parameter = 1.0, size: Size = None, dtype: DType | None = None) -> Array:
        """Poisson, with mean `lam`."""
        lam = checked("lam", lam, COUNT, self._stream.device)
        largest = greatest(lam)
        if largest > MAX_POISSON_MEAN:
            raise ValueError(f"lam value too large: the limit is {MAX_POISSON_MEAN}")
        sampler = self._counts(size, dtype, counting_dtype(sqrt(largest)), lam)
        return sampler.result(sampler.draw("poisson", lam))

    def binomial(self, n: Array | int, p: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """The successes in `n` trials, each with the chance `p`."""
        n, p = whole_parameter("n", n, self._stream.device), checked("p", p, PROBABILITY, self._stream.device)
        sampler = self._counts(size, dtype, counting_dtype(sqrt(greatest(n))), n, p)
        return sampler.result(sampler.binomial(n, inexact(p)))

    def negative_binomial(self, n: Parameter, p: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """The failures before `n` successes, each trial succeeding with the chance `p`. `n` need not be whole."""
        n = inexact(checked("n", n, _SUCCESSES, self._stream.device))
        p = inexact(checked("p", p, POSITIVE_PROBABILITY, self._stream.device))
        odds = (1 - p) / p
        if not (largest := greatest(odds * (n + 10 * n**0.5))) <= MAX_POISSON_MEAN:
            raise ValueError("n too large or p too small: the counts would not fit int64")
        # With a tiny `n` the gamma variate still reaches 1, and with a huge one it passes float32's range.
        sampler = self._counts(size, dtype, counting_dtype(sqrt(largest + greatest(odds + n))), n, p)
        return sampler.result(sampler.draw("poisson", sampler.draw("gamma", n) * sampler.array(odds)))

    def geometric(self, p: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """The trials up to and including the first success, each with the chance `p`."""
        p = inexact(checked("p", p, POSITIVE_PROBABILITY, self._stream.device))
        sampler = self._counts(size, dtype, counting_dtype(greatest(1 / p)), p)
        return sampler.result(sampler.geometric(sampler.array(p)))

    def logseries(self, p: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """The logarithmic series: `k` from 1 on, with a probability in proportion to `p ** k / k`."""
        p = inexact(checked("p", p, _BELOW_ONE, self._stream.device))
        sampler = self._counts(size, dtype, counting_dtype(greatest(1 / (1 - p))), p)
        # Kemp's mixture of geometric distributions.
        return sampler.result(sampler.geometric(exp(sampler.draw("uniform") * log1p(-sampler.array(p)))))

    def hypergeometric(
        self, ngood: Array | int, nbad: Array | int, nsample: Array | int, size: Size = None, dtype: DType | None = None
    ) -> Array:
        """The good things among `nsample` taken without replacement from `ngood` good ones and `nbad` bad ones."""
        given = {"ngood": ngood, "nbad": nbad, "nsample": nsample}
        good, bad, taken = (whole_parameter(name, obj, self._stream.device) for name, obj in given.items())
        sampler = self._counts(size, dtype, urn_dtype(greatest(good) + greatest(bad)), good, bad, taken)
        if anywhere(good + bad < taken):
            raise ValueError("ngood + nbad < nsample")
        return sampler.result(sampler.draw("hypergeometric", good, bad, taken))

    def zipf(self, a: Parameter, size: Size = None, dtype: DType | None = None) -> Array:
        """Zipf: `k` from 1 to the greatest int64, with a probability in proportion to `k ** -a`."""
        a = inexact(checked("a", a, _ABOVE_ONE, self._stream.device))
        sampler = self._counts(size, dtype, dtypes.float64, a)
        return sampler.result(sampler.draw("zipf", a - 1))

    def bytes(self, length: int) -> builtins.bytes:
        """Random bytes, which are not fit for cryptography."""
        if operator.index(length) < 0:
            raise ValueError("length < 0")
        words = self._stream.draw("integer", (-(-length // 4),), dtypes.uint32, 0, 2**32 - 1)
        return words.to_numpy().astype("<u4", copy=False).tobytes()[:length]
