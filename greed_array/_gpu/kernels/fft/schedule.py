"""Splits a length into passes over memory."""

from functools import lru_cache
from math import inf, log2

from .factors import divisors, largest_prime
from .machine import THREADS, Machine
from .tiles import holding_cost, inner_length, width_cost

# In the general kernel, a larger prime factor costs more as a stage than Bluestein's algorithm does.
_MAX_GENERAL_PRIME = 61
# The bytes that a thread of the general kernel moves, if that lets a line fit.
_GENERAL_THREAD_BYTES = 64


def general_points(machine: Machine, length: int) -> int:
    """The points in each thread of the general kernel."""
    most = machine.capacity // THREADS
    usual = min(_GENERAL_THREAD_BYTES // machine.dtype.itemsize, most)
    return usual if length <= usual * THREADS else most


@lru_cache(maxsize=1024)
def general_radices(length: int, radices: tuple[int, ...]) -> tuple[int, ...]:
    """The fewest radices. Odd ones go first, where their strides meet no bank conflicts."""
    if length == 1:
        return ()
    usable = [radix for radix in radices if length % radix == 0] or [largest_prime(length)]
    choices = [(radix, *general_radices(length // radix, radices)) for radix in usable]
    best = min(choices, key=lambda stages: (len(stages), sum(stages)))
    return tuple(sorted(best, key=lambda radix: radix & -radix))


def _fixed_cost(machine: Machine, length: int, across: bool) -> float:
    inner, itemsize = inner_length(machine, length), machine.dtype.itemsize
    work = 1 if inner == length else 0.8 * inner / length
    costs = [
        (width_cost(itemsize << bits) if across else 1)
        - 1
        + work * (1 + holding_cost((inner << bits) * itemsize / THREADS))
        for bits in range((machine.capacity // inner).bit_length())
    ]
    return min(costs, default=inf)


def _general_cost(machine: Machine, length: int, across: bool) -> float:
    if largest_prime(length) > _MAX_GENERAL_PRIME:
        return inf
    slots = THREADS // -(-length // general_points(machine, length))
    return width_cost(slots * machine.dtype.itemsize) if across else 1


def _pass_cost(machine: Machine, length: int, across: bool) -> float:
    """Relative to a copy. It is infinite if no workgroup can take a line."""
    if length > machine.capacity:
        return inf
    cost = (_fixed_cost if machine.fixes_lengths else _general_cost)(machine, length, across)
    # The last term favours passes of equal length.
    return cost + machine.dispatch_cost + log2(length) ** 2 / 1000


@lru_cache(maxsize=4096)
def _split(machine: Machine, length: int, across: bool) -> tuple[float, tuple[int, ...]]:
    """The least cost of a length, and the lengths of its passes."""
    best: tuple[float, tuple[int, ...]] = _pass_cost(machine, length, across), (length,)
    for first in divisors(length):
        # What is left takes at least one more pass.
        if first * first <= length and (cost := _pass_cost(machine, first, True)) + 1 < best[0]:
            rest_cost, rest = _split(machine, length // first, True)
            best = min(best, (cost + rest_cost, (first, *rest)))
    return best


def passes_of(machine: Machine, length: int, across: bool) -> tuple[int, ...]:
    """The lengths of the passes, or none if a prime factor is too large. `across`: the sequences lie across memory."""
    cost, passes = _split(machine, length, across)
    return passes if cost < inf else ()


@lru_cache(maxsize=1024)
def padded_length(machine: Machine, length: int, across: bool) -> int:
    """The cheapest length for Bluestein's convolution over whole sequences."""
    choices = [odd << ((2 * length - 2) // odd).bit_length() for odd in (1, 3, 5, 9)]
    return min(choices, key=lambda padded: padded * _split(machine, padded, across)[0])
