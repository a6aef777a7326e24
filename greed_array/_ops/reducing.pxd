# C types for the optional compiled build of the module beside this file.
cimport cython
from .._core cimport placement
from .._core.values cimport View

@cython.locals(result=View)
cpdef reduced(reducer, value, axis, keepdims, correction=*)
