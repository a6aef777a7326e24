"""The product of a chain of matrices."""

from collections.abc import Sequence
from typing import Any

from numpy.linalg import LinAlgError

from ..._array.arguments import as_arrays
from ..._array.array import Array
from ..._array.outputs import delivered
from ..._ops import products


def multi_dot(arrays: Sequence[Any], *, out: Any = None) -> Array:
    """The product of two or more matrices, grouped to take the fewest multiplications. The ends may be vectors."""
    chain = as_arrays(*arrays)
    if len(chain) < 2:
        raise ValueError("multi_dot needs at least two arrays")
    if len(chain) == 2:
        return delivered(products.dot(*chain), out)
    if any(x.ndim != 2 for x in chain[1:-1]) or not {chain[0].ndim, chain[-1].ndim} <= {1, 2}:
        raise LinAlgError(f"multi_dot needs matrices, or vectors at the ends, not shapes {[x.shape for x in chain]}")
    sizes = [x.shape[0] if x.ndim == 2 else 1 for x in chain[:-1]]
    sizes += [chain[-1].shape[0], chain[-1].shape[1] if chain[-1].ndim == 2 else 1]
    # For each run of the chain, the least cost of its product, and where that splits it.
    best = {(at, at + 1): (0, at) for at in range(len(chain))}
    for length in range(2, len(chain) + 1):
        for i, k in enumerate(range(length, len(chain) + 1)):
            best[i, k] = min(
                (best[i, j][0] + best[j, k][0] + sizes[i] * sizes[j] * sizes[k], j) for j in range(i + 1, k)
            )

    def product(start: int, stop: int) -> Array:
        split = best[start, stop][1]
        return chain[start] if stop == start + 1 else product(start, split) @ product(split, stop)

    return delivered(product(0, len(chain)), out)
