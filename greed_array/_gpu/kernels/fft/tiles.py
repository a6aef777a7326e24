"""Chooses how a workgroup of the kernel for a fixed length takes on its lines.

Costs are relative to the time of a copy. Their weights were fitted to timings of random tiles.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .factors import fewest_factors, largest_prime, products
from .machine import THREADS, Machine

_SLOTS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256)
# Memory moves in aligned runs of this many bytes.
_SECTOR_BYTES = 32
# A thread that holds no more than this leaves room for a larger workgroup.
_LIGHT_BYTES = 128
_WARP = 32


class Tile(NamedTuple):
    """A workgroup's share of a pass: `slots` lines, in stages of these radices."""

    radices: tuple[int, ...]
    slots: int
    threads: int


def width_cost(nbytes: int) -> float:
    """Of a pass across memory, whose neighbouring lines make up runs of this many bytes."""
    return 1 + 40 / nbytes


def holding_cost(nbytes: float) -> float:
    """Of the registers that a thread's points take: fewer threads then fit, to hide each other's waits."""
    return 0.075 * (nbytes / _LIGHT_BYTES) ** 2


def scatters(run_bytes: int) -> bool:
    """Whether runs this short are stored faster if their points first go to other threads."""
    return run_bytes < 2 * _SECTOR_BYTES and run_bytes != _SECTOR_BYTES


@lru_cache(maxsize=4096)
def inner_length(machine: Machine, length: int) -> int:
    """The length that a workgroup transforms: `length` itself, or that of Bluestein's convolution for it."""
    if largest_prime(length) <= machine.radices[-1]:
        return length
    choices = [odd << ((2 * length - 2) // odd).bit_length() for odd in (1, 3, 5, 7, 9, 15, 25, 27, 45)]
    return min(choices, key=lambda padded: (padded > machine.capacity, padded * (3 + fewest_factors(padded, 16))))


def _tiles(machine: Machine, length: int, across: bool) -> Iterator[Tile]:
    most = machine.radices[-1]
    fewest = fewest_factors(length, most)
    for radices in products(length, most, fewest) + products(length, most, fewest + 1):
        for slots in _SLOTS:
            if slots * length <= machine.capacity and not (across and slots.bit_count() > 1):
                # Other numbers of threads would leave more of them idle in every stage.
                needed = {-(-slots * length // (radix * turns * _WARP)) for radix in radices for turns in range(1, 5)}
                for threads in sorted({THREADS, *(max(warps, 2) * _WARP for warps in needed)}):
                    if threads <= machine.most_threads:
                        yield Tile(radices, slots, threads)


@lru_cache(maxsize=1024)
def tile_for(machine: Machine, length: int, across: bool, transforms: int) -> Tile:
    """The cheapest tile for lines of a smooth length, which the kernel transforms once or twice."""
    itemsize = machine.dtype.itemsize

    def cost(tile: Tile) -> tuple[bool, float]:
        radices, slots, threads = tile
        held = [-(-slots * length // (radix * threads)) * radix for radix in radices]
        nbytes = max(held) * itemsize
        work = 0.04 * (len(held) + 2) * sum(held) / len(held) * threads / (slots * length)
        moving = width_cost(slots * itemsize) if across else 1 + 0.08 * scatters(length // radices[-1] * itemsize)
        # Threads that hold very little have too few loads in flight.
        starving = 0.2 * max(1 - 2 * held[0] * itemsize / _LIGHT_BYTES, 0)
        total = moving + starving + transforms * (work + holding_cost(nbytes)) + 0.02 * threads / THREADS
        return threads > THREADS and nbytes > _LIGHT_BYTES, total

    return min(_tiles(machine, length, across), key=cost)
