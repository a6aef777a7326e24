"""Convolution, filtering, resampling and spectra, with the names and arguments of `scipy.signal`."""

# ruff: noqa: F403
from ._core.publishing import publish as _publish
from ._extensions.signal import convolution as _convolution
from ._extensions.signal import filtering as _filtering
from ._extensions.signal import resampling as _resampling
from ._extensions.signal import spectra as _spectra
from ._extensions.signal.convolution import *
from ._extensions.signal.filtering import *
from ._extensions.signal.resampling import *
from ._extensions.signal.spectra import *

__all__: list[str] = []
__all__ += _convolution.__all__
__all__ += _filtering.__all__
__all__ += _resampling.__all__
__all__ += _spectra.__all__

_publish(globals())
