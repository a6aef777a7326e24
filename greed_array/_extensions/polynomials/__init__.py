"""NumPy's functions of polynomials, whose coefficients run from the highest power down."""

from .arithmetic import polyadd, polyder, polydiv, polyint, polymul, polysub, polyval
from .solving import poly, polyfit, roots

__all__ = ["poly", "polyadd", "polyder", "polydiv", "polyfit", "polyint", "polymul", "polysub", "polyval", "roots"]
