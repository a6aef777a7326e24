"""An elementwise operation at fixed dtypes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .dtypes import DType

if TYPE_CHECKING:
    from .ops import Op


class Signature:
    """There is one object for each, so kernels are keyed on its identity."""

    __slots__ = ("cost", "definition", "function", "host_work", "inputs", "on_host", "op", "output", "weight")

    def __init__(
        self, op: Op, inputs: tuple[DType, ...], output: DType, function: str, cost: int, definition: str = ""
    ) -> None:
        self.op = op
        self.inputs = inputs
        self.output = output
        # The WGSL function: from shaders/lib, or else declared in `definition`.
        self.function = function
        # Roughly the GPU instructions for one element.
        self.cost = cost
        # A user's own WGSL. A kernel that holds any keeps its bounds checks.
        self.definition = definition
        # Its share of a kernel's code, in units of one simple operation.
        self.weight = 1 + cost // 24
        # NumPy's time for one element, in float32 additions.
        self.host_work = 1 + cost // 4
        # The host executor keeps its function here.
        self.on_host: Callable[..., Any] | None = None
