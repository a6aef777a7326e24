"""The standard variates from which the distributions are composed."""

from dataclasses import dataclass
from typing import Any

from ..._array.array import Array
from ..._core import dtypes
from ..._core.dtypes import DType
from ..._core.layout import Shape
from ..._standard.creation import full
from ..._standard.data_types import astype
from ..._standard.elementwise import exp, log1p, minimum, sqrt
from ..._standard.searching import where
from .parameters import Parameter, greatest
from .stream import Stream

# Up to this standard deviation, float32 gives each count its probability to within about 1 part in 10^5.
_SINGLE_SPREAD = 256
# The greatest Poisson mean whose counts fit int64, which is NumPy's limit too.
MAX_POISSON_MEAN = 9.223372006484771e18


def counting_dtype(spread: float) -> DType:
    """The dtype in which to draw counts whose standard deviation is at most `spread`."""
    return dtypes.float32 if spread <= _SINGLE_SPREAD else dtypes.float64


@dataclass(frozen=True)
class Sampler:
    """Draws arrays of one shape, computed in `dtype`, towards a result of the dtype `output`."""

    stream: Stream
    shape: Shape
    dtype: DType
    output: DType

    def draw(self, distribution: str, *parameters: Parameter) -> Array:
        return self.stream.draw(distribution, self.shape, self.dtype, *parameters)

    def array(self, parameter: Parameter) -> Array:
        if isinstance(parameter, Array):
            return astype(parameter, self.dtype, copy=False)
        return full((), parameter, dtype=self.dtype, device=self.stream.device)

    def result(self, values: Array) -> Array:
        return astype(values, self.output, copy=False)

    def exponential(self) -> Array:
        """Never 0, and as finely spaced near 0 as the dtype, so its logarithm and powers have their whole tails."""
        return self.draw("fine_exponential")

    def gamma_ratio(self, top: Array, bottom: Array) -> Array:
        """One gamma variate over another. Those of tiny shapes underflow, so their exponents are kept apart."""
        least = minimum(top, bottom)
        exponent = (self.exponential() * (least / bottom) - self.exponential() * (least / top)) / least
        return self.draw("gamma", top + 1) / self.draw("gamma", bottom + 1) * exp(exponent)

    def mixed_shape(self, df: Array, nonc: Array) -> Array:
        """The shape of the gamma variate that is half a noncentral chi-squared one: `df / 2` plus a Poisson count."""
        mean = nonc / 2
        largest = greatest(mean)
        counted = minimum(mean, 2.0**62)
        count = self.array(self.stream.draw("poisson", self.shape, counting_dtype(largest**0.5), counted))
        if not largest <= 2.0**62:
            # Past int64, a Poisson count is normal to within rounding.
            rest = mean - counted
            count = count + sqrt(rest) * (sqrt(rest) + self.draw("normal"))
        return df / 2 + count

    def binomial(self, trials: Any, chance: Any) -> Array:
        """Counts the rarer outcome, whose chance keeps its digits in any dtype."""
        if isinstance(chance, Array):
            rarer = self.draw("binomial", trials, minimum(chance, 1 - chance))
            return where(chance > 0.5, trials - rarer, rarer)
        rarer = self.draw("binomial", trials, min(chance, 1 - chance))
        return trials - rarer if chance > 0.5 else rarer

    def geometric(self, chance: Array) -> Array:
        """The trials up to the first success, or the greatest int64 if there are more."""
        failures = self.exponential() / -log1p(-chance)
        return where(failures < 2.0**63, astype(failures, dtypes.int64) + 1, 2**63 - 1)
