"""Special functions under SciPy's names. They fuse like other elementwise functions, and `scipy.special` finds them."""

# ruff: noqa: F403
from ._api.special import functions as _functions
from ._api.special import normalising as _normalising
from ._api.special.functions import *
from ._api.special.normalising import *

__all__: list[str] = []
__all__ += _functions.__all__
__all__ += _normalising.__all__
