
from ...._core.values import Value, View
from ...context import Context


def fft(gpu: Context, value: Value, axis: int, inverse: bool, scale: float) -> View:
    raise NotImplementedError


def rfft(gpu: Context, value: Value, axis: int, scale: float) -> View:
    raise NotImplementedError


def irfft(gpu: Context, value: Value, axis: int, length: int, scale: float) -> View:
    raise NotImplementedError
