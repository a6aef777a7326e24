# C types for the optional compiled build of the module beside this file.
from .._core cimport memory, placement
from .._core.values cimport ArrayBase, Scalar, View, size_of
from .positions cimport index_value

cdef _integers(indices, like, operation)
cdef _in_mode(index, extent, mode)
cdef _gathered(value, index, axis, operation)
cdef _repeated_evenly(View view, count, Py_ssize_t axis)
