from collections.abc import Sequence

from ..._core.values import Scalar, Value, View
from ..context import Context


def gather(gpu: Context, source: Value, indices: Sequence[Value], operation: str) -> View:
    raise NotImplementedError


def scatter(gpu: Context, target: View, indices: Sequence[Value], value: Value | Scalar, operation: str) -> None:
    raise NotImplementedError
