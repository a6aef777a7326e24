
from ...._core.values import Value, View
from ...context import Context


def svd(gpu: Context, matrices: Value, vectors: bool, full: bool) -> tuple[View | None, View, View | None]:
    raise NotImplementedError
