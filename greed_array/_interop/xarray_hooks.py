"""Makes xarray index our arrays as it does NumPy's.

For anything with `__array_namespace__`, xarray picks an adapter that refuses pointwise indexing, and that assigns to
an outer index as if it were a pointwise one. It has no way to register another.
"""

import sys
from typing import Any

from .._array.array import Array

_redirected: set[type] = set()


def choose_indexing_adapter() -> None:
    """Has that adapter give way to the one for NumPy-like arrays, for our arrays alone, if xarray has been imported."""
    indexing = sys.modules.get("xarray.core.indexing")
    standard: Any = getattr(indexing, "ArrayApiIndexingAdapter", None)
    numpy_like = getattr(indexing, "NdArrayLikeIndexingAdapter", None)
    if standard is None or numpy_like is None or standard in _redirected:
        return

    def new(cls: type, array: Any = None) -> Any:
        return numpy_like(array) if isinstance(array, Array) else object.__new__(cls)

    standard.__new__ = staticmethod(new)
    _redirected.add(standard)
