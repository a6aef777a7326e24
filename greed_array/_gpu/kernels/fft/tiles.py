"""Chooses how a workgroup of the kernel for a fixed length takes on its lines."""

from collections.abc import Iterator
from functools import lru_cache
from math import log2
from typing import NamedTuple

from .factors import fewest_factors, largest_prime, products
from .machine import THREADS, Machine


class Tile(NamedTuple):
    """A workgroup's share of a pass: `slots` lines, in stages of these radices."""

    radices: tuple[int, ...]
    slots: int
    threads: int
    # Whether real and imaginary parts take turns in workgroup memory.
    splits: bool
    # Whether the points are regrouped after loading, and before storing, so that neighbouring threads move neighbours.
    regroups_input: bool
    regroups_output: bool
    root_step: int = 64


@lru_cache(maxsize=4096)
def inner_length(machine: Machine, length: int) -> int:
    """The length that a workgroup transforms: `length` itself, or that of Bluestein's convolution for it."""
    most = machine.radices[-1]
    if largest_prime(length) <= most:
        return length
    choices = [odd << ((2 * length - 2) // odd).bit_length() for odd in (1, 3, 5, 7, 9, 15, 25, 45)]
    return min(choices, key=lambda padded: (padded > machine.capacity, padded * (2 + fewest_factors(padded, most))))


def width_cost(nbytes: int) -> float:
    return 1 + 20 / nbytes


def candidates(machine, length, across):
    most = machine.radices[-1]
    fewest = fewest_factors(length, most)
    for radices in products(length, most, fewest) + products(length, most, fewest + 1):
        for threads in range(64, THREADS + 1, 32):
            for slots in (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024):
                if slots * length <= machine.capacity and not (across and slots & (slots - 1)):
                    yield radices, slots, threads


@lru_cache(maxsize=1024)
def tile_for(machine: Machine, length: int, reads_across: bool, writes_across: bool, may_regroup: bool) -> Tile:
    itemsize = machine.dtype.itemsize
    across = reads_across or writes_across

    def cost(choice):
        radices, slots, threads = choice
        held = [-(-slots * length // (radix * threads)) * radix for radix in radices]
        waste = sum(held) / len(held) * threads / (slots * length)
        return (width_cost(slots * itemsize) if across else 1) + 0.05 * len(radices) + 0.3 * waste + 0.1 * abs(log2(max(held) * itemsize / 128))

    radices, slots, threads = min(candidates(machine, length, across), key=cost)
    short = may_regroup and length // radices[0] * itemsize < 64
    return Tile(radices, slots, threads, slots * length * itemsize * 9 // 8 > machine.workgroup_bytes, short and not reads_across, short and not writes_across)
