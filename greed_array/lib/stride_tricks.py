"""Views whose positions may share elements. Both are in the main namespace too."""

from .._numpy.strides import as_strided, sliding_window_view

__all__ = ["as_strided", "sliding_window_view"]
