from typing import Literal

from ..._core.values import Value, View
from ..context import Context


def scan(gpu: Context, reducer: Literal["sum", "prod"], value: Value, axis: int, include_initial: bool) -> View:
    raise NotImplementedError
