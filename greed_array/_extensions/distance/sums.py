"""Sums of a term over the coordinates of every pair of points, from which the metrics are made."""

from dataclasses import dataclass
from typing import Any

from ..._array.array import Array, wrap
from ..._core import placement
from ..._core.distance_terms import Term
from ..._gpu.kernels import distance as kernels
from ..._gpu.primitive import paired
from ..._host import distance as twins
from ..._standard.creation import zeros

_pair_distances = paired(kernels.pair_distances, twins.pair_distances)
_block_minima = paired(kernels.block_minima, twins.block_minima)
_block_distances = paired(kernels.block_distances, twins.block_distances)
# NumPy's work for one term, in float32 additions.
_TERM_WORK = 4


@dataclass(frozen=True)
class Sums:
    """The sums between the rows of `a` and of `b`, which have one real floating dtype, as the `weights` do."""

    term: Term
    a: Array
    b: Array
    weights: Array | None = None
    exponent: float = 1.0

    def _run(self, primitive: Any, *arguments: Any) -> Array:
        weights = None if self.weights is None else self.weights._value
        arrays = [each._value for each in (self.a, self.b, self.weights, *arguments) if isinstance(each, Array)]
        executor = placement.executor_for(_TERM_WORK * self.a.size * self.b.shape[0], *arrays)
        rest = [each._value if isinstance(each, Array) else each for each in arguments]
        return wrap(primitive(executor, self.a._value, self.b._value, weights, self.term, self.exponent, *rest))

    def all(self, condensed: bool = False) -> Array:
        """As a matrix, or its part above the diagonal."""
        rows, columns = self.a.shape[0], self.b.shape[0]
        shape = (rows * (rows - 1) // 2,) if condensed else (rows, columns)
        if 0 in shape or not self.a.size:
            return zeros(shape, dtype=self.a.dtype, device=self.a.device)
        return self._run(_pair_distances, condensed)

    def block_minima(self, block: int) -> Array:
        return self._run(_block_minima, block)

    def in_blocks(self, block: int, chosen: Array) -> Array:
        return self._run(_block_distances, block, chosen)
