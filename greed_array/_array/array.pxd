# C types for the optional compiled build of the module beside this file.
from .._core.values cimport Node, View

cpdef wrap(value)
cdef bint _is_basic(key)
