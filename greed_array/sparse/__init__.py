"""Sparse arrays in the CSR, CSC and COO formats, as in `scipy.sparse`."""

# ruff: noqa: F403
from .._core.publishing import publish as _publish
from .._extensions.sparse import construction as _construction
from .._extensions.sparse import formats as _formats
from .._extensions.sparse.construction import *
from .._extensions.sparse.formats import *
from . import linalg as linalg

__all__: list[str] = []
__all__ += _construction.__all__
__all__ += _formats.__all__

_publish(globals())
