"""Filters, morphology, interpolation and measurements of images in any rank, as in `scipy.ndimage`."""

# ruff: noqa: F403
from ._core.publishing import publish as _publish
from ._extensions.ndimage import binary as _binary
from ._extensions.ndimage import components as _components
from ._extensions.ndimage import derivatives as _derivatives
from ._extensions.ndimage import grey as _grey
from ._extensions.ndimage import interpolation as _interpolation
from ._extensions.ndimage import linear as _linear
from ._extensions.ndimage import measurements as _measurements
from ._extensions.ndimage import ranks as _ranks
from ._extensions.ndimage import splines as _splines
from ._extensions.ndimage.binary import *
from ._extensions.ndimage.components import *
from ._extensions.ndimage.derivatives import *
from ._extensions.ndimage.grey import *
from ._extensions.ndimage.interpolation import *
from ._extensions.ndimage.linear import *
from ._extensions.ndimage.measurements import *
from ._extensions.ndimage.ranks import *
from ._extensions.ndimage.splines import *

__all__: list[str] = []
__all__ += _binary.__all__
__all__ += _components.__all__
__all__ += _derivatives.__all__
__all__ += _grey.__all__
__all__ += _interpolation.__all__
__all__ += _linear.__all__
__all__ += _measurements.__all__
__all__ += _ranks.__all__
__all__ += _splines.__all__

_publish(globals())
