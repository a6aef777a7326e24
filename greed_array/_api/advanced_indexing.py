"""Indexing with masks and integer arrays."""

from typing import Any

from .._core.values import Scalar, Value, View


def get(value: Value, key: Any) -> Value:
    raise NotImplementedError


def put(target: View, key: Any, source: Value | Scalar) -> None:
    raise NotImplementedError
