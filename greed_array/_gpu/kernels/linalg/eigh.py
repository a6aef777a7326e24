
from ...._core.values import Value, View
from ...context import Context


def eigh(gpu: Context, matrices: Value, vectors: bool) -> tuple[View, View | None]:
    raise NotImplementedError
