# C types for the optional compiled build of the module beside this file.
from .._core.values cimport ArrayBase, Scalar

cpdef index_value(obj, device)
cpdef tuple common_shape(list shapes)
