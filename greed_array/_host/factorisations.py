from typing import Literal

from .._core.values import Value, View


def cholesky(matrices: Value) -> View:
    raise NotImplementedError


def solve(matrices: Value, right_sides: Value) -> View:
    raise NotImplementedError


def determinant(matrices: Value, logarithm: bool) -> tuple[View, View]:
    raise NotImplementedError


def qr(matrices: Value, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
    raise NotImplementedError
