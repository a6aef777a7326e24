# C types for the optional compiled build of the module beside this file.
from .._core cimport placement
from .support cimport array_of, result_like

cdef _noted(source, result)
