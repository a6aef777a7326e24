
from ...._core.values import Value, View
from ...context import Context


def solve(gpu: Context, matrices: Value, right_sides: Value) -> View:
    raise NotImplementedError


def determinant(gpu: Context, matrices: Value, logarithm: bool) -> tuple[View, View]:
    raise NotImplementedError
