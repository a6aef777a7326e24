
from ..._core.values import Value, View
from ..context import Context


def search(gpu: Context, haystack: Value, needles: Value, right: bool) -> View:
    raise NotImplementedError
