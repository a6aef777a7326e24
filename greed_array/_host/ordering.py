from collections.abc import Sequence
from typing import Literal

from .._core.values import Scalar, Value, View


def scan(reducer: Literal["sum", "prod"], value: Value, axis: int, include_initial: bool) -> View:
    raise NotImplementedError


def compress(mask: Value, value: Value) -> View:
    raise NotImplementedError


def gather(source: Value, indices: Sequence[Value], operation: str) -> View:
    raise NotImplementedError


def scatter(target: View, indices: Sequence[Value], value: Value | Scalar, operation: str) -> None:
    raise NotImplementedError


def sort(value: Value, descending: bool) -> View:
    raise NotImplementedError


def argsort(value: Value, descending: bool) -> View:
    raise NotImplementedError


def search(haystack: Value, needles: Value, right: bool) -> View:
    raise NotImplementedError
