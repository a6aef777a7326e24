"""The steps of conjugate gradients. Composed from arrays, they would spend several times as long in Python."""

from collections.abc import Callable

from ..._array.array import Array, wrap
from ..._core import memory, placement
from ..._core.executor import Executor
from ..._core.values import Value
from ..._gpu.kernels import descent as kernels
from ..._gpu.primitive import paired
from ..._host import sparse as twins
from ..._standard.creation import zeros_like
from ..._standard.data_types import astype
from ..._standard.manipulation import stack

Product = Callable[[Array], Array]

_inner_shares = paired(kernels.inner_shares, twins.inner_shares)
_turn = paired(kernels.turn, twins.turn)
_advance = paired(kernels.advance, twins.advance)
# The passes over a vector that NumPy makes in a step.
_STEP_WORK = 10


class Descent:
    """Steps that come after the residual's square has fallen to `limit` change nothing, so they can be queued blind."""

    def __init__(self, multiply: Product, precondition: Product | None, residual: Array, limit: float) -> None:
        self._multiply, self._precondition, self._limit = multiply, precondition, limit
        self._work = _STEP_WORK * placement.words(residual.size, residual.dtype)
        self._direction = zeros_like(residual)._value
        # The correction and the residual.
        self._state = memory.as_view(stack([wrap(self._direction), residual])._value)
        self._square = self._previous = self._inner(self._state[1], self._state[1])

    @property
    def correction(self) -> Array:
        return wrap(self._state[0])

    def square(self) -> float:
        """Of the residual. It waits for the device."""
        return float(wrap(self._square).sum().real)

    def step(self) -> None:
        residual = self._state[1]
        if self._precondition is None:
            self._follow(residual, self._square)
        else:
            guided = self._precondition(wrap(residual))._value
            self._follow(guided, self._inner(residual, guided))

    def _follow(self, guided: Value, current: Value) -> None:
        ratio: list[Value] = [self._square, current, self._previous]
        direction = _turn(self._executor(self._direction, guided, *ratio), self._direction, guided, ratio, self._limit)
        image = astype(self._multiply(wrap(direction)), direction.dtype, copy=False)._value
        ratio = [self._square, current, self._inner(direction, image)]
        executor = self._executor(self._state, direction, image, *ratio)
        self._state, self._square = _advance(executor, self._state, direction, image, ratio, self._limit)
        self._direction, self._previous = direction, current

    def _inner(self, first: Value, second: Value) -> Value:
        return _inner_shares(self._executor(first, second), first, second)

    def _executor(self, *operands: Value) -> Executor:
        return placement.executor_for(self._work, *operands)
