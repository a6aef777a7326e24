"""Splits a length into passes over memory, and a pass into stages within a workgroup."""

from functools import lru_cache
from math import log2
from typing import NamedTuple

from ...._core import dtypes
from ...._core.dtypes import DType
from ...codegen.traits import Traits

# A larger prime factor costs more as a stage than Bluestein's algorithm does.
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61)
# Below this many elements, a power of two does not earn a kernel of its own.
MIN_SPECIALISED_SIZE = 1 << 18
_MIN_SPECIALISED_LENGTH = 64
RADICES = (2, 3, 4, 5, 6, 7, 8, 9)
SOFTWARE_RADICES = (2, 3, 4, 5)
GENERAL_THREADS = 256
GENERAL_POINTS = 8
SPECIALISED_POINTS = 16
# The points in a specialised workgroup whose lines lie along memory, and across it.
_TILE_ALONG, _TILE_ACROSS = 2048, 4096
# The time of a pass across memory, by the bytes that neighbouring lines make up, relative to one along it.
_SLOWDOWNS = ((128, 1.0), (64, 1.1), (32, 1.35), (16, 2.2), (0, 4.0))
_GENERAL_SLOWDOWN = 1.2


class Machine(NamedTuple):
    """What the kernels can do for one dtype on one device, in a job of some size."""

    itemsize: int
    # The radices that the general kernel has butterflies for.
    radices: tuple[int, ...]
    # The most points that a workgroup of each kernel holds.
    general_capacity: int
    specialised_capacity: int
    is_small_job: bool


class Tile(NamedTuple):
    """A workgroup's share of a pass: `slots` lines, with `points` of them in each thread."""

    slots: int
    points: int
    specialised: bool


def machine_for(traits: Traits, dtype: DType, size: int) -> Machine:
    emulated = dtype is dtypes.complex128 and not traits.native_float64
    small = size < MIN_SPECIALISED_SIZE
    cells = traits.workgroup_bytes // dtype.itemsize
    general = min(cells // (2 * GENERAL_THREADS), 12) * GENERAL_THREADS
    # A cell holds half of a point, and padding takes up to a quarter.
    specialised = min(1 << (cells * 3 // 2).bit_length() - 1, min(traits.workgroup_size, 512) * SPECIALISED_POINTS)
    # Emulated or on a software adapter, each butterfly adds much to the compile.
    radices = (2,) if emulated else RADICES if traits.is_hardware else SOFTWARE_RADICES
    return Machine(dtype.itemsize, radices, general, 0 if small or emulated else specialised, small)


@lru_cache(maxsize=1024)
def prime_factors(length: int) -> tuple[int, ...] | None:
    """Ascending, or None if one is too large for a stage."""
    factors = []
    for prime in _PRIMES:
        while length % prime == 0:
            factors.append(prime)
            length //= prime
    return tuple(factors) if length == 1 else None


def tile_for(machine: Machine, length: int, across: bool) -> Tile | None:
    """None if a line does not fit a workgroup."""
    if length.bit_count() == 1 and _MIN_SPECIALISED_LENGTH <= length <= machine.specialised_capacity:
        wanted = (
            max(_TILE_ACROSS * 8 // machine.itemsize, 4 * length) if across else _TILE_ALONG * 8 // machine.itemsize
        )
        return Tile(max(min(wanted, machine.specialised_capacity) // length, 1), SPECIALISED_POINTS, True)
    if length > machine.general_capacity:
        return None
    most = machine.general_capacity // GENERAL_THREADS
    usual = min(GENERAL_POINTS * 8 // machine.itemsize, most)
    points = usual if length <= usual * GENERAL_THREADS else most
    return Tile(GENERAL_THREADS // -(-length // points), points, False)


@lru_cache(maxsize=1024)
def stages_of(length: int, radices: tuple[int, ...]) -> tuple[int, ...]:
    """The fewest radices. Odd ones go first, where their strides meet no bank conflicts."""
    if length == 1:
        return ()
    usable = [radix for radix in radices if length % radix == 0] or [min(p for p in _PRIMES if length % p == 0)]
    choices = [(radix, *stages_of(length // radix, radices)) for radix in usable]
    best = min(choices, key=lambda stages: (len(stages), sum(stages)))
    return tuple(sorted(best, key=lambda radix: radix & -radix))


def _pass_cost(machine: Machine, length: int, across: bool) -> float:
    tile = tile_for(machine, length, across)
    if tile is None:
        return float("inf")
    width = tile.slots * machine.itemsize if across else 128
    slowdown = next(slowdown for least, slowdown in _SLOWDOWNS if width >= least)
    # The last term favours passes of equal length.
    cost = slowdown * (1 if tile.specialised else _GENERAL_SLOWDOWN) + log2(length) ** 2 / 1000
    # A small job's time goes in its dispatches.
    return cost + 10 * machine.is_small_job


@lru_cache(maxsize=4096)
def _split(machine: Machine, length: int, across: bool) -> tuple[float, tuple[int, ...]]:
    """The least cost of a smooth length, and the lengths of its passes."""
    divisors = {1}
    for prime in prime_factors(length) or ():
        divisors |= {each * prime for each in divisors if (each * prime) ** 2 <= length}
    best: tuple[float, tuple[int, ...]] = _pass_cost(machine, length, across), (length,)
    for first in sorted(divisors - {1}):
        # What is left takes at least one more pass.
        if (cost := _pass_cost(machine, first, True)) + 1 < best[0]:
            rest_cost, rest = _split(machine, length // first, True)
            best = min(best, (cost + rest_cost, (first, *rest)))
    return best


def passes_of(machine: Machine, length: int, across: bool) -> tuple[int, ...]:
    """The lengths of the passes for a smooth length. `across` says that the sequences lie across memory."""
    return _split(machine, length, across)[1]


@lru_cache(maxsize=1024)
def padded_length(machine: Machine, length: int, across: bool) -> int:
    """The cheapest smooth length for Bluestein's convolution."""
    choices = [odd << ((2 * length - 2) // odd).bit_length() for odd in (1, 3, 5, 9)]
    return min(choices, key=lambda padded: padded * _split(machine, padded, across)[0])
