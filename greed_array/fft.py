"""Fourier, cosine and sine transforms. Real input is taken everywhere; integers become the default float."""

# ruff: noqa: F403
from ._extensions.fft import cosine as _cosine
from ._extensions.fft import functions as _functions
from ._extensions.fft.cosine import *
from ._extensions.fft.functions import *

__all__: list[str] = []
__all__ += _cosine.__all__
__all__ += _functions.__all__
