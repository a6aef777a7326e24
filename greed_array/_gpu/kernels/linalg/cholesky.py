
from ...._core.values import Value, View
from ...context import Context


def cholesky(gpu: Context, matrices: Value) -> View:
    raise NotImplementedError
