"""The standard's Fourier transforms. Real input is taken everywhere; integers become the default float."""

# ruff: noqa: F403
from ._extensions.fft import functions as _functions
from ._extensions.fft.functions import *

__all__: list[str] = []
__all__ += _functions.__all__
