"""NumPy functions beyond the standard, composed from its functions. None takes `out` or `where`."""

from .closeness import allclose, array_equal, isclose
from .contraction import einsum
from .convolution import convolve
from .counting import bincount, unravel_index
from .diagonals import diag
from .missing import (
    nan_to_num,
    nanargmax,
    nanargmin,
    nancumsum,
    nanmax,
    nanmean,
    nanmin,
    nanprod,
    nanstd,
    nansum,
    nanvar,
)
from .padding import pad
from .quantiles import median, nanmedian, nanpercentile, nanquantile, percentile, quantile
from .spacing import logspace
from .views import lib, sliding_window_view, swapaxes, transpose

__all__ = [
    "allclose",
    "array_equal",
    "bincount",
    "convolve",
    "diag",
    "einsum",
    "isclose",
    "lib",
    "logspace",
    "median",
    "nan_to_num",
    "nanargmax",
    "nanargmin",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanpercentile",
    "nanprod",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
    "pad",
    "percentile",
    "quantile",
    "sliding_window_view",
    "swapaxes",
    "transpose",
    "unravel_index",
]
