from typing import Literal

from ...._core.values import Value, View
from ...context import Context


def qr(gpu: Context, matrices: Value, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
    raise NotImplementedError
