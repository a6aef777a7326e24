"""The launches of a factorisation, worked out once for a shape and then repeated with little Python."""

from collections.abc import Sequence

from ...._core import layout
from ...._core.dtypes import DType
from ...._core.layout import Shape
from ...._core.values import Storage, View
from ...context import Context
from ...runtime.kernel import Kernel
from ..matmul import plan_product
from ..products.plans import SUBTRACTS, WHOLE

# These kernels take longer than their launches, so the GPU is set to work on the first while the rest are recorded.
_FIRST_BATCH = 8


class Script:
    """Launches on operands that stand in for those of `run`."""

    def __init__(self, gpu: Context) -> None:
        self._gpu = gpu
        self._places: dict[Storage, int] = {}
        self._launches: list[tuple[Kernel, int, list[int], tuple[int, ...]]] = []

    def operand(self, shape: Shape, dtype: DType) -> View:
        """Stands for the next argument of `run`, as a row-major array that starts its buffer."""
        storage = Storage()
        self._places[storage] = len(self._places)
        return View(self._gpu.device, storage, dtype, shape, layout.contiguous_strides(shape))

    def launch(self, kernel: Kernel, groups: int, views: Sequence[View], *members: int) -> None:
        self._launches.append((kernel, groups, [self._places[view.storage] for view in views], members))

    def subtract(self, target: View, a: View, b: View, triangle: int = WHOLE) -> None:
        """`target -= a @ b`."""
        if target.size:
            plan = plan_product(self._gpu, a, b, target, triangle, may_split=False)
            for views, members in plan.launches(a, b, target, SUBTRACTS):
                self.launch(plan.kernel, plan.groups, views, *members)

    def run(self, *operands: View) -> None:
        batch_end = _FIRST_BATCH
        for done, (kernel, groups, places, members) in enumerate(self._launches):
            if done == batch_end:
                self._gpu.runtime.stream.flush()
                batch_end = 2 * done + _FIRST_BATCH
            kernel.launch(groups, [operands[place] for place in places], *members)
