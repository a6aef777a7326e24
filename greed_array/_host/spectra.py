
from .._core.values import Value, View


def eigh(matrices: Value, vectors: bool) -> tuple[View, View | None]:
    raise NotImplementedError


def svd(matrices: Value, vectors: bool, full: bool) -> tuple[View | None, View, View | None]:
    raise NotImplementedError
