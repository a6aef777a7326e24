
from ..._core.values import Value, View
from ..context import Context


def sort(gpu: Context, value: Value, descending: bool) -> View:
    raise NotImplementedError


def argsort(gpu: Context, value: Value, descending: bool) -> View:
    raise NotImplementedError
