"""The NumPy twins of continuous.wgsl and discrete.wgsl in shaders/lib/random, which explain the methods.

They read the same words, but compute in double precision, so a near tie in a test can fall the other way.
"""

from collections.abc import Callable
from math import lgamma, log, pi
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.values import HostArray
from .random_bits import Bits, Words, exponential_variate, fine_exponential, fine_unit, normal_variate, signed_unit

_MOST_TURNS = 256
_LOG_ROOT_TWO_PI = log(2 * pi) / 2
_SMALL_STIRLING = np.array([0.0, *(lgamma(k + 1) - k * log(k) + k for k in range(1, 32))])
_IMPOSSIBLE = -1e30


def _first_accepted(
    bits: Bits, attempt: Callable[..., tuple[Any, Any]], *columns: HostArray, default: Any = 0, first_turn: int = 1
) -> Any:
    """Each element's first candidate that `attempt` accepts. It is given the words and columns of those still open."""
    result = np.full(bits.indices.shape, default, dtypes.float64)
    waiting = np.arange(result.size)
    for turn in range(first_turn, first_turn + _MOST_TURNS):
        if not waiting.size:
            break
        candidates, accepted = attempt(bits.at(waiting).words(turn), *(column[..., waiting] for column in columns))
        result[waiting[accepted]] = candidates[accepted]
        waiting = waiting[~accepted]
    return result


def _by_size(bits: Bits, mean: Any, small: Callable[..., Any], large: Callable[..., Any], *columns: Any) -> Any:
    """Counts by one method where the mean is below 10, and by another elsewhere."""
    counts = np.empty(mean.shape, dtypes.int64)
    for method, chosen in ((small, ~(mean >= 10)), (large, mean >= 10)):
        if chosen.any():
            counts[chosen] = method(bits.at(chosen), *(_double(column[chosen]) for column in columns))
    return counts


def _double(x: HostArray) -> Any:
    return x.astype(dtypes.float64, copy=False)


def _log1p_curvature(x: HostArray) -> Any:
    series = -1 / 2 + x * (1 / 3 + x * (-1 / 4 + x * (1 / 5 - x / 6)))
    return np.where(abs(x) < 2.0**-9, series, (np.log1p(x) - x) / (x * x))


def gamma(bits: Bits, shape: HostArray) -> Any:
    def attempt(words: Words, slope: HostArray) -> tuple[Any, Any]:
        normal = normal_variate((*words[:3], words[2]), bits.dtype)
        step = normal * slope
        penalty = normal * normal / -3 * (_log1p_curvature(step) + 0.5 - step / 3)
        return step, np.isnan(slope) | ((step > -1) & (penalty <= exponential_variate(words[3], 0, bits.dtype)))

    small = shape < 1
    centre = _double(shape) + np.where(small, 2 / 3, -1 / 3)
    step = _first_accepted(bits, attempt, 1 / (3 * np.sqrt(centre)))
    base = 1 + step
    result = np.where(abs(step) < 0.125, centre + centre * (step * (3 + step * (3 + step))), centre * base * base**2)
    if small.any():
        result[small] *= np.exp(-fine_exponential(*bits.at(small).words()[:2], bits.dtype) / abs(shape[small]))
    return np.where(np.isfinite(shape), result, shape)


def vonmises(bits: Bits, kappa: HostArray) -> Any:
    def attempt(words: Words, least: HostArray, width: HostArray) -> tuple[Any, Any]:
        angle = _double(signed_unit(words[0], words[1], bits.dtype)) * (pi / 2)
        rise, run = width * np.sin(angle), np.cos(angle)
        level = least / (rise * rise + run * run)
        accepted = level - 1 - np.log(level) <= exponential_variate(words[2], words[3], bits.dtype)
        return 2 * np.arctan2(rise, run), accepted | np.isnan(width)

    least = 0.5 + 0.25 / (np.hypot(0.5, _double(kappa)) + kappa)
    return _first_accepted(bits, attempt, least, np.sqrt(least / 2) / np.sqrt(least / 2 + kappa))


def _log_poisson(count: HostArray, mean: HostArray, gap: HostArray) -> Any:
    excess = gap / mean
    near = gap * excess * ((1 + excess) * _log1p_curvature(excess) + 1)
    deviance = np.where(abs(excess) < 0.25, near, count * np.log(count / mean) - gap)
    square = 1 / (count * count)
    series = np.log(count) / 2 + _LOG_ROOT_TWO_PI + (1 / 12 - square * (1 / 360 - square / 1260)) / count
    tabled = _SMALL_STIRLING.take(count.astype(dtypes.int64), mode="clip")
    return np.where(count == 0, -mean, -deviance - np.where(count < _SMALL_STIRLING.size, tabled, series))


def _whole_plus(whole: HostArray, offset: HostArray) -> Any:
    return whole.astype(dtypes.int64) + offset.astype(dtypes.int64)


def _poisson_arrivals(bits: Bits, mean: HostArray) -> Any:
    first = fine_exponential(*bits.words()[:2], bits.dtype)
    counts, limit, product = (first < mean).astype(dtypes.int64), np.exp(first - mean), np.ones_like(mean)
    for turn in range(1, _MOST_TURNS + 1):
        if not (waiting := np.flatnonzero(limit < product)).size:
            break
        products = product[waiting] * np.cumprod(np.multiply(bits.at(waiting).words(turn), 2.0**-32), axis=0)
        counts[waiting] += (limit[waiting] < products).sum(axis=0)
        product[waiting] = products[-1]
    return counts


def _poisson_rejection(bits: Bits, mean: HostArray) -> Any:
    def attempt(words: Words, mean: HostArray) -> tuple[Any, Any]:
        whole, width = np.trunc(mean), 2.53 * np.sqrt(mean) + 0.931
        unit, height = _double(signed_unit(words[0], words[1], bits.dtype)), fine_unit(words[2], words[3], bits.dtype)
        margin = abs(unit) / 2
        stretch = (0.02483 * width - 0.059) / margin
        offset = np.floor((2 * stretch + width) * np.copysign(0.5 - margin, unit) + (mean - whole + 0.43))
        squeezed = (margin > 0.07) & (height < 0.9277 - 3.6224 / (width - 2))
        hopeful = (whole + offset >= 0) & ((margin > 0.013) | (height < margin))
        level = np.log(height * (1.1239 + 1.1328 / (width - 3.4)) / (stretch / margin + width))
        return offset, squeezed | (hopeful & (level <= _log_poisson(whole + offset, mean, offset - (mean - whole))))

    return _whole_plus(mean, _first_accepted(bits, attempt, mean))


def poisson(bits: Bits, mean: HostArray) -> Any:
    return _by_size(bits, mean, _poisson_arrivals, _poisson_rejection, mean)


def _log_table(counts: HostArray, means: HostArray, offset: Any) -> Any:
    change = np.array([[1], [-1], [-1], [1]])[: len(counts)] * offset
    total = _log_poisson(counts + change, means, counts - means + change).sum(axis=0)
    return np.where((counts + change >= 0).all(axis=0), total, _IMPOSSIBLE)


def _table_count(bits: Bits, counts: HostArray, means: HostArray, variance: HostArray) -> Any:
    def attempt(words: Words, counts: HostArray, means: HostArray, width: Any, peak: Any) -> tuple[Any, Any]:
        height = _double(fine_unit(words[2], words[3], bits.dtype))
        offset = np.floor(signed_unit(words[0], words[1], bits.dtype) / height * width + (means[0] - counts[0] + 0.5))
        return offset, 2 * np.log(height) + peak <= _log_table(counts, means, offset)

    width = 0.8577638849607068 * np.sqrt(variance + 0.5) + 0.4494580810294494
    lower, upper = _log_table(counts, means, 0), _log_table(counts, means, 1)
    peak = np.maximum(lower, upper)
    offset = _first_accepted(bits, attempt, counts, means, width, peak, default=lower < upper, first_turn=2)
    return _whole_plus(counts[0], offset)


def _binomial_arrivals(bits: Bits, trials: HostArray, chance: HostArray) -> Any:
    counts, time_left, waiting = np.zeros(trials.shape, dtypes.int64), -np.log1p(-chance), np.arange(trials.size)
    for count in range(_MOST_TURNS):
        if not (waiting := waiting[trials[waiting] > count]).size:
            break
        wait = fine_exponential(*bits.at(waiting).words(count)[:2], bits.dtype)
        time_left[waiting] -= wait / (trials[waiting] - count)
        waiting = waiting[time_left[waiting] >= 0]
        counts[waiting] += 1
    return counts


def _binomial_rejection(bits: Bits, trials: HostArray, chance: HostArray) -> Any:
    mean = _double((trials * chance).astype(bits.dtype))
    whole = np.trunc(mean)
    return _table_count(bits, np.stack([whole, trials - whole]), np.stack([mean, trials - mean]), mean * (1 - chance))


def binomial(bits: Bits, trials: HostArray, chance: HostArray) -> Any:
    return _by_size(bits, trials * chance, _binomial_arrivals, _binomial_rejection, trials, chance)


def hypergeometric(bits: Bits, *urn: HostArray) -> Any:
    good, bad, taken = map(_double, urn)
    total = good + bad
    left = total - taken
    means = np.stack([taken * good, left * good, taken * bad, left * bad]) / np.maximum(total, 1)
    whole = np.trunc(means[0])
    counts = np.stack([whole, good - whole, taken - whole, bad - (taken - whole)])
    return _table_count(bits, counts, means, means[0] * means[3] / np.maximum(total - 1, 1))


def zipf(bits: Bits, power: HostArray) -> Any:
    def attempt(words: Words, decay: HostArray) -> tuple[Any, Any]:
        unit = fine_unit(words[0], words[1], bits.dtype)
        candidate = np.trunc(np.exp(np.log1p(unit * np.expm1(decay * log(2.0**63))) / decay))
        cell = candidate * np.expm1(decay * np.log1p(1 / candidate))
        accepted = np.expm1(decay * log(2)) <= cell * fine_unit(words[2], words[3], bits.dtype)
        return candidate, accepted & (candidate < 2.0**63)

    return _first_accepted(bits, attempt, -_double(power), default=1)


TWINS: dict[str, Callable[..., Any]] = {
    twin.__name__: twin for twin in (gamma, vonmises, poisson, binomial, hypergeometric, zipf)
}
