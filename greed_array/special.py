"""Special functions under SciPy's names. They fuse like other elementwise functions, and `scipy.special` finds them."""

# ruff: noqa: F403
from ._extensions.special import functions as _functions
from ._extensions.special import normalising as _normalising
from ._extensions.special.functions import *
from ._extensions.special.normalising import *

__all__: list[str] = []
__all__ += _functions.__all__
__all__ += _normalising.__all__
