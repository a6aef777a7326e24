"""Ways to write a length as a product."""

from functools import lru_cache
from math import isqrt


@lru_cache(maxsize=4096)
def prime_factors(length: int) -> tuple[int, ...]:
    """Ascending, with repeats."""
    least = next((prime for prime in range(2, isqrt(length) + 1) if length % prime == 0), length)
    return (least, *prime_factors(length // least)) if length > 1 else ()


def largest_prime(length: int) -> int:
    return max(prime_factors(length), default=1)


def divisors(length: int) -> list[int]:
    """Ascending, without 1 and `length`."""
    found = {1}
    for prime in prime_factors(length):
        found |= {each * prime for each in found}
    return sorted(found - {1, length})


@lru_cache(maxsize=4096)
def products(length: int, most: int, count: int) -> tuple[tuple[int, ...], ...]:
    """Each descending sequence of `count` factors, from 2 to `most`, whose product is `length`."""
    if count == 0 or length > most**count:
        return ((),) if length == 1 else ()
    firsts = [first for first in range(2, most + 1) if length % first == 0]
    return tuple((first, *rest) for first in firsts for rest in products(length // first, first, count - 1))


def fewest_factors(length: int, most: int) -> int:
    """For a length with no prime factor above `most`."""
    return next(count for count in range(length.bit_length()) if products(length, most, count))


def _first_factor(radix: int) -> int:
    primes = prime_factors(radix)
    if len(primes) == 1:
        return 0
    # Coprime factors need no twiddles between them.
    power: int = primes[0] ** primes.count(primes[0])
    return power if power < radix else 4 if radix % 8 == 0 else primes[0]


def butterflies(radices: tuple[int, ...]) -> list[tuple[int, int]]:
    """These radices and those that they are built from, each with the factor that it splits at, or 0 for a prime."""
    found, pending = {}, list(radices)
    for radix in pending:
        found[radix] = factor = _first_factor(radix)
        pending += [factor, radix // factor] if factor else []
    return sorted(found.items())
