# C types for the optional compiled build of the module beside this file.
cimport cython
from .._core cimport memory, placement
from .._core.values cimport ArrayBase, View

@cython.locals(left=View, right=View, product=View)
cpdef matmul(a, b)
