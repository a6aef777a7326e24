"""The everyday methods of NumPy's arrays, mapped onto our functions."""

from .._core.values import Handle


class NdarrayMethods(Handle):
    __slots__ = ()
