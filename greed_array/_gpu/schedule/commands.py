"""What the scheduler hands to the planners, and what it needs of them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ..._core.executor import GpuExecutor, Reducer
from ..._core.layout import Shape, Strides
from ..._core.values import Scalar, Value, View
from ..codegen.expression import Expression
from ..codegen.traits import Traits
from ..runtime.runtime import Runtime


class Reduction(NamedTuple):
    """A reduction whose result has its buffer already."""

    out: View
    reducer: Reducer
    value: Value
    axes: tuple[int, ...]
    # The layout that the order of its terms suits.
    strides: Strides
    divisor: float


class Launcher(GpuExecutor, Protocol):
    """The executor, as its scheduler sees it."""

    runtime: Runtime
    traits: Traits

    def assign_in_pieces(self, target: View, value: Value | Scalar) -> None:
        """`assign`, where the target or an operand is past one buffer."""

    def run_map(self, expression: Expression, target: View, sides: Sequence[View]) -> None:
        """Writes the first result into `target`, and any others into the row-major `sides`."""

    def prepare_map(self, expression: Expression, target: View) -> bool:
        """Compiles what `run_map` would launch on a whole array, and says whether one dispatch is sure to do it."""

    def run_reduction(self, out: View, reducer: Reducer, value: Value, *details: object) -> None:
        """Runs one reduction, given as its fields."""

    def can_share_totals(self, shape: Shape, axes: tuple[int, ...], strides: Strides, /) -> bool:
        """Whether the layout lets one kernel reduce rows and then use their totals."""

    def run_reductions(
        self, expression: Expression, reductions: Sequence[Reduction], rounds: tuple[int, ...], target: View | None
    ) -> bool:
        """Runs reductions of the expression's results in one pass, or returns False if no kernel can.

        Each may use the totals of earlier `rounds`. A last result, which may use them all, goes to `target`.
        """
