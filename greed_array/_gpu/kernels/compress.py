
from ..._core.values import Value, View
from ..context import Context


def compress(gpu: Context, mask: Value, value: Value) -> View:
    raise NotImplementedError
