"""NumPy's functions beyond the standard, by the chapters of NumPy's reference. Each module lists its own."""

# ruff: noqa: F403
from . import (
    bits,
    calculus,
    contraction,
    convolution,
    creation,
    files,
    functional,
    grids,
    histograms,
    index_arrays,
    interpolation,
    logic,
    mathematics,
    missing,
    padding,
    products,
    quantiles,
    resizing,
    searching,
    sets,
    shapes,
    sorting,
    stacking,
    statistics,
    strides,
    text,
    vectorizing,
    windows,
    writing,
)
from .bits import *
from .calculus import *
from .contraction import *
from .convolution import *
from .creation import *
from .files import *
from .functional import *
from .grids import *
from .histograms import *
from .index_arrays import *
from .interpolation import *
from .logic import *
from .mathematics import *
from .missing import *
from .padding import *
from .products import *
from .quantiles import *
from .resizing import *
from .searching import *
from .sets import *
from .shapes import *
from .sorting import *
from .stacking import *
from .statistics import *
from .strides import *
from .text import *
from .vectorizing import *
from .windows import *
from .writing import *

__all__ = []
__all__ += bits.__all__
__all__ += calculus.__all__
__all__ += contraction.__all__
__all__ += convolution.__all__
__all__ += creation.__all__
__all__ += files.__all__
__all__ += functional.__all__
__all__ += grids.__all__
__all__ += histograms.__all__
__all__ += index_arrays.__all__
__all__ += interpolation.__all__
__all__ += logic.__all__
__all__ += mathematics.__all__
__all__ += missing.__all__
__all__ += padding.__all__
__all__ += products.__all__
__all__ += quantiles.__all__
__all__ += resizing.__all__
__all__ += searching.__all__
__all__ += sets.__all__
__all__ += shapes.__all__
__all__ += sorting.__all__
__all__ += stacking.__all__
__all__ += statistics.__all__
__all__ += strides.__all__
__all__ += text.__all__
__all__ += vectorizing.__all__
__all__ += windows.__all__
__all__ += writing.__all__
