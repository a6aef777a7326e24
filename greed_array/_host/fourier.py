
from .._core.values import Value, View


def fft(value: Value, axis: int, inverse: bool, scale: float) -> View:
    raise NotImplementedError


def rfft(value: Value, axis: int, scale: float) -> View:
    raise NotImplementedError


def irfft(value: Value, axis: int, length: int, scale: float) -> View:
    raise NotImplementedError
